use std::cell::LazyCell;
use std::num::NonZeroUsize;

use super::outcome;
use crate::cli::args::{SelectionArgs, WriteArgs};
use crate::cli::model_args::ModelArgs;
use crate::cli::table::{Table, cell, number};
use crate::cli::{CliError, Context, Result, ui};
use crate::clock;
use crate::error::Error;
use crate::ledger::{Ledger, Written};
use crate::model::Client;
use crate::ops::judge::{self, Estimate, Judged, Limits, Options, Pool, redo};
use crate::record::text::count;

/// Drop noise, then have a model find what each unjudged prompt meant. It asks before it spends
#[derive(clap::Args)]
pub struct Args {
    /// Judge again what this run judged, and replace its judgements. `old` is every run under earlier instructions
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

    /// Also judge, at your own cost, what others said
    #[arg(long)]
    everyone: bool,

    /// How many calls to make at once
    #[arg(long, short, value_name = "N", default_value_t = Options::JOBS, value_parser = clap::value_parser!(u16).range(1..=256))]
    jobs: u16,

    /// The most prompts in one call
    #[arg(long, value_name = "N", default_value_t = NonZeroUsize::new(Limits::DEFAULT.prompts).expect("a batch holds prompts"))]
    batch_size: NonZeroUsize,

    /// The most tokens of prompts in one call. Lower it for a model with a small context
    #[arg(long, value_name = "N", default_value_t = Limits::DEFAULT.tokens, value_parser = clap::value_parser!(u64).range(500..))]
    batch_tokens: u64,

    /// Judge a turn that has not ended once it has been quiet for this long
    #[arg(long, value_name = "SECONDS", default_value_t = Options::QUIET_FOR)]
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
        Some(run) => redo::pool(&ledger, run).map_err(|error| match error {
            Error::UnknownId { .. } => {
                CliError::new(error).hint("`heeded judge --runs` lists them.")
            }
            _ => error.into(),
        })?,
        None if args.retry => Pool::SetAside,
        None => Pool::Unjudged,
    };
    outcome::report(context, judge(&mut ledger, &args.judging, pool)?, None)
}

pub fn judge(ledger: &mut Ledger, args: &Judging, pool: Pool) -> Result<Written<Judged>> {
    let options = Options {
        pool,
        selection: args.selection.selection(ledger.index())?,
        everyone: args.everyone,
        quiet_for: args.quiet_for,
        limits: Limits { prompts: args.batch_size.get(), tokens: args.batch_tokens },
        jobs: args.jobs.into(),
    };
    let (mut client, is_dry_run) = (None, ledger.is_dry_run());
    let client = args.model.client().map(|chosen| &*client.insert(chosen));
    let consent = |client: &Client, Estimate { prompts, calls, usage }: &Estimate| {
        let what = format!("{} in {}", count(*prompts, "prompt"), count(*calls, "call"));
        if is_dry_run {
            args.model.announce(client, &what, *usage);
            return Ok(());
        }
        args.model.consent(client, &what, *usage)
    };
    let chosen = client.as_ref().ok().copied();
    let bar = LazyCell::new(|| ui::progress("Judging"));
    let mut written = judge::judge(ledger, &options, client, consent, |done, of| {
        bar.set_length(of as u64);
        bar.set_position(done as u64);
    })?;
    if options.pool.redoes().is_none() {
        written.report.outdated = redo::outdated_once(ledger, &options, chosen)?;
    }
    Ok(written)
}

fn list_runs(context: &Context, ledger: &Ledger) -> Result {
    let runs = judge::runs(ledger.index())?;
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
