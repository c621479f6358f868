//! The user's own config. Anything that runs a program or names a server is set here or by a
//! flag, never in a ledger, which may come from someone else.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use etcetera::BaseStrategy;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use toml::de::{DeTable, ValueDeserializer};

use super::{Diagnostic, text};
use crate::error::{At, Error, Result};

#[derive(Debug)]
pub struct UserConfig {
    path: PathBuf,
    text: String,
}

impl UserConfig {
    /// Reads `heeded/config.toml` in the platform's config folder. It need not exist.
    pub fn load() -> Result<Self> {
        let path = folder()?.join("config.toml");
        let bytes = match std::fs::read(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => Vec::new(),
            read => read.at(&path)?,
        };
        let text = text::decode(&bytes).at(&path)?.into_owned();
        Ok(Self { path, text })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The top-level key or table `name`, or its default. Each module defines its own section.
    pub fn section<T: DeserializeOwned + Default>(&self, name: &str) -> Result<T> {
        let read = || {
            let mut table = DeTable::parse(&self.text)?.into_inner();
            let key = table.keys().find(|key| key.get_ref().eq_ignore_ascii_case(name));
            let value = key.cloned().and_then(|key| table.remove(&key));
            value.map_or(Ok(T::default()), |v| Deserialize::deserialize(ValueDeserializer::from(v)))
        };
        read().map_err(|error| Diagnostic::from_toml(&self.text, &error)).at(&self.path)
    }

    /// The ledger that the config names, else the one in the platform's data folder.
    pub fn ledger(&self) -> Result<PathBuf> {
        let folders = folders()?;
        let Some(path) = self.section::<Option<PathBuf>>("ledger")? else {
            return Ok(folders.data_dir().join("heeded"));
        };
        // A relative path starts at the config, so that it never means the current directory.
        Ok(match path.strip_prefix("~") {
            Ok(rest) => folders.home_dir().join(rest),
            Err(_) => self.path.with_file_name("").join(path),
        })
    }
}

/// heeded's own, in the platform's config folder.
pub fn folder() -> Result<PathBuf> {
    Ok(folders()?.config_dir().join("heeded"))
}

pub fn home() -> Result<PathBuf> {
    etcetera::home_dir().map_err(|_| Error::NoHome)
}

fn folders() -> Result<impl BaseStrategy> {
    etcetera::choose_base_strategy().map_err(|_| Error::NoHome)
}
