use crate::cli::args::ReadArgs;
use crate::cli::args::WriteArgs;
use crate::cli::table::{Table, cell, dim, number};
use crate::cli::{Context, Result, ui};
use crate::clock::{self, Period};
use crate::ops::corpus::projects;

/// List the projects, keep one out of the ledger, or give several places one name
#[derive(clap::Args)]
pub struct Args {
    /// Never import what was said in a folder or a remote that matches: a path, an address or a glob
    #[arg(long, value_name = "GLOB", num_args = 1.., conflicts_with_all = ["alias", "at"])]
    exclude: Vec<String>,

    /// Call every folder and remote that matches a GLOB by this NAME
    #[arg(long, value_names = ["NAME", "GLOB"], num_args = 2.., conflicts_with = "at")]
    alias: Vec<String>,

    /// List only this project
    #[arg(long, short, value_name = "P")]
    project: Option<String>,

    /// List only projects that were spoken to since a date or within an age
    #[arg(long, value_name = "DATE")]
    since: Option<Period>,

    /// With --exclude or --alias, write nothing
    #[arg(long)]
    dry_run: bool,

    #[command(flatten)]
    read: ReadArgs,
}

pub fn run(context: &Context, args: &Args) -> Result {
    match args.alias.split_first() {
        Some((name, globs)) => configure(context, args, Some(name), globs),
        None if !args.exclude.is_empty() => configure(context, args, None, &args.exclude),
        None => list(context, args),
    }
}

fn configure(context: &Context, args: &Args, alias: Option<&str>, globs: &[String]) -> Result {
    let mut ledger = context
        .write_or_start(&WriteArgs { dry_run: args.dry_run, branch: args.read.branch.clone() })?;
    let written = projects::configure(&mut ledger, alias, globs)?;
    let globs = written.report.globs.join(" or ");
    let summary = match alias {
        Some(name) => format!("What matches {globs} is now called {name}."),
        None => format!(
            "What matches {globs} is not imported from now on. What is in the ledger already stays."
        ),
    };
    context.written(&written, summary)?;
    for glob in &written.report.unmatched {
        ui::warn(format!(
            "{glob} matches no folder or remote that the ledger knows; `heeded projects` lists their names"
        ));
    }
    Ok(())
}

fn list(context: &Context, args: &Args) -> Result {
    let ledger = context.read(&args.read)?;
    let wanted =
        args.project.as_ref().map(|given| projects::resolve(ledger.index(), given)).transpose()?;
    let mut projects = projects::list(ledger.index())?;
    projects.retain(|p| {
        (wanted.is_none() || p.project == wanted)
            && args.since.is_none_or(|since| p.last_at >= since.start)
    });
    if context.json {
        return ui::json(&projects);
    }
    if projects.is_empty() {
        ui::note("There are no projects.");
        ui::hint("`heeded import` reads your agents' transcripts.");
        return Ok(());
    }
    let mut table =
        Table::new(&["last said", "prompts", "unjudged", "rules", "todo", "questions", "project"]);
    for p in projects {
        let counts = [p.prompts, p.unjudged, p.rules, p.todo, p.questions].map(number);
        let name = p.project.map_or(dim("(none)"), cell);
        table.row([cell(clock::date(p.last_at))].into_iter().chain(counts).chain([name]));
    }
    table.print(6)
}
