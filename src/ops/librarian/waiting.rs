//! What the librarian keeps in the git directory between commits.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::error::{At, Result, SkillError};
use crate::ledger::Ledger;
use crate::librarian::Asked;
use crate::model::Usage;
use crate::record::Run;
use crate::store::JsonDir;
use crate::store::disk::FileLock;

/// The right to run. Two librarians at once would pay twice for the same candidates.
pub fn lock(ledger: &Ledger) -> Result<FileLock> {
    let path = ledger.store().waiting_dir().join("librarian.lock");
    Ok(FileLock::try_take(&path).at(&path)?.ok_or(SkillError::LibrarianBusy)?)
}

/// A reply that is paid for and not yet committed.
#[derive(Serialize, Deserialize)]
pub struct SavedReply {
    pub model: String,
    pub asked: Asked,
    pub entries: Vec<Value>,
    pub usage: Usage,
}

/// Their names are in the order of their calls.
pub fn replies(ledger: &Ledger) -> JsonDir<SavedReply> {
    JsonDir::at(ledger.store().waiting_dir().join("librarian-replies"))
}

pub fn save(ledger: &Ledger, reply: &SavedReply) -> Result<()> {
    let saved = replies(ledger);
    let last = saved.all().pop().and_then(|(name, _)| name.parse().ok()).unwrap_or(0_u64);
    saved.put(&format!("{:08}", last + 1), reply)
}

pub fn forget_replies(ledger: &Ledger) {
    let saved = replies(ledger);
    saved.all().iter().for_each(|(name, _)| _ = saved.remove(name));
}

/// How often each candidate failed in runs that made no commit to say so.
pub fn strikes(ledger: &Ledger) -> BTreeMap<String, usize> {
    notes(ledger).get("strikes").unwrap_or_default()
}

/// [`strikes`], and those in `runs`. A name that was decided and comes again starts afresh.
pub fn all_strikes(ledger: &Ledger, runs: &[Run]) -> BTreeMap<String, usize> {
    let mut all = BTreeMap::new();
    for run in runs {
        let named = run.lines.iter().flat_map(|line| line.candidates.iter().chain([&line.subject]));
        named.filter(|file| !run.failed.contains(file)).for_each(|file| _ = all.remove(file));
        run.failed.iter().for_each(|file| *all.entry(file.clone()).or_default() += 1);
    }
    strikes(ledger).into_iter().for_each(|(file, count)| *all.entry(file).or_default() += count);
    all
}

pub fn set_strikes(ledger: &Ledger, strikes: &BTreeMap<String, usize>) -> Result<()> {
    notes(ledger).put("strikes", strikes)
}

fn notes(ledger: &Ledger) -> JsonDir<BTreeMap<String, usize>> {
    JsonDir::at(ledger.store().waiting_dir().join("librarian"))
}
