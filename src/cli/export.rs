use std::path::{Path, PathBuf};

use serde_json::json;

use super::args::ReadArgs;
use super::{Context, Failure, Result, ui};
use crate::agent;
use crate::corpus::projects;
use crate::record::text::count;

/// Keep a project's live rules in its AGENTS.md or CLAUDE.md
#[derive(clap::Args)]
pub struct Args {
    /// The instruction file. Only heeded's marked block in it is written
    #[arg(long, value_name = "FILE")]
    to: PathBuf,

    /// Write nothing, and exit 1 if the block is stale
    #[arg(long)]
    check: bool,

    /// Show the change, and make none
    #[arg(long, conflicts_with = "check")]
    dry_run: bool,

    /// The project: its name, the end of its name, or a folder in it [default: the file's]
    #[arg(long, short, value_name = "P")]
    project: Option<String>,

    #[command(flatten)]
    read: ReadArgs,
}

pub fn run(context: &Context, args: &Args) -> Result {
    to_instructions(context, args, &args.to)
}

fn to_instructions(context: &Context, args: &Args, path: &Path) -> Result {
    let ledger = context.read(&args.read)?;
    let folder = std::path::absolute(path)?.with_file_name("");
    let project = projects::given_or_at(ledger.index(), args.project.as_deref(), &folder)?;
    let (edit, rules) = agent::export(ledger.index(), Some(&project), path)?;
    let (stale, writes) = (edit.changes_anything(), !args.check && !args.dry_run);
    if writes {
        edit.apply()?;
    }
    let file = path.display().to_string();
    if context.json {
        let changed = stale && writes;
        ui::json(
            &json!({"file": file, "project": project, "rules": rules, "stale": stale, "changed": changed}),
        )?;
    } else if !stale {
        ui::note(format!("{file} is up to date, with {}.", count(rules, "rule")));
    } else if writes {
        ui::note(format!("Wrote {} of {project} to {file}.", count(rules, "rule")));
    } else {
        ui::out(edit.diff().trim_end())?;
    }
    match stale && args.check {
        true => Err(Failure::new(format!("the rules in {file} are stale"))
            .hint("Run the same command without --check.")),
        false => Ok(()),
    }
}
