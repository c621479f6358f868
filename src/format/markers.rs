//! Literal text that says a machine wrote a prompt. A marker tells who wrote it, never what about.

use memchr::memmem::Finder;

use crate::format::config::Noise;

const DEFAULTS: [&str; 7] = [
    "do exactly what it says",
    "That file is your complete brief",
    "carry it out exactly as written",
    "Base directory for this skill:",
    "## Context Usage",
    "Supervisor loop tick",
    "<local-command-stdout>",
];

/// The markers of what a program prints, as against what one machine tells another.
const OUTPUT: [&str; 2] = [DEFAULTS[4], DEFAULTS[6]];

const QUOTES: [(char, char); 7] =
    [('`', '`'), ('"', '"'), ('\'', '\''), ('“', '”'), ('‘', '’'), ('«', '»'), ('「', '」')];

pub struct Markers(Vec<(String, Finder<'static>)>);

impl Markers {
    pub fn new(noise: &Noise) -> Self {
        let defaults =
            DEFAULTS.iter().filter(|_| noise.default_markers).map(|marker| marker.to_string());
        let own = noise.markers.iter().filter(|marker| !marker.trim().is_empty()).cloned();
        let with_finder = |marker: String| {
            let finder = Finder::new(&marker).into_owned();
            (marker, finder)
        };
        Self(defaults.chain(own).map(with_finder).collect())
    }

    pub fn has(&self, marker: &str) -> bool {
        self.0.iter().any(|(known, _)| known == marker)
    }

    /// The first marker that `text` uses. People quote one when they discuss it, and paste output
    /// under words of their own, and neither is a use.
    pub fn find(&self, text: &str) -> Option<&str> {
        let mut present =
            self.0.iter().filter(|(_, finder)| finder.find(text.as_bytes()).is_some());
        present
            .find(|(marker, finder)| is_used(text, marker, finder))
            .map(|(marker, _)| marker.as_str())
    }
}

/// Reads each line once, however many markers it holds.
fn is_used(text: &str, marker: &str, finder: &Finder<'_>) -> bool {
    let opening = text.trim_start().lines().next().unwrap_or_default();
    // Older versions of Claude Code put a caveat of their own above a command's output.
    let has_own_words =
        opening.starts_with(char::is_alphanumeric) && !opening.starts_with("Caveat:");
    let all_below_is_pasted = OUTPUT.contains(&marker)
        || opening.trim_end().ends_with('?')
        // A brief can follow a colon too, but these two only ever begin a machine's message.
        || (opening.trim_end().ends_with(':') && [DEFAULTS[3], DEFAULTS[5]].contains(&marker));
    let mut found = finder.find_iter(text.as_bytes()).peekable();
    let (mut start, mut is_below, mut is_fenced) = (0, false, false);
    for line in text.split_inclusive('\n') {
        let is_pasted = has_own_words && is_below && (is_fenced || all_below_is_pasted);
        let mut quotations = None;
        while let Some(at) = found.next_if(|at| *at < start + line.len()) {
            let quotations = quotations.get_or_insert_with(|| quotations_in(line));
            if !is_pasted && !quotations[at - start] {
                return true;
            }
        }
        is_fenced ^= line.trim_start().starts_with("```");
        is_below |= !line.trim().is_empty();
        start += line.len();
    }
    false
}

/// For each byte of `line`, whether it is inside a quotation.
fn quotations_in(line: &str) -> Vec<bool> {
    let mut quoted = vec![line.trim_start().starts_with('>'); line.len()];
    for (open, close) in QUOTES.into_iter().filter(|(open, _)| line.contains(*open)) {
        let mut opened = None;
        for (at, mark) in line.match_indices([open, close]) {
            let (before, after) = (&line[..at], &line[at + mark.len()..]);
            let is_apostrophe = matches!(mark, "'" | "’");
            match opened {
                // A run of backticks is one mark.
                _ if mark == "`" && before.ends_with('`') => {}
                None if mark.starts_with(open)
                    && !(is_apostrophe && before.ends_with(char::is_alphanumeric)) =>
                {
                    opened = Some(at + mark.len());
                }
                Some(from)
                    if mark.starts_with(close)
                        && !(is_apostrophe && after.starts_with(char::is_alphanumeric)) =>
                {
                    quoted[from..at].fill(true);
                    opened = None;
                }
                _ => {}
            }
        }
    }
    quoted
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_marker_counts_anywhere_but_in_a_quotation() {
        let markers = Markers::new(&Noise::default());
        for machine in [
            "@. Check the queue",
            "Read \"a\" then @ and \"b\"",
            "It's time: @, don't wait",
            "the workers' @ and the users' jobs",
            "\"opens here\n@\ncloses here\"",
            "`@` is quoted, but\n@ is not",
            "a > b: @",
            "```\n@\n```",
            "See\n```\nx\n```\n@",
        ] {
            assert!(markers.find(&machine.replace('@', DEFAULTS[5])).is_some(), "{machine}");
        }
        for human in [
            "why is \"@\" dropped?",
            "it's '@' again",
            "the ``@`` line",
            "“a @ b”",
            "see:\n> @",
            "Fix this.\n```\n12:00 @\n```",
            "Why so often?\n\n12:00 @",
            "'don't say @ here'",
        ] {
            assert_eq!(markers.find(&human.replace('@', DEFAULTS[5])), None, "{human}");
        }
        assert!(markers.find(&format!("Your steps:\n{}", DEFAULTS[0])).is_some());
        assert_eq!(markers.find(&format!("It keeps printing:\n{}", DEFAULTS[5])), None);
        assert_eq!(markers.find("This is too much.\n## Context Usage\n90%"), None);
        assert!(markers.find("<command-name>x</command-name>\n<local-command-stdout>").is_some());
    }
}
