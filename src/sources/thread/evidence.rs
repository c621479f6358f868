//! Sums up a turn's tool calls in a few lines: what was edited, committed, run and left failing.

use std::collections::HashSet;
use std::sync::LazyLock;

use regex::Regex;

use crate::format::secret;
use crate::record::{Action, CallOutcome, text};

/// In the order in which they are shown. `used` is for everything that changes nothing.
const VERBS: [&str; 6] = ["edited", "committed", "ran", "failed", "stopped", "used"];
const ENTRY_LIMIT: usize = 72;
/// Room for " (+999 more)".
const COUNT: usize = 12;

/// One line for each verb that applies, in `limit` characters with their line ends.
pub fn lines<'a>(
    calls: impl DoubleEndedIterator<Item = (&'a Action, CallOutcome)>,
    limit: usize,
) -> Vec<String> {
    let mut groups = VERBS.map(|verb| (verb, Vec::new()));
    let mut seen = HashSet::new();
    // Latest first, so that a command which failed and then passed has run.
    for (action, outcome) in calls.rev() {
        for (verb, entry) in entries(action).into_iter().rev() {
            let verb = match outcome {
                CallOutcome::Stopped => "stopped",
                CallOutcome::Failed if verb != "used" => "failed",
                _ => verb,
            };
            if let Some((_, group)) = groups.iter_mut().find(|(name, _)| *name == verb)
                && seen.insert(entry.clone())
            {
                group.push(entry);
            }
        }
    }
    let mut groups: Vec<_> = groups.iter().filter(|(_, entries)| !entries.is_empty()).collect();
    if groups.len() > 1 && seen.len() > 8 {
        groups.retain(|(verb, _)| *verb != "used");
    }
    // The shorter lines are written first, and leave what they don't need to the others.
    let mut order: Vec<usize> = (0..groups.len()).collect();
    order.sort_by_key(|&n| groups[n].1.iter().map(|it| it.len().min(ENTRY_LIMIT)).sum::<usize>());
    let (mut lines, mut room) = (vec![None; groups.len()], limit);
    for (done, n) in order.into_iter().enumerate() {
        let (verb, entries) = groups[n];
        let share = (room / (groups.len() - done)).min(if *verb == "used" { 200 } else { room });
        lines[n] = line(verb, entries, share);
        room -= lines[n].as_ref().map_or(0, |line| line.chars().count() + 1);
    }
    lines.into_iter().flatten().collect()
}

/// The latest `entries` that fit, in the order in which they happened.
fn line(verb: &str, entries: &[String], limit: usize) -> Option<String> {
    let count = if entries.len() > 1 { COUNT + entries.len() / 1000 } else { 0 };
    let mut room =
        limit.checked_sub(verb.len() + "[ ]\n".len() + count).filter(|room| *room > 8)?;
    let mut shown = Vec::new();
    for entry in entries {
        let most = if shown.is_empty() { ENTRY_LIMIT.min(room) } else { ENTRY_LIMIT };
        let entry = text::excerpt(&secret::redact(entry), most);
        let Some(left) = room.checked_sub(entry.chars().count()) else { break };
        room = left.saturating_sub("; ".len());
        shown.push(entry);
    }
    shown.reverse();
    Some(match entries.len() - shown.len() {
        0 => format!("[{verb} {}]", shown.join("; ")),
        more => format!("[{verb} {} (+{more} more)]", shown.join("; ")),
    })
}

fn entries(action: &Action) -> Vec<(&'static str, String)> {
    let edit = |edit: &crate::record::FileEdit| ("edited", short(&edit.path).to_owned());
    match &action.command {
        _ if !action.edits.is_empty() => action.edits.iter().map(edit).collect(),
        Some(line) => commands(line).filter_map(describe).collect(),
        None => {
            let is_path = action.subject.starts_with('/') && !action.subject.contains(' ');
            let subject = if is_path { short(&action.subject) } else { &action.subject };
            let (verb, tool) = match action.tool.strip_prefix("mcp__") {
                Some(name) => ("ran", name.rsplit("__").next().unwrap_or(name)),
                None if action.tool == "aider" => ("ran", "aider"),
                None => ("used", &*action.tool),
            };
            vec![(verb, format!("{tool} {subject}"))]
        }
    }
}

/// A file's name and its folder's.
fn short(path: &str) -> &str {
    path.rmatch_indices(['/', '\\']).nth(1).map_or(path, |(at, _)| &path[at + 1..])
}

/// The commands of a line, roughly, up to a here-document. Only a summary rests on this, and a
/// real parser would take longer than the rest of an import.
fn commands(line: &str) -> impl Iterator<Item = &str> {
    static COMMAND: LazyLock<Regex> = LazyLock::new(|| {
        let command = r#"(?s)(?:"(?:\\.|[^"\\])*"|'[^']*'|\\.|>&|&>|[^;&|\n\\])+"#;
        Regex::new(command).expect("the pattern is fixed")
    });
    let mut is_document = false;
    let found = COMMAND.find_iter(line).take_while(move |found| {
        let unquoted = found.as_str().split('"').next().unwrap_or_default();
        !std::mem::replace(&mut is_document, unquoted.contains("<<"))
    });
    let is_filter =
        move |start: usize| line[..start].ends_with('|') && !line[..start].ends_with("||");
    found.filter(move |found| !is_filter(found.start())).map(|found| found.as_str().trim())
}

fn describe(command: &str) -> Option<(&'static str, String)> {
    const GLUE: &str =
        "[ [[ { } ( ) cd do done echo else export fi for if mkdir printf set sleep then true while";
    const LOOKS: &str =
        "awk cat diff file find grep head jq ls nl pwd rg sed stat tail test tree wc which";
    const GIT_LOOKS: &str = "add blame diff fetch grep log ls-files rev-parse show status";
    let is_in = |list: &str, word: &str| list.split(' ').any(|known| known == word);
    let mut words = command.split_whitespace();
    let program = words.next().filter(|word| !word.starts_with('#'))?;
    let second = words.next().and_then(|word| if word == "-C" { words.nth(1) } else { Some(word) });
    let shown = command.replace(" 2>&1", "").replace(" 2>/dev/null", "");
    let writes = || shown.contains(" > ") || shown.contains(" >> ") || second == Some("-i");
    Some(match (program, second.unwrap_or_default()) {
        ("git", "commit") => ("committed", subject(command).unwrap_or(shown)),
        ("git", verb) if is_in(GIT_LOOKS, verb) => ("used", shown),
        _ if writes() => ("ran", shown),
        _ if is_in(GLUE, program) => return None,
        (assignment, _)
            if assignment.contains('=') && (second.is_none() || assignment.contains("=$(")) =>
        {
            return None;
        }
        _ if is_in(LOOKS, program) => ("used", shown),
        _ => ("ran", shown),
    })
}

/// The first line of a commit's message.
fn subject(command: &str) -> Option<String> {
    let (_, message) = command.split_once(" -m").or_else(|| command.split_once(" -am"))?;
    let is_document = message.lines().next()?.contains("<<");
    let line = message.lines().nth(usize::from(is_document))?;
    Some(format!("“{}”", line.trim().trim_matches(['"', '\''])))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::sources::action;

    #[test]
    fn a_turn_is_summed_up_by_what_became_of_it() {
        use CallOutcome::{Failed, Ran, Stopped};
        let shell = |line: &str| action("Bash", &json!({"command": line}).to_string());
        let commit = "git add . && git commit -m \"$(cat <<'EOF'\nFix it; again\n\nWhy\nEOF\n)\" && git push";
        let calls = [
            (action("Edit", r#"{"file_path": "/home/a/shop/src/cart.rs"}"#), Ran),
            (shell("cd shop && make test 2>&1 | tail -5"), Failed),
            (shell("make test"), Ran),
            (shell("make lint"), Failed),
            (shell("python3 - <<EOF\ngit commit\nEOF"), Ran),
            (shell(commit), Ran),
            (shell("rm -rf build"), Stopped),
        ];
        let within = |limit| lines(calls.iter().map(|(action, outcome)| (action, *outcome)), limit);
        insta::assert_snapshot!(within(480).join("\n"), @"
        [edited src/cart.rs]
        [committed “Fix it; again”]
        [ran make test; python3 - <<EOF; git push]
        [failed make lint]
        [stopped rm -rf build]
        [used git add .]
        ");
        for limit in 0..200 {
            assert!(within(limit).iter().map(|it| it.chars().count() + 1).sum::<usize>() <= limit);
        }
    }
}
