//! What `--at` names.

use crate::cli::{CliError, Result, ui};
use crate::clock::{self, Period};
use crate::ops::review::{Recorded, recorded_by};
use crate::store::{Snapshot, Store};

/// A revision is tried first, since the start of a commit's id can read as an age, such as `1234d`.
pub fn at(store: &Store, given: &str) -> Result<Snapshot> {
    if let Ok(snapshot) = store.revision(given) {
        if snapshot.tree.is_none() {
            ui::note(format!("The ledger had not been started at {given}."));
        }
        return Ok(snapshot);
    }
    let period: Period = given.parse().map_err(|_| {
        CliError::new(format!("{given:?} is neither a commit nor a date")).hint(
            "Give a commit from `heeded log`, a date such as 2026-03-01, or an age such as 2w.",
        )
    })?;
    let Recorded { snapshot, at } = recorded_by(store, period.end)?;
    let by = clock::minute(period.end);
    ui::note(match at {
        Some(at) => format!("As recorded by {by}, with the last commit at {}.", clock::minute(at)),
        None => format!("Nothing had been recorded by {by}."),
    });
    ui::aside(
        "--at goes by when a thing was recorded; --since and --until go by when it was said.",
    );
    Ok(snapshot)
}
