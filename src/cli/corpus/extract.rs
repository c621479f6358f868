use crate::cli::args::{ReadArgs, SelectionArgs};
use crate::cli::ui::{self, JsonRows};
use crate::cli::{Context, Result};
use crate::ops::corpus;
use crate::record::text::count;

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
    let selection = args.selection.selection(ledger.index())?;
    let excluded = corpus::extract(&ledger, &selection, |prompt| rows.row(&prompt))?;
    let printed = rows.finish()?;
    if excluded > 0 {
        ui::note(format!("Left out {} of excluded projects.", count(excluded, "prompt")));
    } else if printed == 0 {
        ui::hint("No such prompt is waiting. `heeded import` reads new ones.");
    }
    Ok(())
}
