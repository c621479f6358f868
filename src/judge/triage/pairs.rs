//! Live rules of one project and key with different values.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap, HashSet};

use serde::Serialize;

use crate::error::Result;
use crate::index::Index;
use crate::ops::corpus::ItemRow;
use crate::record::{ItemId, Scope};

/// A value is paired with at most this many later ones at a time, so that a key which a poor model
/// used for everything does not make a million pairs.
const LATER_VALUES: usize = 8;

#[derive(Clone, Debug, Serialize)]
pub struct Pair {
    pub key: String,
    pub older: Side,
    pub newer: Side,
}

/// The newest live rule with one value.
#[derive(Clone, Debug, Serialize)]
pub struct Side {
    #[serde(flatten)]
    pub item: ItemRow,
    /// Earlier rules with that same value. What retires this one retires them too.
    pub repeats: Vec<ItemId>,
}

impl Side {
    pub fn ids(&self) -> impl Iterator<Item = &ItemId> {
        [&self.item.id].into_iter().chain(&self.repeats)
    }
}

/// Two values are settled once any two of their rules are, so saying one again reopens nothing.
pub(super) fn unsettled(index: &Index, project: Option<&str>) -> Result<Vec<Pair>> {
    const SETTLED: &str =
        "SELECT item_id, other_item_id FROM links WHERE relation = 'conflicts_with'
        UNION ALL SELECT target, other FROM _decisions WHERE kind = 'both_stand'";
    let settled: Vec<(ItemId, ItemId)> = index.rows(SETTLED, ())?;
    let settled: HashSet<_> = settled.iter().flat_map(|(a, b)| [(a, b), (b, a)]).collect();
    let is_settled =
        |a: &Side, b: &Side| a.ids().any(|a| b.ids().any(|b| settled.contains(&(a, b))));
    let mut pairs = Vec::new();
    for (Subject { key, .. }, sides) in sides(index, project)? {
        for (n, older) in sides.iter().enumerate() {
            let later = sides[..n].iter().filter(|newer| !is_settled(older, newer));
            pairs.extend(later.take(LATER_VALUES).map(|newer| Pair {
                key: key.clone(),
                older: older.clone(),
                newer: newer.clone(),
            }));
        }
    }
    pairs.sort_by_key(|pair| Reverse((pair.newer.item.at, pair.older.item.at)));
    Ok(pairs)
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Subject {
    /// A project's rule that differs from a global one is an exception to it, not a contradiction.
    scope: Scope,
    project: Option<String>,
    key: String,
}

/// The values of each subject, newest first.
pub(super) fn sides(index: &Index, project: Option<&str>) -> Result<BTreeMap<Subject, Vec<Side>>> {
    const RULES: &str =
        "SELECT r.* FROM live_parameters r CROSS JOIN prompts p ON p.id = r.prompt_id
        WHERE instr(r.resolved_to, '=') AND (?1 IS NULL OR r.project = ?1 OR r.scope = 'global')
        ORDER BY r.at DESC, p.turn DESC, r.prompt_id, r.position DESC";
    let mut subjects: BTreeMap<Subject, Vec<Side>> = BTreeMap::new();
    let mut places = HashMap::new();
    for item in index.rows::<ItemRow>(RULES, [project])? {
        let setting = item.resolved_to.as_deref().unwrap_or_default().to_lowercase();
        let (key, value) = setting.split_once('=').unwrap_or_default();
        let project = item.project.clone().filter(|_| item.scope == Scope::Project);
        let subject = Subject { scope: item.scope, project, key: key.trim().to_owned() };
        let sides = subjects.entry(subject.clone()).or_default();
        let place = *places.entry((subject, value.trim().to_owned())).or_insert(sides.len());
        match sides.get_mut(place) {
            Some(side) => side.repeats.push(item.id),
            None => sides.push(Side { item, repeats: Vec::new() }),
        }
    }
    Ok(subjects)
}
