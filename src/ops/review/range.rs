//! Reviews a branch or a commit.

use serde::Serialize;

use super::branches::last_arrived;
use super::error::{Error, Result};
use super::files::{FileDiffs, diffs};
use super::log::{self, Entry};
use super::meaning::LedgerDiff;
use crate::index::Index;
use crate::index::query::history::state::State;
use crate::ledger::Ledger;
use crate::store::{History, Snapshot, Store, abbreviated};

#[derive(Debug, Default, Serialize)]
pub struct Review {
    /// The commit that the comparison starts from. None is the empty ledger.
    pub base: Option<String>,
    /// None in the preview of an undo.
    pub head: Option<String>,
    /// The operations between the two, newest first. For an undo, those that it takes back.
    pub commits: Vec<Entry>,
    #[serde(flatten)]
    pub meaning: LedgerDiff,
    #[serde(flatten)]
    pub files: FileDiffs,
}

/// Reviews `range`: `BASE..HEAD`, a branch that is not merged, or one commit. With none, that is the
/// checked-out branch against the main one, or else the last commit.
pub fn review(ledger: &Ledger, range: Option<&str>) -> Result<Review> {
    let store = ledger.store();
    let named = |name: &str| store.revision(if name.is_empty() { "HEAD" } else { name });
    let both = range.and_then(|range| range.split_once("...").or(range.split_once("..")));
    let (base, head) = match (both, range) {
        (Some((base, head)), _) => (named(base)?, named(head)?),
        (None, Some(name)) => (store.head()?, named(name)?),
        (None, None) => (trunk(store)?, store.head()?),
    };
    let history = store.history(base.commit.into_iter().chain(head.commit))?;
    let is_branch = |name: &str| store.is_branch(name);
    let is_merged = head.commit.is_none_or(|head| history.reach(base.commit).contains(&head));
    let base = match head.commit.map(|head| &history[head]) {
        Some(commit) if both.is_none() && (is_merged || !range.is_none_or(is_branch)) => {
            if commit.is_cut {
                return Err(Error::Shallow("the commit before that one is not here"));
            }
            store.around(commit)?.0
        }
        Some(tip) => {
            // What a squash has brought in is not merged again.
            let ends = base.commit.filter(|_| both.is_none());
            let arrived =
                ends.map(|base| last_arrived(store, &history, base, tip.id)).transpose()?;
            match arrived.flatten().filter(|&arrived| arrived != tip.id) {
                None => fork(store, &history, &base, &head)?,
                arrived => store.snapshot(arrived)?,
            }
        }
        None => Snapshot::default(),
    };
    compare(ledger, &history, &base, &head)
}

/// Where `head` left `base`. As in a pull request, what `base` has gained since is no part of it.
pub(super) fn fork(
    store: &Store,
    history: &History,
    base: &Snapshot,
    head: &Snapshot,
) -> Result<Snapshot> {
    let Some((base, head)) = base.commit.zip(head.commit) else { return Ok(Snapshot::default()) };
    match &history.bases(base, head)[..] {
        [] if store.is_shallow() => Err(Error::Shallow("the commit where they parted is not here")),
        [] => Err(Error::Unrelated(abbreviated(base), abbreviated(head))),
        bases => Ok(store.union(history, bases)?),
    }
}

fn trunk(store: &Store) -> Result<Snapshot> {
    let names = ["refs/heads/main", "refs/heads/master", "refs/remotes/origin/HEAD"];
    Ok(names.iter().find_map(|name| store.revision(name).ok()).map_or_else(|| store.head(), Ok)?)
}

fn compare(ledger: &Ledger, history: &History, base: &Snapshot, head: &Snapshot) -> Result<Review> {
    let store = ledger.store();
    let mut scratch = None;
    let before = State::of(index_at(ledger, &mut scratch, base)?)?;
    let meaning = LedgerDiff::since(before, index_at(ledger, &mut scratch, head)?)?;
    let paths = log::changed_files(store, base, head)?.into_iter().map(|file| file.path);
    let read =
        |snapshot, path: &str| store.id_at(snapshot, path)?.map(|id| store.blob(id)).transpose();
    let files = diffs(paths, |path| Ok([read(base, path)?, read(head, path)?]))?;
    let commits = log::entries(store, head, history.range(base.commit, head.commit));
    Ok(Review {
        base: base.commit.map(|id| id.to_string()),
        head: head.commit.map(|id| id.to_string()),
        commits: commits.collect::<Result<_, _>>()?,
        meaning,
        files,
    })
}

/// The ledger's own index if that is at `snapshot`, since a copy of a large one takes a while.
pub(super) fn index_at<'a>(
    ledger: &'a Ledger,
    scratch: &'a mut Option<Index>,
    snapshot: &Snapshot,
) -> crate::error::Result<&'a Index> {
    if ledger.index().tree()? == snapshot.tree {
        return Ok(ledger.index());
    }
    let index = match scratch {
        Some(index) => index,
        None if snapshot.tree.is_none() => scratch.insert(Index::scratch()?),
        None => scratch.insert(ledger.index().scratch_copy()?),
    };
    index.catch_up(ledger.store(), || Ok(*snapshot))?;
    Ok(index)
}
