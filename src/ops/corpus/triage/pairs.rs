//! Live rules of one project and key with different values.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use serde::Serialize;

use crate::error::Result;
use crate::index::Index;
use crate::index::query::items;
use crate::index::query::rules::{LiveRule, live_rules};
use crate::index::query::views::{self, Filter, ItemRow};
use crate::record::{ItemId, RuleKey};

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

/// Two values are settled once any two of their rules are, so saying one again reopens nothing.
pub(super) fn unsettled(index: &Index, project: Option<&str>) -> Result<Vec<Pair>> {
    let settled = items::decided_pairs(index)?;
    let settled: HashSet<_> = settled.iter().flat_map(|(a, b)| [(a, b), (b, a)]).collect();
    let is_settled = |a: &LiveRule, b: &LiveRule| {
        a.sayings.iter().any(|a| b.sayings.iter().any(|b| settled.contains(&(a, b))))
    };
    let mut sides: HashMap<ItemId, Arc<Side>> = HashMap::new();
    let mut side = |rule: &LiveRule| -> Result<Arc<Side>> {
        if !sides.contains_key(&rule.id) {
            let repeats = rule.sayings.iter().filter(|id| **id != rule.id).cloned().collect();
            sides.insert(
                rule.id.clone(),
                Arc::new(Side { item: views::item(index, &rule.id)?, repeats }),
            );
        }
        Ok(sides[&rule.id].clone())
    };
    let filter = Filter { project: project.map(String::from), ..Filter::default() };
    let mut by_key: BTreeMap<_, Vec<LiveRule>> = BTreeMap::new();
    for rule in live_rules(index, &filter)? {
        if let Some(key) = RuleKey::new(&rule.body, rule.resolved_to.as_deref()).key() {
            // A project's rule that differs from a global one is an exception to it, not a contradiction.
            by_key.entry((rule.reach.clone(), key.to_owned())).or_default().push(rule);
        }
    }
    let mut pairs = Vec::new();
    for ((_, key), mut rules) in by_key {
        rules.sort_by(|a, b| b.last_said.cmp(&a.last_said));
        for (n, older) in rules.iter().enumerate() {
            for newer in
                rules[..n].iter().filter(|newer| !is_settled(older, newer)).take(LATER_VALUES)
            {
                pairs.push(Pair { key: key.clone(), older: side(older)?, newer: side(newer)? });
            }
        }
    }
    pairs.sort_by_key(|pair| Reverse((pair.newer.item.at, pair.older.item.at)));
    Ok(pairs)
}
