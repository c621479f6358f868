//! Brings the remote's commits into a branch, whole or not at all.

use std::collections::HashSet;

use serde::Serialize;

use super::local_tip;
use super::settle::{in_ledger, settle};
use crate::clock;
use crate::error::Error as CoreError;
use crate::format::config::Config;
use crate::format::layout;
use crate::ledger::Ledger;
use crate::ops::review::error::{Error, Result};
use crate::ops::review::{log, range};
use crate::ops::skills;
use crate::record::FORMAT;
use crate::record::text::count;
use crate::store::{Choice, Clash, History, Message, ObjectId, Store, Upstream, abbreviated};

/// A file that only a person can merge.
#[derive(Debug, Serialize)]
pub struct Conflict {
    pub path: String,
    /// What each side did to it, and in which commit.
    pub here: String,
    pub there: String,
}

#[derive(Default)]
pub(super) struct Merged {
    pub commits: usize,
    pub files: usize,
}

pub(super) fn merge(
    ledger: &mut Ledger,
    branch: &str,
    upstream: &Upstream,
    theirs: Option<ObjectId>,
) -> Result<Merged> {
    let lock = ledger.store().lock()?;
    ledger.refresh()?;
    ledger.ensure_writable()?;
    let store = ledger.store();
    let ours = local_tip(store, branch);
    let history = store.history(ours.into_iter().chain(theirs))?;
    let mut merged = Merged { commits: history.range(ours, theirs).len(), files: 0 };
    if let Some(theirs) = theirs.filter(|_| merged.commits > 0) {
        refuse_foreign(store, &history, upstream, ours, theirs)?;
        let target = match ours.filter(|ours| !history.reach([theirs]).contains(ours)) {
            Some(ours) => {
                let tree = merged_tree(ledger, &history, upstream, [ours, theirs])?;
                let subject = format!("Merge {} from {upstream}", count(merged.commits, "commit"));
                store.write_merge(
                    tree,
                    [ours, theirs],
                    &Message::new("sync", subject),
                    clock::now(),
                )?
            }
            None => theirs,
        };
        let files = log::changed_files(store, ledger.snapshot(), &store.snapshot(Some(target))?)?;
        if store.current_branch()?.as_deref() == Some(branch) {
            let edited: HashSet<String> =
                store.uncommitted(&layout::TOP_LEVEL)?.into_iter().collect();
            if let Some(file) = files.iter().find(|file| edited.contains(&file.path)) {
                return Err(CoreError::Uncommitted(file.path.clone()).into());
            }
        }
        merged.files = files.len();
        if !ledger.is_dry_run() {
            store.advance(&lock, branch, ours, target)?;
        }
    }
    // A plain revert or a forge's merge may have left the log wrong. That must not stop a sync.
    let rendered = ledger.write_locked(&lock, |ledger, tx| {
        tx.describe(Message::new("sync", format!("Render {} afresh", layout::LIBRARIAN_LOG)));
        skills::log::write(tx, &skills::runs(ledger.index())?)
    });
    match rendered {
        Ok(_)
        | Err(CoreError::Uncommitted(_) | CoreError::ReadOnly | CoreError::BrokenFile { .. }) => {
            Ok(merged)
        }
        Err(error) => Err(error.into()),
    }
}

/// Two ledgers that were started apart may be joined. Somebody's code must not get private words.
fn refuse_foreign(
    store: &Store,
    history: &History,
    upstream: &Upstream,
    ours: Option<ObjectId>,
    theirs: ObjectId,
) -> Result<()> {
    let config = store.read(&store.snapshot(Some(theirs))?, layout::CONFIG)?;
    if let Some(format) = config.as_deref().and_then(Config::format).filter(|&it| it > FORMAT) {
        return Err(CoreError::NewerFormat(format).into());
    }
    match ours.is_some_and(|ours| history.bases(ours, theirs).is_empty()) {
        true if store.is_shallow() => {
            Err(Error::Shallow("the commit where they parted is not here"))
        }
        true if config.is_none() => {
            Err(Error::Unrelated("this ledger".into(), upstream.to_string()))
        }
        _ => Ok(()),
    }
}

fn merged_tree(
    ledger: &Ledger,
    history: &History,
    upstream: &Upstream,
    tips: [ObjectId; 2],
) -> Result<ObjectId> {
    let store = ledger.store();
    let log_path = store.path_in_repository(layout::LIBRARIAN_LOG);
    let (mut conflicts, mut is_log_torn) = (Vec::new(), false);
    let tree = store.merge(history, tips, &mut |clash| {
        is_log_torn |= clash.path == log_path;
        let choice =
            if clash.path == log_path { Some(Choice::Ours) } else { settle(store, &clash)? };
        conflicts.extend(choice.is_none().then(|| explain(store, history, tips, &clash)));
        Ok(choice.unwrap_or(Choice::Ours))
    })?;
    if !conflicts.is_empty() {
        return Err(Error::Conflicts { upstream: upstream.clone(), conflicts });
    } else if !is_log_torn {
        return Ok(tree);
    }
    let (merged, mut scratch) = (store.snapshot_of_tree(Some(tree))?, None);
    let log = skills::log::render(&skills::runs(range::index_at(ledger, &mut scratch, &merged)?)?);
    Ok(store.merge(history, tips, &mut |clash| match clash.path == log_path {
        true => Ok(Choice::Text(log.clone().into_bytes())),
        false => Ok(settle(store, &clash)?.unwrap_or(Choice::Ours)),
    })?)
}

fn explain(
    store: &Store,
    history: &History,
    [ours, theirs]: [ObjectId; 2],
    clash: &Clash,
) -> Conflict {
    let inside = in_ledger(store, &clash.path);
    let side = |tip, other, content: Option<ObjectId>| {
        let verb = match (clash.base, content) {
            (None, _) => "added",
            (_, None) => "moved or removed",
            _ => "changed",
        };
        let commits = history.range(Some(other), Some(tip));
        let last = inside.and_then(|path| log::last_to_touch(store, &commits, path));
        last.map_or(verb.to_owned(), |commit| {
            format!(
                "{verb} by {} in {} ({})",
                commit.author,
                abbreviated(commit.id),
                commit.subject()
            )
        })
    };
    Conflict {
        path: inside.unwrap_or(&clash.path).to_owned(),
        here: side(ours, theirs, clash.ours),
        there: side(theirs, ours, clash.theirs),
    }
}
