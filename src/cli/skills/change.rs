use crate::cli::args::WriteArgs;
use crate::cli::{Context, Result, ui};
use crate::ledger::Written;
use crate::ops::skills::shelve::{self, Changed};

pub const EXPORT_AGAIN: &str = "`heeded skill export` brings the agents' folders up to date.";

#[derive(clap::Args)]
pub struct Args {
    name: String,

    #[command(flatten)]
    write: WriteArgs,
}

/// Take a skill out of use. It is kept in quarantine/
#[derive(clap::Args)]
pub struct QuarantineArgs {
    /// Why, for the commit's message
    #[arg(long, short, allow_hyphen_values = true)]
    reason: Option<String>,

    #[command(flatten)]
    skill: Args,
}

pub fn quarantine(context: &Context, QuarantineArgs { reason, skill }: &QuarantineArgs) -> Result {
    let written =
        shelve::quarantine(&mut context.write(&skill.write)?, &skill.name, reason.as_deref())?;
    report(context, &skill.name, &written, "in quarantine", Some(EXPORT_AGAIN))
}

pub fn restore(context: &Context, Args { name, write }: &Args) -> Result {
    let written = shelve::restore(&mut context.write(write)?, name)?;
    let hint = format!("`heeded skill pin {name}` keeps the librarian from quarantining it again.");
    report(context, name, &written, "live", Some(&hint))
}

pub fn pin(context: &Context, Args { name, write }: &Args, pinned: bool) -> Result {
    let written = shelve::pin(&mut context.write(write)?, name, pinned)?;
    report(context, name, &written, if pinned { "pinned" } else { "unpinned" }, None)
}

fn report(
    context: &Context,
    name: &str,
    written: &Written<Changed>,
    state: &str,
    hint: Option<&str>,
) -> Result {
    let when = if written.report.changed { "now" } else { "already" };
    context.written(written, format!("{name} is {when} {state}."))?;
    hint.into_iter().filter(|_| written.commit.is_some() && !context.json).for_each(ui::hint);
    Ok(())
}
