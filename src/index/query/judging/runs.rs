//! The runs of the judge.

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::index::Index;

#[derive(Debug, Serialize, Deserialize)]
pub struct Run {
    pub run_id: String,
    pub judged_by: String,
    /// When it last committed, in Unix seconds.
    pub at: i64,
    pub prompts: usize,
}

/// The runs whose judgements stand, the newest first.
pub fn runs(index: &Index) -> Result<Vec<Run>> {
    const SQL: &str =
        "SELECT run_id, judged_by, max(judged_at) AS at, count(*) AS prompts FROM judgements
        WHERE run_id IS NOT NULL GROUP BY run_id ORDER BY at DESC, max(rowid) DESC";
    index.rows(SQL, ())
}

/// The run whose id is, or starts with, `given`. It may have been replaced altogether.
pub fn run_named(index: &Index, given: &str) -> Result<String> {
    const SQL: &str = "SELECT DISTINCT run FROM _judgements WHERE ?1 != '' AND instr(run, ?1) = 1 ORDER BY run LIMIT 6";
    let given = given.trim().to_owned();
    let matches: Vec<String> = index.rows(SQL, [&given])?;
    match &matches[..] {
        [] => Err(Error::UnknownId { what: "run", given }),
        [run, rest @ ..] if rest.is_empty() || *run == given => Ok(run.clone()),
        _ => Err(Error::AmbiguousId { given, matches }),
    }
}
