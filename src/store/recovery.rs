//! Ends a write, whether it finished, failed or was killed: all three take the same path.

use std::fs;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use gix::objs::tree::EntryKind;
use gix::refs::FullName;
use serde::{Deserialize, Serialize};

use super::publish::PATIENCE;
use super::{Lock, ObjectId, Store, disk};
use crate::error::{At, Error, Result};

/// The content of an `index.lock` that is heeded's, and so may be removed after a crash.
const CLAIM: &[u8] = b"held by heeded; any heeded command removes this if its process is gone\n";

#[derive(Serialize, Deserialize)]
struct Journal {
    reference: String,
    commit: String,
    entries: Vec<JournalEntry>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct JournalEntry {
    pub path: String,
    pub after: Option<String>,
    /// Whether the file in the work tree is written or removed.
    pub rewrites: bool,
    /// What that file held, if git has no copy.
    pub uncommitted: Option<Vec<u8>>,
}

pub(super) fn lock_of(path: &Path) -> PathBuf {
    path.with_added_extension("lock")
}

impl Store {
    fn claim_path(&self) -> PathBuf {
        self.git_dir().join("heeded-claim")
    }

    fn journal_path(&self) -> PathBuf {
        self.git_dir().join("heeded-journal")
    }

    /// Takes `index.lock`, as git does. A hard link makes it appear with its content in one step.
    pub(super) fn claim_git_index(&self) -> Result<()> {
        let (claim, lock) = (self.claim_path(), self.git_dir().join("index.lock"));
        fs::write(&claim, CLAIM).at(&claim)?;
        let started = Instant::now();
        loop {
            let taken = fs::hard_link(&claim, &lock).or_else(|error| match error.kind() {
                ErrorKind::AlreadyExists => Err(error),
                _ => fs::File::create_new(&lock)?
                    .write_all(CLAIM)
                    .inspect_err(|_| _ = fs::remove_file(&lock)),
            });
            match taken {
                Err(error) if error.kind() != ErrorKind::AlreadyExists => {
                    return Err(error).at(lock);
                }
                Err(_) if started.elapsed() > PATIENCE => return Err(Error::GitLocked(lock)),
                Err(_) => std::thread::sleep(Duration::from_millis(3)),
                Ok(()) => return Ok(()),
            }
        }
    }

    pub(super) fn write_journal(
        &self,
        name: &FullName,
        commit: ObjectId,
        entries: &[JournalEntry],
    ) -> Result<()> {
        let journal = Journal {
            reference: name.as_bstr().to_string(),
            commit: commit.to_string(),
            entries: entries.to_vec(),
        };
        let path = self.journal_path();
        let json = serde_json::to_vec(&journal).expect("a journal is plain data");
        fs::write(&path, json).and_then(|()| disk::sync(&path)).at(path)
    }

    /// Whether a write is under way, or was cut short.
    pub fn is_mid_write(&self) -> bool {
        self.claim_path().exists() || self.journal_path().exists()
    }

    pub(super) fn recover(&self, _: &Lock) -> Result<()> {
        let remove = |path: &Path| disk::if_present(fs::remove_file(path)).at(path).map(drop);
        let read = |path: &Path| disk::if_present(fs::read(path)).at(path);
        let index_lock = self.git_dir().join("index.lock");
        if let Some(json) = read(&self.journal_path())? {
            // A journal that was cut short was written before anything else was touched.
            if let Ok(journal) = serde_json::from_slice::<Journal>(&json) {
                let reference = self.ref_path(&journal.reference);
                let has_moved =
                    read(&reference)?.is_some_and(|id| id.starts_with(journal.commit.as_bytes()));
                if !has_moved {
                    let ref_lock = lock_of(&reference);
                    if self.is_abandoned(&ref_lock, &journal.commit) {
                        remove(&ref_lock)?;
                    }
                    if !journal.entries.is_empty() && read(&index_lock)?.as_deref() != Some(CLAIM) {
                        self.claim_git_index()?;
                    }
                    self.take_back(&journal.entries)?;
                }
            }
            remove(&self.journal_path())?;
        }
        if self.claim_path().exists() {
            if read(&index_lock)?.as_deref() == Some(CLAIM) {
                remove(&index_lock)?;
            }
            remove(&self.claim_path())?;
        }
        Ok(())
    }

    /// A ref's lock is ours if it holds our commit, or stays empty for longer than git leaves one.
    fn is_abandoned(&self, ref_lock: &Path, commit: &str) -> bool {
        let is_empty = || fs::read(ref_lock).is_ok_and(|id| id.is_empty());
        let stays_empty = || {
            (0..20).all(|_| {
                is_empty() && {
                    std::thread::sleep(Duration::from_millis(10));
                    true
                }
            })
        };
        fs::read(ref_lock).is_ok_and(|id| id.starts_with(commit.as_bytes())) || stays_empty()
    }

    /// Returns each path to what HEAD has, unless the user has changed it since.
    fn take_back(&self, entries: &[JournalEntry]) -> Result<()> {
        if entries.is_empty() {
            return Ok(());
        }
        let root = self.root_tree(self.head()?.commit)?;
        let index = self.git_index()?;
        let mut staged = Vec::new();
        for JournalEntry { path, after, rewrites, uncommitted } in entries {
            let after: Option<ObjectId> = after.as_ref().and_then(|id| id.parse().ok());
            let committed =
                self.entry(root, path)?.map(|(kind, id)| (id, kind == EntryKind::BlobExecutable));
            if committed.map(|(id, _)| id) == after {
                continue;
            }
            let on_disk =
                self.read_work_file(path)?.map(|bytes| self.blob_id(&bytes)).transpose()?;
            match (uncommitted, committed) {
                _ if !rewrites || on_disk != after => {}
                (Some(bytes), _) => self.write_work_file(path, bytes, false)?,
                (None, Some((id, executable))) => {
                    self.write_work_file(path, &self.blob(id)?, executable)?
                }
                (None, None) => self.remove_work_file(path)?,
            }
            if index.entry_by_path(path.as_str().into()).map(|entry| entry.id) == after {
                staged.push((path.as_str(), committed));
            }
        }
        match staged.is_empty() {
            true => Ok(()),
            false => self.update_git_index(index, &staged, false),
        }
    }
}
