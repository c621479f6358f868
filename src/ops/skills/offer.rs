//! Skills that come to an agent at the moment that it needs them.

use std::collections::BTreeSet;

use super::library::withheld;
use super::{Entry, errors, offered_in, uses};
use crate::error::Result;
use crate::index::query::skills as query;
use crate::ledger::Ledger;
use crate::record::{EventKind, SkillName};

const MOST_AT_ONCE: usize = 2;
/// The bytes that a skill's name and description and the words around them may take.
const HEADING: usize = 500;

pub enum Cue<'a> {
    Prompt(&'a str),
    FailedCall { command: &'a str, output: &'a str },
}

pub struct Offer {
    pub name: SkillName,
    pub description: String,
    /// None if it is too long, and the agent must ask for it.
    pub body: Option<String>,
}

/// The skills that `cue` calls for and the conversation has not been `told`, in about `budget`
/// bytes. Each body that is handed over counts as a use.
pub fn offers(
    ledger: &Ledger,
    project: Option<&str>,
    cue: &Cue<'_>,
    told: &BTreeSet<SkillName>,
    budget: usize,
) -> Result<Vec<Offer>> {
    let index = ledger.index();
    let mut found = match cue {
        Cue::Prompt(words) => query::triggered(index, words)?,
        Cue::FailedCall { command, output } => {
            let mut found = query::with_errors(index)?;
            found.retain(|entry| errors::is_met(&entry.skill.known_errors, command, output));
            found
        }
    };
    found.retain(|Entry { skill, .. }| {
        !told.contains(&skill.name) && skill.name.as_str() != withheld()
    });
    let mut found = offered_in(index, project, found)?;
    found.truncate(MOST_AT_ONCE.min(budget / HEADING));
    let mut room = budget - found.len() * HEADING;
    let offer = |Entry { skill, .. }| {
        let cost = serde_json::Value::from(&*skill.body).to_string().len();
        let body = (cost <= room).then(|| {
            room -= cost;
            uses::observe(ledger, skill.name.clone(), EventKind::Hydrated);
            skill.body
        });
        Offer { name: skill.name, description: skill.description, body }
    };
    Ok(found.into_iter().map(offer).collect())
}
