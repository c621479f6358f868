//! Breaches, and what `audit` has read.

use std::collections::{HashMap, HashSet};

use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::index::Index;
use crate::record::{CallOutcome, ItemId, PromptId, RecordId};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct BreachRow {
    pub id: RecordId,
    pub item_id: ItemId,
    pub prompt_id: Option<PromptId>,
    pub at: i64,
    pub session: String,
    pub source: String,
    pub tool: String,
    pub excerpt: String,
    pub outcome: CallOutcome,
    pub excused: bool,
    pub dismissed: bool,
    /// Its [`key`](crate::record::Pattern::key).
    #[serde(skip_serializing)]
    pub pattern: String,
    pub call_id: RecordId,
}

/// Those of these sayings, newest first.
pub fn of_items(index: &Index, items: &[&ItemId]) -> Result<Vec<BreachRow>> {
    const SQL: &str =
        "SELECT b.* FROM json_each(?1) given CROSS JOIN breaches b ON b.item_id = given.value
        ORDER BY b.at DESC, b.id";
    index.rows(SQL, [items])
}

/// The sayings that have a record of a breach, inert or not.
pub fn items(index: &Index) -> Result<Vec<ItemId>> {
    index.rows("SELECT DISTINCT item FROM _breaches", ())
}

/// The first few whose id starts with `prefix`.
pub fn starting(index: &Index, prefix: &str) -> Result<Vec<BreachRow>> {
    const SQL: &str =
        "SELECT * FROM breaches WHERE id >= ?1 AND id < ?1 || char(0x10ffff) ORDER BY id LIMIT 6";
    index.rows(SQL, [prefix])
}

/// How often each saying was broken, with no excuse, since a time.
pub fn broken_since(index: &Index, since: i64) -> Result<HashMap<ItemId, usize>> {
    const SQL: &str =
        "SELECT item_id, count(*) FROM breaches WHERE at >= ?1 AND NOT excused GROUP BY +item_id";
    // The view takes a hook longer to prepare than to run.
    if index.count("SELECT EXISTS (SELECT 1 FROM _breaches WHERE at >= ?1)", [since])? == 0 {
        return Ok(HashMap::new());
    }
    Ok(index.rows(SQL, [since])?.into_iter().collect())
}

/// The ids that were undone or purged.
pub fn gone(index: &Index) -> Result<HashSet<String>> {
    Ok(index.rows("SELECT id FROM _gone", ())?.into_iter().collect())
}

/// A transcript as `audit` last saw it.
#[derive(Serialize, Deserialize)]
pub struct Audited {
    pub path: String,
    pub stamp: String,
    /// The time of its last call.
    pub last_at: i64,
    /// A hash of the rules that had been said by then.
    pub rules: String,
}

pub fn audited(index: &Index) -> Result<Vec<Audited>> {
    index.rows("SELECT * FROM _audited", ())
}

/// Call it only once what the files held is committed and indexed.
pub fn note_audited(index: &Index, files: &[Audited]) -> Result<()> {
    const SQL: &str = "INSERT OR REPLACE INTO _audited
        SELECT value ->> 'path', value ->> 'stamp', value ->> 'last_at', value ->> 'rules' FROM json_each(?1)";
    if files.is_empty() { Ok(()) } else { index.rows::<i64>(SQL, [files]).map(drop) }
}
