//! Lists projects, finds the one that a person means, and records aliases and exclusions.

use std::path::Path;

use serde::Serialize;

use crate::error::{At, ItemError, Result};
use crate::format::config::{self, Globs};
use crate::format::{layout, user_config};
use crate::index::Index;
use crate::index::query::counts;
pub use crate::index::query::counts::{project_names as names, projects as list};
use crate::ledger::{Ledger, Written};
use crate::record::Place;
use crate::store::{Message, disk, locate, remote_name};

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
        _ => Err(ItemError::AmbiguousProject { given: given.to_owned(), matches }.into()),
    }
}

/// The project that is `given`, or else the one that `folder` is in.
pub fn given_or_at(index: &Index, given: Option<&str>, folder: &Path) -> Result<String> {
    match given {
        Some(given) => resolve(index, given),
        None => Ok(index.project_of(&place_of(folder))?.unwrap_or_default()),
    }
}

/// The place that `given` means, or with none the current folder.
pub fn place(index: &Index, given: Option<&str>) -> Result<Place> {
    Ok(match given {
        Some(given) if Path::new(given).is_absolute() && Path::new(given).is_dir() => {
            place_of(Path::new(given))
        }
        Some(given) => {
            let project = resolve(index, given)?;
            match Path::new(given).is_dir() && unknown(index, &project)?.is_some() {
                true => place_of(Path::new(given)),
                false => Place { project: Some(project), ..Place::default() },
            }
        }
        None => place_of(Path::new(".")),
    })
}

/// A name that no project has, which is most often a slip.
#[derive(Debug, Serialize, thiserror::Error)]
#[error("no project is called {name}{}", like.as_ref().map_or(String::new(), |like| format!("; did you mean {like}?")))]
pub struct UnknownProject {
    name: String,
    like: Option<String>,
}

pub fn unknown(index: &Index, name: &str) -> Result<Option<UnknownProject>> {
    let names = names(index)?;
    let ends: Vec<&str> = names.iter().filter_map(|known| known.rsplit('/').next()).collect();
    let like = similar::get_close_matches(name, &ends, 1, 0.6).first().map(|like| like.to_string());
    let is_known = names.iter().any(|known| known == name);
    Ok((!is_known).then(|| UnknownProject { name: name.to_owned(), like }))
}

/// Where a folder of this machine is.
pub fn place_of(folder: &Path) -> Place {
    locate(&disk::canonical(folder).unwrap_or(folder.to_owned()).to_string_lossy())
}

#[derive(Default, Serialize)]
pub struct Configured {
    /// As they were written to `heeded.toml`.
    pub globs: Vec<String>,
    /// Those that name no folder of this machine, and match nothing that was said so far.
    pub unmatched: Vec<String>,
}

/// Adds globs to `heeded.toml`: to the exclusions, or to an alias.
pub fn configure(
    ledger: &mut Ledger,
    alias: Option<&str>,
    given: &[String],
) -> Result<Written<Configured>> {
    let keys = alias.map_or(vec!["projects", "exclude"], |name| vec!["projects", "aliases", name]);
    ledger.write(|ledger, tx| {
        let before = ledger.read(layout::CONFIG)?.unwrap_or_default();
        let (mut text, mut report) = (before.clone(), Configured::default());
        let known = counts::place_names(ledger.index())?;
        for given in given {
            let (globs, is_a_folder) = globs_for(given.trim());
            for glob in &globs {
                text = config::with_added(&text, &keys, glob).at(layout::CONFIG)?.into_bytes();
            }
            if !is_a_folder && !globs.iter().any(|glob| matches_any(glob, &known)) {
                report.unmatched.push(given.clone());
            }
            report.globs.extend(globs);
        }
        tx.write(layout::CONFIG, &text)?;
        tx.count(usize::from(text != before));
        let subject =
            if alias.is_some() { "Alias a project" } else { "Exclude a project from import" };
        tx.describe(Message::new("projects", subject));
        Ok(report)
    })
}

/// What a person typed, spelled as places are recorded: a remote by its name, and a folder by its
/// whole path. Also whether it is a folder that exists.
fn globs_for(given: &str) -> (Vec<String>, bool) {
    let is_absolute = Path::new(given).is_absolute();
    if let Some(remote) = remote_name(given).filter(|_| !is_absolute && given.contains(':')) {
        return (vec![remote], false);
    }
    // A bare name matches at any depth, as it is.
    if !given.contains(['/', '\\']) && !matches!(given, "." | ".." | "~") {
        return (vec![given.to_owned()], Path::new(given).is_dir());
    }
    let wild = given.find(['*', '?', '[', '{']).filter(|_| !Path::new(given).is_dir());
    let (folder, rest) =
        given.split_at(wild.map_or(given.len(), |at| given[..at].rfind('/').unwrap_or(0)));
    let folder = match (folder.strip_prefix('~'), user_config::home()) {
        (Some(below), Ok(home)) => home.join(below.trim_start_matches('/')),
        _ => folder.into(),
    };
    let is_rooted = is_absolute || given.starts_with('~');
    let real = disk::canonical(&folder).ok();
    let whole = real.clone().or_else(|| {
        std::path::absolute(&folder).ok().filter(|_| is_rooted || given.starts_with("./"))
    });
    let Some(whole) = whole.map(|whole| whole.to_string_lossy().replace('\\', "/")) else {
        return (vec![given.to_owned()], false);
    };
    // The spelling that was given stays, since it may be right on another machine or behind a link.
    let mut globs = Vec::from_iter(is_rooted.then(|| given.to_owned()));
    if !is_rooted || !matches_any(&given[..given.len() - rest.len()], std::slice::from_ref(&whole))
    {
        globs.push(format!("{}{rest}", globset::escape(&whole)));
    }
    (globs, real.is_some())
}

fn matches_any(glob: &str, names: &[String]) -> bool {
    let globs = serde_json::from_value::<Globs>(glob.into());
    globs.is_ok_and(|globs| names.iter().any(|name| globs.matches(name)))
}
