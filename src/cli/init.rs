use super::{Context, Result, ui};
use crate::ledger::{Ledger, Written};

/// Start a ledger: a git repository, or a folder inside the one that is around it
#[derive(clap::Args)]
pub struct Args {
    /// Say what would be made, and make nothing
    #[arg(long)]
    dry_run: bool,
}

#[derive(serde::Serialize)]
struct Made {
    ledger: String,
}

pub fn run(context: &Context, args: &Args) -> Result {
    let dir = context.dir()?;
    // The data folder may be inside a repository of dotfiles, which is no place for private words.
    let made = Ledger::create(&dir, !context.is_named(), args.dry_run)?;
    let made = made.with(Made { ledger: dir.display().to_string() });
    context.written(
        &made,
        match made {
            Written { commit: None, dry_run: false, .. } => {
                format!("{} is a ledger already.", dir.display())
            }
            Written { dry_run: true, .. } => {
                format!("This would start a ledger at {}.", dir.display())
            }
            _ => format!("Started a ledger at {}.", dir.display()),
        },
    )?;
    if made.commit.is_some() {
        if !Ledger::open_store(&dir)?.is_own_repository() {
            ui::warn(
                "it is a folder of a larger repository: whoever can read that will read your prompts",
            );
        }
        ui::hint("`heeded import` reads your agents' transcripts.");
    }
    Ok(())
}
