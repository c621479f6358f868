//! What is paid for or observed and not yet committed, kept where a crash does not lose it.

use std::io::Write;
use std::marker::PhantomData;
use std::path::PathBuf;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::disk;
use crate::error::{At, Result};

/// A folder of JSON files, each whole or absent. It belongs under [`super::Store::waiting_dir`].
pub struct JsonDir<T> {
    folder: PathBuf,
    holds: PhantomData<fn(T) -> T>,
}

impl<T: Serialize + DeserializeOwned> JsonDir<T> {
    /// Nothing is created until the first [`Self::put`].
    pub fn at(folder: PathBuf) -> Self {
        Self { folder, holds: PhantomData }
    }

    pub fn put(&self, name: &str, value: &T) -> Result<()> {
        let write = || {
            disk::create_private_dir(&self.folder)?;
            let next = disk::Replacement::of(&self.path(name))?;
            next.file().write_all(&serde_json::to_vec(value)?)?;
            // In place first: being killed during the slow sync is likelier than losing power in it.
            next.commit_unflushed()?.sync_data()
        };
        write().at(&self.folder)
    }

    /// `None` also for a file that cannot be read, which leaves nothing to do but ask again.
    pub fn get(&self, name: &str) -> Option<T> {
        serde_json::from_slice(&std::fs::read(self.path(name)).ok()?).ok()
    }

    /// Every value with its name, in the order of the names.
    pub fn all(&self) -> Vec<(String, T)> {
        let files = std::fs::read_dir(&self.folder).into_iter().flatten();
        let mut names: Vec<String> = (files.flatten())
            .filter_map(|file| Some(file.file_name().to_str()?.strip_suffix(".json")?.to_owned()))
            .collect();
        names.sort();
        (names.into_iter()).filter_map(|name| self.get(&name).map(|value| (name, value))).collect()
    }

    pub fn remove(&self, name: &str) -> Result<()> {
        let path = self.path(name);
        disk::if_present(std::fs::remove_file(&path)).map(drop).at(path)
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.join(format!("{name}.json"))
    }
}
