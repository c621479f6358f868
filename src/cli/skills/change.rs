use serde::Serialize;

use crate::cli::args::WriteArgs;
use crate::cli::{Context, Result, ui};
use crate::ledger::Ledger;
use crate::ops::skills::shelve;
use crate::store::Transaction;

const EXPORT_AGAIN: &str = "`heeded skill export` brings the agents' folders up to date.";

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
    let quarantine =
        |ledger: &_, tx: &_| shelve::quarantine(ledger, tx, &skill.name, reason.as_deref());
    change(context, skill, "in quarantine", Some(EXPORT_AGAIN), quarantine)
}

pub fn restore(context: &Context, args: &Args) -> Result {
    let hint =
        format!("`heeded skill pin {}` keeps the librarian from quarantining it again.", args.name);
    change(context, args, "live", Some(&hint), |ledger, tx| shelve::restore(ledger, tx, &args.name))
}

pub fn pin(context: &Context, args: &Args, pinned: bool) -> Result {
    let state = if pinned { "pinned" } else { "unpinned" };
    change(context, args, state, None, |ledger, tx| shelve::pin(ledger, tx, &args.name, pinned))
}

fn change(
    context: &Context,
    Args { name, write }: &Args,
    state: &str,
    hint: Option<&str>,
    operation: impl FnOnce(&Ledger, &Transaction) -> crate::error::Result<bool>,
) -> Result {
    #[derive(Serialize)]
    struct Report {
        changed: bool,
    }
    let written = context
        .write(write)?
        .write(|ledger, tx| operation(ledger, tx).map(|changed| Report { changed }))?;
    let when = if written.report.changed { "now" } else { "already" };
    context.written(&written, format!("{name} is {when} {state}."))?;
    hint.into_iter().filter(|_| written.commit.is_some() && !context.json).for_each(ui::hint);
    Ok(())
}
