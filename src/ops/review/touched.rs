//! Whether what a person looked at has changed since.

use super::files::skill_name;
use crate::error::Result;
use crate::ledger::Ledger;

/// Whether a judgement, decision or ruling about one of `subjects` came or went since `commit`, or
/// the skill of that name changed. Other work, such as a capture, does not count.
pub fn is_touched_since(ledger: &Ledger, commit: &str, subjects: &[&str]) -> Result<bool> {
    const FOLDERS: [&str; 6] =
        ["canon", "ledger/changes", "ledger/items", "ledger/links", "ledger/runs", "quarantine"];
    let store = ledger.store();
    // A purge has rewritten it.
    let Ok(seen) = store.revision(commit) else { return Ok(true) };
    for file in store.diff(seen.tree, ledger.snapshot().tree, &FOLDERS)? {
        if skill_name(&file.path).is_some_and(|name| subjects.contains(&name)) {
            return Ok(true);
        }
        for blob in
            file.before.into_iter().chain(file.after).filter(|_| file.path.starts_with("ledger/"))
        {
            let bytes = store.blob(blob)?;
            let is_named =
                |id| memchr::memmem::find(&bytes, format!(": {id}\n").as_bytes()).is_some();
            if subjects.iter().any(is_named) {
                return Ok(true);
            }
        }
    }
    Ok(false)
}
