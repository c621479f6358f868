//! The five views, as an earlier corpus answers them and as the ledger does.

use std::collections::BTreeSet;

use serde::Deserialize;

use super::Database;
use crate::error::Result;
use crate::index::Index;

/// Each view of items, with the reading of the old columns that stands in where a database lacks it.
const OF_ITEMS: [(&str, &str); 3] = [
    ("unacknowledged", "status = 'open'"),
    ("open_questions", "kind = 'question' AND status = 'open'"),
    ("live_parameters", "kind = 'parameter' AND weight != 'retracted'"),
];
pub const COUNT: &str = "possibility_count";
const CONFLICTS: &str = "conflicts";

/// A row of a view: an item, or the two items of a conflict in the order of their ids.
pub type Key = (String, Option<String>);

pub struct OldViews {
    pub items: BTreeSet<String>,
    /// The name, the count and the rows of each view.
    pub views: Vec<(&'static str, usize, BTreeSet<Key>)>,
}

impl Database {
    pub fn views(&mut self) -> OldViews {
        let mut select = |choices: &[&str]| -> Vec<Key> {
            let rows = choices
                .iter()
                .find_map(|sql| self.select_from_view::<2>(sql).ok())
                .unwrap_or_default();
            rows.into_iter().filter_map(|[id, other]| Some(key(id?, other))).collect()
        };
        let items = select(&["SELECT id, NULL FROM items"]).into_iter().map(|(id, _)| id).collect();
        let mut views = Vec::new();
        for (view, plainly) in OF_ITEMS {
            let rows = select(&[
                &format!("SELECT id, NULL FROM {view}"),
                &format!("SELECT item_id, NULL FROM {view}"),
                &format!("SELECT id, NULL FROM items WHERE {plainly}"),
            ]);
            views.push((view, rows.len(), rows.into_iter().collect::<BTreeSet<_>>()));
        }
        let mut hard: BTreeSet<Key> =
            select(&["SELECT id, NULL FROM items WHERE weight = 'hard'"]).into_iter().collect();
        hard.retain(|item| views[2].2.contains(item));
        let counted = select(&["SELECT *, NULL FROM possibility_count"])
            .pop()
            .and_then(|(count, _)| count.parse().ok());
        views.push((COUNT, counted.unwrap_or(hard.len()), hard));
        let rows = select(&[
            "SELECT item_id, other_item_id FROM conflicts",
            "SELECT item_id, other_item_id FROM links WHERE relation = 'conflicts_with'",
        ]);
        views.push((CONFLICTS, rows.len(), rows.into_iter().collect()));
        OldViews { items, views }
    }
}

fn key(id: String, other: Option<String>) -> Key {
    match other {
        Some(other) if other < id => (other, Some(id)),
        other => (id, other),
    }
}

#[derive(Deserialize)]
pub struct Standing {
    pub status: String,
    pub weight: String,
    pub is_superseded: bool,
    pub is_changed: bool,
    pub has_inert_successor: bool,
}

impl Index {
    pub fn view_keys(&self, view: &'static str) -> Result<Vec<Key>> {
        let sql = match view {
            COUNT => "SELECT id, NULL FROM live_parameters WHERE weight = 'hard'".to_owned(),
            CONFLICTS => "SELECT item_id, other_item_id FROM conflicts".to_owned(),
            _ => format!("SELECT id, NULL FROM {view}"),
        };
        Ok(self.rows::<Key>(&sql, ())?.into_iter().map(|(id, other)| key(id, other)).collect())
    }

    pub fn standing_of(&self, id: &str) -> Result<Option<Standing>> {
        const STATE: &str = "SELECT status, weight,
            EXISTS (SELECT 1 FROM superseded WHERE item_id = ?1) AS is_superseded,
            EXISTS (SELECT 1 FROM _decisions WHERE target = ?1 AND kind IN ('status', 'weight')) AS is_changed,
            EXISTS (SELECT 1 FROM _changes WHERE other = ?1 AND value = 'supersedes') AS has_inert_successor
        FROM items WHERE id = ?1";
        self.row(STATE, [id])
    }

    pub fn items_among(&self, id: &str, other: &str) -> Result<usize> {
        self.count("SELECT count(DISTINCT id) FROM items WHERE id IN (?1, ?2)", [id, other])
    }

    pub fn why_inert(&self, id: &str, other: &str) -> Result<Option<String>> {
        const SQL: &str = "SELECT reason FROM inert WHERE (item_id, other_item_id) IN (VALUES (?1, ?2), (?2, ?1))";
        self.row(SQL, [id, other])
    }
}
