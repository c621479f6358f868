//! Which branches wait for a review, however a forge has merged the others.

use serde::Serialize;

use super::log::{self, Entry};
use crate::error::Result;
use crate::ledger::Ledger;
use crate::store::{Commit, History, ObjectId, Store};

/// A local branch with work that the checkout does not have.
#[derive(Clone, Debug, Serialize)]
pub struct Branch {
    pub name: String,
    /// Its operations that still wait, newest first.
    pub commits: Vec<Entry>,
}

pub fn branches(ledger: &Ledger) -> Result<Vec<Branch>> {
    let (store, Some(head)) = (ledger.store(), ledger.snapshot().commit) else {
        return Ok(Vec::new());
    };
    let mut tips = store.local_branches()?;
    tips.retain(|(name, tip)| *tip != head && !["main", "master"].contains(&name.as_str()));
    if tips.is_empty() {
        return Ok(Vec::new());
    }
    let history = store.history(tips.iter().map(|(_, tip)| *tip).chain([head]))?;
    let mut waiting = Vec::new();
    for (name, tip) in tips {
        let arrived = history.reach(last_arrived(store, &history, head, tip)?);
        let mut commits = history.range(Some(head), Some(tip));
        commits.retain(|commit| !arrived.contains(&commit.id));
        let end = store.snapshot(Some(tip))?;
        let commits: Vec<Entry> = log::entries(store, &end, commits).collect::<Result<_>>()?;
        waiting.extend((!commits.is_empty()).then_some(Branch { name, commits }));
    }
    Ok(waiting)
}

/// The newest commit of the branch at `tip` up to which a squash or a rebase has brought its work
/// into `head`. That work may have been undone or changed there since.
pub(super) fn last_arrived(
    store: &Store,
    history: &History,
    head: ObjectId,
    tip: ObjectId,
) -> Result<Option<ObjectId>> {
    let fork = store.snapshot(history.bases(head, tip).last().copied())?;
    let since = history.range(Some(tip), Some(head));
    for own in history.range(Some(head), Some(tip)) {
        let files = log::changed_files(store, &fork, &store.snapshot(Some(own.id))?)?;
        let may_bring = |other: &Commit| {
            other.id == head
                || other.message.contains(own.subject())
                || matches!(log::operation(other), "squash" | "edit")
        };
        for other in since.iter().filter(|other| may_bring(other)) {
            let there = store.snapshot(Some(other.id))?;
            if log::is_all_at(store, &there, &log::telling(&files), |file| file.after)? {
                return Ok(Some(own.id));
            }
        }
    }
    Ok(None)
}
