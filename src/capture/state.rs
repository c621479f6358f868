//! What the hooks remember on this machine between runs.
//!
//! It lives outside the ledger, because a missing or read-only ledger is just what must be
//! remembered. Every entry is a small file that is replaced whole, so no hook waits for another.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use etcetera::BaseStrategy;
use jiff::Timestamp;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::error::{At, Error, Result};
use crate::record::digest;
use crate::store::disk::{self, FileLock, Replacement};

#[derive(Clone, Debug)]
pub struct State {
    root: PathBuf,
}

impl State {
    /// What belongs to no one ledger.
    pub fn of_user() -> Result<Self> {
        let folders = etcetera::choose_base_strategy().map_err(|_| Error::NoHome)?;
        let base = folders.state_dir().unwrap_or_else(|| folders.cache_dir());
        Ok(Self { root: base.join("heeded") })
    }

    pub fn of_ledger(ledger: &Path) -> Result<Self> {
        let name = digest(&[&resolved(ledger).to_string_lossy()]);
        Ok(Self { root: Self::of_user()?.root.join("hooks").join(name) })
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.root.join(name)
    }

    /// `None` also for an entry that does not parse: all of this can be done without.
    pub fn read<T: DeserializeOwned>(&self, name: &str) -> Option<T> {
        serde_json::from_slice(&fs::read(self.path(name)).ok()?).ok()
    }

    pub fn write(&self, name: &str, value: &impl Serialize) -> Result<()> {
        let path = self.path(name);
        let write = || -> io::Result<()> {
            make_folder_for(&path)?;
            let replacement = Replacement::of(&path)?;
            replacement.file().write_all(&serde_json::to_vec(value)?)?;
            replacement.commit_unflushed().map(drop)
        };
        write().at(&path)
    }

    /// Notes the time, for [`Self::written_at`].
    pub fn touch(&self, name: &str) -> Result<()> {
        let path = self.path(name);
        let open = || File::options().write(true).create(true).truncate(false).open(&path);
        make_folder_for(&path).and_then(|()| open()?.set_modified(SystemTime::now())).at(&path)
    }

    /// The lock of that name, unless another process holds it.
    pub fn try_lock(&self, name: &str) -> Result<Option<FileLock>> {
        FileLock::try_take(&self.path(name)).at(self.path(name))
    }

    pub fn lock(&self, name: &str) -> Result<FileLock> {
        FileLock::wait(&self.path(name)).at(self.path(name))
    }

    pub fn rename(&self, from: &str, to: &str) -> Result<()> {
        let (from, to) = (self.path(from), self.path(to));
        (make_folder_for(&to).and_then(|()| fs::rename(&from, &to))).at(&from)
    }

    pub fn remove(&self, name: &str) -> Result<()> {
        let path = self.path(name);
        disk::if_present(fs::remove_file(&path)).map(drop).at(path)
    }

    pub fn written_at(&self, name: &str) -> Option<Timestamp> {
        modified(&self.path(name))
    }

    /// The names in a folder, sorted.
    pub fn list(&self, folder: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(folder)).into_iter().flatten();
        let mut names: Vec<_> =
            entries.filter_map(|entry| entry.ok()?.file_name().into_string().ok()).collect();
        // A name with a dot in front is a file that is still being written.
        names.retain(|name| !name.starts_with('.'));
        names.sort();
        names
    }
}

pub fn modified(path: &Path) -> Option<Timestamp> {
    fs::metadata(path).ok()?.modified().ok()?.try_into().ok()
}

/// One name for a path however it is spelled, and whether or not it exists yet.
pub fn resolved(path: &Path) -> PathBuf {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let real = path.ancestors().find_map(|known| {
        let mut real = disk::canonical(known).ok()?;
        real.extend(path.strip_prefix(known).ok()?);
        Some(real)
    });
    real.unwrap_or(path)
}

fn make_folder_for(file: &Path) -> io::Result<()> {
    disk::create_private_dir(file.parent().unwrap_or(file))
}
