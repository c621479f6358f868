//! A review as the body of a pull request. People's words go in code spans, where a forge makes
//! no link, mention or markup of them.

use super::files::FileDiff;
use super::meaning::{Decided, Exclusion, Rule};
use super::range::Review;
use crate::ops::corpus::resolve::short;
use crate::record::text::{count, excerpt, number, printable};
use crate::store::abbreviated;

/// GitHub takes 65,536 characters, and GitLab more. The rest is left for the person's own words.
const LIMIT: usize = 60_000;
/// What the first sections must leave for each later one.
const SHARE: usize = 3_000;
const MOST_REASONS: usize = 30;

struct Section {
    opening: String,
    entries: Vec<String>,
    closing: &'static str,
}

pub fn markdown(review: &Review) -> String {
    let mut body: String = review.summary().iter().map(|line| format!("- {line}\n")).collect();
    if !review.meaning.exclusions.is_empty() {
        body += "\nTo veto an exclusion, add `keep: true` under its `prompt:` line in this pull \
                 request's files, or run `heeded restore ID --branch BRANCH`.\n";
    }
    let sections = Vec::from_iter(sections(review).into_iter().filter(|s| !s.entries.is_empty()));
    let share = SHARE.min(LIMIT / 2 / sections.len().max(1));
    for (n, section) in sections.iter().enumerate() {
        let reserved: usize = sections[n + 1..].iter().map(|later| later.size().min(share)).sum();
        body += &section.within(LIMIT.saturating_sub(body.len() + reserved));
    }
    body
}

/// The doubtful come first.
fn sections(Review { meaning, skills, config, commits, .. }: &Review) -> Vec<Section> {
    let restored = meaning.restored.iter().map(|said| {
        format!("- {} {}\n", code(short(said.prompt_id.as_str()), 40), code(&said.text_raw, 200))
    });
    let flagged = meaning.flagged.iter().map(|item| {
        let (id, body) = (code(short(item.id.as_str()), 40), code(&item.body, 200));
        format!(
            "- {id} {body}\n  - said: {}\n  - doubt: {}\n",
            code(&item.text_raw, 200),
            code(&item.reasons, 160)
        )
    });
    let inert = meaning.inert.iter().map(|inert| {
        format!("- {} on {}: {}\n", inert.change, code(&inert.about, 120), inert.reason)
    });
    let operations = commits
        .iter()
        .map(|entry| format!("- {} {}\n", abbreviated(&entry.commit), code(&entry.subject, 120)));
    let mut sections = vec![
        Section::list("Dropped by a judge", meaning.judges_drops().iter().map(judges_drop)),
        Section::list("Worth a second look", flagged),
        Section::list("Decisions left without effect", inert),
        Section::list("Rules that leave", meaning.rules_leaving.iter().map(rule)),
        Section::list("Rules that enter", meaning.rules_entering.iter().map(rule)),
        Section::list("Settings", config.iter().map(diff)),
        Section::list("Skills", skills.iter().map(diff)),
        Section::list("Decisions", meaning.decisions.iter().map(decision)),
        Section::list("Decisions taken back", meaning.decisions_removed.iter().map(decision)),
        Section::list("Restored", restored),
    ];
    let noise = meaning.noise();
    let (folded, rest) = noise.split_at(noise.len().min(MOST_REASONS));
    for (n, (reason, group)) in folded.iter().enumerate() {
        let heading = if n == 0 { "\n### Dropped as noise\n" } else { "" };
        let reason = html(&printable(&excerpt(reason, 100)));
        let summary = format!("{} × <code>{reason}</code>", number(group.len()));
        sections.push(Section {
            opening: format!("{heading}\n<details><summary>{summary}</summary>\n\n"),
            entries: group.iter().map(|exclusion| said(exclusion, 160) + "\n").collect(),
            closing: "\n</details>\n",
        });
    }
    let rest = rest.iter().flat_map(|(_, group)| *group).map(judges_drop);
    sections.extend([Section::list("Other noise", rest), Section::list("Operations", operations)]);
    sections
}

impl Section {
    fn list(title: &str, entries: impl Iterator<Item = String>) -> Self {
        let entries: Vec<String> = entries.collect();
        Self {
            opening: format!("\n### {title} ({})\n\n", number(entries.len())),
            entries,
            closing: "",
        }
    }

    fn size(&self) -> usize {
        self.opening.len() + self.entries.iter().map(String::len).sum::<usize>() + 100
    }

    /// As many whole entries as fit in `room`, and a count of the others.
    fn within(&self, room: usize) -> String {
        let mut text = self.opening.clone();
        let mut left_out = 0;
        for entry in &self.entries {
            match left_out == 0 && text.len() + entry.len() + 100 <= room {
                true => text += entry,
                false => left_out += 1,
            }
        }
        if left_out > 0 {
            text += &format!("- … and {} more, which `heeded review` lists\n", number(left_out));
        }
        text + self.closing
    }
}

fn said(exclusion: &Exclusion, longest: usize) -> String {
    let id = code(exclusion.prompt_id.as_str(), 60);
    format!("- {id} {}", code(&exclusion.text_raw, longest))
}

fn judges_drop(exclusion: &Exclusion) -> String {
    let reason = code(exclusion.reason.as_deref().unwrap_or("none given"), 160);
    format!("{}\n  - reason: {reason}\n", said(exclusion, 400))
}

fn rule(rule: &Rule) -> String {
    let (id, body) = (code(short(rule.id.as_str()), 40), code(&rule.body, 300));
    format!("- {id} **{}** {body} in {}\n", rule.weight, code(rule.reach(), 80))
}

fn decision(decided: &Decided) -> String {
    let why = decided.why.as_ref().map(|why| format!(", because {}", code(why, 160)));
    let (what, about) = (code(&decided.what(), 160), code(&decided.about, 160));
    format!("- {} {what} on {about}{}\n", code(short(&decided.target), 40), why.unwrap_or_default())
}

fn diff(FileDiff { name, change, diff }: &FileDiff) -> String {
    const LONGEST: usize = 2_400;
    let heading = format!("{} {change}\n\n", code(name, 80));
    if diff.is_empty() {
        return heading;
    }
    let diff = printable(diff);
    let shown = diff[..diff.floor_char_boundary(LONGEST)].trim_end();
    let cut = match diff[shown.len()..].trim().lines().count() {
        0 => String::new(),
        lines => format!("\n… and {}", count(lines, "more line")),
    };
    let fence = fence(shown, 3);
    format!("{heading}{fence}diff\n{shown}{cut}\n{fence}\n\n")
}

fn code(text: &str, longest: usize) -> String {
    let text = printable(&excerpt(text, longest));
    let (fence, gap) =
        (fence(&text, 1), if text.contains('`') || text.is_empty() { " " } else { "" });
    format!("{fence}{gap}{text}{gap}{fence}")
}

/// More backticks than `text` has in a row.
fn fence(text: &str, least: usize) -> String {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    "`".repeat(least.max(longest + 1))
}

fn html(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
