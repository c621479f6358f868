//! Ways of working that the person keeps asking for, and never made a rule.

use serde::{Deserialize, Serialize};

use super::views::{Filter, ItemRow};
use crate::error::Result;
use crate::index::Index;
use crate::record::ItemId;

/// A row of `habits`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Habit {
    /// The latest item, which supplies `body`.
    pub item_id: ItemId,
    pub project: Option<String>,
    pub topic: String,
    pub body: String,
    pub conversations: usize,
    pub first_at: i64,
    pub last_at: i64,
    pub speaker: Option<String>,
}

/// The most asked for first.
pub fn habits(index: &Index, filter: &Filter) -> Result<Vec<Habit>> {
    const SQL: &str = "SELECT * FROM habits WHERE (:project IS NULL OR project = :project)
          AND (:everyone OR coalesce(speaker, :me) IS :me)
          AND (:since IS NULL OR last_at >= :since) AND (:until IS NULL OR first_at <= :until)
        ORDER BY conversations DESC, last_at DESC, item_id LIMIT coalesce(:limit, -1) OFFSET :offset";
    index.rows(SQL, filter)
}

/// The other items of the habit `item`, oldest first: those that stand, and those that ended with it.
pub(super) fn other_askings(index: &Index, item: &ItemRow) -> Result<Vec<ItemRow>> {
    const SQL: &str = "SELECT i.* FROM _asked own
        CROSS JOIN _asked other ON other.project IS own.project AND other.topic = own.topic AND other.id != own.id
        CROSS JOIN items_said i ON i.id = other.id
        WHERE own.id = :id AND (other.speaker IS NULL OR other.speaker = coalesce(own.speaker, :me))
          AND (other.stands OR other.id IN (SELECT other FROM _ended_together WHERE id = :id))
        ORDER BY i.at, i.id";
    index.rows(SQL, serde_json::json!({"id": item.id}))
}
