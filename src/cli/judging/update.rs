use std::path::PathBuf;

use super::judge::{Judging, judge};
use crate::cli::{CliError, Context, Result, guard, import, ui};
use crate::ops;
use crate::ops::import::Report;
use crate::ops::judge::Pool;
use crate::record::text::count;

/// Import what is new, judge it, then audit the tool calls
#[derive(clap::Args)]
pub struct Args {
    /// Files or folders to import [default: the agents' usual folders]
    paths: Vec<PathBuf>,

    #[command(flatten)]
    judging: Judging,
}

pub fn run(context: &Context, args: &Args) -> Result {
    let mut ledger = context.write_or_start(&args.judging.write)?;
    let imported = import::import(&mut ledger, &args.paths, args.judging.model.yes)?;
    ui::note(import::summary(&imported.report));
    if ledger.is_dry_run() && imported.report.imported > 0 {
        let new = count(imported.report.imported, "new prompt");
        ui::warn(format!("a dry run imports nothing, so what follows leaves out the {new}"));
        ui::hint("`heeded import`, then `heeded judge --dry-run`, gives the whole estimate.");
    }
    let Report { files, refused, ref problems, .. } = imported.report;
    let is_incomplete = refused > 0 || (files == 0 && !problems.is_empty());
    let judged = judge(&mut ledger, &args.judging, Pool::Unjudged);
    // The rules that were there already can be audited, whatever became of the judge.
    let audited = guard::audit::audit(&mut ledger, &args.paths)?;
    if audited.report.rules > 0 {
        ui::note(guard::audit::summary(&audited.report));
        guard::advise(&ops::guard::advice(&ledger)?);
    }
    super::outcome::report(context, judged?, Some((imported, audited)))?;
    // What could be read is judged first, and a script still learns that something could not.
    if is_incomplete { Err(CliError::Reported) } else { Ok(()) }
}
