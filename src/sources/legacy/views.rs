//! Where the five views answer differently now than they did in the old database, and why.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::Adjusted;
use crate::error::Result;
use crate::index::Index;
use crate::index::legacy::Legacy;

/// Each view of items, with the reading of the old columns that stands in where a database lacks it.
const OF_ITEMS: [(&str, &str); 3] = [
    ("unacknowledged", "status = 'open'"),
    ("open_questions", "kind = 'question' AND status = 'open'"),
    ("live_parameters", "kind = 'parameter' AND weight != 'retracted'"),
];
const COUNT: &str = "possibility_count";
const CONFLICTS: &str = "conflicts";

/// A row of a view: an item, or the two items of a conflict in the order of their ids.
type Key = (String, Option<String>);

#[derive(Debug, Serialize)]
pub struct View {
    pub view: &'static str,
    pub before: usize,
    /// Counted over the database's own items.
    pub after: usize,
    pub differences: Vec<Difference>,
}

#[derive(Debug, Serialize)]
pub struct Difference {
    pub item_id: Option<String>,
    pub other_item_id: Option<String>,
    /// Whether the row is in the view now.
    pub is_in: bool,
    pub why: String,
}

pub(super) struct Before {
    items: BTreeSet<String>,
    /// The name, the count and the rows of each view.
    views: Vec<(&'static str, usize, BTreeSet<Key>)>,
}

pub(super) fn before(db: &mut Legacy) -> Before {
    let mut select = |choices: &[&str]| -> Vec<Key> {
        let rows =
            choices.iter().find_map(|sql| db.select_from_view::<2>(sql).ok()).unwrap_or_default();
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
    Before { items, views }
}

fn key(id: String, other: Option<String>) -> Key {
    match other {
        Some(other) if other < id => (other, Some(id)),
        other => (id, other),
    }
}

pub(super) fn compare(before: &Before, after: &Index, adjusted: &[Adjusted]) -> Result<Vec<View>> {
    let compare = |&(view, count, ref then): &(&'static str, usize, BTreeSet<Key>)| {
        let sql = match view {
            COUNT => "SELECT id, NULL FROM live_parameters WHERE weight = 'hard'".to_owned(),
            CONFLICTS => "SELECT item_id, other_item_id FROM conflicts".to_owned(),
            _ => format!("SELECT id, NULL FROM {view}"),
        };
        let now = after.rows::<Key>(&sql, ())?.into_iter().map(|(id, other)| key(id, other));
        let now: BTreeSet<Key> = now
            .filter(|(id, other)| other.iter().chain([id]).all(|id| before.items.contains(id)))
            .collect();
        let mut differences = Vec::new();
        for row @ (id, other) in then.symmetric_difference(&now) {
            let is_in = now.contains(row);
            let why = match other {
                Some(other) => why_conflict(after, id, other, is_in)?,
                None => why_item(after, id, view, is_in, adjusted)?,
            };
            differences.push(Difference {
                item_id: Some(id.clone()),
                other_item_id: other.clone(),
                is_in,
                why,
            });
        }
        if count != then.len() {
            let why = match view {
                COUNT => format!(
                    "the old view counted {count} where it had {} live parameters that are hard",
                    then.len()
                ),
                _ => format!(
                    "the old view repeated {} of its rows, which are listed once now",
                    count - then.len()
                ),
            };
            differences.push(Difference { item_id: None, other_item_id: None, is_in: false, why });
        }
        Ok(View { view, before: count, after: now.len(), differences })
    };
    before.views.iter().map(compare).collect()
}

#[derive(Deserialize)]
struct State {
    status: String,
    weight: String,
    is_superseded: bool,
    is_changed: bool,
    has_inert_successor: bool,
}

fn why_item(
    after: &Index,
    id: &str,
    view: &str,
    is_in: bool,
    adjusted: &[Adjusted],
) -> Result<String> {
    const STATE: &str = "SELECT status, weight,
            EXISTS (SELECT 1 FROM superseded WHERE item_id = ?1) AS is_superseded,
            EXISTS (SELECT 1 FROM _decisions WHERE target = ?1 AND kind IN ('status', 'weight')) AS is_changed,
            EXISTS (SELECT 1 FROM _changes WHERE other = ?1 AND value = 'supersedes') AS has_inert_successor
        FROM items WHERE id = ?1";
    let Some(item) = after.row::<State>(STATE, [id])? else {
        return Ok("it is not in the ledger: its prompt is excluded, purged or judged anew, or the import was undone".to_owned());
    };
    if let Some(Adjusted { column, was, now, .. }) =
        adjusted.iter().find(|adjusted| adjusted.id == id && adjusted.column != "acked_at")
    {
        return Ok(format!(
            "its {column} was {}, which is read as {now}",
            was.as_deref().unwrap_or("missing")
        ));
    }
    let is_about_rules = matches!(view, "live_parameters" | COUNT);
    Ok(match (is_in, item.status.as_str()) {
        _ if item.is_changed => "it was marked or weighed in this ledger".to_owned(),
        (false, status @ ("dropped" | "needs_review")) if is_about_rules => {
            format!("a parameter with the status {status} does not stand")
        }
        (false, _) if is_about_rules && item.is_superseded => {
            "a standing item supersedes it".to_owned()
        }
        (false, _) if is_about_rules && item.weight == "retracted" => {
            "a retracted parameter does not stand".to_owned()
        }
        (true, _) if is_about_rules && item.has_inert_successor => {
            "what superseded it does not stand, or the link is part of a cycle".to_owned()
        }
        (true, status @ ("acted" | "resolved")) if is_about_rules => {
            format!("a rule with the status {status} still binds")
        }
        (_, status) => format!(
            "today's view {} an item with the status {status} and the weight {}",
            if is_in { "includes" } else { "leaves out" },
            item.weight
        ),
    })
}

fn why_conflict(after: &Index, id: &str, other: &str, is_in: bool) -> Result<String> {
    let inert =
        "SELECT reason FROM inert WHERE (item_id, other_item_id) IN (VALUES (?1, ?2), (?2, ?1))";
    let ends =
        after.count("SELECT count(DISTINCT id) FROM items WHERE id IN (?1, ?2)", [id, other])?;
    Ok(match after.row::<String>(inert, [id, other])? {
        _ if is_in => {
            "every recorded conflict is listed, and `settled` tells those that are over".to_owned()
        }
        _ if ends < 2 && id != other => "one of its items is missing".to_owned(),
        Some(reason) => reason,
        None => "it is not a recorded conflict in this ledger".to_owned(),
    })
}
