//! What the difference between two states of the ledger means to the person who keeps it.

use std::collections::{BTreeMap, HashSet};
use std::hash::Hash;

use serde::Serialize;

use super::FileDiff;
use crate::error::Result;
use crate::index::query::history::state::{self, Decided, Exclusion, Flagged, Rule, Said, State};
use crate::index::{Index, Inert};
use crate::ops::corpus::resolve::short;
use crate::record::text::{excerpt, one_line};
use crate::record::{Pattern, Weight};

#[derive(Debug, Default, Serialize)]
pub struct LedgerDiff {
    pub prompts_added: usize,
    pub prompts_removed: usize,
    /// Prompts that have a judgement which they did not have. Noise is not among them.
    pub judged: usize,
    /// Prompts that lost their judgement and wait for another.
    pub requeued: usize,
    /// Prompts that are newly dropped whole: a judge's first, then noise by its reason.
    pub exclusions: Vec<Exclusion>,
    /// Prompts that were excluded and no longer are, and exclusions that were vetoed on arrival.
    pub restored: Vec<Said>,
    /// Newly judged items that the `needs_review` view doubts.
    pub flagged: Vec<Flagged>,
    pub rules_entering: Vec<Rule>,
    pub rules_leaving: Vec<Rule>,
    pub possibility_count: Shift,
    /// Items with status open.
    pub unacknowledged: Shift,
    pub open_questions: Shift,
    /// Uses of skills, and outcomes of their trials.
    pub skill_events: Shift,
    pub decisions: Vec<Decided>,
    pub decisions_removed: Vec<Decided>,
    /// Earlier items that a later prompt's judgement closes, with its evidence.
    pub closings: Vec<Decided>,
    pub closings_removed: Vec<Decided>,
    /// Statements that an import found gone from their instruction files.
    pub vanished: Vec<Decided>,
    /// For each rule whose patterns differ, its id and wording, and a line for each pattern.
    pub patterns: Vec<FileDiff>,
    /// Decisions that newly have no effect.
    pub inert: Vec<Inert>,
}

#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Shift {
    pub before: usize,
    pub after: usize,
}

impl LedgerDiff {
    /// What it means to go from `before` to the state in `index`.
    pub(super) fn since(before: State, index: &Index) -> Result<Self> {
        let after = State::of(index)?;
        let judged = &after.judgements - &before.judgements;
        let restored = &(&before.excluded | &(&after.vetoed - &before.vetoed)) - &after.excluded;
        let mut exclusions = state::exclusions(index, &(&after.excluded - &before.excluded))?;
        doubtful_first(&mut exclusions);
        let hard = |state: &State| state.rules.iter().filter(|r| r.weight == Weight::Hard).count();
        let requeued = after.queued.difference(&before.queued);
        let (mut vanished, decisions): (Vec<_>, _) = only_in(&after.decisions, &before.decisions)
            .into_iter()
            .partition(|it| it.change == "vanished");
        vanished.iter_mut().for_each(|it| (it.value, it.other) = (None, None));
        Ok(Self {
            vanished,
            prompts_added: after.prompts.difference(&before.prompts).count(),
            prompts_removed: before.prompts.difference(&after.prompts).count(),
            judged: judged.len(),
            flagged: state::flagged(index, &judged)?,
            requeued: requeued.filter(|id| before.prompts.contains(*id)).count(),
            exclusions,
            restored: state::said(index, &restored)?,
            rules_entering: rules_only_in(&after, &before),
            rules_leaving: rules_only_in(&before, &after),
            patterns: changed_patterns(&before, &after),
            possibility_count: Shift { before: hard(&before), after: hard(&after) },
            unacknowledged: Shift { before: before.open.0, after: after.open.0 },
            open_questions: Shift { before: before.open.1, after: after.open.1 },
            skill_events: Shift { before: before.skill_events, after: after.skill_events },
            decisions,
            decisions_removed: only_in(&before.decisions, &after.decisions),
            closings: only_in(&after.closings, &before.closings),
            closings_removed: (before.closings.iter())
                .filter(|was| !after.closings.iter().any(|is| is.target == was.target))
                .cloned()
                .collect(),
            inert: after.inert.into_iter().filter(|new| !before.inert.contains(new)).collect(),
        })
    }

    /// The exclusions that a judge made.
    pub fn judges_drops(&self) -> &[Exclusion] {
        &self.exclusions[..self.exclusions.partition_point(|exclusion| !exclusion.noise)]
    }

    /// The other exclusions, by reason. A reason that is rare comes first.
    pub fn noise(&self) -> Vec<(&str, &[Exclusion])> {
        let noise = &self.exclusions[self.judges_drops().len()..];
        let groups = noise.chunk_by(|one, next| one.reason == next.reason);
        let mut groups = Vec::from_iter(groups.map(|group| {
            let reason = group[0].reason.as_deref().unwrap_or_default();
            (reason.trim_start_matches("noise: "), group)
        }));
        groups.sort_by_key(|(_, group)| group.len());
        groups
    }
}

fn rules_only_in(one: &State, other: &State) -> Vec<Rule> {
    let named = |rule: Rule| Rule { speaker: one.speakers.get(&rule.id).cloned(), ..rule };
    only_in(&one.rules, &other.rules).into_iter().map(named).collect()
}

fn changed_patterns(before: &State, after: &State) -> Vec<FileDiff> {
    let all: BTreeMap<_, _> = before.patterns.iter().chain(&after.patterns).collect();
    let changed = all.into_iter().filter_map(|(id, (body, _))| {
        let [was, is] = [before, after].map(|state| {
            let json = state.patterns.get(id).map_or("[]", |(_, json)| json);
            let patterns: Vec<Pattern> = serde_json::from_str(json).unwrap_or_default();
            String::from_iter(patterns.iter().map(|it| one_line(&it.to_string()) + "\n"))
        });
        let change = match (was.is_empty(), is.is_empty()) {
            (true, _) => "added",
            (_, true) => "removed",
            _ => "changed",
        };
        let name = format!("{} {}", short(id.as_str()), excerpt(body, 80));
        let diff = similar::TextDiff::from_lines(&was, &is).unified_diff().to_string();
        (was != is).then_some(FileDiff { name, change, diff })
    });
    let mut changed: Vec<_> = changed.collect();
    changed.sort_by_key(|it| it.change == "added");
    changed
}

fn only_in<T: Clone + Eq + Hash>(these: &[T], those: &[T]) -> Vec<T> {
    let those: HashSet<&T> = those.iter().collect();
    these.iter().filter(|one| !those.contains(one)).cloned().collect()
}

/// A judge's drop is an opinion, and a marker's is nearly a fact. The more words a judge dropped, or
/// the more stand before a marker, the likelier it is that a person meant something by them.
fn doubtful_first(exclusions: &mut [Exclusion]) {
    exclusions.sort_by_cached_key(|Exclusion { noise, reason, text_raw, .. }| {
        let marker = reason.as_deref().and_then(|reason| reason.split_once("the marker "));
        let words = match noise {
            true => marker.and_then(|(_, marker)| text_raw.find(marker)).unwrap_or(0),
            false => text_raw.len(),
        };
        (*noise, reason.clone().filter(|_| *noise), std::cmp::Reverse(words))
    });
}
