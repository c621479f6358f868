//! Has a model judge the queue: takes the prompts, asks the person, and commits a batch at a time.

mod branches;
mod claims;
mod commit;
mod queue;
pub mod redo;

use serde::Serialize;

pub use crate::index::query::judging::{Pool, runs};
pub use crate::judge::{Limits, Pause};
pub use queue::Held;

use super::corpus::{self, Selection};
use crate::error::{Error, Result};
use crate::judge::{Origin, Plan, SavedReply, SetAside, prompt_version};
use crate::ledger::{Ledger, Written};
use crate::model::{self, Client, Usage};
use commit::Tally;
use queue::Queue;

pub struct Options {
    pub pool: Pool,
    pub selection: Selection,
    /// Also the prompts of other speakers.
    pub everyone: bool,
    /// Seconds of silence after which a turn that has not ended is judged anyway.
    pub quiet_for: u32,
    pub limits: Limits,
    pub jobs: usize,
}

impl Options {
    pub const QUIET_FOR: u32 = 600;
    pub const JOBS: u16 = 4;
}

impl Default for Options {
    fn default() -> Self {
        Self {
            pool: Pool::Unjudged,
            selection: Selection::default(),
            everyone: false,
            quiet_for: Self::QUIET_FOR,
            limits: Limits::DEFAULT,
            jobs: Self::JOBS.into(),
        }
    }
}

/// What a run is about to send.
pub struct Estimate {
    pub prompts: usize,
    pub calls: usize,
    /// If no call has to be repeated.
    pub usage: Usage,
}

#[derive(Default, Serialize)]
pub struct Judged {
    pub run: Option<String>,
    pub model: Option<String>,
    prompt_version: String,
    pub commits: usize,
    pub judged: usize,
    pub items: usize,
    /// Earlier items that the new judgements close.
    pub closed: usize,
    /// Under `--redo` these keep the judgement that they had.
    pub set_aside: Vec<SetAside>,
    /// Of those judged, how many came from the replies of an interrupted run.
    pub recovered: usize,
    pub noise: usize,
    /// How many prompts the run set out to send.
    pub queued: usize,
    /// How many of those are neither judged nor set aside.
    pub remaining: usize,
    pub held: Held,
    pub calls: usize,
    pub estimate: Usage,
    pub usage: Usage,
    /// Set once, for a ledger that was judged under earlier instructions.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub outdated: Option<redo::Outdated>,
    paused: Option<String>,
    /// Whether what paused it was a cap on cost or tokens.
    pub capped: bool,
    /// Why the run ended before its queue did. What it had judged by then is committed.
    #[serde(skip)]
    pub pause: Option<Pause>,
}

/// Drops noise and judges what `options` selects.
///
/// The lack of a `client` matters only if there is something to send. `consent` is asked before
/// that, also in a dry run, and its error ends the run. `progress` is told how many prompts are done,
/// and of how many.
pub fn judge<E: From<Error>>(
    ledger: &mut Ledger,
    options: &Options,
    client: Result<&Client, E>,
    consent: impl FnOnce(&Client, &Estimate) -> Result<(), E>,
    progress: impl Fn(usize, usize),
) -> Result<Written<Judged>, E> {
    let mut tally = Tally::new(ledger.is_dry_run());
    let queue = Queue::take(ledger, options, &mut tally)?;
    let (report, queued) = (&mut tally.0.report, queue.prompts.len());
    (report.queued, report.remaining, report.recovered) = (queued, queued, report.judged);
    (report.noise, report.held) = (queue.noise, queue.held.clone());
    report.prompt_version = prompt_version();
    if queued == 0 {
        tally.count(corpus::drop_noise(ledger, None)?);
        return Ok(tally.0);
    }

    let client = client?;
    let memory = Queue::memory(ledger, options)?;
    let mut plan = Plan::new(&queue.prompts, client, options.limits, options.jobs, memory);
    let mut usage = plan.estimate();
    if options.selection.newest_first && !client.affords(usage) {
        plan = plan.in_order();
        usage = plan.estimate();
    }
    (report.model, report.estimate) = (Some(client.name()), usage);
    consent(client, &Estimate { prompts: queued, calls: plan.calls(), usage })?;
    tally.count(corpus::drop_noise(ledger, None)?);
    if ledger.is_dry_run() {
        return Ok(tally.0);
    }

    let origin = Origin::new(client, options.pool.redoes(), ledger.branch());
    let replies = SavedReply::folder(ledger.store());
    progress(0, queued);
    let ran = plan.run(&origin, &replies, |origin, entries, given_up| {
        tally.commit(ledger, origin, entries, given_up)?;
        progress(tally.0.report.ended(), queued);
        Ok(())
    })?;
    let report = &mut tally.0.report;
    report.remaining = queued.saturating_sub(report.ended());
    report.capped = matches!(ran.pause, Some(Pause::Model(model::Error::Cap(_))));
    report.paused = ran.pause.as_ref().map(Pause::to_string);
    (report.run, report.calls) = (Some(origin.run), ran.calls);
    (report.pause, report.usage) = (ran.pause, client.spent());
    Ok(tally.0)
}

impl Judged {
    /// How many of the queued prompts are judged or set aside.
    fn ended(&self) -> usize {
        self.judged - self.recovered + self.set_aside.len()
    }
}
