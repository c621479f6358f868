use crate::cli::args::{ReadArgs, SelectionArgs};
use crate::cli::ui::{self, JsonRows};
use crate::cli::{Context, Result};
use crate::ops::corpus;

/// Print unjudged prompts as JSON, oldest first, for a judge of your own
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    selection: SelectionArgs,

    #[command(flatten)]
    read: ReadArgs,
}

pub fn run(context: &Context, args: &Args) -> Result {
    let ledger = context.read(&args.read)?;
    let mut rows = JsonRows::new();
    corpus::extract(ledger.index(), &args.selection.selection(ledger.index())?, |prompt| {
        rows.row(&prompt)
    })?;
    if rows.finish()? == 0 {
        ui::hint("No such prompt is waiting. `heeded import` reads new ones.");
    }
    Ok(())
}
