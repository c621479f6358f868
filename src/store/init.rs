//! Makes the repository that a new ledger lives in.

use std::fs;
use std::io::Write;
use std::path::Path;

use super::{Store, disk};
use crate::error::{At, Error, Result};

impl Store {
    /// Opens the repository at or around `dir`, or makes one there. `own` always makes one, and so
    /// does a folder that the repository around it ignores.
    pub fn create(dir: &Path, own: bool) -> Result<Self> {
        disk::create_private_dir(dir).at(dir)?;
        match Self::open(dir) {
            Ok(store) if store.is_own_repository() || !(own || store.is_ignored()) => {
                return Ok(store);
            }
            Ok(_) | Err(Error::NoRepository(_)) => {}
            Err(Error::Unserved(_)) if own && !dir.join(".git").exists() => {}
            Err(error) => return Err(error),
        }
        // Made beside the ledger and then moved, so that a crash leaves no half of a `.git`.
        let scratch = tempfile::tempdir_in(dir).at(dir)?;
        let made = gix::init(scratch.path())?.git_dir().to_owned();
        disk::set_mode(&made, 0o700).at(&made)?;
        if let Err(error) = fs::rename(&made, dir.join(".git"))
            && !dir.join(".git").exists()
        {
            return Err(error).at(dir);
        }
        Self::open(dir)
    }

    /// When a revert empties a folder, git would take the folder for renamed and move other files.
    pub fn turn_off_folder_renames(&self) -> Result<()> {
        let is_set = self
            .repo
            .config_snapshot()
            .string("merge.directoryRenames")
            .is_some_and(|v| v == "false");
        if is_set || !self.is_own_repository() {
            return Ok(());
        }
        let path = self.repo.common_dir().join("config");
        let mut config = fs::File::options().append(true).open(&path).at(&path)?;
        config.write_all(b"\n[merge]\n\tdirectoryRenames = false\n").at(path)
    }
}
