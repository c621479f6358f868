use indicatif::ProgressBar;
use serde::Serialize;

use super::candidate::{summary, warn_of};
use super::change::EXPORT_AGAIN;
use super::exchange;
use crate::cli::args::{ReadArgs, WriteArgs};
use crate::cli::model_args::ModelArgs;
use crate::cli::{CliError, Context, Result, ui};
use crate::ledger::Written;
use crate::model::Client;
use crate::ops::import;
use crate::ops::librarian::{self, Night, Options, Plan, Report, Supervisor};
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

    /// Find and harvest candidates in the agents' usual folders, drain the queue, and repeat your exports
    #[arg(long)]
    nightly: bool,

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

pub fn run(context: &Context, args: &Args) -> Result {
    if let Some(Command::Report { limit, read }) = &args.command {
        return report(context, *limit, read);
    }
    let mut ledger = context.write(&args.write)?;
    let (run_id, by_hand) = (args.run_id.clone(), ui::is_interactive());
    let options = Options { run_id, wave: args.wave, by_hand, drain: args.drain };
    let mut terminal = Terminal { context, args, spinner: ProgressBar::hidden() };
    if !args.nightly {
        let written = librarian::run(&mut ledger, &options, &mut terminal)?;
        drop(terminal);
        let mut lines = written.report.runs.iter().flat_map(|run| &run.lines);
        let hint = lines.any(|line| line.verb <= Verb::Quarantine).then_some(EXPORT_AGAIN);
        return conclude(context, &written, &written.report, hint);
    }
    let written = librarian::night(&mut ledger, &import::usual_folders(), options, &mut terminal)?;
    drop(terminal);
    let Night { found, harvested, decided, exported } = &written.report;
    let gathered = [summary("Found", found), summary("Harvested", harvested)];
    if !context.json {
        ui::note(gathered.join(" "));
    }
    exported.iter().for_each(|(root, skills)| exchange::report(context, root, skills));
    let hint = "Run `heeded skill export` once in a project, and each night will repeat it.";
    conclude(context, &written, decided, exported.is_empty().then_some(hint))
}

fn conclude(
    context: &Context,
    written: &Written<impl Serialize>,
    report: &Report,
    hint: Option<&str>,
) -> Result {
    let Report { runs, waiting, skipped, failures, stopped, .. } = report;
    warn_of(skipped, "candidates/");
    let summary = match (runs.len(), *waiting) {
        (0, 0) if failures.is_empty() && !written.dry_run => {
            "No candidate waits and no numbers call for a quarantine, so no call was made."
                .to_owned()
        }
        (0, waiting) => format!("Nothing moved. The queue holds {}.", count(waiting, "candidate")),
        (runs, _) => format!("Added {} to LIBRARIAN.md.", count(runs, "run")),
    };
    context.written(written, summary)?;
    let held = runs.iter().flat_map(|run| &run.lines).any(|line| line.verb == Verb::Held);
    let held = held.then_some("`heeded skill proposals` shows what is held for you.");
    hint.into_iter().chain(held).filter(|_| !context.json).for_each(ui::hint);
    match (stopped, failures.last()) {
        (Some(stopped), _) => Err(stopped.clone().into()),
        (None, Some(why)) => Err(CliError::new(format!("a call failed: {why}"))
            .hint("Its candidates stay queued. Run the command again.")),
        (None, None) => Ok(()),
    }
}

struct Terminal<'a> {
    context: &'a Context,
    args: &'a Args,
    spinner: ProgressBar,
}

impl Supervisor for Terminal<'_> {
    type Error = CliError;

    fn model(&mut self) -> Result<Client> {
        self.args.model.client()
    }

    fn agree(&mut self, client: &Client, plan: &Plan) -> Result {
        let candidates = count(plan.candidates, "candidate");
        let skills = format!("{} with bad numbers", count(plan.concerns, "skill"));
        let what = match (plan.candidates, plan.concerns) {
            (_, 0) => candidates,
            (0, _) => skills,
            _ => format!("{candidates} and {skills}"),
        };
        let what = format!("{what} in about {}", count(plan.calls.len(), "call"));
        let estimate = plan.calls.iter().copied().sum();
        if self.args.write.dry_run {
            self.args.model.announce(client, &what, estimate);
        } else {
            self.args.model.consent(client, &what, estimate)?;
            self.spinner = ui::spinner("Asking the model");
        }
        Ok(())
    }

    fn committed(&mut self, run: &Run) -> Result {
        if self.context.json { Ok(()) } else { self.spinner.suspend(|| ui::out(log::block(run))) }
    }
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
