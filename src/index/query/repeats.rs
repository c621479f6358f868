//! The items among which repeats are looked for.

use serde::Deserialize;

use super::views::Filter;
use crate::error::Result;
use crate::index::Index;
use crate::record::{Class, ItemId, Kind, Status};

#[derive(Deserialize)]
pub struct Saying {
    pub id: ItemId,
    pub kind: Kind,
    pub class: Option<Class>,
    pub status: Status,
    pub body: String,
    pub resolved_to: Option<String>,
    pub topic: Option<String>,
    pub is_live: bool,
    /// The prompt, if it is short.
    pub words: Option<String>,
    pub turn: u32,
    pub session: String,
    pub project: Option<String>,
    pub at: i64,
}

/// What the reader said that still stands and asked for something, oldest first.
pub fn sayings(index: &Index, filter: &Filter) -> Result<Vec<Saying>> {
    const SQL: &str = "SELECT i.id, i.kind, i.class, i.status, i.body, i.resolved_to, i.topic, p.turn, p.session, p.project, p.at,
               EXISTS (SELECT 1 FROM _rules WHERE item = i.rowid) AS is_live, iif(octet_length(p.text_raw) < 100, p.text_raw, NULL) AS words
        FROM items i CROSS JOIN prompts p ON p.id = i.prompt_id
        WHERE i.kind != 'thought' AND i.class IS NOT 'exception' AND i.status != 'dropped'
          AND (i.kind != 'question' OR i.status = 'open') AND i.weight != 'retracted'
          AND coalesce(p.speaker, :me) IS :me AND i.id NOT IN (SELECT item_id FROM superseded)
          AND (:project IS NULL OR p.project = :project) AND (:since IS NULL OR p.at >= :since)
        ORDER BY p.at, p.session, p.turn, p.id, i.position";
    index.rows(SQL, filter)
}
