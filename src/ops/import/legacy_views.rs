//! Where the five views answer differently now than they did in the old database, and why.

use std::collections::BTreeSet;

use serde::Serialize;

use crate::error::Result;
use crate::index::Index;
use crate::index::foreign::{COUNT, Key, OldViews};
use crate::sources::Adjusted;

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

pub(super) fn compare(
    before: &OldViews,
    after: &Index,
    adjusted: &[Adjusted],
) -> Result<Vec<View>> {
    let compare = |&(view, count, ref then): &(&'static str, usize, BTreeSet<Key>)| {
        let now = after.view_keys(view)?.into_iter();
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

fn why_item(
    after: &Index,
    id: &str,
    view: &str,
    is_in: bool,
    adjusted: &[Adjusted],
) -> Result<String> {
    let Some(item) = after.standing_of(id)? else {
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
    let ends = after.items_among(id, other)?;
    Ok(match after.why_inert(id, other)? {
        _ if is_in => {
            "every recorded conflict is listed, and `settled` tells those that are over".to_owned()
        }
        _ if ends < 2 && id != other => "one of its items is missing".to_owned(),
        Some(reason) => reason,
        None => "it is not a recorded conflict in this ledger".to_owned(),
    })
}
