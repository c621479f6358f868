//! Prompts that were dropped whole, by reason.

use serde::Deserialize;

use super::Filter;
use crate::error::Result;
use crate::index::Index;
use crate::record::PromptId;

/// The prompts that were dropped for one reason.
#[derive(Clone, Debug, Deserialize)]
pub struct Reason {
    pub reason: String,
    /// Whether the noise pass gave it. If not, a model or a person did.
    pub noise: bool,
    pub prompts: usize,
}

#[derive(Clone, Debug, Deserialize)]
pub struct Exclusion {
    pub prompt_id: PromptId,
    pub reason: String,
    pub judged_by: String,
    pub project: Option<String>,
    pub at: i64,
    pub text_raw: String,
    pub context: String,
}

/// The rows of the `exclusions` view that pass a filter, without their text.
const KEYS: &str = "SELECT p.rowid AS prompt, p.id AS prompt_id, p.at, p.project, j.noise, j.judged_by, coalesce(i.status_reason, '') AS reason
    FROM judgements j CROSS JOIN items i ON i.prompt_id = j.prompt_id AND i.position = 0 CROSS JOIN prompts p ON p.id = j.prompt_id
    WHERE j.excludes AND i.status = 'dropped' AND (?1 IS NULL OR p.project = ?1)
      AND (?2 IS NULL OR p.rowid IN (SELECT rowid FROM _prompt_words(coalesce(?2, 'x'))))";

/// Every reason, a judge's first, since those are the likelier to be wrong. Then the commonest.
pub fn reasons(index: &Index, filter: &Filter) -> Result<Vec<Reason>> {
    let sql = format!(
        "SELECT reason, min(noise) AS noise, count(*) AS prompts FROM ({KEYS}) GROUP BY reason ORDER BY 2, 3 DESC, 1"
    );
    index.rows(&sql, (&filter.project, &filter.words))
}

/// For each of `reasons`, the page of its prompts that `filter` asks for, newest first.
pub fn excluded(index: &Index, filter: &Filter, reasons: &[&str]) -> Result<Vec<Exclusion>> {
    let sql = format!(
        "SELECT k.*, p.text_raw, p.context FROM (
            SELECT *, row_number() OVER (PARTITION BY reason ORDER BY at DESC, prompt_id) AS nth
            FROM ({KEYS}) WHERE reason IN (SELECT value FROM json_each(?3))) k
         CROSS JOIN prompts p ON p.rowid = k.prompt
         WHERE k.nth > ?4 AND (?5 IS NULL OR k.nth <= ?4 + ?5) ORDER BY k.nth"
    );
    index.rows(&sql, (&filter.project, &filter.words, reasons, filter.offset, filter.limit))
}
