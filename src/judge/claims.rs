//! Which prompts each running judge has taken, so that two runs never send the same one.
//!
//! A run holds a file lock while it lives. The system releases it however the process ends, so a
//! claim needs no expiry and a killed run blocks nobody.

use std::collections::HashSet;
use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use crate::store::disk;

/// The right to read the queue and take from it, which one run has at a time.
pub(super) struct QueueLock {
    folder: PathBuf,
    /// The prompts of the runs that were alive when the gate was entered. Any other run has
    /// committed or shelved all that it ever will, so a queue read from now on is up to date.
    pub taken: HashSet<String>,
    _lock: File,
}

/// Keeps its prompts from other runs until it is dropped.
pub(super) struct Claim {
    _lock: File,
}

impl QueueLock {
    pub fn enter(folder: &Path) -> io::Result<Self> {
        disk::create_private_dir(folder)?;
        let lock = open(&folder.join("gate"))?;
        lock.lock()?;
        let mut taken = HashSet::new();
        for entry in fs::read_dir(folder)? {
            let path = entry?.path();
            if path.extension().is_none_or(|extension| extension != "lock") {
                continue;
            }
            // The list is a file of its own because Windows lets nobody read a locked one.
            let list = path.with_extension("prompts");
            let probe = open(&path)?.try_lock();
            match probe {
                Err(TryLockError::WouldBlock) => {
                    taken.extend(fs::read_to_string(list)?.lines().map(str::to_owned));
                }
                Err(TryLockError::Error(error)) => return Err(error),
                Ok(()) => {
                    // The list is missing if its run died just after making the lock.
                    let _ = fs::remove_file(list);
                    fs::remove_file(path)?;
                }
            }
        }
        Ok(Self { folder: folder.to_owned(), taken, _lock: lock })
    }

    pub fn claim<'a>(self, prompts: impl Iterator<Item = &'a str>) -> io::Result<Claim> {
        let named =
            (tempfile::Builder::new().prefix("run-").suffix(".lock")).tempfile_in(&self.folder)?;
        let (lock, path) = named.keep()?;
        let list = prompts.collect::<Vec<_>>().join("\n");
        fs::write(path.with_extension("prompts"), list)?;
        lock.lock()?;
        Ok(Claim { _lock: lock })
    }
}

fn open(path: &Path) -> io::Result<File> {
    File::options().create(true).append(true).read(true).open(path)
}
