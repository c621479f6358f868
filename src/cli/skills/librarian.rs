use std::collections::BTreeSet;

use serde::Serialize;

use super::candidate::warn_of;
use crate::cli::args::{ReadArgs, WriteArgs};
use crate::cli::model_args::ModelArgs;
use crate::cli::{CliError, Context, Result, ui};
use crate::ledger::{Ledger, Written};
use crate::librarian::{self, Label, LibrarianLock, MOST_CANDIDATES, PendingWork};
use crate::model::{Client, Usage};
use crate::ops::skills::candidates::Skipped;
use crate::ops::skills::{self, log};
use crate::record::text::count;
use crate::record::{Run, Verb};

/// Have a model turn candidates into skills, and quarantine the skills that do harm
#[derive(clap::Args)]
#[command(args_conflicts_with_subcommands = true)]
pub struct Args {
    #[command(subcommand)]
    command: Option<Command>,

    /// Your label for this run in LIBRARIAN.md
    #[arg(long, value_name = "R", value_parser = clap::builder::NonEmptyStringValueParser::new())]
    run_id: Option<String>,

    /// Your number for the round
    #[arg(long, value_name = "N", default_value_t = 1)]
    wave: u32,

    /// Repeat runs of 50 candidates until the queue is empty
    #[arg(long)]
    drain: bool,

    #[command(flatten)]
    model: ModelArgs,

    #[command(flatten)]
    write: WriteArgs,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Print the latest runs, as LIBRARIAN.md has them
    Report {
        /// How many runs
        #[arg(long, short = 'n', value_name = "N", default_value_t = 3)]
        limit: usize,

        #[command(flatten)]
        read: ReadArgs,
    },
}

#[derive(Default, Serialize)]
struct Report {
    runs: Vec<Run>,
    waiting: usize,
    skipped: Vec<Skipped>,
    failures: Vec<String>,
    usage: Usage,
}

pub fn run(context: &Context, args: &Args) -> Result {
    if let Some(Command::Report { limit, read }) = &args.command {
        return report(context, *limit, read);
    }
    let mut ledger = context.write(&args.write)?;
    ledger.ensure_unbroken()?;
    let dry_run = ledger.is_dry_run();
    let mut total = Written {
        written: 0,
        commit: None,
        dry_run,
        affected: Vec::new(),
        report: Report::default(),
    };
    let stopped = match dry_run {
        true => agree(&ledger, args).map(|_| None)?,
        false => work(context, &mut ledger, args, &mut total)?,
    };
    let agenda = PendingWork::read(&ledger, &BTreeSet::new(), usize::MAX)?;
    let Report { runs, waiting, skipped, failures, .. } = &mut total.report;
    (*waiting, *skipped) = (agenda.candidates(), agenda.skipped);
    warn_of(skipped, "candidates/");
    let summary = match (runs.len(), *waiting) {
        (0, 0) if failures.is_empty() && !dry_run => {
            "No candidate waits and no numbers call for a quarantine, so no call was made."
                .to_owned()
        }
        (0, waiting) => format!("Nothing moved. The queue holds {}.", count(waiting, "candidate")),
        (runs, _) => format!("Added {} to LIBRARIAN.md.", count(runs, "run")),
    };
    let (failed, moved) = (
        failures.last().cloned(),
        runs.iter().flat_map(|run| &run.lines).any(|line| line.verb <= Verb::Quarantine),
    );
    context.written(&total, summary)?;
    if moved && !context.json {
        ui::hint("`heeded skill export` brings the agents' folders up to date.");
    }
    match (stopped, failed) {
        (Some(stopped), _) => Err(stopped),
        (None, Some(why)) => Err(CliError::new(format!("a call failed: {why}"))
            .hint("Its candidates stay queued. Run the command again.")),
        (None, None) => Ok(()),
    }
}

/// Makes the runs, and returns what stopped them early.
fn work(
    context: &Context,
    ledger: &mut Ledger,
    args: &Args,
    total: &mut Written<Report>,
) -> Result<Option<CliError>> {
    ledger.ensure_writable()?;
    let _turn = LibrarianLock::take(ledger)?;
    let client = agree(ledger, args)?;
    let collected = librarian::prepare(ledger)?;
    (total.written, total.commit) = (collected.written, collected.commit);
    // The events that were just committed may give the model something to decide.
    let client = client.map_or_else(|| agree(ledger, args), |client| Ok(Some(client)))?;
    let label = Label { run_id: args.run_id.clone(), wave: args.wave };
    let mut tried = BTreeSet::new();
    let mut agenda = PendingWork::read(ledger, &tried, MOST_CANDIDATES)?;
    loop {
        let spinner = ui::spinner("Asking the model");
        let done = client
            .as_ref()
            .map(|client| agenda.consult(ledger, client))
            .transpose()?
            .unwrap_or_default();
        drop(spinner);
        let written = librarian::commit(ledger, &done, &label)?;
        total.written += written.written;
        total.commit = written.commit.or(total.commit.take());
        total.report.usage = total.report.usage + done.usage;
        total.report.failures.extend(done.failures().map(str::to_owned));
        tried.extend(done.candidates().cloned());
        let Some(run) = written.report else { return Ok(done.stopped.map(CliError::from)) };
        if !context.json {
            ui::out(log::block(&run))?;
        }
        total.report.runs.push(run);
        agenda = PendingWork::read(ledger, &tried, MOST_CANDIDATES)?;
        if !args.drain || done.stopped.is_some() || agenda.candidates() == 0 {
            return Ok(done.stopped.map(CliError::from));
        }
    }
}

/// The model, once the person has agreed to what it will be sent. None if there is nothing to ask.
fn agree(ledger: &Ledger, args: &Args) -> Result<Option<Client>> {
    let agenda = PendingWork::read(
        ledger,
        &BTreeSet::new(),
        if args.drain { usize::MAX } else { MOST_CANDIDATES },
    )?;
    let what = match (agenda.candidates(), agenda.concerns()) {
        (0, 0) => return Ok(None),
        (candidates, 0) => count(candidates, "candidate"),
        (0, skills) => format!("{} with bad numbers", count(skills, "skill")),
        (candidates, skills) => format!(
            "{} and {} with bad numbers",
            count(candidates, "candidate"),
            count(skills, "skill")
        ),
    };
    let client = args.model.client()?;
    let calls = agenda.estimate(&client);
    let (what, estimate) =
        (format!("{what} in about {}", count(calls.len(), "call")), calls.into_iter().sum());
    match ledger.is_dry_run() {
        true => args.model.announce(&client, &what, estimate),
        false => args.model.consent(&client, &what, estimate)?,
    }
    Ok(Some(client))
}

fn report(context: &Context, limit: usize, read: &ReadArgs) -> Result {
    let runs = skills::runs(context.read(read)?.index())?;
    let latest = &runs[runs.len().saturating_sub(limit)..];
    if context.json {
        return ui::json(&latest);
    } else if runs.is_empty() {
        ui::note("The librarian has not run yet.");
    }
    latest.iter().try_for_each(|run| ui::out(log::block(run)))
}
