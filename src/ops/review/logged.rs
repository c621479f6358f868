//! One operation of the log.

use super::log::{Entry, entries};
use crate::error::Result;
use crate::ledger::Ledger;
use crate::store::ObjectId;

/// The entry for the commit `id`, if it is behind what `ledger` shows.
pub fn logged(ledger: &Ledger, id: ObjectId) -> Result<Option<Entry>> {
    let (store, tip) = (ledger.store(), ledger.snapshot());
    let history = store.history(tip.commit)?;
    // Only a commit that takes another back can bear on whether this one is undone.
    let mut commits = history.range(None, tip.commit);
    commits.retain(|other| other.id == id || !other.takes_back().is_empty());
    let commit = id.to_string();
    let mut found = entries(store, tip, commits);
    found.find(|entry| entry.as_ref().map_or(true, |entry| entry.commit == commit)).transpose()
}
