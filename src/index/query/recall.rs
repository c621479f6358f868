//! What a briefing reads besides the rules.

use serde::Deserialize;

use super::rules::LiveRule;
use crate::error::Result;
use crate::index::Index;
use crate::record::ItemId;

#[derive(Deserialize)]
pub struct OpenItem {
    pub id: ItemId,
    pub body: String,
    pub at: i64,
    /// How many there are, whatever the limit.
    pub total: usize,
}

#[derive(Clone, Copy)]
pub enum Open {
    Questions,
    Work,
}

/// What was left open in `project` since a time, newest first.
pub fn recently_open(
    index: &Index,
    open: Open,
    project: Option<&str>,
    since: i64,
    limit: usize,
) -> Result<Vec<OpenItem>> {
    let is_open = match open {
        Open::Questions => "EXISTS (SELECT 1 FROM _questions q WHERE q.item = i.rowid)",
        Open::Work => "EXISTS (SELECT 1 FROM _todo t WHERE t.item = i.rowid)",
    };
    let sql = format!(
        "SELECT i.id, i.body, p.at, count(*) OVER () AS total
         FROM prompts p CROSS JOIN items i ON i.prompt_id = p.id
         WHERE p.project = ?1 AND p.at >= ?2 AND {is_open}
         ORDER BY p.at DESC, p.turn DESC, p.id, i.position LIMIT ?3"
    );
    index.rows(&sql, (project, since, limit))
}

/// The start of a rule's prompt, unless that would bring along a dead rule, or to `project` what
/// was said of another.
pub fn prompt_of(index: &Index, rule: &LiveRule, project: Option<&str>) -> Result<Option<String>> {
    const SQL: &str = "SELECT substr(text_raw, 1, 1000) FROM prompts p WHERE id = ?1 AND (
        SELECT iif(p.project IS ?2,
                   sum(kind = 'parameter' OR weight = 'retracted')
                       = sum(EXISTS (SELECT 1 FROM _rules WHERE item = items.rowid AND NOT superseded)),
                   count(*) = 1)
        FROM items WHERE prompt_id = ?1)";
    index.row(SQL, (&rule.prompt_id, project))
}
