//! The same task with a skill and without it.

mod arm;
mod workspace;

use std::cmp::Ordering;
use std::path::PathBuf;
use std::time::Duration;

use serde::Serialize;

pub use arm::{Attempt, is_workspace};

use super::exchange::{File, bundle};
use super::{Entry, uses};
use crate::error::{At, Error, Result};
use crate::ledger::{Ledger, Written};
use crate::record::{EventKind, SkillEvent, SkillName, Tally, Verdict, WinRate};
use workspace::Original;

/// `with` or `without`, for the agent and the verify command.
pub const ARM_ENV: &str = "HEEDED_AB_ARM";
/// Names the skill that heeded must not show to an agent in the arm without it.
pub const WITHHELD_ENV: &str = "HEEDED_AB_WITHHELD";

pub struct Setup {
    pub agent: String,
    pub verify: String,
    pub task: String,
    pub trials: u32,
    pub repository: PathBuf,
    pub copy_ignored: bool,
    pub agent_limit: Duration,
    pub verify_limit: Duration,
}

struct Experiment {
    setup: Setup,
    entry: Entry,
    files: Vec<File>,
    original: Original,
    run_id: String,
}

#[derive(Debug, Serialize)]
pub struct Trial {
    pub number: u32,
    pub with_first: bool,
    pub with: Attempt,
    pub without: Attempt,
    pub outcome: EventKind,
}

impl Experiment {
    fn new(ledger: &Ledger, entry: Entry, setup: Setup) -> Result<Self> {
        Ok(Self {
            files: bundle(ledger, &entry)?,
            original: Original::at(&setup.repository, setup.copy_ignored).at(&setup.repository)?,
            run_id: uses::random_id("ab").to_string(),
            entry,
            setup,
        })
    }

    /// Runs both arms. Which goes first alternates, also from one experiment to the next, so that a
    /// warm cache favours neither.
    fn trial(&self, number: u32) -> Result<Trial> {
        let with_first = (self.entry.tally.trials() + number) % 2 == 1;
        let (first, second) =
            (self.attempt(number, with_first)?, self.attempt(number, !with_first)?);
        let (with, without) = if with_first { (first, second) } else { (second, first) };
        let outcome = match with.passed.cmp(&without.passed) {
            Ordering::Greater => EventKind::Win,
            Ordering::Less => EventKind::Loss,
            Ordering::Equal => EventKind::Tie,
        };
        Ok(Trial { number, with_first, with, without, outcome })
    }

    /// A trial's use, outcome and cost. They wait in the git directory at once, so that an
    /// interrupted experiment keeps what it has paid for.
    fn events(&self, ledger: &Ledger, trial: &Trial) -> Result<Vec<SkillEvent>> {
        let notes = format!(
            "trial {}: {} with the skill, {} without",
            trial.number, trial.with, trial.without
        );
        let cost = trial.cost_saved_usd().filter(|usd| *usd != 0.0).map(|usd| match usd > 0.0 {
            true => (EventKind::CostSaved, Some(usd)),
            false => (EventKind::CostBurned, Some(-usd)),
        });
        let kinds = [(EventKind::Hydrated, None), (trial.outcome, None)].into_iter().chain(cost);
        let events = kinds.map(|(kind, value)| SkillEvent {
            value,
            run_id: Some(self.run_id.clone()),
            notes: (kind == trial.outcome).then(|| notes.clone()),
            ..uses::event(self.entry.skill.name.clone(), kind)
        });
        let events: Vec<SkillEvent> = events.collect();
        if ledger.branch().is_none() {
            events.iter().try_for_each(|event| uses::hold(ledger, event))?;
        }
        Ok(events)
    }
}

impl Trial {
    /// Negative where the skill made the task dearer. In millionths of a dollar, at the finest.
    fn cost_saved_usd(&self) -> Option<f64> {
        Some(((self.without.cost_usd? - self.with.cost_usd?) * 1e6).round() / 1e6)
    }
}

#[derive(Serialize)]
pub struct Report {
    pub name: SkillName,
    pub trials: u32,
    #[serde(flatten)]
    pub tally: Tally,
    win_rate: Option<WinRate>,
    verdict: Verdict,
    /// None if the agent reports no cost.
    pub cost_saved_usd: Option<f64>,
    results: Vec<Trial>,
    /// What ended the experiment after some trials had finished.
    #[serde(skip)]
    pub stopped: Option<Error>,
}

/// Runs the trials, and commits those that finished.
pub fn run(
    ledger: &mut Ledger,
    entry: Entry,
    setup: Setup,
    mut finished: impl FnMut(&Trial),
) -> Result<Written<Report>> {
    let (name, trials) = (entry.skill.name.clone(), setup.trials);
    let experiment = Experiment::new(ledger, entry, setup)?;
    let (mut results, mut events, mut stopped) = (Vec::new(), Vec::new(), None);
    let mut written = Written::nothing(ledger.is_dry_run(), ());
    if !ledger.is_dry_run() {
        ledger.ensure_writable()?;
        let outcome = (1..=trials).try_for_each(|number| {
            let trial = experiment.trial(number)?;
            events.extend(experiment.events(ledger, &trial)?);
            finished(&trial);
            results.push(trial);
            Ok(())
        });
        stopped = if results.is_empty() { outcome.map(|()| None)? } else { outcome.err() };
        written = uses::commit(ledger, "skill ab", &events)?;
    }
    let count = |kind| results.iter().map(|trial| u32::from(trial.outcome == kind)).sum();
    let [wins, losses, ties] = [EventKind::Win, EventKind::Loss, EventKind::Tie].map(count);
    let tally = Tally { wins, losses, ties };
    Ok(written.with(Report {
        name,
        trials: tally.trials(),
        tally,
        win_rate: tally.win_rate(),
        verdict: tally.verdict(),
        cost_saved_usd: results.iter().filter_map(Trial::cost_saved_usd).reduce(|a, b| a + b),
        results,
        stopped,
    }))
}
