//! The ledger in numbers.

use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::index::Index;

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Counts {
    pub prompts: usize,
    pub unjudged: usize,
    pub set_aside: usize,
    pub excluded: usize,
    pub items: usize,
    pub live_parameters: usize,
    pub possibility_count: usize,
    pub todo: usize,
    pub open_questions: usize,
    pub open_conflicts: usize,
    /// When the newest prompt was said, in Unix seconds.
    pub newest_at: Option<i64>,
}

pub fn counts(index: &Index) -> Result<Counts> {
    const SQL: &str = "SELECT (SELECT count(*) FROM prompts) AS prompts,
        (SELECT count(*) FROM _queue WHERE set_aside IS NULL) AS unjudged,
        (SELECT count(*) FROM _queue WHERE set_aside IS NOT NULL) AS set_aside,
        (SELECT count(*) FROM judgements WHERE excludes) AS excluded,
        (SELECT count(*) FROM items) AS items,
        (SELECT count(*) FROM _rules WHERE superseded = 0) AS live_parameters,
        (SELECT count FROM possibility_count) AS possibility_count,
        (SELECT count(*) FROM items WHERE status = 'open' AND kind IN ('directive', 'correction')
           AND weight != 'retracted' AND id NOT IN (SELECT item_id FROM superseded)) AS todo,
        (SELECT count(*) FROM items WHERE status = 'open' AND kind = 'question') AS open_questions,
        (SELECT count(*) FROM conflicts WHERE NOT settled) AS open_conflicts,
        (SELECT max(at) FROM prompts) AS newest_at";
    Ok(index.row(SQL, ())?.unwrap_or_default())
}
