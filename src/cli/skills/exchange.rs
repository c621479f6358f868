use std::path::{Path, PathBuf};

use serde_json::json;

use crate::agents::SKILL_FOLDERS;
use crate::cli::args::{ReadArgs, WriteArgs};
use crate::cli::{CliError, Context, Result, ui};
use crate::error::At;
use crate::format::user_config;
use crate::ops::skills::exchange::{self, Destination, Exported, Imported, Outcome};
use crate::record::text::count;

/// Bring in SKILL.md folders, with the files beside them
#[derive(clap::Args)]
pub struct ImportArgs {
    /// A skill's folder or file, or a folder with skills anywhere in it
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,

    /// Replace a different skill of the same name, as its next version
    #[arg(long)]
    replace: bool,

    #[command(flatten)]
    write: WriteArgs,
}

/// Write the live skills of a project to .claude/skills and .agents/skills, and remove the quarantined ones
#[derive(clap::Args)]
pub struct ExportArgs {
    /// The project's folder
    #[arg(default_value = ".")]
    dir: PathBuf,

    /// Export those that apply everywhere to your home folder
    #[arg(long, short, conflicts_with = "dir")]
    global: bool,

    /// Export to just this folder of skills
    #[arg(long, value_name = "FOLDER", conflicts_with_all = ["dir", "global"])]
    to: Option<PathBuf>,

    /// Say what would be written, and write nothing
    #[arg(long)]
    dry_run: bool,

    #[command(flatten)]
    read: ReadArgs,
}

pub fn import(context: &Context, args: &ImportArgs) -> Result {
    let written =
        exchange::import(&mut context.write_or_start(&args.write)?, &args.paths, args.replace)?;
    let Imported { imported, unchanged, refused, warnings } = &written.report;
    warnings.iter().for_each(ui::warn);
    refused.iter().for_each(ui::error);
    let others = [(unchanged.len(), "already there"), (refused.len(), "refused")];
    let others: String =
        others.iter().filter(|(n, _)| *n > 0).map(|(n, what)| format!(", {n} {what}")).collect();
    context.written(&written, format!("Imported {}{others}.", count(imported.len(), "skill")))?;
    if refused.is_empty() { Ok(()) } else { Err(CliError::Reported) }
}

pub fn export(context: &Context, args: &ExportArgs) -> Result {
    let mut ledger = context.read(&args.read)?;
    ledger.set_dry_run(args.dry_run);
    let base = if args.global { user_config::home()? } else { args.dir.clone() };
    base.metadata().at(&base)?;
    let roots = args
        .to
        .clone()
        .map_or_else(|| SKILL_FOLDERS.map(|folder| base.join(folder)).into(), |to| vec![to]);
    let mut all = Vec::new();
    for shown in roots {
        let root = std::path::absolute(&shown).at(&shown)?;
        let folder = if args.to.is_some() { &root } else { &base };
        let project = (!args.global).then(|| std::path::absolute(folder)).transpose().at(folder)?;
        let exported = exchange::export(&ledger, &Destination { root, project })?;
        report(context, &shown, &exported);
        all.extend(exported);
    }
    if context.json {
        let written = all.iter().filter(|skill| skill.outcome == Outcome::Written).count();
        return ui::json(
            &json!({"written": written, "commit": null, "dry_run": args.dry_run, "skills": all}),
        );
    } else if args.dry_run {
        ui::note("This was a dry run: nothing was written.");
    }
    Ok(())
}

pub fn report(context: &Context, root: &Path, exported: &[Exported]) {
    for skill in exported {
        let why = match skill.outcome {
            Outcome::NotOurs => "heeded did not write it",
            Outcome::Edited => "it was edited after the export",
            _ => continue,
        };
        ui::warn(format!("{} was left alone: {why}", skill.folder.display()));
    }
    let [written, unchanged, removed] = [Outcome::Written, Outcome::Unchanged, Outcome::Removed]
        .map(|outcome| exported.iter().filter(|skill| skill.outcome == outcome).count());
    if !context.json {
        ui::note(format!(
            "{}: {written} written, {unchanged} unchanged, {removed} removed.",
            root.display()
        ));
    }
}
