//! Folds links and unlinks into the relations that hold, and names those that cannot.

use std::collections::{BTreeMap, HashMap, HashSet};

use rusqlite::{Connection, params};
use serde::Deserialize;

use super::row;
use crate::error::Result;
use crate::record::{Relation, Scope};

#[derive(Deserialize)]
struct Recorded {
    id: String,
    is_link: bool,
    item: String,
    relation: Relation,
    other: String,
    about: String,
    /// None where the item is gone.
    scope: Option<Scope>,
    other_scope: Option<Scope>,
}

/// Links are few, so all are folded again whenever a touched item is an end of one.
pub fn derive(db: &Connection) -> Result<()> {
    const TOUCHED: &str = "SELECT 1 FROM temp.targets WHERE kind IN ('link', 'unlink')
        UNION ALL SELECT 1 FROM temp.stale_items s CROSS JOIN _changes c ON c.target = s.id AND c.kind = 'link'
        UNION ALL SELECT 1 FROM temp.stale_items s CROSS JOIN _changes c ON c.other = s.id";
    const RECORDED: &str = "SELECT d.id, d.kind = 'link' AS is_link, d.target AS item, d.value AS relation, d.other, d.about,
            (SELECT min(scope) FROM items WHERE id = d.target) AS scope,
            (SELECT min(scope) FROM items WHERE id = d.other) AS other_scope
        FROM _decisions d WHERE d.other IS NOT NULL AND d.kind IN ('link', 'unlink')
        ORDER BY d.seq, d.at, d.id, d.kind";
    if !db.prepare(TOUCHED)?.exists([])? {
        return Ok(());
    }
    let mut latest = BTreeMap::new();
    for link in row::all::<Recorded>(db, RECORDED, ())? {
        let mut ends = [link.item.clone(), link.other.clone()];
        if link.relation == Relation::ConflictsWith {
            ends.sort();
        }
        latest.insert((link.relation, ends), link);
    }
    let links: Vec<Recorded> = latest.into_values().filter(|link| link.is_link).collect();
    let sound: Vec<&Recorded> = links.iter().filter(|link| flaw(link).is_none()).collect();
    let graph = Graph::new(&sound);

    db.execute_batch("DELETE FROM links; DELETE FROM inert WHERE other_item_id IS NOT NULL")?;
    for link in &links {
        let relation = link.relation.as_str();
        match flaw(link).or_else(|| graph.is_in_a_cycle(link).then_some("it is part of a cycle")) {
            None => db.prepare_cached("INSERT INTO links VALUES (?, ?, ?)")?.execute([
                &link.item,
                &link.other,
                relation,
            ])?,
            Some(reason) => db
                .prepare_cached("INSERT OR IGNORE INTO inert VALUES (?, ?, ?, ?, NULL, ?, ?)")?
                .execute(params![link.id, relation, link.item, link.other, link.about, reason])?,
        };
    }
    Ok(db.execute_batch(include_str!("sql/derive_superseded.sql"))?)
}

fn flaw(link: &Recorded) -> Option<&'static str> {
    match (link.scope, link.relation, link.other_scope) {
        (None, ..) | (.., None) => Some("one of its items was reverted or replaced"),
        (Some(Scope::Project), Relation::Supersedes, Some(Scope::Global)) => {
            Some("only a global item can supersede a global one")
        }
        _ if link.item == link.other => Some("it links an item to itself"),
        _ => None,
    }
}

/// The directed relations. A conflict has no direction, and so no cycles.
struct Graph<'a>(HashMap<(Relation, &'a str), Vec<&'a str>>);

impl<'a> Graph<'a> {
    fn new(links: &[&'a Recorded]) -> Self {
        let mut edges: HashMap<_, Vec<_>> = HashMap::new();
        for link in links.iter().filter(|link| link.relation != Relation::ConflictsWith) {
            edges.entry((link.relation, link.item.as_str())).or_default().push(link.other.as_str());
        }
        Self(edges)
    }

    fn is_in_a_cycle(&self, link: &'a Recorded) -> bool {
        let mut seen = HashSet::new();
        let mut ahead = vec![link.other.as_str()];
        while let Some(item) = ahead.pop() {
            if seen.insert(item) {
                ahead.extend(self.0.get(&(link.relation, item)).into_iter().flatten());
            }
        }
        seen.contains(link.item.as_str())
    }
}
