//! Counts the skills that agents loaded by themselves as uses.

use std::collections::{BTreeMap, HashSet};

use crate::error::Result;
use crate::index::query::skills::{has_event, names};
use crate::ledger::Ledger;
use crate::record::{EventKind, RecordId, SkillEvent};
use crate::sources::Load;
use crate::store::Transaction;

/// Records a use for each load of a known skill that is not counted yet, and returns how many.
pub fn record(ledger: &Ledger, tx: &Transaction, loads: &[Load]) -> Result<usize> {
    if loads.is_empty() {
        return Ok(0);
    }
    let names = HashSet::<_>::from_iter(names(ledger.index())?);
    let mut events = BTreeMap::new();
    for Load { name, key, at } in loads.iter().filter(|load| names.contains(&load.name)) {
        // Not random, so that every import on every machine counts one load once. Short keys such
        // as `call_0` recur in other conversations.
        let time = if key.len() < 16 { at.to_string() } else { String::new() };
        let id = RecordId::new("ev", &[name.as_str(), key, &time]);
        if !has_event(ledger.index(), &id)? {
            let event = SkillEvent::new(id.clone(), name.clone(), EventKind::Hydrated, *at);
            let notes = Some("loaded by an agent".to_owned());
            events.entry(id).or_insert(SkillEvent { notes, ..event });
        }
    }
    let mut events = Vec::from_iter(events.into_values());
    events.sort_by_key(|event| event.ts);
    tx.add("loads", &events)?;
    Ok(events.len())
}
