//! Sets up another machine from a remote.

use std::fs;
use std::path::Path;

use crate::error::At;
use crate::format::secret;
use crate::ledger::{Ledger, Written};
use crate::ops::review::error::{Error, Result};
use crate::store::{self, Store, disk};

/// Clones the ledger at `url` into `dir`. If the remote is empty, a new ledger is started for it.
pub fn join(url: &str, dir: &Path, dry_run: bool) -> Result<Written<()>> {
    let existing = disk::if_present(dir.read_dir()).at(dir)?;
    let is_new = existing.is_none();
    if existing.is_some_and(|mut files| files.next().is_some()) {
        return Err(Error::Occupied(dir.to_owned()));
    }
    let joined = Written::nothing(dry_run, ());
    if dry_run {
        return Ok(joined);
    }
    disk::create_private_dir(dir).and_then(|()| disk::set_mode(dir, 0o700)).at(dir)?;
    let commit = clone(url, dir).inspect_err(|_| {
        // The folder was empty, so all that is in it came from the remote.
        _ = fs::remove_dir_all(dir)
            .and_then(|()| if is_new { Ok(()) } else { fs::create_dir(dir) });
    })?;
    Ok(Written { commit, ..joined })
}

fn clone(url: &str, dir: &Path) -> Result<Option<String>> {
    let remote = secret::redact(url).into_owned();
    store::clone(url, dir).map_err(|error| super::failed("clone", &remote, error))?;
    if Store::open(dir)?.head()?.commit.is_none() {
        return Ok(Ledger::create(dir, true, false)?.commit);
    }
    match Ledger::open(dir) {
        Err(crate::error::Error::NoLedger(_)) => Err(Error::NotALedger(remote)),
        ledger => Ok(ledger?.snapshot().commit.map(|commit| commit.to_string())),
    }
}
