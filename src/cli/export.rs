use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use serde_json::json;

use super::args::ReadArgs;
use super::{CliError, Context, Result, ui};
use crate::index::Index;
use crate::ops::block;
use crate::ops::corpus::export::{self, Format, Table};
use crate::ops::corpus::projects;
use crate::record::text::count;

/// Write everything as JSON, CSV or SQLite, or keep a project's live rules in its AGENTS.md
#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("what").args(["format", "to"]).required(true))]
pub struct Args {
    /// Write every table in this format
    #[arg(long, value_name = "json|csv|sqlite", conflicts_with_all = ["check", "dry_run", "project"])]
    format: Option<Format>,

    /// Where to write. For CSV, a path that does not end in .csv is a folder [default: stdout]
    #[arg(long, short, value_name = "PATH", conflicts_with = "to")]
    output: Option<PathBuf>,

    /// Only this table, such as prompts, items or links
    #[arg(long, value_name = "NAME", conflicts_with = "to")]
    table: Option<Table>,

    /// The instruction file. Only heeded's marked block in it is written
    #[arg(long, value_name = "FILE")]
    to: Option<PathBuf>,

    /// Leave out what is yours alone: global rules, and those of untracked files
    #[arg(long, requires = "to")]
    project_only: bool,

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
    match &args.to {
        Some(path) => to_instructions(context, args, path),
        None => everything(context, args, args.format.unwrap_or(Format::Json)),
    }
}

fn everything(context: &Context, args: &Args, format: Format) -> Result {
    if format == Format::Sqlite && args.table.is_some() {
        return Err(CliError::new("an SQLite export has every table").hint("Leave out --table."));
    }
    let ledger = context.read(&args.read)?;
    let Some(path) = args.output.as_deref().filter(|path| *path != "-") else {
        return to_stdout(ledger.index(), format, args.table);
    };
    let rows = export::to_path::<CliError>(ledger.index(), format, args.table, path)?;
    let file = path.display().to_string();
    if context.json {
        return ui::json(&json!({"file": file, "format": format, "rows": rows}));
    }
    ui::note(format!("Wrote {} to {file}.", count(rows, "row")));
    Ok(())
}

fn to_stdout(index: &Index, format: Format, table: Option<Table>) -> Result {
    if !ui::stdout_is_terminal() {
        let mut out = BufWriter::new(io::stdout().lock());
        export::to_stream::<CliError>(index, format, table, &mut out)?;
        return Ok(out.flush()?);
    }
    if format == Format::Sqlite {
        return Err(CliError::new("a database cannot be shown").hint("Add --output FILE."));
    }
    // A terminal would act on the escape codes that people paste into their prompts.
    let mut text = Vec::new();
    export::to_stream::<CliError>(index, format, table, &mut text)?;
    ui::out(String::from_utf8_lossy(&text).trim_end())
}

fn to_instructions(context: &Context, args: &Args, path: &Path) -> Result {
    let ledger = context.read(&args.read)?;
    let folder = std::path::absolute(path)?.with_file_name("");
    let project = projects::given_or_at(ledger.index(), args.project.as_deref(), &folder)?;
    if args.project.as_ref().is_some_and(|given| !Path::new(given).is_dir()) {
        projects::unknown(ledger.index(), &project)?
            .inspect(|unknown| ui::warn(unknown.to_string()));
    }
    let (edit, rules) = block::export(&ledger, Some(&project), path, args.project_only)?;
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
        true => Err(CliError::new(format!("the rules in {file} are stale"))
            .hint("Run the same command without --check.")),
        false => Ok(()),
    }
}
