//! A run of the librarian: read the ledger, ask the model with no lock held, then play the replies
//! again on the newest state and commit the result.

mod commit;
mod consult;
mod night;
mod prepare;
mod read;
mod waiting;

use std::collections::BTreeSet;

use serde::Serialize;
use serde_json::Value;

pub use night::{Night, night};

use crate::error::{Error, Result};
use crate::ledger::{Ledger, Written};
use crate::model::{self, Client, Usage};
use crate::ops::skills::candidates::Skipped;
use crate::record::Run;
use consult::{Exchange, ModelReplies};

const MOST_CANDIDATES: usize = 50;

#[derive(Default)]
pub struct Options {
    /// The caller's labels for the run.
    pub run_id: Option<String>,
    pub wave: u32,
    /// A person started it and will read the result, so skills from tool output need not be held.
    pub by_hand: bool,
    /// Repeat runs until the queue is empty.
    pub drain: bool,
}

/// What the model would be sent, if no reply changed the library.
pub struct Plan {
    pub candidates: usize,
    /// Skills whose numbers call for a quarantine.
    pub concerns: usize,
    pub calls: Vec<Usage>,
}

/// Whoever chooses the model, agrees to its calls and hears of each run.
pub trait Supervisor {
    type Error: From<Error>;

    /// Called only when there is something to ask.
    fn model(&mut self) -> Result<Client, Self::Error>;
    fn agree(&mut self, client: &Client, plan: &Plan) -> Result<(), Self::Error>;
    fn committed(&mut self, run: &Run) -> Result<(), Self::Error>;
}

#[derive(Default, Serialize)]
pub struct Report {
    pub runs: Vec<Run>,
    pub waiting: usize,
    pub skipped: Vec<Skipped>,
    /// Why calls failed.
    pub failures: Vec<String>,
    pub usage: Usage,
    /// What ended the command early, such as a cap.
    #[serde(skip)]
    pub stopped: Option<model::Error>,
}

pub fn run<S: Supervisor>(
    ledger: &mut Ledger,
    options: &Options,
    supervisor: &mut S,
) -> Result<Written<Report>, S::Error> {
    ledger.ensure_unbroken()?;
    let mut total = Written::nothing(ledger.is_dry_run(), Report::default());
    if ledger.is_dry_run() {
        agreed_model(ledger, options, supervisor)?;
    } else {
        make_runs(ledger, options, supervisor, &mut total)?;
    }
    let (left, skipped) = read::pending(ledger, options, &BTreeSet::new())?;
    (total.report.waiting, total.report.skipped) = (left.candidates(), skipped);
    Ok(total)
}

fn make_runs<S: Supervisor>(
    ledger: &mut Ledger,
    options: &Options,
    supervisor: &mut S,
    total: &mut Written<Report>,
) -> Result<(), S::Error> {
    ledger.ensure_writable()?;
    let _lock = waiting::lock(ledger)?;
    let mut client = agreed_model(ledger, options, supervisor)?;
    total.absorb(prepare::prepare(ledger)?);
    // The events that were just committed may give the model something to decide.
    if client.is_none() {
        client = agreed_model(ledger, options, supervisor)?;
    }
    let mut tried = BTreeSet::new();
    let (mut work, mut skipped) = read::pending(ledger, options, &tried)?;
    loop {
        let mut replies = ModelReplies::default();
        if let Some(client) = &client {
            replies = ModelReplies::saved(ledger, client, &mut work, MOST_CANDIDATES);
            replies.ask(ledger, client, work)?;
        }
        let run = total.absorb(commit::commit(ledger, &replies, &skipped, options)?);
        let report = &mut total.report;
        (report.usage, report.stopped) = (report.usage + replies.usage, replies.stopped);
        for Exchange { asked, reply } in replies.exchanges {
            tried.extend(asked.candidates);
            report.failures.extend(reply.err().map(|failed| failed.reason));
        }
        let Some(run) = run else { return Ok(()) };
        supervisor.committed(&run)?;
        report.runs.push(run);
        (work, skipped) = read::pending(ledger, options, &tried)?;
        if !options.drain || report.stopped.is_some() || work.candidates() == 0 {
            return Ok(());
        }
    }
}

/// The model, once its calls are agreed to. None if there is nothing to decide.
fn agreed_model<S: Supervisor>(
    ledger: &Ledger,
    options: &Options,
    supervisor: &mut S,
) -> Result<Option<Client>, S::Error> {
    let (mut work, _) = read::pending(ledger, options, &BTreeSet::new())?;
    if work.candidates() + work.concerns() == 0 {
        return Ok(None);
    }
    let client = supervisor.model()?;
    let most = if options.drain { usize::MAX } else { MOST_CANDIDATES };
    ModelReplies::saved(ledger, &client, &mut work, most);
    let (candidates, concerns) = (work.candidates(), work.concerns());
    let calls = std::iter::from_fn(|| work.next_call()).map(|(call, _)| client.estimate(&call));
    supervisor.agree(&client, &Plan { candidates, concerns, calls: calls.collect() })?;
    Ok(Some(client))
}

/// Commits a run whose one call is answered by `reply`, which `model` gave earlier.
pub fn replay(
    ledger: &mut Ledger,
    model: &str,
    reply: Vec<Value>,
    options: &Options,
) -> Result<()> {
    let call = read::pending(ledger, options, &BTreeSet::new())?.0.next_call();
    let replies = ModelReplies {
        exchanges: Vec::from_iter(call.map(|(_, asked)| Exchange { asked, reply: Ok(reply) })),
        model: model.to_owned(),
        usage: Usage { cost_usd: Some(0.0), ..Usage::default() },
        ..ModelReplies::default()
    };
    commit::commit(ledger, &replies, &[], options).map(drop)
}
