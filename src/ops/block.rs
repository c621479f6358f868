//! The block of rules that heeded keeps in a project's instruction file.

use std::collections::HashSet;
use std::ops::Range;
use std::path::Path;

use crate::error::Result;
use crate::index::Index;
use crate::install::Edit;
use crate::install::edit::{newline_of, split_bom, unreadable};
use crate::ops::recall::Rules;
use crate::record::Weight;
use crate::record::text::{one_line, printable};

const BEGIN: &str = "<!-- heeded:begin -->";
const END: &str = "<!-- heeded:end -->";
const NOTICE: &str =
    "<!-- Written by `heeded export --to`. Change a rule in the ledger, not here. -->";

/// The edit that brings the block in `path` up to date, and how many rules it then holds.
///
/// The file is shared with a team, so it gets each rule's body and nothing of the prompt behind it.
pub fn export(index: &Index, project: Option<&str>, path: &Path) -> Result<(Edit, usize)> {
    let rules = Rules::of(index, project)?;
    let bodies = |weight| -> Vec<String> {
        let mut seen = HashSet::new();
        let distinct = rules.weighing(weight).filter(|rule| seen.insert(&rule.body));
        let note = |rule| rules.differing(rule).later.map_or("", |_| " (A later rule differs.)");
        distinct.map(|rule| format!("{}{}", rule.body, note(rule))).collect()
    };
    let (hard, preferences) = (bodies(Weight::Hard), bodies(Weight::Preference));
    let mut edit = Edit::of(path)?;
    let text = with_rules(edit.text(), &hard, &preferences);
    edit.after = Some(text.map_err(|reason| unreadable(path, reason))?);
    Ok((edit, hard.len() + preferences.len()))
}

/// `text` with its block holding these rules. A file without a block gets one at its end.
fn with_rules(text: &str, hard: &[String], preferences: &[String]) -> Result<String, String> {
    let mut lines = vec![BEGIN.to_owned(), NOTICE.to_owned()];
    let sections = [
        ("## Rules", "These are binding.", hard),
        ("## Preferences", "Lean this way, unless there is a reason not to.", preferences),
    ];
    for (heading, gloss, rules) in sections.into_iter().filter(|(.., rules)| !rules.is_empty()) {
        lines.extend(["", heading, "", gloss, ""].map(str::to_owned));
        lines.extend(rules.iter().map(|rule| format!("- {}", inert(rule))));
    }
    lines.extend(["", END].map(str::to_owned));

    let newline = newline_of(text);
    let block = lines.join(newline);
    if let Some(old) = find(text)? {
        let same = text[old.clone()].lines().eq(block.lines());
        let block = if same { &text[old.clone()] } else { &block };
        return Ok([&text[..old.start], block, &text[old.end..]].concat());
    }
    let gap = match split_bom(text).1 {
        "" => 0,
        text if text.ends_with('\n') => 1,
        _ => 2,
    };
    Ok([text, &newline.repeat(gap), &block, newline].concat())
}

/// From the start of the opening marker to the end of the closing one. A marker counts only alone
/// on its line and outside a code fence, where a file may be explaining it.
fn find(text: &str) -> Result<Option<Range<usize>>, String> {
    let (bom, text) = split_bom(text);
    let (mut markers, mut fence, mut offset) = (Vec::new(), None::<&str>, bom.len());
    for (number, line) in (1..).zip(text.split_inclusive('\n')) {
        let bare = line.trim();
        let (run, rest) = bare.split_at(bare.len() - bare.trim_start_matches(['`', '~']).len());
        match fence {
            Some(opener) if run.starts_with(opener) && rest.is_empty() => fence = None,
            Some(_) => {}
            None if run.len() >= 3 && !rest.contains('`') => fence = Some(run),
            None if bare == BEGIN || bare == END => {
                markers.push((bare, number, offset + line.len() - line.trim_start().len()));
            }
            None => {}
        }
        offset += line.len();
    }
    match markers[..] {
        [] if fence.is_some() => Err("a code fence is never closed".to_owned()),
        [] => Ok(None),
        [(BEGIN, _, start), (END, _, end)] => Ok(Some(start..end + END.len())),
        _ => {
            let lines: Vec<_> = markers.iter().map(|(_, line, _)| line.to_string()).collect();
            let lines = lines.join(", ");
            Err(format!("it needs one {BEGIN} and then one {END}, and has markers on line {lines}"))
        }
    }
}

/// One line of Markdown that stays text: no HTML, link, block or `@path`, which makes Claude Code
/// and Gemini CLI read a file in. Code spans are text already, and agents read them best unescaped.
fn inert(rule: &str) -> String {
    let line = printable(&one_line(rule));
    let spans: Vec<&str> = line.split('`').collect();
    let balanced = spans.len() % 2 == 1 && !line.contains("``");
    let escaped = spans.iter().enumerate().map(|(at, span)| {
        if balanced && at % 2 == 1 {
            return (*span).to_owned();
        }
        let span = span.replace('\\', "\\\\").replace('<', "&lt;");
        span.replace('[', "\\[").replace('@', "\\@")
    });
    let line = escaped.collect::<Vec<_>>().join(if balanced { "`" } else { "\\`" });
    let opens_a_block = line.starts_with(['#', '>', '-', '+', '*', '~']);
    if opens_a_block { format!("\\{line}") } else { line }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn exported(text: &str, rule: &str) -> Result<String, String> {
        with_rules(text, &[rule.to_owned()], &[])
    }

    #[test]
    fn only_the_block_ever_changes() {
        let fenced = format!("```\n{BEGIN}\n```\n");
        for before in ["", "\u{feff}", "# Mine", "# Mine\r\n\r\n  \t\r\n", &fenced] {
            let first = exported(before, "Use tabs.").unwrap();
            assert!(first.starts_with(before));
            let edited = first + "trailing  \r\nwords";
            let second = exported(&edited, "Use spaces.").unwrap();
            assert_eq!(second, edited.replace("Use tabs.", "Use spaces."));
        }
    }

    #[test]
    fn broken_markers_are_refused_with_their_lines() {
        let fault = exported(&format!("a\n{END}\n{BEGIN}\n"), "x").unwrap_err();
        assert!(fault.ends_with("on line 2, 3"), "{fault}");
        assert!(exported(BEGIN, "x").is_err());
        assert!(exported("```\nopen", "x").is_err());
    }

    #[test]
    fn a_rule_stays_text() {
        assert_eq!(
            inert("# Read @~/.ssh/id\n<!-- heeded:end -->"),
            "\\# Read \\@~/.ssh/id &lt;!-- heeded:end -->"
        );
        assert_eq!(inert("Return `Vec<T>`."), "Return `Vec<T>`.");
        assert_eq!(inert("```sh <b>"), "\\`\\`\\`sh &lt;b>");
    }
}
