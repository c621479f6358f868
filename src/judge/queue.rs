//! Choosing a run's prompts, and keeping them from every other run.

use std::collections::{BTreeMap, HashMap, HashSet};

use serde::Serialize;

use super::claims::{Claim, QueueLock};
use super::commit::Tally;
use super::saved::SavedReply;
use super::{Options, answer, branches};
use crate::clock;
use crate::error::{At, Result};
use crate::format::records;
use crate::index::Index;
use crate::ledger::Ledger;
use crate::ops::corpus::{self, PromptRow};
use crate::record::{Judgement, PromptId};

/// The prompts that a run will send. No other run takes them while this exists.
pub struct Queue {
    pub(super) prompts: Vec<PromptRow>,
    pub(super) options: Options,
    pub held: Held,
    /// How many prompts the noise pass drops.
    pub noise: usize,
    _claim: Claim,
}

/// Prompts that match the filters and are left for later.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Held {
    /// The agent may still be answering.
    pub mid_turn: usize,
    pub by_another_run: usize,
    /// Judged already, on each of these unmerged branches.
    pub on_branches: BTreeMap<String, usize>,
}

impl Queue {
    /// Commits only replies that were paid for earlier, so that a run which is then refused has
    /// changed nothing else.
    pub fn take(ledger: &mut Ledger, options: Options, tally: &mut Tally) -> Result<Self> {
        if !ledger.is_dry_run() {
            ledger.ensure_writable()?;
        }
        let folder = ledger.store().waiting_dir().join("claims");
        let gate = QueueLock::enter(&folder).at(&folder)?;
        ledger.refresh()?;
        ledger.ensure_unbroken()?;
        let on_branches = branches::judged(ledger, options.pool.redoes())?;
        let answered = recover(ledger, &gate, &on_branches, tally)?;
        let noise = noise(ledger)?;
        let in_progress = mid_turn(ledger.index(), options.quiet_for, &noise)?;

        let (mut prompts, mut held) = (Vec::new(), Held::default());
        let room = options.selection.limit.unwrap_or(usize::MAX);
        options.pool.each(ledger.index(), &options.selection, |prompt| {
            if noise.contains(&prompt.id) || answered.contains(&prompt.id) {
                return Ok(());
            }
            if gate.taken.contains(prompt.id.as_str()) {
                held.by_another_run += 1;
            } else if let Some(branch) = on_branches.get(&prompt.id) {
                *held.on_branches.entry(branch.clone()).or_default() += 1;
            } else if in_progress.contains(&prompt.id) {
                held.mid_turn += 1;
            } else if prompts.len() < room {
                prompts.push(prompt);
            }
            Ok(())
        })?;
        let claimed =
            (prompts.iter().map(|prompt| prompt.id.as_str())).filter(|_| !ledger.is_dry_run());
        Ok(Self {
            _claim: gate.claim(claimed).at(&folder)?,
            prompts,
            options,
            held,
            noise: noise.len(),
        })
    }

    pub fn len(&self) -> usize {
        self.prompts.len()
    }

    pub fn is_empty(&self) -> bool {
        self.prompts.is_empty()
    }
}

/// Commits the replies of runs that are gone, and returns the prompts that they answer.
fn recover(
    ledger: &mut Ledger,
    gate: &QueueLock,
    on_branches: &HashMap<PromptId, String>,
    tally: &mut Tally,
) -> Result<HashSet<PromptId>> {
    const PROMPTS: &str = "SELECT k.id, p.text_raw FROM json_each(?1) asked
        CROSS JOIN prompt_ids k ON k.id = asked.value CROSS JOIN prompts p ON p.id = k.prompt_id";
    let shelf = SavedReply::shelf(ledger.store());
    let mut answered = HashSet::new();
    for (name, kept) in shelf.all() {
        if kept.prompts.iter().any(|id| gate.taken.contains(id.as_str())) {
            continue;
        }
        let mut prompts: Vec<(PromptId, String)> = ledger.index().rows(PROMPTS, [&kept.prompts])?;
        let is_for_elsewhere =
            prompts.len() < kept.prompts.len() && kept.origin.branch.as_deref() != ledger.branch();
        prompts.retain(|(id, _)| !on_branches.contains_key(id));
        let entries =
            answer::read(&kept.reply, prompts.iter().map(|(id, said)| (id, &**said))).entries;
        if ledger.is_dry_run() {
            answered
                .extend(entries.iter().filter_map(|entry| entry.prompt_id.clone().try_into().ok()));
        }
        tally.commit(ledger, &kept.exact_origin(), entries, Vec::new())?;
        if !ledger.is_dry_run() && !is_for_elsewhere {
            shelf.remove(&name)?;
        }
    }
    Ok(answered)
}

/// What the noise pass would drop.
fn noise(ledger: &mut Ledger) -> Result<HashSet<PromptId>> {
    let was_dry = ledger.is_dry_run();
    ledger.set_dry_run(true);
    let dropped = ledger.write(|ledger, tx| -> Result<_> {
        corpus::drop_noise(ledger, tx, None)?;
        let mut prompts = HashSet::new();
        for file in tx.edits().into_iter().filter_map(|(_, staged)| staged) {
            let drops = records::decode::<Judgement>(&std::fs::read(&file).at(&file)?).at(&file)?;
            prompts.extend(drops.into_iter().map(|drop| drop.prompt));
        }
        Ok(prompts)
    });
    ledger.set_dry_run(was_dry);
    Ok(dropped?.report)
}

/// A turn has ended when its source says so or the person speaks again. One that is dated ahead by
/// a wrong clock must not wait until then.
fn mid_turn(index: &Index, quiet_for: u32, noise: &HashSet<PromptId>) -> Result<HashSet<PromptId>> {
    const SQL: &str = "SELECT p.id FROM unjudged p
        WHERE NOT p.ended AND abs(?1 - coalesce(p.replied_at, p.at)) < ?2 AND NOT EXISTS (
            SELECT 1 FROM prompts later LEFT JOIN judgements j ON j.prompt_id = later.id
            WHERE later.session = p.session AND later.at >= coalesce(p.replied_at, p.at) AND later.turn > p.turn
              AND NOT coalesce(j.noise, 0) AND later.id NOT IN (SELECT value FROM json_each(?3)))";
    let waiting = index.rows(SQL, (clock::now().as_second(), quiet_for, noise))?;
    Ok(waiting.into_iter().collect())
}
