//! Moving and marking skills. Nothing here deletes one.

use super::{Entry, entry};
use crate::error::{Error, Result};
use crate::ledger::Ledger;
use crate::record::SkillFolder;
use crate::store::{Message, Transaction};

/// Returns whether the skill was live.
pub fn quarantine(
    ledger: &Ledger,
    tx: &Transaction,
    name: &str,
    reason: Option<&str>,
) -> Result<bool> {
    let message = |name| Message::new("skill quarantine", format!("Quarantine {name}"));
    let entry = entry(ledger, name)?;
    tx.describe(message(&entry.skill.name).body(reason.unwrap_or_default()));
    relocate(ledger, tx, entry, true)
}

/// Returns whether the skill was in quarantine.
pub fn restore(ledger: &Ledger, tx: &Transaction, name: &str) -> Result<bool> {
    let entry = entry(ledger, name)?;
    tx.describe(Message::new("skill restore", format!("Restore {}", entry.skill.name)));
    relocate(ledger, tx, entry, false)
}

/// Returns whether that changed anything.
pub fn pin(ledger: &Ledger, tx: &Transaction, name: &str, pinned: bool) -> Result<bool> {
    let mut entry = entry(ledger, name)?;
    if entry.skill.pinned == pinned {
        return Ok(false);
    }
    let (operation, verb) = if pinned { ("skill pin", "Pin") } else { ("skill unpin", "Unpin") };
    match pinned {
        true => entry.file.set("pinned", true),
        false => entry.file.remove("pinned"),
    }
    tx.describe(Message::new(operation, format!("{verb} {}", entry.skill.name)));
    save(ledger, tx, &entry, Some(entry.folder()), true)?;
    Ok(true)
}

fn relocate(
    ledger: &Ledger,
    tx: &Transaction,
    mut entry: Entry,
    quarantined: bool,
) -> Result<bool> {
    let from = entry.folder();
    entry.quarantined = quarantined;
    save(ledger, tx, &entry, Some(from), false)?;
    Ok(from != entry.folder())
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
                let path = file.path;
                return Err(Error::Invalid(format!("{path} and {target} both exist: remove one")));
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
