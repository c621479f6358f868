//! One operation of the log.

use super::log::{Entry, entries};
use crate::error::Result;
use crate::ledger::Ledger;

/// The entry for the commit with this full id, if it is behind what `ledger` shows.
pub fn logged(ledger: &Ledger, commit: &str) -> Result<Option<Entry>> {
    let (store, tip) = (ledger.store(), ledger.snapshot());
    let history = store.history(tip.commit)?;
    // Only a commit that takes another back can bear on whether this one is undone.
    let mut commits = history.range(None, tip.commit);
    commits.retain(|other| other.id.to_string() == commit || !other.takes_back().is_empty());
    let mut found = entries(store, tip, commits);
    found.find(|entry| entry.as_ref().map_or(true, |entry| entry.commit == commit)).transpose()
}
