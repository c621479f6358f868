//! One import: commits the prompts that are new, with all that follows from them.

use std::path::PathBuf;

use super::intake::{Account, Intake};
use super::{Report, instructions, legacy};
use crate::error::Result;
use crate::ledger::{Ledger, Written};
use crate::ops::corpus;
use crate::ops::skills::{loads, uses};
use crate::record::text;
use crate::sources::{DateOrder, Tally};
use crate::store::Message;

#[derive(Default)]
pub struct Options<'a> {
    /// Files or folders.
    pub paths: Vec<PathBuf>,
    /// Also read the user's own instruction files, and those of every known project.
    pub finds_instructions: bool,
    /// Another agent wrote the prompts of these conversations.
    pub by_an_agent: bool,
    /// How a plain file writes dates such as 01/02/2026.
    pub date_order: Option<DateOrder>,
    /// Told the bytes that are done, and all that there are.
    pub progress: Option<&'a (dyn Fn(u64, u64) + Sync)>,
}

pub fn import(ledger: &mut Ledger, options: &Options<'_>) -> Result<Written<Report>> {
    let (mut seen, mut prompts_before) = (Vec::new(), 0);
    let lock = ledger.store().lock()?;
    let mut written = ledger.write_locked(&lock, |ledger, tx| {
        let mut run = Intake::new(ledger, Some(tx), options)?;
        prompts_before = ledger.index().prompt_count()?;
        run.read_all()?;
        let places = Some(&run.places).filter(|_| options.finds_instructions);
        run.seen.extend(instructions::import(
            ledger,
            tx,
            &run.filter,
            &run.written,
            places,
            &mut run.report,
        )?);
        corpus::requeue_pastes(ledger, tx, &run.mended)?;
        if !run.corpora.is_empty() {
            run.report.legacy = ledger.preview(tx, |after| {
                let corpora = run.corpora.into_iter();
                corpora.map(|(file, corpus)| legacy::report(corpus, &file, after)).collect()
            })?;
        }
        run.report.skill_events =
            loads::record(ledger, tx, &run.skill_loads)? + uses::gather(ledger, tx)?;
        seen = run.seen;
        run.report.claimed = run.stamp.finish(ledger, tx)?;
        let Report { claimed, imported, updated, skill_events, .. } = run.report;
        let subject = match imported {
            0 if claimed > 0 => format!("Name the speaker of {}", text::count(claimed, "prompt")),
            0 if run.report.moved + run.report.returned + run.report.vanished > 0 => {
                "Follow changes to instruction files".to_owned()
            }
            0 if skill_events == tx.written() => {
                format!("Record {}", text::count(skill_events, "skill event"))
            }
            0 if updated == 0 => "Import judgements and links".to_owned(),
            0 => format!("Update the replies to {}", text::count(updated, "prompt")),
            _ => format!("Import {}", text::count(imported, "prompt")),
        };
        tx.describe(Message::new("import", subject));
        Ok::<_, crate::error::Error>(run.report)
    })?;
    if !written.dry_run && ledger.refresh().is_ok() {
        // Only a shortcut for the next import, so a failure here is no failure of this one.
        _ = ledger.index().note_seen(&seen);
        uses::settle(ledger);
        if written.commit.is_some() {
            // Most imports are captures, which nobody waits for.
            _ = ledger.index().empty_log();
        }
        let expected = prompts_before + written.report.imported;
        written.report.joined =
            ledger.index().prompt_count().map_or(0, |now| expected.saturating_sub(now));
    }
    Ok(written)
}

/// The user-role records of an unknown shape in the files that were imported here, by client and version.
pub fn unknown_shapes(ledger: &Ledger) -> Result<Tally> {
    let mut all = Tally::default();
    for (_, account) in ledger.index().seen()?.into_values() {
        all.merge(&serde_json::from_str::<Account>(&account).unwrap_or_default().unknown_shapes);
    }
    Ok(all)
}

/// Each file under `paths` with how many prompts an import would add. It takes no lock.
pub fn unread(ledger: &Ledger, paths: &[PathBuf]) -> Result<Vec<(PathBuf, usize)>> {
    let options = Options { paths: paths.to_vec(), ..Options::default() };
    let mut run = Intake::new(ledger, None, &options)?;
    run.read_all()?;
    Ok(run.unread)
}
