//! The edits that take commits back, path by path, so that no file is ever taken for a rename.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;

use super::error::{Error, Result};
use super::files::skill_name;
use super::log::{changed_files, last_to_touch};
use crate::format::{layout, records, versions};
use crate::index::fold;
use crate::index::query::history::{not_gone, prompt_records};
use crate::ledger::Ledger;
use crate::ops::skills::candidates;
use crate::record::{Prompt, Record, RecordId};
use crate::store::{Commit, Difference, History, ObjectId, Snapshot, Transaction, abbreviated};

pub struct Reversal<'a> {
    ledger: &'a Ledger,
    history: &'a History,
    /// What each touched path is to hold, and whether that is executable.
    files: BTreeMap<String, Option<(Vec<u8>, bool)>>,
    /// The records that are to stay undone.
    gone: BTreeSet<String>,
}

impl<'a> Reversal<'a> {
    pub fn new(ledger: &'a Ledger, history: &'a History) -> Self {
        Self { ledger, history, files: BTreeMap::new(), gone: BTreeSet::new() }
    }

    /// Takes back what `commit` did to its first parent. Give several commits newest first.
    pub fn revert(&mut self, commit: &Commit) -> Result<()> {
        let store = self.ledger.store();
        let refuse = |why| Err(Error::CannotUndo { commit: abbreviated(commit.id), why });
        if commit.is_cut {
            return Err(Error::Shallow("the commit before that one is not here"));
        } else if commit.trailers("Operation").contains(&"purge") {
            return refuse("purged words are gone for good");
        } else if commit.trailers("Operation") == ["upgrade"] {
            return refuse("later records need the upgrade");
        }
        let (before, after) = store.around(commit)?;
        let files = changed_files(store, &after, &before)?;
        if files.is_empty() {
            return refuse("it changed nothing in the ledger");
        } else if files.iter().any(|file| file.path == layout::CONFIG && file.after.is_none()) {
            return refuse("it started the ledger");
        }
        let (added, others): (Vec<_>, _) = files
            .into_iter()
            .partition(|file| file.after.is_none() && layout::record_folder(&file.path).is_some());
        for file in others.iter().filter(|file| file.path != layout::LIBRARIAN_LOG) {
            self.revert_file(commit, file)?;
        }
        self.remove_records(added, &before)
    }

    /// Takes back the files of records that a commit added to `parent`.
    fn remove_records(&mut self, files: Vec<Difference>, parent: &Snapshot) -> Result<()> {
        let (store, mut others) = (self.ledger.store(), Vec::new());
        for (path, made) in files.into_iter().filter_map(|file| Some((file.path, file.before?))) {
            match layout::record_folder(&path) {
                Some(Prompt::FOLDER) => self.forget_prompts(&store.blob(made)?, parent)?,
                _ => others.push(made),
            }
            if store.id_at(self.ledger.snapshot(), &path)?.is_some() {
                self.files.insert(path, None);
            } else {
                self.files.remove(&path);
            }
        }
        let blobs = store.blobs();
        let ids = others.into_par_iter().map(|made| Ok(Vec::from_iter(ids(&blobs.read(made)?))));
        self.gone.extend(ids.collect::<Result<Vec<_>>>()?.into_iter().flatten());
        Ok(())
    }

    /// `file` runs backwards: its `before` is what the commit made.
    fn revert_file(&mut self, commit: &Commit, file: &Difference) -> Result<()> {
        let store = self.ledger.store();
        let blob = |id: Option<ObjectId>| id.map(|id| store.blob(id)).transpose();
        let (path, made, wanted) = (&file.path, blob(file.before)?, blob(file.after)?);
        let now = self.read(path)?;
        // The upgrade stays, so it is no later change that stands in the way.
        let upgraded = |bytes: Option<Vec<u8>>| {
            let rewrite = versions::UPGRADES.iter().find(|(file, _)| file == path);
            rewrite.and_then(|(_, rewrite)| rewrite(bytes.as_deref()?)).or(bytes)
        };
        let [made, wanted, now] = [made, wanted, now].map(upgraded);
        // A candidate that came back from an undone run was not proposed by that undo.
        let is_proposal =
            wanted.is_none() && super::log::operation(commit).starts_with("candidate");
        self.gone.extend(candidates::id_of(path).filter(|_| is_proposal));
        let next = match (&made, &wanted, &now) {
            _ if now == made || now == wanted => wanted,
            // Two patches of a skill never merge: each counts its version up.
            (Some(made), Some(wanted), Some(now)) if skill_name(path).is_none() => {
                let merged = store.merge_text(made, now, wanted)?;
                Some(merged.ok_or_else(|| self.changed_since(commit, path))?)
            }
            _ => return Err(self.changed_since(commit, path)),
        };
        if next != now {
            self.files.insert(path.clone(), next.map(|bytes| (bytes, file.is_executable)));
        }
        Ok(())
    }

    /// Undoes records wherever they are, and removes each file that holds nothing else.
    pub fn forget(&mut self, records: &[(String, String)]) -> Result<()> {
        self.gone.extend(records.iter().map(|(_, id)| id.clone()));
        for path in records.iter().map(|(path, _)| path).collect::<BTreeSet<_>>() {
            if self.read(path)?.is_some_and(|file| ids(&file).all(|id| self.gone.contains(&id))) {
                self.files.insert(path.clone(), None);
            }
        }
        Ok(())
    }

    /// Adds the edits to `tx`. Returns the records that are not yet marked as undone.
    pub fn stage(self, tx: &Transaction) -> Result<Vec<RecordId>> {
        for (path, content) in &self.files {
            match content {
                Some((bytes, true)) => tx.write_executable(path, bytes)?,
                Some((bytes, false)) => tx.write(path, bytes)?,
                None => tx.remove(path)?,
            }
        }
        tx.count(self.files.len());
        Ok(not_gone(self.ledger.index(), &self.gone)?)
    }

    fn read(&self, path: &str) -> Result<Option<Vec<u8>>> {
        match self.files.get(path) {
            Some(content) => Ok(content.clone().map(|(bytes, _)| bytes)),
            None => Ok(self.ledger.read(path)?),
        }
    }

    fn forget_prompts(&mut self, file: &[u8], parent: &Snapshot) -> Result<()> {
        for prompt in records::decode::<Prompt>(file).unwrap_or_default() {
            if !self.was_there(prompt.id.as_str(), parent)? {
                // A prompt history repeats the transcript under other ids, and must not stand in for it.
                let moment = fold::moment(&prompt.session, prompt.at.as_second());
                self.gone.extend([prompt.id, moment].map(|id| id.to_string()));
            }
        }
        Ok(())
    }

    /// An import that only read further into a reply did not bring the prompt, and so cannot take it.
    fn was_there(&self, prompt: &str, parent: &Snapshot) -> Result<bool> {
        for (path, _) in prompt_records(self.ledger.index(), prompt)? {
            if self.ledger.store().id_at(parent, &path)?.is_some() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn changed_since(&self, commit: &Commit, path: &str) -> Error {
        let since = self.history.range(Some(commit.id), self.ledger.snapshot().commit);
        let later =
            last_to_touch(self.ledger.store(), &since, path).map(|later| abbreviated(later.id));
        Error::ChangedSince { commit: abbreviated(commit.id), path: path.to_owned(), later }
    }
}

/// The ids of a file's records. An undo is taken back by removing its record, never by another.
fn ids(file: &[u8]) -> impl Iterator<Item = String> + use<> {
    let records = records::values(file).unwrap_or_default().into_iter();
    records
        .filter(|record| record["change"] != "undone")
        .filter_map(|record| record["id"].as_str().map(String::from))
}
