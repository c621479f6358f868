//! Keeps history from before a purge from coming back, in either direction.

use std::collections::{BTreeSet, HashSet};

use crate::format::records;
use crate::index::query::history;
use crate::ledger::Ledger;
use crate::ops::review::error::{Error, Result};
use crate::ops::review::log::introduced;
use crate::ops::review::purge;
use crate::store::{ObjectId, Snapshot, Store, Upstream};

pub struct Purged {
    prompts: BTreeSet<String>,
    /// The commits that purges in this clone replaced.
    commits: HashSet<ObjectId>,
}

/// History from before a purge.
struct Old {
    /// The purged prompt that it holds. None if only named words were purged from it.
    prompt: Option<String>,
}

impl Purged {
    pub fn of(ledger: &Ledger) -> Result<Self> {
        let prompts = history::purged(ledger.index())?;
        let commits = purge::replaced_commits(ledger.store());
        let mut purged = Self { prompts: prompts.into_iter().collect(), commits };
        purged.learn(ledger, &ledger.store().head()?)?;
        Ok(purged)
    }

    /// Adds the tombstones that `snapshot` has and `ledger` does not.
    pub fn learn(&mut self, ledger: &Ledger, snapshot: &Snapshot) -> Result<()> {
        let store = ledger.store();
        let files = store.diff(ledger.snapshot().tree, snapshot.tree, &["ledger/changes"])?;
        for blob in files.iter().filter_map(|file| file.after) {
            let changes = records::values(&store.blob(blob)?).unwrap_or_default();
            let tombstones = changes.iter().filter(|change| change["change"] == "purged");
            self.prompts
                .extend(tombstones.filter_map(|it| it["prompt"].as_str().map(String::from)));
        }
        Ok(())
    }

    /// Looks before it fetches: a fetch alone would put the words back on this machine.
    pub fn refuse_remote(&self, store: &Store, upstream: &Upstream, tip: ObjectId) -> Result<()> {
        if self.prompts.is_empty() && self.commits.is_empty() {
            return Ok(());
        }
        let ours = store.head()?.commit;
        let inspect =
            |store: &Store, tip| self.first_in(store, ours, tip).map(|found| found.is_some());
        let is_old = match store.has_object(tip) {
            _ if self.commits.contains(&tip) => true,
            true => inspect(store, tip)?,
            false => store.peek(upstream, inspect)?,
        };
        match is_old {
            true => {
                Err(Error::RemoteBeforePurge { upstream: upstream.clone(), tip: tip.to_string() })
            }
            false => Ok(()),
        }
    }

    pub fn refuse_local(
        &self,
        store: &Store,
        ours: ObjectId,
        theirs: Option<ObjectId>,
    ) -> Result<()> {
        self.first_in(store, theirs, ours)?
            .map_or(Ok(()), |old| Err(Error::LocalBeforePurge(old.prompt)))
    }

    /// Searches the commits that `tip` reaches and `except` does not.
    fn first_in(
        &self,
        store: &Store,
        except: Option<ObjectId>,
        tip: ObjectId,
    ) -> crate::error::Result<Option<Old>> {
        if self.prompts.is_empty() && self.commits.is_empty() {
            return Ok(None);
        }
        let history = store.history(except.into_iter().chain([tip]))?;
        let mut is_replaced = false;
        for commit in history.range(except, Some(tip)) {
            is_replaced |= self.commits.contains(&commit.id);
            for (_, blob) in introduced(store, commit, &["ledger/prompts", "ledger/items"])? {
                let bytes = store.blob(blob)?;
                let is_named = |id: &&String| memchr::memmem::find(&bytes, id.as_bytes()).is_some();
                for id in self.prompts.iter().filter(is_named) {
                    let held = records::values(&bytes).unwrap_or_default();
                    if held.iter().any(|record| record["id"] == **id || record["prompt"] == **id) {
                        return Ok(Some(Old { prompt: Some(id.clone()) }));
                    }
                }
            }
        }
        Ok(is_replaced.then_some(Old { prompt: None }))
    }
}
