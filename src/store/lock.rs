//! The lock that makes writers queue. The system releases it when its process dies.

use std::fs::{File, TryLockError};

use super::{Store, disk};
use crate::error::{At, Result};

#[must_use]
pub struct Lock {
    _held: File,
}

impl Store {
    /// Waits for other writers, then finishes or takes back whatever a dead one left.
    pub fn lock(&self) -> Result<Lock> {
        let file = self.lock_file()?;
        file.lock().at(self.private_dir())?;
        self.recovered(file)
    }

    /// The lock, unless someone holds it.
    pub fn try_lock(&self) -> Result<Option<Lock>> {
        let file = self.lock_file()?;
        match file.try_lock() {
            Ok(()) => self.recovered(file).map(Some),
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(error)) => Err(error).at(self.private_dir()),
        }
    }

    fn recovered(&self, file: File) -> Result<Lock> {
        let lock = Lock { _held: file };
        self.recover(&lock)?;
        Ok(lock)
    }

    fn lock_file(&self) -> Result<File> {
        let dir = self.private_dir();
        disk::create_private_dir(&dir).at(&dir)?;
        let path = dir.join("lock");
        File::options().create(true).append(true).read(true).open(&path).at(path)
    }
}
