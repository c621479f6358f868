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

const QUOTES: [(char, char); 6] =
    [('"', '"'), ('\'', '\''), ('“', '”'), ('‘', '’'), ('«', '»'), ('「', '」')];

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

    /// The first marker that `text` uses. People quote one when they discuss it, and that is no use.
    pub fn find(&self, text: &str) -> Option<&str> {
        let is_used = |(marker, finder): &&(String, Finder<'_>)| {
            finder.find_iter(text.as_bytes()).any(|at| {
                let before = text[..at].rsplit('\n').next().unwrap_or_default();
                let after = text[at + marker.len()..].split('\n').next().unwrap_or_default();
                !is_quoted(before, after)
            })
        };
        self.0.iter().find(is_used).map(|(marker, _)| marker.as_str())
    }
}

/// Whether what stands between `before` and `after` on a line is inside a quotation.
fn is_quoted(before: &str, after: &str) -> bool {
    let backtick_runs = before.split(|c| c != '`').filter(|run| !run.is_empty()).count();
    before.trim_start().starts_with('>')
        || (backtick_runs % 2 == 1 && after.contains('`'))
        || QUOTES.iter().any(|&(open, close)| {
            let step = |is_open: bool, (mark, after_word, before_word)| match is_open {
                true => !(mark == close && !(is_apostrophe(mark) && before_word)),
                false => mark == open && !(is_apostrophe(mark) && after_word),
            };
            marks(before).fold(false, step) && marks(after).any(|mark| !step(true, mark))
        })
}

fn is_apostrophe(mark: char) -> bool {
    matches!(mark, '\'' | '’')
}

/// Each character, with whether a letter stands before it and after it.
fn marks(text: &str) -> impl Iterator<Item = (char, bool, bool)> {
    text.char_indices().map(|(at, mark)| {
        (
            mark,
            text[..at].ends_with(char::is_alphanumeric),
            text[at + mark.len_utf8()..].starts_with(char::is_alphanumeric),
        )
    })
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
        ] {
            assert!(markers.find(&machine.replace('@', DEFAULTS[5])).is_some(), "{machine}");
        }
        for human in [
            "why is \"@\" dropped?",
            "it's '@' again",
            "the ``@`` line",
            "“a @ b”",
            "see:\n> @",
            "'don't say @ here'",
        ] {
            assert_eq!(markers.find(&human.replace('@', DEFAULTS[5])), None, "{human}");
        }
    }
}
