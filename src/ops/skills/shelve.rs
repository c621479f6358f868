//! Moving and marking skills. Nothing here deletes one.

use serde::Serialize;

use super::{Entry, entry};
use crate::error::{Result, SkillError};
use crate::ledger::{Ledger, Written};
use crate::record::SkillFolder;
use crate::store::{Message, Transaction};

#[derive(Serialize)]
pub struct Changed {
    pub changed: bool,
}

pub fn quarantine(ledger: &mut Ledger, name: &str, why: Option<&str>) -> Result<Written<Changed>> {
    change(ledger, name, |entry| {
        entry.quarantined = true;
        let subject = format!("Quarantine {}", entry.skill.name);
        Message::new("skill quarantine", subject).body(why.unwrap_or_default())
    })
}

pub fn restore(ledger: &mut Ledger, name: &str) -> Result<Written<Changed>> {
    change(ledger, name, |entry| {
        entry.quarantined = false;
        Message::new("skill restore", format!("Restore {}", entry.skill.name))
    })
}

pub fn pin(ledger: &mut Ledger, name: &str, pinned: bool) -> Result<Written<Changed>> {
    change(ledger, name, |entry| {
        entry.skill.pinned = pinned;
        if pinned {
            entry.file.set("pinned", true);
            Message::new("skill pin", format!("Pin {}", entry.skill.name))
        } else {
            entry.file.remove("pinned");
            Message::new("skill unpin", format!("Unpin {}", entry.skill.name))
        }
    })
}

fn change(
    ledger: &mut Ledger,
    name: &str,
    edit: impl Fn(&mut Entry) -> Message,
) -> Result<Written<Changed>> {
    ledger.write(|ledger, tx| {
        let old = entry(ledger, name)?;
        let mut new = old.clone();
        tx.describe(edit(&mut new));
        save(ledger, tx, &new, Some(old.folder()), new.skill != old.skill)?;
        Ok(Changed { changed: tx.written() > 0 })
    })
}

/// Puts `entry` where it now belongs. `from` is where the ledger has it. Unless it was `rewritten`
/// it moves byte for byte.
pub fn save(
    ledger: &Ledger,
    tx: &Transaction,
    entry: &Entry,
    from: Option<SkillFolder>,
    rewritten: bool,
) -> Result<()> {
    let (name, to) = (&entry.skill.name, entry.folder());
    let moved_from = from.filter(|&from| from != to);
    if let Some(from) = moved_from {
        let (store, tree) = (ledger.store(), ledger.snapshot().tree);
        for file in store.diff(None, tree, &[&from.file(name), &from.attachments(name)])? {
            let Some(blob) = file.after.filter(|_| !file.is_symlink) else { continue };
            let target = file.path.replacen(from.as_str(), to.as_str(), 1);
            let bytes = store.blob(blob)?;
            if ledger.read(&target)?.is_some_and(|there| there != bytes) {
                return Err(SkillError::InBothFolders { path: file.path, other: target }.into());
            }
            match file.is_executable {
                true => tx.write_executable(&target, &bytes)?,
                false => tx.write(&target, &bytes)?,
            }
            tx.remove(&file.path)?;
        }
    }
    if rewritten {
        tx.write(&entry.path(), entry.file.render().as_bytes())?;
    }
    tx.count(usize::from(rewritten || moved_from.is_some()));
    Ok(())
}
