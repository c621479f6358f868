//! Live rules of one project and key with different values.

use std::cmp::Reverse;
use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use serde::Serialize;

use crate::error::Result;
use crate::index::Index;
use crate::index::query::items;
use crate::index::query::rules::leading::{self, RuleNumber};
use crate::index::query::views::{self, ItemRow};
use crate::record::ItemId;

/// A value is paired with at most this many later ones at a time, so that a key which a poor model
/// used for everything does not make a million pairs.
const LATER_VALUES: usize = 8;

#[derive(Clone, Debug, Serialize)]
pub struct Pair {
    pub key: String,
    #[serde(serialize_with = "shared")]
    pub older: Arc<Side>,
    #[serde(serialize_with = "shared")]
    pub newer: Arc<Side>,
}

/// A side is in many pairs, and carries a prompt that may be long.
fn shared<S: serde::Serializer>(side: &Arc<Side>, to: S) -> Result<S::Ok, S::Error> {
    side.as_ref().serialize(to)
}

/// A live rule with one value.
#[derive(Clone, Debug, Serialize)]
pub struct Side {
    #[serde(flatten)]
    pub item: ItemRow,
    /// Its other sayings. What retires this one retires them too.
    pub repeats: Vec<ItemId>,
}

/// The key, the older rule and the newer one of each pair. Two values are settled once any two of
/// their rules are, so saying one again reopens nothing.
fn at_odds(
    index: &Index,
    project: Option<&str>,
    is_only_counted: bool,
) -> Result<Vec<(String, RuleNumber, RuleNumber)>> {
    let decided = items::decided_pairs(index)?;
    let numbers = leading::numbers(index, decided.iter().flat_map(|(a, b)| [a, b]))?;
    let settled = decided.iter().filter_map(|(a, b)| numbers.get(a).zip(numbers.get(b)));
    let settled: HashSet<_> = settled.flat_map(|(a, b)| [(a, b), (b, a)]).collect();
    let (is_decided, mut pairs) = (HashSet::<_>::from_iter(numbers.values()), Vec::new());
    // A project's rule that differs from a global one is an exception to it, not a contradiction.
    for (key, mut rules) in leading::contested(index, project)? {
        // Which is the older bears on how many pairs there are only where some are settled.
        if !is_only_counted || rules.iter().any(|rule| is_decided.contains(rule)) {
            rules = leading::last_said_first(index, &rules)?;
        }
        for (n, older) in rules.iter().enumerate() {
            let newer = rules[..n].iter().filter(|newer| !settled.contains(&(older, newer)));
            pairs.extend(newer.take(LATER_VALUES).map(|newer| (key.clone(), *older, *newer)));
        }
    }
    Ok(pairs)
}

pub(super) fn count(index: &Index) -> Result<usize> {
    Ok(at_odds(index, None, true)?.len())
}

pub(super) fn unsettled(index: &Index, project: Option<&str>) -> Result<Vec<Pair>> {
    let mut sides: HashMap<RuleNumber, Arc<Side>> = HashMap::new();
    let mut pairs = Vec::new();
    for (key, older, newer) in at_odds(index, project, false)? {
        for number in [older, newer] {
            if let Entry::Vacant(entry) = sides.entry(number) {
                let mut rule = leading::load(index, &[number])?.remove(0);
                rule.sayings.retain(|id| *id != rule.id);
                let item = views::item(index, &rule.id)?;
                entry.insert(Arc::new(Side { item, repeats: rule.sayings }));
            }
        }
        pairs.push(Pair { key, older: sides[&older].clone(), newer: sides[&newer].clone() });
    }
    pairs.sort_by_key(|pair| Reverse((pair.newer.item.at, pair.older.item.at)));
    Ok(pairs)
}
