use std::num::NonZeroUsize;

use super::outcome::Outcome;
use crate::cli::args::{SelectionArgs, WriteArgs};
use crate::cli::model_args::ModelArgs;
use crate::cli::table::{Table, cell, number};
use crate::cli::{CliError, Context, Result, ui};
use crate::clock;
use crate::error::Error;
use crate::judge::{self, Limits, Options, Plan, Pool, Queue, runs};
use crate::ledger::Ledger;
use crate::record::text::count;

/// Drop noise, then have a model find what each unjudged prompt meant. It asks before it spends
#[derive(clap::Args)]
pub struct Args {
    /// Judge again what this run judged, and replace its judgements
    #[arg(long, value_name = "RUN", conflicts_with_all = ["shard", "retry"])]
    redo: Option<String>,

    /// Ask again about the prompts that were set aside
    #[arg(long, conflicts_with = "shard")]
    retry: bool,

    /// List the runs whose judgements stand, and judge nothing
    #[arg(long, conflicts_with_all = ["redo", "retry"])]
    runs: bool,

    #[command(flatten)]
    judging: Judging,
}

/// What `judge` and `update` share.
#[derive(clap::Args)]
pub struct Judging {
    #[command(flatten)]
    selection: SelectionArgs,

    /// How many calls to make at once
    #[arg(long, short, value_name = "N", default_value_t = 4, value_parser = clap::value_parser!(u16).range(1..=256))]
    jobs: u16,

    /// The most prompts in one call
    #[arg(long, value_name = "N", default_value = "20")]
    batch_size: NonZeroUsize,

    /// The most tokens of prompts in one call. Lower it for a model with a small context
    #[arg(long, value_name = "N", default_value_t = 16_000, value_parser = clap::value_parser!(u64).range(500..))]
    batch_tokens: u64,

    /// Judge a turn that has not ended once it has been quiet for this long
    #[arg(long, value_name = "SECONDS", default_value_t = 600)]
    quiet_for: u32,

    #[command(flatten)]
    pub model: ModelArgs,

    #[command(flatten)]
    pub write: WriteArgs,
}

pub fn run(context: &Context, args: &Args) -> Result {
    let mut ledger = context.write(&args.judging.write)?;
    if args.runs {
        return list_runs(context, &ledger);
    }
    let pool = match &args.redo {
        Some(run) => {
            Pool::Run(runs::resolve(ledger.index(), run).map_err(|error| match error {
                Error::UnknownId { .. } => {
                    CliError::new(error).hint("`heeded judge --runs` lists them.")
                }
                _ => error.into(),
            })?)
        }
        None if args.retry => Pool::SetAside,
        None => Pool::Unjudged,
    };
    judge(&mut ledger, &args.judging, pool)?.report(context)
}

pub fn judge(ledger: &mut Ledger, args: &Judging, pool: Pool) -> Result<Outcome> {
    let options = Options {
        pool,
        selection: args.selection.selection(ledger.index())?,
        quiet_for: args.quiet_for,
        limits: Limits { prompts: args.batch_size.get(), tokens: args.batch_tokens },
        jobs: args.jobs.into(),
    };
    let mut outcome = Outcome::new(ledger.is_dry_run());
    let queue = Queue::take(ledger, options, &mut outcome.tally)?;
    outcome.note_queue(&queue);
    if queue.is_empty() {
        judge::drop_noise(ledger, &mut outcome.tally)?;
        return Ok(outcome);
    }

    let client = args.model.client()?;
    let plan = Plan::new(ledger.index(), &queue, &client)?;
    let what = format!("{} in {}", count(queue.len(), "prompt"), count(plan.calls(), "call"));
    (outcome.model, outcome.estimate) = (Some(client.name()), plan.estimate());
    match ledger.is_dry_run() {
        true => args.model.announce(&client, &what, outcome.estimate),
        false => args.model.consent(&client, &what, outcome.estimate)?,
    }
    judge::drop_noise(ledger, &mut outcome.tally)?;
    if !ledger.is_dry_run() {
        let bar = ui::progress("Judging");
        bar.set_length((outcome.recovered + queue.len()) as u64);
        let ran = plan.run(ledger, &mut outcome.tally, |tally| {
            bar.set_position((tally.judged + tally.set_aside.len()) as u64);
        })?;
        outcome.note_run(ran, client.spent());
    }
    Ok(outcome)
}

fn list_runs(context: &Context, ledger: &Ledger) -> Result {
    let runs = runs::list(ledger.index())?;
    if context.json {
        return ui::json(&runs);
    } else if runs.is_empty() {
        ui::note("No model has judged anything yet.");
        ui::hint("`heeded judge` starts a run.");
        return Ok(());
    }
    let mut table = Table::new(&["run", "ended", "prompts", "model"]);
    for run in runs {
        table.row([
            cell(run.run_id),
            cell(clock::minute(run.at)),
            number(run.prompts),
            cell(run.judged_by),
        ]);
    }
    table.print(3)
}
