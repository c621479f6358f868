//! What a review says, and in which order. The terminal, markdown and the page only lay it out.

mod markdown;

pub use markdown::markdown;

use crate::index::Inert;
use crate::ops::corpus::resolve::short;
use crate::ops::review::{Decided, Exclusion, FileDiff, Flagged, Review, Rule, Said, Shift};
use crate::record::Scope;
use crate::record::text::number;

pub struct Section<'a> {
    pub title: String,
    /// The reason that its prompts share, if they are noise.
    pub noise: Option<&'a str>,
    pub entries: Vec<Entry<'a>>,
}

#[derive(Clone, Copy)]
pub enum Entry<'a> {
    Excluded(&'a Exclusion),
    Flagged(&'a Flagged),
    Inert(&'a Inert),
    Rule(&'a Rule),
    Decided(&'a Decided),
    Restored(&'a Said),
    File(&'a FileDiff),
}

/// The sections that have entries. The doubtful come first.
pub fn sections(Review { meaning, files, .. }: &Review) -> Vec<Section<'_>> {
    fn section<'a, T>(title: &str, rows: &'a [T], entry: fn(&'a T) -> Entry<'a>) -> Section<'a> {
        Section { title: title.to_owned(), noise: None, entries: rows.iter().map(entry).collect() }
    }
    let listed = [
        section("Dropped by a judge", meaning.judges_drops(), Entry::Excluded),
        section("Worth a second look", &meaning.flagged, Entry::Flagged),
        section("Decisions left without effect", &meaning.inert, Entry::Inert),
        section("Closed by a judge", &meaning.closings, Entry::Decided),
        section("No longer written", &meaning.vanished, Entry::Decided),
        section("Rules that leave", &meaning.rules_leaving, Entry::Rule),
        section("Rules that enter", &meaning.rules_entering, Entry::Rule),
        section("How rules are broken", &meaning.patterns, Entry::File),
        section("Settings", files.config.as_slice(), Entry::File),
        section("Skills", &files.skills, Entry::File),
        section("Candidates", &files.candidates, Entry::File),
        section("Decisions", &meaning.decisions, Entry::Decided),
        section("Decisions taken back", &meaning.decisions_removed, Entry::Decided),
        section("Closings taken back", &meaning.closings_removed, Entry::Decided),
        section("Restored", &meaning.restored, Entry::Restored),
    ];
    let noise = meaning.noise().into_iter().map(|(reason, group)| Section {
        noise: Some(reason),
        ..section(&format!("Noise: {reason}"), group, Entry::Excluded)
    });
    listed.into_iter().chain(noise).filter(|section| !section.entries.is_empty()).collect()
}

/// What changes, in a line for each kind of thing. None holds a person's words.
pub fn summary(review: &Review) -> Vec<String> {
    let meaning = &review.meaning;
    let (drops, noise) = (meaning.judges_drops().len(), meaning.exclusions.len());
    let candidates = &review.files.candidates;
    let added = candidates.iter().filter(|file| file.change == "added").count();
    let tallies: [(&str, &[(usize, &str)]); 8] = [
        (
            "Prompts",
            &[
                (meaning.prompts_added, "added"),
                (meaning.prompts_removed, "removed"),
                (meaning.vanished.len(), "no longer written"),
                (meaning.judged, "judged"),
                (meaning.requeued, "back in the queue"),
            ],
        ),
        (
            "Exclusions",
            &[
                (drops, "by a judge"),
                (noise - drops, "as noise"),
                (meaning.restored.len(), "taken back"),
            ],
        ),
        (
            "Rules",
            &[(meaning.rules_entering.len(), "entering"), (meaning.rules_leaving.len(), "leaving")],
        ),
        (
            "Decisions",
            &[
                (meaning.decisions.len(), "made"),
                (meaning.decisions_removed.len(), "taken back"),
                (meaning.inert.len(), "left without effect"),
            ],
        ),
        (
            "Closings",
            &[(meaning.closings.len(), "made"), (meaning.closings_removed.len(), "taken back")],
        ),
        ("Patterns", &[(meaning.patterns.len(), "changed")]),
        ("Skills", &[(review.files.skills.len(), "changed")]),
        ("Candidates", &[(added, "added"), (candidates.len() - added, "changed or removed")]),
    ];
    let tallies = tallies.into_iter().filter_map(|(name, parts)| {
        let parts = parts.iter().filter(|(n, _)| *n > 0);
        let parts = Vec::from_iter(parts.map(|(n, what)| format!("{} {what}", number(*n))));
        (!parts.is_empty()).then(|| format!("{name}: {}", parts.join(", ")))
    });
    let shift = |name, Shift { before, after }| match before == after {
        true => format!("{name}: {}, unchanged", number(after)),
        false => format!("{name}: {} → {}", number(before), number(after)),
    };
    let open = [
        ("Open items", meaning.unacknowledged),
        ("Open questions", meaning.open_questions),
        ("Skill events", meaning.skill_events),
    ];
    let open = open.into_iter().filter(|(_, shift)| shift.before != shift.after);
    let shifts =
        [("Hard rules (possibility_count)", meaning.possibility_count)].into_iter().chain(open);
    tallies.chain(shifts.map(|(name, counts)| shift(name, counts))).collect()
}

impl Rule {
    /// Where it binds.
    pub fn reach(&self) -> &str {
        match self.scope {
            Scope::Global => "every project",
            Scope::Project => self.project.as_deref().unwrap_or("no project"),
        }
    }
}

impl Decided {
    /// Such as `status acted`.
    pub fn what(&self) -> String {
        let kind = Some(self.change.as_str()).filter(|kind| *kind != "link");
        let value = self.value.as_deref().filter(|_| self.change != "purged");
        let parts = [kind, value, self.other.as_deref().map(short)];
        parts.into_iter().flatten().collect::<Vec<_>>().join(" ")
    }
}
