use crate::cli::args::ReadArgs;
use crate::cli::table::{Table, cell, dim};
use crate::cli::{Context, Result, ui};
use crate::clock;
use crate::ops::review::{self, Entry};
use crate::store::abbreviated;

/// List the operations that made the ledger, newest first
#[derive(clap::Args)]
pub struct Args {
    /// At most this many [default: 40 at a terminal, else all]
    #[arg(long, short = 'n', value_name = "N")]
    limit: Option<usize>,

    #[command(flatten)]
    read: ReadArgs,
}

pub fn run(context: &Context, args: &Args) -> Result {
    let ledger = context.read(&args.read)?;
    let a_screenful = ui::screenful(40, context.json);
    let entries = review::log(&ledger, args.limit.or(a_screenful).unwrap_or(usize::MAX), 0)?;
    if context.json {
        return ui::json(&entries);
    }
    print(&entries)?;
    if args.limit.is_none() && a_screenful == Some(entries.len()) {
        ui::hint("--limit N goes further back.");
    }
    Ok(())
}

pub fn print(entries: &[Entry]) -> Result {
    let mut table = Table::new(&["commit", "recorded", "operation", "by", "what"]);
    for entry in entries {
        let run = entry.run.as_ref().map(|run| format!(" (run {run})")).unwrap_or_default();
        let what = match entry.undone {
            true => dim(format!("[undone] {}{run}", entry.subject)),
            false => cell(format!("{}{run}", entry.subject)),
        };
        let (commit, at) = (abbreviated(&entry.commit), clock::minute(entry.at));
        table.row([dim(commit), cell(at), cell(&entry.operation), cell(&entry.author), what]);
        table.print_if_long(3)?;
    }
    table.print(3)
}
