use super::correct::Deciding;
use crate::cli::{Context, Result};
use crate::ops::corpus::resolve::short;
use crate::ops::corpus::{self, Restored};

/// Undo a drop: a prompt returns to the queue and is never noise again; an item gets its earlier status
#[derive(clap::Args)]
pub struct Args {
    /// Prompts or items
    #[arg(required = true, value_name = "ID")]
    ids: Vec<String>,

    #[command(flatten)]
    deciding: Deciding,
}

pub fn run(context: &Context, Args { ids, deciding }: &Args) -> Result {
    let written = corpus::restore(&mut context.write(&deciding.write)?, &deciding.request(ids))?;
    let lines = written.report.restored.iter().map(|restored| match restored {
        Restored::Queued { id } => {
            format!("{} is back in the queue, and is never noise again.", short(id.as_str()))
        }
        Restored::Status { id, status } => format!("{} is {status} again.", short(id.as_str())),
        Restored::NotDropped { id } => {
            format!("{} is not dropped, so there is nothing to restore.", short(id))
        }
    });
    context.written(&written, lines.collect::<Vec<_>>().join("\n"))
}
