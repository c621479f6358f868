//! Keeping an agent's skills folder in step with canon, touching only what was exported before.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::bundle::{File, bundle, stays_inside};
use crate::error::{At, Error, Result};
use crate::ledger::Ledger;
use crate::ops::corpus::projects::given_or_at;
use crate::ops::skills::{entries, offered_in};
use crate::record::{SkillName, digest};
use crate::store::{JsonDir, disk};

const MANIFEST: &str = ".heeded-export.json";

#[derive(Debug, Serialize)]
pub struct Exported {
    pub folder: PathBuf,
    pub name: SkillName,
    pub outcome: Outcome,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    Written,
    Unchanged,
    Removed,
    /// Left alone: something else has that name.
    NotOurs,
    /// Left alone: it was edited after the export.
    Edited,
}

/// What an export wrote for one skill.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
struct Receipt {
    ledger: String,
    /// Each file's hash.
    files: BTreeMap<String, String>,
}

/// A folder of skills.
#[derive(Serialize, Deserialize)]
pub struct Destination {
    pub root: PathBuf,
    /// A folder of the project whose own skills it gets too.
    pub project: Option<PathBuf>,
}

/// Where this ledger has exported to from this machine. Deleting a manifest takes its folder out.
pub fn destinations(ledger: &Ledger) -> Vec<Destination> {
    let all = remembered(ledger).all().into_iter().map(|(_, destination)| destination);
    all.filter(|destination| destination.root.join(MANIFEST).is_file()).collect()
}

fn remembered(ledger: &Ledger) -> JsonDir<Destination> {
    JsonDir::at(ledger.store().waiting_dir().join("exports"))
}

pub fn export(ledger: &Ledger, destination: &Destination) -> Result<Vec<Exported>> {
    let Destination { root, project } = destination;
    let project =
        project.as_ref().map(|folder| given_or_at(ledger.index(), None, folder)).transpose()?;
    // A skill whose file does not parse would look deleted.
    ledger.ensure_unbroken()?;
    let manifest = root.join(MANIFEST);
    let before: BTreeMap<SkillName, Receipt> =
        match disk::if_present(fs::read(&manifest)).at(&manifest)? {
            Some(bytes) => serde_json::from_slice(&bytes).map_err(|error| Error::NotEdited {
                path: manifest.clone(),
                reason: error.to_string(),
            })?,
            None => BTreeMap::new(),
        };
    let this_ledger = digest(&[&ledger.store().dir().to_string_lossy()]);
    // A skill that a revert took away goes too, unless it came from another ledger.
    let ours = before.iter().filter(|(_, receipt)| receipt.ledger == this_ledger);
    let mut wanted: BTreeMap<SkillName, Vec<File>> =
        ours.map(|(name, _)| (name.clone(), Vec::new())).collect();
    let all = entries(ledger)?;
    let withdrawn = all.iter().filter(|entry| entry.quarantined).map(|entry| &entry.skill.name);
    wanted.extend(
        withdrawn.filter(|name| before.contains_key(name)).map(|n| (n.clone(), Vec::new())),
    );
    for entry in offered_in(ledger.index(), project.as_deref(), all)? {
        wanted.insert(entry.skill.name.clone(), bundle(ledger, &entry)?);
    }
    let mut after = before.clone();
    let mut report = Vec::new();
    let done = wanted.into_iter().try_for_each(|(name, files)| {
        let folder = root.join(name.as_str());
        let outcome = update(&folder, before.get(&name), &files, ledger.is_dry_run())?;
        let files = files.iter().map(|file| (file.path.clone(), hash(&file.bytes))).collect();
        match outcome {
            Outcome::Written | Outcome::Unchanged => {
                after.insert(name.clone(), Receipt { ledger: this_ledger.clone(), files });
            }
            Outcome::Removed => _ = after.remove(&name),
            Outcome::NotOurs | Outcome::Edited => {}
        }
        report.push(Exported { folder, name, outcome });
        Ok(())
    });
    if !ledger.is_dry_run() {
        // A ledger that cannot be written to can still be exported from.
        _ = remembered(ledger).put(&digest(&[&root.to_string_lossy()]), destination);
    }
    if (after != before || !manifest.exists()) && !ledger.is_dry_run() {
        let text = serde_json::to_string_pretty(&after).expect("a manifest is plain data") + "\n";
        File { path: MANIFEST.to_owned(), bytes: text.into(), executable: false }.write_in(root)?;
    }
    done.map(|()| report)
}

/// Makes `folder` hold `files`, provided that everything in the way is as an export left it.
fn update(
    folder: &Path,
    receipt: Option<&Receipt>,
    files: &[File],
    dry_run: bool,
) -> Result<Outcome> {
    let old = receipt.cloned().unwrap_or_default().files;
    let new: BTreeMap<&String, String> = files.iter().map(|f| (&f.path, hash(&f.bytes))).collect();
    let in_the_way = if receipt.is_some() { Outcome::Edited } else { Outcome::NotOurs };
    let mut present = BTreeMap::new();
    for path in old.keys().chain(new.keys().copied()) {
        let file = folder.join(path);
        let mut steps = file.ancestors().take_while(|step| step.starts_with(folder));
        if !stays_inside(path) || file.is_dir() || steps.any(Path::is_symlink) {
            return Ok(in_the_way);
        }
        if let Some(found) = disk::if_present(fs::read(&file)).at(&file)?.as_deref().map(hash) {
            if old.get(path) != Some(&found) && new.get(path) != Some(&found) {
                return Ok(in_the_way);
            }
            present.insert(path, found);
        }
    }
    // With no receipt, only our own SKILL.md shows that an interrupted export made the folder.
    if receipt.is_none() && folder.exists() && !present.contains_key(&files[0].path) {
        return Ok(Outcome::NotOurs);
    }
    if !dry_run {
        for path in present.keys().filter(|path| !new.contains_key(**path)) {
            let file = folder.join(path);
            fs::remove_file(&file).at(&file)?;
            let mut emptied = file.ancestors().skip(1).take_while(|step| step.starts_with(folder));
            emptied.all(|step| fs::remove_dir(step).is_ok());
        }
        for file in files.iter().filter(|file| present.get(&file.path) != new.get(&file.path)) {
            file.write_in(folder)?;
        }
    }
    Ok(match () {
        () if files.is_empty() => Outcome::Removed,
        () if present == new => Outcome::Unchanged,
        () => Outcome::Written,
    })
}

/// Blind to line endings, which git may change in a project that commits its skills.
fn hash(bytes: &[u8]) -> String {
    digest(&[&bytes.escape_ascii().to_string().replace("\\r\\n", "\\n")])
}
