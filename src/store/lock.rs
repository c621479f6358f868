//! The lock that makes writers queue.

use super::Store;
use super::disk::FileLock;
use crate::error::{At, Result};

#[must_use]
pub struct Lock {
    _held: FileLock,
}

impl Store {
    /// Waits for other writers, then finishes or takes back whatever a dead one left.
    pub fn lock(&self) -> Result<Lock> {
        let path = self.private_dir().join("lock");
        self.recovered(FileLock::wait(&path).at(path)?)
    }

    /// The lock, unless someone holds it.
    pub fn try_lock(&self) -> Result<Option<Lock>> {
        let path = self.private_dir().join("lock");
        FileLock::try_take(&path).at(path)?.map(|held| self.recovered(held)).transpose()
    }

    fn recovered(&self, held: FileLock) -> Result<Lock> {
        let lock = Lock { _held: held };
        self.recover(&lock)?;
        Ok(lock)
    }
}
