//! Full-text search over what was said and what it meant.

use serde::{Deserialize, Serialize};

use super::views::Filter;
use crate::error::{Error, Result};
use crate::index::Index;
use crate::record::{Kind, PromptId, Status, Weight};

/// An item that has the words, or a prompt that has them and none of whose items do.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Hit {
    /// The item's id, or else the prompt's.
    pub id: String,
    pub prompt_id: PromptId,
    pub kind: Option<Kind>,
    pub body: Option<String>,
    pub weight: Option<Weight>,
    pub status: Option<Status>,
    /// Whether it is a rule that still binds.
    pub live: bool,
    /// Whether the whole prompt was dropped.
    pub excluded: bool,
    pub project: Option<String>,
    pub at: i64,
    pub text_raw: String,
}

/// The best matches of `filter.words`: items, then prompts, then what was dropped.
pub fn search(index: &Index, filter: &Filter) -> Result<Vec<Hit>> {
    let mut hits = Vec::new();
    each_hit(index, filter, |hit| {
        hits.push(hit);
        Ok::<_, Error>(())
    })?;
    Ok(hits)
}

/// [`search`], for more matches than should be held at once.
pub fn each_hit<E: From<Error>>(
    index: &Index,
    filter: &Filter,
    visit: impl FnMut(Hit) -> Result<(), E>,
) -> Result<(), E> {
    const SQL: &str = "WITH meant AS MATERIALIZED (
            SELECT i.rowid AS item, i.prompt_id, i.weight, i.scope, w.rank AS score
            FROM _item_words(:words) w CROSS JOIN items i ON i.rowid = w.rowid
        ), hits AS (
            SELECT * FROM meant
            UNION ALL SELECT NULL, p.id, NULL, NULL, w.rank FROM _prompt_words(:words) w CROSS JOIN prompts p ON p.rowid = w.rowid
            WHERE p.id NOT IN (SELECT prompt_id FROM meant)
        ), page AS MATERIALIZED (
            SELECT h.item, h.prompt_id, EXISTS (SELECT 1 FROM judgements WHERE prompt_id = p.id AND excludes) AS excluded
            FROM hits h CROSS JOIN prompts p ON p.id = h.prompt_id
            WHERE (:project IS NULL OR p.project = :project OR h.scope = 'global') AND (:weight IS NULL OR h.weight = :weight)
              AND (:since IS NULL OR p.at >= :since) AND (:until IS NULL OR p.at <= :until)
            ORDER BY excluded, h.item IS NULL, h.score, p.at DESC, p.id, (SELECT position FROM items WHERE rowid = h.item)
            LIMIT coalesce(:limit, -1) OFFSET :offset
        )
        SELECT coalesce(i.id, p.id) AS id, p.id AS prompt_id, i.kind, i.body, i.weight, i.status, page.excluded,
               EXISTS (SELECT 1 FROM _rules WHERE item = i.rowid AND NOT superseded) AS live, p.project, p.at, p.text_raw
        FROM page CROSS JOIN prompts p ON p.id = page.prompt_id LEFT JOIN items i ON i.rowid = page.item";
    match filter.words {
        Some(_) => index.each(SQL, filter, visit),
        None => Ok(()),
    }
}
