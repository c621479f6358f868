//! A review as the body of a pull request. People's words go in code spans, where a forge makes
//! no link, mention or markup of them.

use std::collections::HashMap;

use super::{Entry, summary};
use crate::ops::corpus::repeats;
use crate::ops::corpus::resolve::short;
use crate::ops::review::{Decided, Exclusion, FileDiff, Review};
use crate::record::text::{count, excerpt, number, printable};
use crate::store::abbreviated;

/// GitHub takes 65,536 characters, and GitLab more. The rest is left for the person's own words.
const LIMIT: usize = 60_000;
/// What the first sections must leave for each later one.
const SHARE: usize = 3_000;
const MOST_REASONS: usize = 30;
/// So many drops get read. Of more, only this many stand outside a fold.
const FEW: usize = 8;
/// In bytes. A longer text was more likely pasted or generated than typed.
const TYPED: usize = 600;

struct Section {
    opening: String,
    entries: Vec<String>,
    closing: &'static str,
}

pub fn markdown(review: &Review) -> String {
    let mut body: String = summary(review).iter().map(|line| format!("- {line}\n")).collect();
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

fn sections(review: &Review) -> Vec<Section> {
    let (noise, listed): (Vec<_>, _) =
        super::sections(review).into_iter().partition(|section| section.noise.is_some());
    let is_long = review.meaning.exclusions.len() > FEW;
    let lead = worth_reading(&review.meaning.exclusions).into_iter().filter(|_| is_long);
    let mut sections = vec![Section::list("Drops worth reading", lead.map(with_reason))];
    sections.extend(listed.iter().map(|it| {
        let list = Section::list(&it.title, it.entries.iter().map(entry));
        if !is_long || !matches!(it.entries[0], Entry::Excluded(_)) {
            return list;
        }
        let all = format!("<details><summary>All {}</summary>\n\n", number(it.entries.len()));
        Section { opening: list.opening + &all, closing: "\n</details>\n", ..list }
    }));
    let (folded, rest) = noise.split_at(noise.len().min(MOST_REASONS));
    for (n, group) in folded.iter().enumerate() {
        let heading = if n == 0 { "\n### Dropped as noise\n" } else { "" };
        let reason = html(&printable(&excerpt(group.noise.unwrap_or_default(), 100)));
        let summary = format!("{} × <code>{reason}</code>", number(group.entries.len()));
        sections.push(Section {
            opening: format!("{heading}\n<details><summary>{summary}</summary>\n\n"),
            entries: group.entries.iter().map(entry).collect(),
            closing: "\n</details>\n",
        });
    }
    let rest = rest.iter().flat_map(|group| &group.entries).map(entry);
    let operations = (review.commits.iter())
        .map(|entry| format!("- {} {}\n", abbreviated(&entry.commit), code(&entry.subject, 120)));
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

fn entry(entry: &Entry) -> String {
    let id = |id: &str| code(short(id), 40);
    match *entry {
        Entry::Excluded(it) if it.noise => said(it, 160) + "\n",
        Entry::Excluded(it) => with_reason(it),
        Entry::Flagged(it) => {
            let (body, said, doubt) =
                (code(&it.body, 200), code(&it.text_raw, 200), code(&it.reasons, 160));
            format!("- {} {body}\n  - said: {said}\n  - doubt: {doubt}\n", id(it.id.as_str()))
        }
        Entry::Inert(it) => format!("- {} on {}: {}\n", it.change, code(&it.about, 120), it.reason),
        Entry::Rule(it) => {
            let (body, reach) = (code(&it.body, 300), code(it.reach(), 80));
            let by = it
                .speaker
                .as_ref()
                .map_or(String::new(), |name| format!(", by {}", code(name, 80)));
            format!("- {} **{}** {body} in {reach}{by}\n", id(it.id.as_str()), it.weight)
        }
        Entry::Decided(it) => decision(it),
        Entry::Restored(it) => {
            format!("- {} {}\n", id(it.prompt_id.as_str()), code(&it.text_raw, 200))
        }
        Entry::File(it) => diff(it),
    }
}

/// The drops that read most like a person's own words: prose that was said once, and is more than
/// a go-ahead. What is worded as a rule comes first, and a long paste last.
fn worth_reading(exclusions: &[Exclusion]) -> Vec<&Exclusion> {
    let opening = |it: &Exclusion| excerpt(&it.text_raw, 40).replace(char::is_numeric, "");
    let mut alike = HashMap::<_, usize>::new();
    exclusions.iter().for_each(|it| *alike.entry(opening(it)).or_default() += 1);
    let mut drops = Vec::from_iter(exclusions.iter().filter(|it| {
        let is_prose = it.text_raw.trim_start().starts_with(char::is_alphabetic);
        is_prose && alike[&opening(it)] == 1 && !repeats::is_bare_go_ahead(&it.text_raw)
    }));
    drops.sort_by_cached_key(|it| {
        (it.text_raw.len() > TYPED, !repeats::is_worded_as_rule(&it.text_raw))
    });
    drops.truncate(FEW);
    drops
}

fn with_reason(exclusion: &Exclusion) -> String {
    let reason = code(exclusion.reason.as_deref().unwrap_or("none given"), 160);
    format!("{}\n  - reason: {reason}\n", said(exclusion, 400))
}

fn said(exclusion: &Exclusion, longest: usize) -> String {
    let id = code(exclusion.prompt_id.as_str(), 60);
    format!("- {id} {}", code(&exclusion.text_raw, longest))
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
