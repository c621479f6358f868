//! Lists projects, finds the one that a person means, and records aliases and exclusions.

use std::path::Path;

use crate::error::{At, Error, Result};
use crate::format::{config, layout};
use crate::index::Index;
pub use crate::index::query::counts::{project_names as names, projects as list};
use crate::ledger::Ledger;
use crate::record::Place;
use crate::store::{Message, Transaction, disk, locate};

/// The project that `given` means: its name, the end of its name, or a folder in it. One that the
/// ledger does not know is returned as it is, and matches nothing.
pub fn resolve(index: &Index, given: &str) -> Result<String> {
    let names = names(index)?;
    if names.iter().any(|name| name == given) {
        return Ok(given.to_owned());
    }
    let ending = format!("/{}", given.trim_matches('/').to_lowercase());
    let mut matches: Vec<String> = names
        .into_iter()
        .filter(|name| format!("/{}", name.to_lowercase()).ends_with(&ending))
        .collect();
    match matches.len() {
        0 if Path::new(given).is_dir() || Path::new(given).is_absolute() => {
            Ok(index.project_of(&place_of(Path::new(given)))?.unwrap_or(given.to_owned()))
        }
        0 => Ok(given.to_owned()),
        1 => Ok(matches.remove(0)),
        _ => Err(Error::Invalid(format!(
            "{given:?} could be more than one project: {}",
            matches.join(", ")
        ))),
    }
}

/// The project that is `given`, or else the one that `folder` is in.
pub fn given_or_at(index: &Index, given: Option<&str>, folder: &Path) -> Result<String> {
    match given {
        Some(given) => resolve(index, given),
        None => Ok(index.project_of(&place_of(folder))?.unwrap_or_default()),
    }
}

/// Where a folder of this machine is.
pub fn place_of(folder: &Path) -> Place {
    locate(&disk::canonical(folder).unwrap_or(folder.to_owned()).to_string_lossy())
}

/// Adds globs to `heeded.toml`: to the exclusions, or to an alias.
pub fn configure(
    ledger: &Ledger,
    tx: &Transaction,
    alias: Option<&str>,
    globs: &[String],
) -> Result<()> {
    let keys = alias.map_or(vec!["projects", "exclude"], |name| vec!["projects", "aliases", name]);
    let before = ledger.read(layout::CONFIG)?.unwrap_or_default();
    let mut text = before.clone();
    for glob in globs {
        text = config::with_added(&text, &keys, glob).at(layout::CONFIG)?.into_bytes();
    }
    tx.write(layout::CONFIG, &text)?;
    tx.count(usize::from(text != before));
    tx.describe(Message::new(
        "projects",
        if alias.is_some() { "Alias a project" } else { "Exclude a project from import" },
    ));
    Ok(())
}
