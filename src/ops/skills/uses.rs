//! Events that wait in the git directory until some other write takes them along.

use std::hash::{BuildHasher, RandomState};

use super::{ab, entry};
use crate::clock;
use crate::error::{Result, SkillError};
use crate::index::query::skills::has_event;
use crate::ledger::{Ledger, View, Written};
use crate::record::text::count;
use crate::record::{EventKind, RecordId, SkillEvent, SkillName};
use crate::store::{JsonDir, Message, Transaction};

/// An event that happens now. Two alike are still two, so the id is random.
pub fn event(name: SkillName, kind: EventKind) -> SkillEvent {
    SkillEvent::new(random_id("ev"), name, kind, clock::now())
}

pub fn random_id(prefix: &str) -> RecordId {
    let random = getrandom::u64().unwrap_or_else(|_| RandomState::new().hash_one(prefix));
    RecordId::new(prefix, &[&random.to_string()])
}

/// Notes a read. Failing to must not cost the reader the skill, and a trial counts its own uses.
pub(super) fn observe(ledger: &Ledger, name: SkillName, kind: EventKind) {
    let in_trial = std::env::var_os(ab::ARM_ENV).is_some();
    let read_only = ledger.config().is_ok_and(|config| config.read_only);
    if *ledger.view() == View::Head && !in_trial && !read_only {
        _ = hold(ledger, &event(name, kind));
    }
}

pub(super) fn hold(ledger: &Ledger, event: &SkillEvent) -> Result<()> {
    held(ledger).put(event.id.as_str(), event)
}

/// The events that are not committed yet, oldest first.
pub fn waiting(ledger: &Ledger) -> Result<Vec<SkillEvent>> {
    let mut events = Vec::new();
    if *ledger.view() == View::Head {
        for (_, event) in held(ledger).all() {
            if !has_event(ledger.index(), &event.id)? {
                events.push(event);
            }
        }
    }
    events.sort_by_key(|event| event.ts);
    Ok(events)
}

/// Adds the waiting events to `tx`, and returns how many. Call [`settle`] after the commit.
pub fn gather(ledger: &Ledger, tx: &Transaction) -> Result<usize> {
    let events = waiting(ledger)?;
    tx.add("uses", &events)?;
    Ok(events.len())
}

/// Clears what is committed. If this never runs, the ids still keep anything from counting twice.
pub fn settle(ledger: &Ledger) {
    // A branch may be thrown away.
    if *ledger.view() != View::Head {
        return;
    }
    let held = held(ledger);
    for (name, event) in held.all() {
        if has_event(ledger.index(), &event.id).unwrap_or(false) {
            _ = held.remove(&name);
        }
    }
}

/// Commits an event that a person reports. `fill` adds its amount and labels. Only a miss may name
/// a skill that is not there.
pub fn record(
    ledger: &mut Ledger,
    name: &str,
    kind: EventKind,
    fill: impl FnOnce(SkillEvent) -> SkillEvent,
) -> Result<(SkillName, Written<()>)> {
    let name = match (entry(ledger, name), SkillName::nearest(name)) {
        (Err(_), Some(missing)) if kind == EventKind::ReadMiss => missing,
        (found, _) => found?.skill.name,
    };
    let event = fill(event(name.clone(), kind));
    if matches!(kind, EventKind::CostSaved | EventKind::CostBurned) && event.value.is_none() {
        return Err(SkillError::NeedsAmount(kind).into());
    }
    Ok((name, commit(ledger, "skill record", &[event])?))
}

/// Commits `events` together with those that wait. With neither, it does not take the lock.
pub fn commit(ledger: &mut Ledger, operation: &str, events: &[SkillEvent]) -> Result<Written<()>> {
    if events.is_empty() && waiting(ledger)?.is_empty() {
        return Ok(Written::nothing(ledger.is_dry_run(), ()));
    }
    let written = ledger.write(|ledger, tx| {
        let mut uses = waiting(ledger)?;
        uses.retain(|waiting| events.iter().all(|event| event.id != waiting.id));
        tx.add("uses", &uses)?;
        tx.add(events.first().map_or("", |event| event.skill_name.as_str()), events)?;
        tx.describe(Message::new(
            operation,
            format!("Record {}", count(tx.written(), "skill event")),
        ));
        Result::<()>::Ok(())
    })?;
    settle(ledger);
    Ok(written)
}

fn held(ledger: &Ledger) -> JsonDir<SkillEvent> {
    JsonDir::at(ledger.store().waiting_dir().join("events"))
}
