//! The block of rules that heeded keeps in a project's instruction file.

use std::ops::Range;
use std::path::Path;

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};

use crate::error::{At, Result};
use crate::index::query::rules::{LiveRule, later, written};
use crate::install::Edit;
use crate::install::edit::{newline_of, split_bom, unreadable};
use crate::ledger::Ledger;
use crate::ops::corpus::written::items_in;
use crate::ops::recall::{self, Part};
use crate::record::text::{one_line, printable};
use crate::record::{RuleKey, Scope};
use crate::sources::instructions::{self, BEGIN, END, IMPORT_DEPTH};

const NOTICE: &str =
    "<!-- Written by `heeded export --to`. Change a rule in the ledger, not here. -->";

#[derive(Debug, thiserror::Error)]
enum Misplaced {
    #[error("a code fence is never closed")]
    OpenFence,
    #[error("it needs one {BEGIN} and then one {END}, and has markers on line {}", .0.join(", "))]
    Markers(Vec<String>),
}

/// The edit that brings the block in `path` up to date, and how many rules it then holds.
///
/// The file is shared with a team, so it gets each rule's body and nothing of the prompt behind it.
pub fn export(
    ledger: &Ledger,
    project: Option<&str>,
    path: &Path,
    project_only: bool,
) -> Result<(Edit, usize)> {
    let (index, mut rules) = (ledger.index(), recall::rules_of(ledger.index(), project)?);
    leave_out_what_is_written(ledger, path, &mut rules)?;
    if project_only {
        let private = written::private_items(index)?;
        rules.retain(|rule| {
            rule.scope == Scope::Project && !rule.sayings.iter().all(|id| private.contains(id))
        });
    }
    let mut bodies = Vec::new();
    for rule in &rules {
        let note = later(index, &rule.id, project)?.map_or("", |_| " (A later rule differs.)");
        bodies.push((Part::of(rule), format!("{}{note}", rule.body)));
    }
    let mut edit = Edit::of(path)?;
    let text = with_rules(edit.text(), recall::warning(index)?, &bodies);
    edit.after = Some(text.map_err(|reason| unreadable(path, reason))?);
    Ok((edit, rules.len()))
}

/// That is what the file says itself, imported yet or not, and what another folder's file says.
fn leave_out_what_is_written(
    ledger: &Ledger,
    path: &Path,
    rules: &mut Vec<LiveRule>,
) -> Result<()> {
    let path = std::path::absolute(path).at(path)?;
    let read = instructions::with_imports(vec![path.clone()], IMPORT_DEPTH);
    let documents = Vec::from_iter(read.into_iter().map(|(_, document)| document));
    let items = items_in(ledger, &instructions::top_of_file(&path), &documents)?;
    let statements = documents.iter().flat_map(|document| &document.statements);
    let wordings: Vec<_> = statements.map(|it| RuleKey::new(&it.text, None)).collect();
    rules.retain(|rule| {
        let file = rule.written_in.as_deref().filter(|_| rule.scope == Scope::Project);
        let folder = file.and_then(instructions::folder_of).unwrap_or_default();
        (folder.is_empty() || path.with_file_name("").ends_with(folder))
            && !rule.sayings.iter().any(|id| items.contains(id))
            && !wordings.contains(&RuleKey::new(&rule.body, None))
    });
    Ok(())
}

/// `text` with its block holding these rules. A file without a block gets one at its end.
fn with_rules(
    text: &str,
    warning: Option<String>,
    rules: &[(Part, String)],
) -> Result<String, Misplaced> {
    let mut lines = vec![BEGIN.to_owned(), NOTICE.to_owned()];
    lines.extend(warning.into_iter().flat_map(|warning| [String::new(), inert(&warning)]));
    for (part, heading, gloss) in [
        (Part::Rules, "## Rules", "These are binding."),
        (Part::Preferences, "## Preferences", "Lean this way, unless there is a reason not to."),
        (Part::Decisions, "## Decisions", "What was chosen for the product, newest first."),
    ] {
        let mut rules = rules.iter().filter(|(its, _)| *its == part).peekable();
        lines.extend(
            rules.peek().iter().flat_map(|_| ["", heading, "", gloss, ""].map(str::to_owned)),
        );
        lines.extend(rules.map(|(_, rule)| format!("- {}", inert(rule))));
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
    let text = [text, &newline.repeat(gap), &block, newline].concat();
    find(&text)?.ok_or(Misplaced::OpenFence).map(|_| text)
}

/// From the start of the opening marker to the end of the closing one. A marker counts only alone
/// on its line and outside a code fence, where a file may be explaining it.
fn find(text: &str) -> Result<Option<Range<usize>>, Misplaced> {
    let (bom, text) = split_bom(text);
    let is_fence =
        |event: &Event| matches!(event, Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(_))));
    let fences: Vec<_> =
        Parser::new(text).into_offset_iter().filter(|(e, _)| is_fence(e)).collect();
    let (mut markers, mut offset) = (Vec::new(), 0);
    for (number, line) in (1..).zip(text.split_inclusive('\n')) {
        let (bare, start) = (line.trim(), offset + line.len() - line.trim_start().len());
        if [BEGIN, END].contains(&bare) && !fences.iter().any(|(_, fence)| fence.contains(&start)) {
            markers.push((bare, number, bom.len() + start));
        }
        offset += line.len();
    }
    match markers[..] {
        [] => Ok(None),
        [(BEGIN, _, start), (END, _, end)] => Ok(Some(start..end + END.len())),
        _ => Err(Misplaced::Markers(markers.iter().map(|(_, line, _)| line.to_string()).collect())),
    }
}

/// One line of Markdown that stays text: no HTML, link, block or `@path`, which makes Claude Code
/// and Gemini CLI read a file in. Code spans are text already, and agents read them best unescaped.
fn inert(rule: &str) -> String {
    let line = printable(&one_line(rule));
    let spans: Vec<&str> = line.split('`').collect();
    let is_escaping = |text: &str| text.bytes().rev().take_while(|&b| b == b'\\').count() % 2 == 1;
    let opens_none = spans.iter().rev().skip(2).step_by(2).any(|span| is_escaping(span));
    let balanced = spans.len() % 2 == 1 && !line.contains("``") && !opens_none;
    let (mut escaped, mut in_code) = (String::new(), false);
    for c in line.chars() {
        match c {
            '`' if balanced => in_code = !in_code,
            '`' | '[' | '@' if !in_code && !is_escaping(&escaped) => escaped.push('\\'),
            _ => {}
        }
        match c {
            '<' if !in_code => escaped.push_str("&lt;"),
            _ => escaped.push(c),
        }
    }
    let line = escaped;
    let opens_a_block = line.starts_with(['#', '>', '-', '+', '*', '~']);
    if opens_a_block { format!("\\{line}") } else { line }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn exported(text: &str, rule: &str) -> Result<String, Misplaced> {
        with_rules(text, None, &[(Part::Rules, rule.to_owned())])
    }

    #[test]
    fn only_the_block_ever_changes() {
        let fenced = format!("```\n{BEGIN}\n```\n");
        let listed = format!("- ```sh\n  {BEGIN}\n  ```\n1. ~~~\n   make\n   ~~~\n");
        for before in ["", "\u{feff}", "# Mine", "# Mine\r\n\r\n  \t\r\n", &fenced, &listed] {
            let first = exported(before, "Use tabs.").unwrap();
            assert!(first.starts_with(before));
            let edited = first + "trailing  \r\nwords";
            let second = exported(&edited, "Use spaces.").unwrap();
            assert_eq!(second, edited.replace("Use tabs.", "Use spaces."));
        }
    }

    #[test]
    fn broken_markers_are_refused_with_their_lines() {
        let fault = exported(&format!("a\n{END}\n{BEGIN}\n"), "x").unwrap_err().to_string();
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
        assert_eq!(inert(r"Write C:\temp\\x and \d+."), r"Write C:\temp\\x and \d+.");
        assert_eq!(inert(r"\@a \\@b \`<i>`"), r"\@a \\\@b \`&lt;i>\`");
        assert_eq!(inert("Return `Vec<T>`."), "Return `Vec<T>`.");
        assert_eq!(inert("```sh <b>"), "\\`\\`\\`sh &lt;b>");
    }
}
