//! Which prompts each running judge has taken, so that two runs never send the same one.
//!
//! A run holds a file lock while it lives. The system releases it however the process ends, so a
//! claim needs no expiry and a killed run blocks nobody.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::store::disk::FileLock;

/// The right to read the queue and take from it, which one run has at a time.
pub(super) struct QueueLock {
    folder: PathBuf,
    /// The prompts of the runs that were alive when the lock was taken. Any other run has
    /// committed or saved all that it ever will, so a queue read from now on is up to date.
    pub taken: HashSet<String>,
    _lock: FileLock,
}

impl QueueLock {
    pub fn enter(folder: &Path) -> io::Result<Self> {
        let lock = FileLock::wait(&folder.join("gate"))?;
        let mut taken = HashSet::new();
        for entry in fs::read_dir(folder)? {
            let path = entry?.path();
            if path.extension().is_none_or(|extension| extension != "lock") {
                continue;
            }
            // The list is a file of its own because Windows lets nobody read a locked one.
            let list = path.with_extension("prompts");
            if FileLock::try_take(&path)?.is_none() {
                taken.extend(fs::read_to_string(list)?.lines().map(str::to_owned));
            } else {
                // The list is missing if its run died just after making the lock.
                _ = fs::remove_file(list);
                fs::remove_file(path)?;
            }
        }
        Ok(Self { folder: folder.to_owned(), taken, _lock: lock })
    }

    /// Keeps the prompts from other runs for as long as the lock is held.
    pub fn claim<'a>(self, prompts: impl Iterator<Item = &'a str>) -> io::Result<FileLock> {
        let named =
            tempfile::Builder::new().prefix("run-").suffix(".lock").tempfile_in(&self.folder)?;
        let (_, path) = named.keep()?;
        fs::write(path.with_extension("prompts"), prompts.collect::<Vec<_>>().join("\n"))?;
        FileLock::wait(&path)
    }
}
