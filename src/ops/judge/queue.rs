//! Choosing a run's prompts, and keeping them from every other run.

use std::collections::{BTreeMap, HashMap, HashSet};

use serde::Serialize;

use super::claims::QueueLock;
use super::commit::Tally;
use super::{Options, branches};
use crate::clock;
use crate::error::{At, Result};

use crate::index::query::judging::{self, PromptRow};
use crate::judge::{Memory, SavedReply};
use crate::ledger::{Ledger, View};
use crate::ops::corpus;
use crate::ops::import::ImportFilter;
use crate::record::PromptId;
use crate::store::disk::FileLock;

/// The prompts that a run will send. No other run takes them while this exists.
pub(super) struct Queue {
    pub prompts: Vec<PromptRow>,
    pub held: Held,
    /// How many prompts the noise pass drops.
    pub noise: usize,
    _claim: FileLock,
}

/// Prompts that match the filters and are left for later.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Held {
    /// The agent may still be answering.
    pub mid_turn: usize,
    pub by_another_run: usize,
    /// Judged already, on each of these unmerged branches.
    pub on_branches: BTreeMap<String, usize>,
    /// Imported before their project was excluded.
    pub excluded: usize,
    /// Said by someone else, who would pay for them.
    pub of_others: usize,
}

impl Queue {
    /// Commits only replies that were paid for earlier, so that a run which is then refused has
    /// changed nothing else.
    pub fn take(ledger: &mut Ledger, options: &Options, tally: &mut Tally) -> Result<Self> {
        if !ledger.is_dry_run() {
            ledger.ensure_writable()?;
        }
        let folder = ledger.store().waiting_dir().join("claims");
        let lock = QueueLock::enter(&folder).at(&folder)?;
        ledger.refresh()?;
        ledger.ensure_unbroken()?;
        let mut on_branches = branches::judged(ledger, options.pool.redoes())?;
        let answered = recover(ledger, &lock, &mut on_branches, tally)?;
        let noise = noise(ledger)?;
        let (index, now) = (ledger.index(), clock::now().as_second());
        let mid_turn = HashSet::<PromptId>::from_iter(judging::mid_turn(
            index,
            now,
            options.quiet_for,
            &noise,
        )?);

        let (mut prompts, mut held) = (Vec::new(), Held::default());
        let filter = ImportFilter::new(ledger, ledger.config()?)?;
        let room = options.selection.limit.unwrap_or(usize::MAX);
        let all = corpus::Selection { limit: None, ..options.selection.clone() };
        all.each(index, &options.pool, |prompt| -> Result<()> {
            if noise.contains(&prompt.id) || answered.contains(&prompt.id) {
                return Ok(());
            }
            if filter.withholds(&prompt.project, &prompt.cwd, &prompt.remote) {
                held.excluded += 1;
            } else if !options.everyone && !index.is_mine(prompt.speaker.as_deref()) {
                held.of_others += 1;
            } else if lock.taken.contains(prompt.id.as_str()) {
                held.by_another_run += 1;
            } else if let Some(branch) = on_branches.get(&prompt.id) {
                *held.on_branches.entry(branch.clone()).or_default() += 1;
            } else if mid_turn.contains(&prompt.id) {
                held.mid_turn += 1;
            } else if prompts.len() < room {
                prompts.push(prompt);
            }
            Ok(())
        })?;
        let claimed =
            (prompts.iter().map(|prompt| prompt.id.as_str())).filter(|_| !ledger.is_dry_run());
        let _claim = lock.claim(claimed).at(&folder)?;
        Ok(Self { _claim, prompts, held, noise: noise.len() })
    }

    /// What the ledger knows, but for the verdicts of a run that is being redone. A run that is
    /// kept to one project tells its model nothing of the others.
    pub fn memory(ledger: &Ledger, options: &Options) -> Result<Memory> {
        let (project, redoes) = (options.selection.project.as_deref(), options.pool.redoes());
        let mut names = judging::names(ledger.index(), project, redoes)?;
        let filter = ImportFilter::new(ledger, ledger.config()?)?;
        names.retain(|name| !filter.withholds(&name.project, &name.cwd, &None));
        let mut open = judging::open_items(ledger.index(), redoes)?;
        open.retain(|(item, cwd)| !filter.withholds(&item.project, cwd, &None));
        Ok(Memory::new(names, open.into_iter().map(|(item, _)| item).collect()))
    }
}

/// Commits the replies of runs that are gone. A dry run gets the prompts that they answer instead.
fn recover(
    ledger: &mut Ledger,
    lock: &QueueLock,
    on_branches: &mut HashMap<PromptId, String>,
    tally: &mut Tally,
) -> Result<HashSet<PromptId>> {
    let replies = SavedReply::folder(ledger.store());
    let mut answered = HashSet::new();
    for (name, saved) in replies.all() {
        if saved.prompts.iter().any(|id| lock.taken.contains(id.as_str())) {
            continue;
        }
        let is_elsewhere = saved.origin.branch.as_deref() != ledger.branch();
        let is_spent = if let Some(branch) = saved.origin.branch.as_ref().filter(|_| is_elsewhere) {
            // It was meant for review. While its branch takes no commit, it waits.
            on_branches.extend(saved.prompts.iter().map(|id| (id.clone(), branch.clone())));
            !ledger.is_dry_run() && commit_to(ledger, branch, &saved).is_ok()
        } else {
            let mut prompts = judging::prompts(ledger.index(), &saved.prompts)?;
            let knows_all = prompts.len() == saved.prompts.len();
            prompts.retain(|prompt| !on_branches.contains_key(&prompt.id));
            let entries = saved.entries(&prompts);
            if ledger.is_dry_run() {
                answered
                    .extend(entries.iter().flat_map(|entry| entry.prompt_id.clone().try_into()));
            }
            tally.commit(ledger, &saved.exact_origin(), entries, Vec::new())?;
            !ledger.is_dry_run() && (knows_all || !is_elsewhere)
        };
        if is_spent {
            replies.remove(&name)?;
        }
    }
    Ok(answered)
}

fn commit_to(ledger: &mut Ledger, branch: &str, saved: &SavedReply) -> Result<()> {
    let mut there = Ledger::open_view(ledger.store().dir(), View::Branch(branch.to_owned()))?;
    let entries = saved.entries(&judging::prompts(there.index(), &saved.prompts)?);
    Tally::new(false).commit(&mut there, &saved.exact_origin(), entries, Vec::new())?;
    ledger.refresh()
}

/// What the noise pass would drop.
fn noise(ledger: &mut Ledger) -> Result<HashSet<PromptId>> {
    let was_dry = ledger.is_dry_run();
    ledger.set_dry_run(true);
    let dropped = corpus::drop_noise(ledger, None);
    ledger.set_dry_run(was_dry);
    Ok(dropped?.report.prompts)
}
