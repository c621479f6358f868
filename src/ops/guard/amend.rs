//! What only the person does: set a rule's patterns and level, and dismiss a breach.

use serde_json::Value;

use super::levels::{Accepted, Level, Levels, Reach};
use super::standing::{self, Standing};
use crate::clock;
use crate::error::{Error, GuardError, Result};
use crate::guard::read_pattern;
use crate::index::Index;
use crate::index::query::breaches::{self, BreachRow};
use crate::index::query::patterns::{self, CheckedRule};
use crate::ledger::{Ledger, Written};
use crate::ops::corpus::Decisions;
use crate::ops::corpus::resolve::{self, short};
use crate::record::{Decision, ItemId, Pattern};
use crate::store::Transaction;

/// A list of patterns, or one alone.
pub fn read_patterns(json: &str) -> Result<Vec<Pattern>> {
    let values = match serde_json::from_str(json).map_err(GuardError::NotJson)? {
        Value::Array(values) => values,
        one => vec![one],
    };
    let read = |(nth, value)| {
        read_pattern(value).map_err(|error| GuardError::Pattern { nth, error: error.into() })
    };
    Ok((1..).zip(&values).map(read).collect::<Result<_, _>>()?)
}

/// The rule of which `given` names a saying.
pub fn rule(index: &Index, given: &str) -> Result<CheckedRule> {
    let id = resolve::item(index, given)?;
    Ok(patterns::of_items(index, &[&id])?.pop().ok_or(GuardError::NotARule(id))?)
}

#[derive(Default)]
pub struct Setting {
    /// These replace the rule's own. A raised guard takes them only once its level is set.
    pub patterns: Option<Vec<Pattern>>,
    pub level: Option<Level>,
}

/// Patterns go to the ledger, and the level to this machine.
pub fn set(ledger: &mut Ledger, given: &str, setting: &Setting) -> Result<Written<Standing>> {
    let mut rule = rule(ledger.index(), given)?;
    let id = rule.main().id.clone();
    let patterns = setting.patterns.clone().unwrap_or_else(|| rule.patterns());
    match setting.level.filter(|level| level.stops()) {
        Some(_) if !rule.is_live() => return Err(GuardError::Ended(id).into()),
        Some(_) if patterns.is_empty() => return Err(GuardError::NoPatterns(id).into()),
        _ => {}
    }
    let mut levels = Levels::load()?;

    let dry_run = ledger.is_dry_run();
    let mut written = ledger.unwritten(());
    if setting.patterns.is_some() {
        written = ledger.write(|ledger, tx| set_patterns(ledger, tx, &id, &patterns))?;
        rule.sayings.iter_mut().for_each(|saying| saying.patterns.clone_from(&patterns));
    }
    if let Some(level) = setting.level {
        let accepted = Accepted {
            items: rule.ids().into_iter().cloned().collect(),
            level,
            since: clock::now().as_second(),
            reach: Reach::of(ledger, &rule)?,
            patterns: patterns.into_iter().map(|one| Pattern { example: None, ..one }).collect(),
        };
        if dry_run {
            levels.0.push(accepted);
        } else {
            Levels::save(&rule, accepted)?;
            levels = Levels::load()?;
        }
    }
    Ok(written.with(standing::of(ledger, &levels, &rule)?))
}

/// Gives every saying of the rule `id` these patterns, unless the rule has just them.
pub fn set_patterns(
    ledger: &Ledger,
    tx: &Transaction,
    id: &ItemId,
    patterns: &[Pattern],
) -> Result<()> {
    let (rule, mut decisions) = (rule(ledger.index(), id.as_str())?, Decisions::new(ledger, tx)?);
    for saying in rule.sayings.iter().filter(|_| rule.patterns() != patterns) {
        let line = format!("Set how {} is broken", short(saying.id.as_str()));
        let decision = Decision::Patterns { item: saying.id.clone(), broken_by: patterns.to_vec() };
        decisions.record(decision, &saying.body, None, line);
    }
    decisions.finish("guard")
}

/// Marks breaches as false alarms.
pub fn dismiss(ledger: &mut Ledger, given: &[String], why: Option<&str>) -> Result<Written<()>> {
    ledger.write(|ledger, tx| {
        let mut decisions = Decisions::new(ledger, tx)?;
        for given in given {
            let breach = breach(ledger.index(), given)?;
            if !breach.dismissed {
                let line = format!("Dismiss {}", short(breach.id.as_str()));
                let (item, prompt) = (breach.item_id, breach.prompt_id);
                let decision = Decision::Dismiss { breach: breach.id, item, prompt };
                decisions.record(decision, &breach.excerpt, why, line);
            }
        }
        decisions.finish("dismiss")
    })
}

pub(super) fn breach(index: &Index, given: &str) -> Result<BreachRow> {
    let given = given.trim().to_lowercase();
    let prefix = format!("br-{}", given.trim_start_matches("br-"));
    let mut found = if given.is_empty() { Vec::new() } else { breaches::starting(index, &prefix)? };
    match found.len() {
        0 => Err(Error::UnknownId { what: "breach", given }),
        1 => Ok(found.remove(0)),
        _ => {
            let matches = found.iter().map(|breach| breach.id.to_string()).collect();
            Err(Error::AmbiguousId { given, matches })
        }
    }
}
