use std::collections::BTreeMap;
use std::path::PathBuf;

use super::args::WriteArgs;
use super::{CliError, Context, Result, ui};
use crate::capture;
use crate::ledger::{Ledger, Written};
use crate::ops::corpus;
use crate::ops::import::{self, Carried, DateOrder, Options, Report};
use crate::record::text::{count, number};

const PROBLEMS_SHOWN: usize = 20;

/// Read what you said from transcripts, and what you wrote from instruction files. Only what is new is written, and secrets are replaced
#[derive(clap::Args)]
pub struct Args {
    /// Files or folders, of any known format [default: the agents' usual folders]
    paths: Vec<PathBuf>,

    /// How a plain file writes dates such as 01/02/2026, if its other dates don't tell
    #[arg(long, value_name = "dmy|mdy|ymd")]
    date_order: Option<DateOrder>,

    /// Do not ask before the first import
    #[arg(long, short)]
    yes: bool,

    #[command(flatten)]
    write: WriteArgs,
}

pub fn run(context: &Context, args: &Args) -> Result {
    let mut ledger = context.write_or_start(&args.write)?;
    let written = import_dated(&mut ledger, &args.paths, args.yes, args.date_order)?;
    context.written(&written, summary(&written.report))?;
    let Report { files, imported, joined, refused, maybe_plain, problems, legacy, .. } =
        &written.report;
    if *files == 0 && *maybe_plain > 0 {
        ui::hint("A file with \"text\" among other fields is imported only if you name it.");
    } else if *files == 0 && problems.is_empty() {
        ui::hint("`heeded import PATH` takes a transcript or a folder of them.");
    } else if written.commit.is_some() && legacy.is_empty() && imported > joined {
        ui::hint("`heeded judge` finds what these prompts meant.");
    }
    // A bad line, or a stray file among good ones, is a warning. A file that is refused is not.
    if *refused > 0 || (*files == 0 && !problems.is_empty()) {
        Err(CliError::Reported)
    } else {
        Ok(())
    }
}

/// Imports `paths`, or with none the usual folders, and warns of what could not be read.
pub fn import(ledger: &mut Ledger, paths: &[PathBuf], yes: bool) -> Result<Written<Report>> {
    import_dated(ledger, paths, yes, None)
}

fn import_dated(
    ledger: &mut Ledger,
    paths: &[PathBuf],
    yes: bool,
    date_order: Option<DateOrder>,
) -> Result<Written<Report>> {
    crate::ops::capture::mark_machines(ledger)?;
    let is_first = || corpus::counts(ledger.index()).map(|counts| counts.prompts == 0);
    let should_ask =
        paths.is_empty() && !yes && !ledger.is_dry_run() && ui::is_interactive() && is_first()?;
    if should_ask {
        ledger.set_dry_run(true);
        let found = with_progress(ledger, paths, date_order);
        ledger.set_dry_run(false);
        ask(&found?.report)?;
    }
    let written = with_progress(ledger, paths, date_order)?;
    warn_of(&written.report.problems);
    Ok(written)
}

pub fn warn_of(problems: &[crate::sources::FileDiagnostic]) {
    for problem in problems.iter().take(PROBLEMS_SHOWN) {
        let line = problem.line.map(|line| format!(":{line}")).unwrap_or_default();
        ui::warn(format!("{}{line}: {}", problem.file, problem.message));
    }
    if problems.len() > PROBLEMS_SHOWN {
        ui::warn(format!(
            "and {} more; --json lists them all",
            number(problems.len() - PROBLEMS_SHOWN)
        ));
    }
}

fn with_progress(
    ledger: &mut Ledger,
    paths: &[PathBuf],
    date_order: Option<DateOrder>,
) -> Result<Written<Report>> {
    let bar = ui::progress("Importing");
    let progress = |done, total| {
        bar.set_length(total);
        bar.set_position(done);
    };
    let by_an_agent = capture::is_run_by_an_agent();
    let finds_instructions = paths.is_empty();
    let paths = if finds_instructions { import::usual_folders() } else { paths.to_vec() };
    Ok(import::import(
        ledger,
        &Options { paths, finds_instructions, by_an_agent, date_order, progress: Some(&progress) },
    )?)
}

fn ask(found: &Report) -> Result {
    if found.imported == 0 {
        return Ok(());
    }
    ui::note(format!(
        "Found {} in {}:",
        count(found.imported, "prompt"),
        count(found.projects.0.len(), "project")
    ));
    for (project, prompts) in found.projects.largest_first() {
        ui::note(format!("{:>9}  {project}", number(prompts)));
    }
    match ui::confirm("Commit them to the ledger? Git keeps what it is given.")? {
        true => Ok(()),
        false => Err(CliError::new("nothing was imported")
            .hint("`heeded projects --exclude GLOB` keeps a project out; then import again.")),
    }
}

pub fn summary(report: &Report) -> String {
    let Report {
        files,
        unrecognised,
        imported,
        updated,
        already_there,
        left_out,
        secrets_replaced,
        ..
    } = report;
    let known = already_there + report.moved + report.returned;
    let records = imported + updated + known + left_out.total();
    let mut lines = vec![match files {
        _ if records == 0 && report.refused > 0 => "Imported nothing.".to_owned(),
        0 => "Found no transcripts, and imported nothing.".to_owned(),
        _ if *files == report.instruction_files => {
            format!(
                "Read {} in {}.",
                count(records, "statement"),
                count(*files, "instruction file")
            )
        }
        _ if report.instruction_files > 0 => format!(
            "Read {} in the user's role, in {} and {}.",
            count(records, "record"),
            count(files - report.instruction_files, "transcript"),
            count(report.instruction_files, "instruction file")
        ),
        _ => format!(
            "Read {} in the user's role, in {}.",
            count(records, "record"),
            count(*files, "file")
        ),
    }];
    let mut line =
        |n: usize, what: &str| lines.extend((n > 0).then(|| format!("{:>9}  {what}", number(n))));
    line(imported.saturating_sub(report.joined), "imported");
    line(report.joined, "known from another source, and joined with that record");
    line(*updated, "already there, and given a fuller reply");
    line(already_there + report.moved, "already there");
    line(report.returned, "back in an instruction file, with their items");
    line(report.claimed, "of those had no speaker, and are now yours");
    for (reason, n) in left_out.largest_first() {
        line(n, &format!("left out: {reason}"));
    }
    lines.extend((report.vanished > 0).then(|| {
        format!(
            "Dropped {} that no instruction file has any more.",
            count(report.vanished, "statement")
        )
    }));
    lines.extend(
        (report.skill_events > 0)
            .then(|| format!("Recorded {}.", count(report.skill_events, "skill event"))),
    );
    lines.extend(
        (*secrets_replaced > 0)
            .then(|| format!("Replaced {}.", count(*secrets_replaced, "secret"))),
    );
    lines.extend(
        (*unrecognised > 0)
            .then(|| format!("Skipped {} of no known format.", count(*unrecognised, "file"))),
    );
    lines.extend(report.legacy.iter().flat_map(carried));
    lines.join("\n")
}

/// What came from an earlier corpus, and each view before and after, with its reasons counted.
fn carried(corpus: &Carried) -> Vec<String> {
    let (items, links) = (count(corpus.items, "item"), count(corpus.links, "link"));
    let mut lines = vec![format!("Brought across {items} and {links}, under their own ids.")];
    for value in corpus.adjusted.iter().take(PROBLEMS_SHOWN) {
        let was = value.was.as_ref().map_or("missing".to_owned(), |was| format!("{was:?}"));
        lines.push(format!("  {}: {} was {was}, and is now {}", value.id, value.column, value.now));
    }
    let more = corpus.adjusted.len().saturating_sub(PROBLEMS_SHOWN);
    lines.extend((more > 0).then(|| format!("  and {} more; --json lists them all", number(more))));
    lines.push(format!("{:<18}{:>9}{:>9}", "View", "Before", "Now"));
    for view in &corpus.views {
        lines.push(format!("{:<18}{:>9}{:>9}", view.view, number(view.before), number(view.after)));
        let mut reasons: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for row in &view.differences {
            reasons.entry((row.is_in, &row.why)).or_default().extend(row.item_id.as_deref());
        }
        lines.extend(reasons.into_iter().map(|((is_in, why), ids)| match ids.as_slice() {
            [] => format!("  {why}"),
            [first, rest @ ..] => {
                let (sign, others) =
                    (if is_in { '+' } else { '-' }, if rest.is_empty() { "" } else { ", …" });
                format!("  {sign}{}: {why} ({first}{others})", number(ids.len()))
            }
        }));
    }
    lines
}
