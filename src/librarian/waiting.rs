//! What the librarian keeps in the git directory between commits.

use std::collections::BTreeMap;
use std::fs::{File, TryLockError};

use crate::error::{At, Error, Result};
use crate::ledger::Ledger;
use crate::model::Reply;
use crate::record::Run;
use crate::store::{JsonDir, disk};

/// The right to run. Two librarians at once would pay twice for the same candidates.
#[must_use]
pub struct LibrarianLock {
    _held: File,
}

impl LibrarianLock {
    pub fn take(ledger: &Ledger) -> Result<Self> {
        let folder = ledger.store().waiting_dir();
        disk::create_private_dir(&folder).at(&folder)?;
        let path = folder.join("librarian.lock");
        let file = File::options().create(true).append(true).read(true).open(&path).at(&path)?;
        match file.try_lock() {
            Ok(()) => Ok(Self { _held: file }),
            Err(TryLockError::WouldBlock) => {
                Err(Error::Invalid("another librarian is running".to_owned()))
            }
            Err(TryLockError::Error(error)) => Err(error).at(path),
        }
    }
}

/// Replies that are paid for, each under the fingerprint of its request.
pub fn replies(ledger: &Ledger) -> JsonDir<Reply> {
    JsonDir::at(ledger.store().waiting_dir().join("librarian-replies"))
}

/// How often each candidate failed in runs that made no commit to say so.
pub fn strikes(ledger: &Ledger) -> BTreeMap<String, usize> {
    notes(ledger).get("strikes").unwrap_or_default()
}

/// [`strikes`], and those in `runs`. A name that was decided and comes again starts afresh.
pub fn all_strikes(ledger: &Ledger, runs: &[Run]) -> BTreeMap<String, usize> {
    let mut all = BTreeMap::new();
    for run in runs {
        let named = run.lines.iter().flat_map(|line| line.candidates.iter().chain([&line.subject]));
        named.filter(|file| !run.failed.contains(file)).for_each(|file| _ = all.remove(file));
        run.failed.iter().for_each(|file| *all.entry(file.clone()).or_default() += 1);
    }
    strikes(ledger).into_iter().for_each(|(file, count)| *all.entry(file).or_default() += count);
    all
}

pub fn set_strikes(ledger: &Ledger, strikes: &BTreeMap<String, usize>) -> Result<()> {
    notes(ledger).put("strikes", strikes)
}

fn notes(ledger: &Ledger) -> JsonDir<BTreeMap<String, usize>> {
    JsonDir::at(ledger.store().waiting_dir().join("librarian"))
}
