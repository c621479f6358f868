use std::path::Path;

use super::{Context, Result, ui};
use crate::error::At;
use crate::format::layout::WORKFLOW;
use crate::ledger::{Ledger, Written};
use crate::ops::review::{sync, workflow};

/// Start a ledger: a git repository, or a folder inside the one that is around it
#[derive(clap::Args)]
pub struct Args {
    /// Clone the ledger at this git address, to share it with another machine
    #[arg(long, value_name = "URL")]
    from: Option<String>,

    /// Add a GitHub workflow that runs `heeded check` on each pull request
    #[arg(long)]
    workflow: bool,

    /// Say what would be made, and make nothing
    #[arg(long)]
    dry_run: bool,
}

#[derive(serde::Serialize)]
struct Made {
    ledger: String,
    /// The workflow's file, if one was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    workflow: Option<String>,
}

pub fn run(context: &Context, args: &Args) -> Result {
    let dir = context.dir()?;
    let mut made = match &args.from {
        Some(url) => sync::join(url, &dir, args.dry_run)?,
        // The data folder may be inside a repository of dotfiles, which is no place for private words.
        None => Ledger::create(&dir, !context.is_named(), args.dry_run)?,
    };
    let (is_new, place) = (made.commit.is_some(), dir.display());
    let mut summary = match (args.dry_run, &args.from) {
        (true, Some(_)) => format!("This would clone the ledger to {place}."),
        (true, None) if Ledger::open_store(&dir).is_err() => {
            format!("This would start a ledger at {place}.")
        }
        (false, Some(_)) => format!("Cloned the ledger to {place}."),
        (false, None) if is_new => format!("Started a ledger at {place}."),
        (_, None) => format!("{place} is a ledger already."),
    };
    if args.workflow && args.dry_run {
        summary += &format!(" {WORKFLOW} would be added, unless it is there.");
    } else if args.workflow {
        summary += &format!(" {}", add_workflow(&dir, &mut made)?);
    }
    let workflow = args.workflow.then(|| WORKFLOW.to_owned());
    let made = made.with(Made { ledger: place.to_string(), workflow });
    match args.from {
        Some(_) => context.fetched(&made, summary)?,
        None => context.written(&made, summary)?,
    }
    if is_new {
        if !Ledger::open_store(&dir)?.is_own_repository() {
            ui::warn(
                "it is a folder of a larger repository: whoever can read that will read your prompts",
            );
        }
        ui::hint("`heeded import` reads your agents' transcripts.");
        if args.from.is_some() {
            ui::hint("`heeded sync` exchanges changes with the remote.");
        } else if !args.workflow {
            ui::hint("`heeded init --workflow` adds a check for pull requests on GitHub.");
        }
    }
    Ok(())
}

/// Returns what happened. The top of a larger repository is outside the ledger, so the person commits there.
fn add_workflow(dir: &Path, made: &mut Written<()>) -> Result<String> {
    let mut ledger = Ledger::open(dir)?;
    let folder = ledger.store().path_in_repository("");
    let top = ledger.store().dir().ancestors().nth(folder.matches('/').count()).unwrap_or(dir);
    let file = top.join(WORKFLOW);
    if file.symlink_metadata().is_ok() {
        return Ok(format!("{WORKFLOW} is there already."));
    } else if folder.is_empty() {
        let added = workflow::add(&mut ledger)?;
        (made.written, made.commit) = (made.written + added.written, added.commit);
        return Ok(format!("Added {WORKFLOW}."));
    }
    let folders = std::fs::create_dir_all(file.with_file_name(""));
    folders.and_then(|()| std::fs::write(&file, workflow::text(&folder))).at(&file)?;
    Ok(format!("Wrote {}, for you to commit.", file.display()))
}
