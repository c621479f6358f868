//! The night's work: find, harvest, decide, export.

use std::path::PathBuf;

use serde::Serialize;

use super::{Options, Report, Supervisor, run};
use crate::clock;
use crate::ledger::{Ledger, Written};
use crate::ops::skills::candidates::{self, Gathered};
use crate::ops::skills::exchange::{self, Exported};
use crate::record::Candidate;

#[derive(Default, Serialize)]
pub struct Night {
    pub found: Gathered,
    pub harvested: Gathered,
    #[serde(flatten)]
    pub decided: Report,
    pub exported: Vec<(PathBuf, Vec<Exported>)>,
}

/// Reads the transcripts under `paths`, empties the queue with one model and so within one cap, and
/// repeats the earlier exports.
pub fn night<S: Supervisor>(
    ledger: &mut Ledger,
    paths: &[PathBuf],
    options: Options,
    supervisor: &mut S,
) -> Result<Written<Night>, S::Error> {
    ledger.ensure_unbroken()?;
    let mut total = Written::nothing(ledger.is_dry_run(), Night::default());
    let template =
        Candidate { proposed_by: "agent".to_owned(), ..Candidate::new("", "", clock::now()) };
    total.report.found = total.absorb(candidates::find(ledger, paths)?);
    total.report.harvested = total.absorb(candidates::harvest(ledger, paths, &template)?);
    let options = Options { drain: true, by_hand: false, ..options };
    total.report.decided = total.absorb(run(ledger, &options, supervisor)?);
    // What a branch holds has not been reviewed.
    if ledger.branch().is_none() {
        for destination in exchange::destinations(ledger) {
            let exported = exchange::export(ledger, &destination)?;
            total.report.exported.push((destination.root, exported));
        }
    }
    Ok(total)
}
