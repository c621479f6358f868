//! What the numbers say that the model has not been shown yet.

use std::collections::{BTreeMap, HashSet};

use jiff::Timestamp;
use serde::Serialize;

use crate::index::query::skills::Entry;
use crate::record::{EventKind, Run, SkillEvent, SkillName};

const FEWEST_USES: u32 = 10;
const DISUSE_DAYS: i64 = 90;

#[derive(Clone, Default)]
pub struct Evidence {
    pub outcomes: BTreeMap<SkillName, Outcome>,
    /// Why a live skill's numbers call for a quarantine.
    pub concerns: BTreeMap<SkillName, String>,
}

/// A skill's trials since a run last saw them.
#[derive(Clone, Serialize)]
pub struct Outcome {
    skill_name: SkillName,
    trials: u32,
    wins: u32,
    losses: u32,
    ties: u32,
    cost_saved_usd: f64,
    #[serde(skip)]
    pub events: Vec<String>,
}

impl Evidence {
    pub fn gather<'a>(
        entries: impl Iterator<Item = &'a Entry>,
        events: Vec<SkillEvent>,
        runs: &[Run],
        now: Timestamp,
    ) -> Self {
        let seen: HashSet<&str> =
            runs.iter().flat_map(|run| &run.seen).map(String::as_str).collect();
        let mut evidence = Self::default();
        for event in events.into_iter().filter(|event| !seen.contains(event.id.as_str())) {
            let name = &event.skill_name;
            evidence.outcomes.entry(name.clone()).or_insert_with(|| Outcome::new(name)).add(&event);
        }
        let reviews = runs.iter().flat_map(|run| run.reviewed.iter().map(|name| (name, run.at)));
        let reviewed: BTreeMap<&SkillName, Timestamp> = reviews.collect();
        for entry in entries.filter(|entry| !entry.quarantined) {
            let name = &entry.skill.name;
            let has_lost_since = evidence.outcomes.get(name).is_some_and(|new| new.losses > 0);
            let concern = concern(entry, reviewed.get(name).copied(), has_lost_since, now);
            evidence.concerns.extend(concern.map(|why| (name.clone(), why)));
        }
        evidence
    }
}

/// Once the model has let a skill stand, or a person has restored it, the same numbers are not
/// worth another call.
fn concern(
    entry: &Entry,
    reviewed: Option<Timestamp>,
    has_lost_since: bool,
    now: Timestamp,
) -> Option<String> {
    let Entry { skill, tally, .. } = entry;
    let days_since = |at: Timestamp| (now.as_second() - at.as_second()) / 86_400;
    let is_losing = entry.uses.max(tally.trials()) >= FEWEST_USES && tally.losses > tally.wins;
    if is_losing && (reviewed.is_none() || has_lost_since) {
        return Some(entry.evidence());
    }
    let idle = days_since(entry.last_used_at.max(skill.created_at).max(skill.patched_at)?);
    let is_due = reviewed.is_none_or(|at| days_since(at) >= DISUSE_DAYS);
    (idle >= DISUSE_DAYS && is_due && !skill.pinned).then(|| format!("no use in {idle} days"))
}

impl Outcome {
    fn new(name: &SkillName) -> Self {
        Self {
            skill_name: name.clone(),
            trials: 0,
            wins: 0,
            losses: 0,
            ties: 0,
            cost_saved_usd: 0.0,
            events: Vec::new(),
        }
    }

    fn add(&mut self, event: &SkillEvent) {
        let usd = event.value.unwrap_or(0.0);
        match event.event {
            EventKind::Win => self.wins += 1,
            EventKind::Loss => self.losses += 1,
            EventKind::Tie => self.ties += 1,
            EventKind::CostSaved => self.cost_saved_usd += usd,
            EventKind::CostBurned => self.cost_saved_usd -= usd,
            _ => {}
        }
        self.trials = self.wins + self.losses + self.ties;
        self.cost_saved_usd = (self.cost_saved_usd * 1e6).round() / 1e6;
        self.events.push(event.id.to_string());
    }
}
