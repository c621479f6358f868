//! Reading the library.

use super::{Entry, ab, uses};
use crate::error::{Error, Result};
use crate::index::query::skills as query;
use crate::ledger::Ledger;
use crate::record::{EventKind, SkillName};

/// Every skill, quarantined or not, with the best record first.
pub fn entries(ledger: &Ledger) -> Result<Vec<Entry>> {
    let (mut entries, withheld) = (query::all(ledger.index())?, withheld());
    entries.retain(|entry| entry.skill.name.as_str() != withheld);
    entries.sort_by(|a, b| {
        let ties = |entry: &Entry| (entry.uses, entry.last_used_at, entry.skill.created_at);
        (a.quarantined.cmp(&b.quarantined))
            .then(b.tally.score().total_cmp(&a.tally.score()))
            .then(ties(b).cmp(&ties(a)))
    });
    Ok(entries)
}

/// The skill of that name, quarantined or not.
pub fn entry(ledger: &Ledger, name: &str) -> Result<Entry> {
    let found = query::named(ledger.index(), &name.trim().to_lowercase())?;
    (found.filter(|entry| entry.skill.name.as_str() != withheld()))
        .ok_or_else(|| Error::UnknownSkill(name.to_owned()))
}

pub fn live(ledger: &Ledger, name: &str) -> Result<Entry> {
    let entry = entry(ledger, name)?;
    match entry.quarantined {
        true => Err(Error::Quarantined(entry.skill.name.to_string())),
        false => Ok(entry),
    }
}

/// A live skill for an agent to use. The use, or the miss, is noted with no commit and no lock.
pub fn read(ledger: &Ledger, name: &str) -> Result<Entry> {
    let found = live(ledger, name);
    let event = match &found {
        Ok(_) => EventKind::Hydrated,
        Err(Error::UnknownSkill(_) | Error::Quarantined(_)) => EventKind::ReadMiss,
        Err(_) => return found,
    };
    if let Some(name) = SkillName::nearest(name) {
        uses::observe(ledger, name, event);
    }
    found
}

/// Live skills that have all of `words`, or failing that any of them, best match first.
pub fn search(ledger: &Ledger, words: &str, limit: usize) -> Result<Vec<Entry>> {
    query::search(ledger.index(), words, &withheld(), limit)
}

/// An agent in the arm of a trial that is without a skill must not find it here either.
pub(super) fn withheld() -> String {
    std::env::var(ab::WITHHELD_ENV).unwrap_or_default()
}
