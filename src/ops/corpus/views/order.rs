//! A view's order apart from its rows, for a reader who pages: it is sorted once, not for each page.

use serde::Deserialize;

use super::{Filter, ItemRow, NEWEST_FIRST, View};
use crate::error::Result;
use crate::index::Index;
use crate::record::PromptId;

/// Names one row. Unlike a rowid, it means the same after the index is rebuilt.
#[derive(Clone, Debug, Deserialize)]
pub struct Key {
    prompt_id: PromptId,
    position: u32,
    times: Option<usize>,
}

impl View {
    /// The key of every row, newest first, whatever the limit.
    pub fn order(self, index: &Index, filter: &Filter) -> Result<Vec<Key>> {
        let keys = self.keys();
        let sql =
            format!("SELECT prompt_id, position, times FROM ({keys}) ORDER BY {NEWEST_FIRST}");
        index.rows(&sql, filter)
    }
}

impl Key {
    /// None if another process has just taken the item away.
    pub fn row(&self, index: &Index) -> Result<Option<ItemRow>> {
        const SQL: &str =
            "SELECT *, ?3 AS times FROM items_said WHERE prompt_id = ?1 AND position = ?2";
        index.row(SQL, (&self.prompt_id, self.position, self.times))
    }
}
