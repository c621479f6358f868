use indicatif::ProgressBar;

use super::candidate::warn_of;
use super::change::EXPORT_AGAIN;
use crate::cli::args::{ReadArgs, WriteArgs};
use crate::cli::model_args::ModelArgs;
use crate::cli::{CliError, Context, Result, ui};
use crate::model::Client;
use crate::ops::librarian::{self, Label, Options, Plan, Report, Supervisor};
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

pub fn run(context: &Context, args: &Args) -> Result {
    if let Some(Command::Report { limit, read }) = &args.command {
        return report(context, *limit, read);
    }
    let label = Label { run_id: args.run_id.clone(), wave: args.wave };
    let written = librarian::run(
        &mut context.write(&args.write)?,
        &Options { label, drain: args.drain },
        &mut Terminal { context, args, spinner: ProgressBar::hidden() },
    )?;
    let Report { runs, waiting, skipped, failures, stopped, .. } = &written.report;
    warn_of(skipped, "candidates/");
    let summary = match (runs.len(), *waiting) {
        (0, 0) if failures.is_empty() && !written.dry_run => {
            "No candidate waits and no numbers call for a quarantine, so no call was made."
                .to_owned()
        }
        (0, waiting) => format!("Nothing moved. The queue holds {}.", count(waiting, "candidate")),
        (runs, _) => format!("Added {} to LIBRARIAN.md.", count(runs, "run")),
    };
    context.written(&written, summary)?;
    let moved = runs.iter().flat_map(|run| &run.lines).any(|line| line.verb <= Verb::Quarantine);
    if moved && !context.json {
        ui::hint(EXPORT_AGAIN);
    }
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
