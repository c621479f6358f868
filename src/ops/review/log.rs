//! The operations that made the ledger, read from commit trailers.

use std::collections::HashSet;

use serde::Serialize;

use crate::error::Result;
use crate::format::layout;
use crate::ledger::Ledger;
use crate::store::{Commit, Difference, ObjectId, Snapshot, Store};

#[derive(Clone, Debug, Serialize)]
pub struct Entry {
    pub commit: String,
    /// When it was committed, in Unix seconds.
    pub at: i64,
    pub author: String,
    pub subject: String,
    /// The command that made it. What git or a forge made is `edit`, `revert`, `merge` or `squash`.
    pub operation: String,
    pub run: Option<String>,
    pub model: Option<String>,
    /// Whether `undo` or `git revert` has taken it back.
    pub undone: bool,
}

/// The operations behind what `ledger` shows, newest first.
pub fn log(ledger: &Ledger, limit: usize, skip: usize) -> Result<Vec<Entry>> {
    let (store, tip) = (ledger.store(), ledger.snapshot());
    let history = store.history(tip.commit)?;
    let found = entries(store, tip, history.range(None, tip.commit));
    found.skip(skip).take(limit).collect()
}

/// Those of `commits`, which are newest first, that changed the ledger. `tip` says what is undone.
pub(super) fn entries<'a>(
    store: &'a Store,
    tip: &'a Snapshot,
    commits: Vec<&'a Commit>,
) -> impl Iterator<Item = Result<Entry>> + 'a {
    let mut taken_back = HashSet::new();
    commits
        .into_iter()
        .filter_map(move |commit| entry(store, tip, commit, &mut taken_back).transpose())
}

fn entry(
    store: &Store,
    tip: &Snapshot,
    commit: &Commit,
    taken_back: &mut HashSet<ObjectId>,
) -> Result<Option<Entry>> {
    let (before, after) = store.around(commit)?;
    let files = changed_files(store, &before, &after)?;
    let operation = operation(commit);
    if files.is_empty() && (before.tree == after.tree || commit.trailers("Operation").is_empty()) {
        return Ok(None);
    }
    // Records tell the truth even after a rebase has given every commit another id.
    let records: Vec<&Difference> = files.iter().filter(|file| is_records(file)).collect();
    let undone = match records.is_empty() {
        true if taken_back.contains(&commit.id) => true,
        // A candidate that is gone was not undone: the librarian has filed it.
        true => {
            files.iter().any(|file| file.before.is_some())
                && is_all_at(store, tip, &telling(&files), |file| file.before)?
        }
        false => is_all_at(store, tip, &records, |file| file.before)?,
    };
    taken_back.extend(commit.takes_back().into_iter().filter(|_| !undone));
    Ok(Some(Entry {
        commit: commit.id.to_string(),
        at: commit.at,
        author: commit.author.clone(),
        subject: commit.subject().to_owned(),
        operation: operation.to_owned(),
        run: commit.trailer("Run").map(String::from),
        model: commit.trailer("Model").map(String::from),
        undone,
    }))
}

pub(super) fn operation(commit: &Commit) -> &str {
    match commit.trailers("Operation")[..] {
        [operation] => operation,
        [_, _, ..] => "squash",
        [] if commit.parents.len() > 1 => "merge",
        [] if !commit.takes_back().is_empty() => "revert",
        [] => "edit",
    }
}

/// The ledger's files that differ between two snapshots.
pub(super) fn changed_files(
    store: &Store,
    before: &Snapshot,
    after: &Snapshot,
) -> Result<Vec<Difference>> {
    store.diff(before.tree, after.tree, &layout::TOP_LEVEL)
}

fn is_records(file: &Difference) -> bool {
    layout::record_folder(&file.path).is_some()
}

/// The files that show whether a change is there. Records never move; skills and candidates do.
pub(super) fn telling(files: &[Difference]) -> Vec<&Difference> {
    let has_records = files.iter().any(is_records);
    files.iter().filter(|file| is_records(file) || !has_records).collect()
}

pub(super) fn is_all_at(
    store: &Store,
    snapshot: &Snapshot,
    files: &[&Difference],
    side: fn(&Difference) -> Option<ObjectId>,
) -> Result<bool> {
    for file in files {
        let now = store.id_at(snapshot, &file.path)?;
        // A veto edits a file that an operation added, and it is still that operation's file.
        let is_edited = file.before.is_none() && side(file).is_some() && now.is_some();
        if now != side(file) && !is_edited {
            return Ok(false);
        }
    }
    Ok(true)
}

/// The files under `paths` whose content `commit` has and none of its parents.
pub(super) fn introduced(
    store: &Store,
    commit: &Commit,
    paths: &[&str],
) -> Result<Vec<(String, ObjectId)>> {
    let (before, after) = store.around(commit)?;
    let mut files = store.diff(before.tree, after.tree, paths)?;
    for &parent in commit.parents.iter().skip(1) {
        let differing = store.diff(store.snapshot(Some(parent))?.tree, after.tree, paths)?;
        let differing: HashSet<String> = differing.into_iter().map(|file| file.path).collect();
        files.retain(|file| differing.contains(&file.path));
    }
    Ok(files.into_iter().filter_map(|file| Some((file.path, file.after?))).collect())
}

/// The first of `commits` that changed `path` itself, rather than by merging.
pub(super) fn last_to_touch<'a>(
    store: &Store,
    commits: &[&'a Commit],
    path: &str,
) -> Option<&'a Commit> {
    commits.iter().copied().filter(|commit| commit.parents.len() < 2).find(|commit| {
        let files = store.around(commit).and_then(|(a, b)| store.diff(a.tree, b.tree, &[path]));
        files.is_ok_and(|files| !files.is_empty())
    })
}
