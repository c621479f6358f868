//! The ledger as it had been recorded by a date.

use std::collections::HashSet;

use super::error::{Error, Result};
use crate::store::{Commit, Snapshot, Store};

pub struct Recorded {
    pub snapshot: Snapshot,
    /// The time of its newest commit. None if the ledger had not been started.
    pub at: Option<i64>,
}

/// Everything that any clone had committed to this branch by `time`, in Unix seconds. So a sync
/// never takes a clone's own past away, and a review branch counts from the day it was merged.
pub fn recorded_by(store: &Store, time: i64) -> Result<Recorded> {
    let head = store.head()?.commit;
    let history = store.history(head)?;
    let (mut seen, mut reached, mut ahead) = (HashSet::new(), HashSet::new(), Vec::from_iter(head));
    while let Some(id) = ahead.pop() {
        let commit = &history[id];
        if !seen.insert(id) {
            continue;
        } else if commit.at <= time {
            reached.insert(id);
        } else if commit.is_cut {
            return Err(Error::Shallow("its history does not go back that far"));
        } else {
            ahead.extend(commit.parents.iter().take(if joins_clones(commit) { 2 } else { 1 }));
        }
    }
    let tips = history.tips(reached);
    let snapshot = store.union(&history, &tips)?;
    Ok(Recorded { snapshot, at: snapshot.tree.and(tips.last()).map(|&id| history[id].at) })
}

/// Whether it is the merge of `sync` or of `git pull`.
fn joins_clones(commit: &Commit) -> bool {
    let is_pull =
        commit.subject().starts_with("Merge branch '") && commit.subject().contains("' of ");
    is_pull || commit.trailer("Operation") == Some("sync")
}
