//! What the difference between two states of the ledger means to the person who keeps it.

use std::collections::HashSet;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::index::{Index, Inert};
use crate::ops::corpus::resolve::short;
use crate::record::{ItemId, PromptId, Scope, Weight};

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
    pub decisions: Vec<Decided>,
    pub decisions_removed: Vec<Decided>,
    /// Decisions that newly have no effect.
    pub inert: Vec<Inert>,
}

#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Shift {
    pub before: usize,
    pub after: usize,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Exclusion {
    pub prompt_id: PromptId,
    pub item_id: ItemId,
    pub text_raw: String,
    pub reason: Option<String>,
    /// False if a judge dropped it.
    pub noise: bool,
    pub judged_by: String,
    pub project: Option<String>,
    pub at: i64,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Said {
    pub prompt_id: PromptId,
    pub text_raw: String,
}

#[derive(Debug, Serialize)]
pub struct Flagged {
    pub id: ItemId,
    pub body: String,
    pub text_raw: String,
    pub reasons: String,
}

/// A rule that is reworded or weighed anew leaves in one form and enters in the other.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Rule {
    pub id: ItemId,
    pub body: String,
    pub weight: Weight,
    pub scope: Scope,
    pub project: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Decided {
    pub change: String,
    pub target: String,
    pub value: Option<String>,
    pub other: Option<String>,
    pub about: String,
    pub why: Option<String>,
    pub made_by: String,
    pub made_at: i64,
}

/// As much of one state as a comparison needs, so that one scratch index can serve both sides.
pub(super) struct State {
    /// These three can hold every id, and are only counted, so they hold [`hashed`] ones.
    prompts: HashSet<u64>,
    judgements: HashSet<u64>,
    queued: HashSet<u64>,
    excluded: HashSet<String>,
    vetoed: HashSet<String>,
    rules: Vec<Rule>,
    decisions: Vec<Decided>,
    inert: Vec<Inert>,
    open: (usize, usize),
}

impl State {
    pub fn of(index: &Index) -> Result<Self> {
        const EXCLUDED: &str =
            "SELECT j.prompt_id FROM judgements j CROSS JOIN items i ON i.prompt_id = j.prompt_id
            WHERE j.excludes AND i.position = 0 AND i.status = 'dropped'";
        const VETOED: &str = "SELECT k.prompt_id FROM _decisions d CROSS JOIN prompt_ids k ON k.id = d.target WHERE d.kind = 'exempt'";
        const RULES: &str = "SELECT i.id, i.body, i.weight, i.scope, r.project FROM _rules r CROSS JOIN items i ON i.rowid = r.item
            WHERE r.superseded = 0 ORDER BY r.weight, r.at DESC, i.id";
        const DECISIONS: &str = "SELECT * FROM changes WHERE change NOT IN ('undone', 'veto', 'exempt') AND target NOT GLOB 'at-*' ORDER BY seq, made_at, id";
        const OPEN: &str = "SELECT count(*), count(*) FILTER (WHERE kind = 'question') FROM items WHERE status = 'open'";
        let ids = |sql| index.rows(sql, ()).map(HashSet::from_iter);
        let hashes = |sql| {
            let mut hashes = HashSet::new();
            index.each(sql, (), |id: String| {
                hashes.insert(hashed(&id));
                Ok::<_, Error>(())
            })?;
            Ok::<_, Error>(hashes)
        };
        index.consistently(|| {
            Ok(Self {
                prompts: hashes("SELECT id FROM prompts")?,
                judgements: hashes("SELECT id FROM judgements WHERE NOT noise")?,
                queued: hashes("SELECT prompt_id FROM _queue")?,
                excluded: ids(EXCLUDED)?,
                vetoed: ids(VETOED)?,
                rules: index.rows(RULES, ())?,
                decisions: index.rows(DECISIONS, ())?,
                inert: index.inert()?,
                open: index.row(OPEN, ())?.unwrap_or_default(),
            })
        })
    }

    /// What it means to go from this state to the one in `index`.
    pub fn until(self, index: &Index) -> Result<LedgerDiff> {
        const EXCLUSIONS: &str =
            "SELECT x.* FROM json_each(?1) id CROSS JOIN exclusions x ON x.prompt_id = id.value
            ORDER BY x.at DESC, x.prompt_id";
        const SAID: &str = "SELECT p.id AS prompt_id, p.text_raw FROM json_each(?1) id CROSS JOIN prompts p ON p.id = id.value
            ORDER BY p.at DESC, p.id";
        const FLAGGED: &str =
            "SELECT j.id, n.id, n.body, n.text_raw, n.reasons
            FROM needs_review n CROSS JOIN judgements j ON j.prompt_id = n.prompt_id ORDER BY n.at DESC, n.id";
        let (before, after) = (self, Self::of(index)?);
        let judged = &after.judgements - &before.judgements;
        let mut flagged = Vec::new();
        if !judged.is_empty() {
            index.each(
                FLAGGED,
                (),
                |(judgement, id, body, text_raw, reasons): (String, _, _, _, _)| {
                    let is_new = judged.contains(&hashed(&judgement));
                    flagged.extend(is_new.then_some(Flagged { id, body, text_raw, reasons }));
                    Ok::<_, Error>(())
                },
            )?;
        }
        let restored = &(&before.excluded | &(&after.vetoed - &before.vetoed)) - &after.excluded;
        let mut exclusions = index.rows(EXCLUSIONS, [&after.excluded - &before.excluded])?;
        doubtful_first(&mut exclusions);
        let hard = |state: &Self| state.rules.iter().filter(|r| r.weight == Weight::Hard).count();
        let requeued = after.queued.difference(&before.queued);
        Ok(LedgerDiff {
            prompts_added: after.prompts.difference(&before.prompts).count(),
            prompts_removed: before.prompts.difference(&after.prompts).count(),
            judged: judged.len(),
            flagged,
            requeued: requeued.filter(|id| before.prompts.contains(*id)).count(),
            exclusions,
            restored: index.rows(SAID, [restored])?,
            rules_entering: only_in(&after.rules, &before.rules),
            rules_leaving: only_in(&before.rules, &after.rules),
            possibility_count: Shift { before: hard(&before), after: hard(&after) },
            unacknowledged: Shift { before: before.open.0, after: after.open.0 },
            open_questions: Shift { before: before.open.1, after: after.open.1 },
            decisions: only_in(&after.decisions, &before.decisions),
            decisions_removed: only_in(&before.decisions, &after.decisions),
            inert: after.inert.into_iter().filter(|new| !before.inert.contains(new)).collect(),
        })
    }
}

fn hashed(id: &str) -> u64 {
    BuildHasherDefault::<DefaultHasher>::new().hash_one(id)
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

impl LedgerDiff {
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
