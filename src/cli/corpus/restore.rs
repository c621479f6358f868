use crate::cli::args::WriteArgs;
use crate::cli::{Context, Result};
use crate::error::Error;
use crate::ops::corpus::resolve::{self, short};
use crate::ops::corpus::{Decisions, Restored};

/// Undo a drop: a prompt returns to the queue and is never noise again; an item gets its earlier status
#[derive(clap::Args)]
pub struct Args {
    /// Prompts or items
    #[arg(required = true, value_name = "ID")]
    ids: Vec<String>,

    /// Why
    #[arg(long, short, allow_hyphen_values = true)]
    reason: Option<String>,

    #[command(flatten)]
    write: WriteArgs,
}

#[derive(serde::Serialize)]
struct Report {
    restored: Vec<Restored>,
}

pub fn run(context: &Context, args: &Args) -> Result {
    let written = context.write(&args.write)?.write(|ledger, tx| {
        let (mut decisions, mut restored) = (Decisions::new(ledger, tx)?, Vec::new());
        for given in &args.ids {
            restored.extend(
                decisions.restore(&resolve::any(ledger.index(), given)?, args.reason.as_deref())?,
            );
        }
        decisions.finish("restore")?;
        Ok::<_, Error>(Report { restored })
    })?;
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
