//! The librarian's past runs, and the rulings on what they proposed.

use crate::error::{Error, Result};
use crate::index::Index;
use crate::record::{Ruling, Run, RunRecord};

/// Oldest first.
pub fn runs(index: &Index) -> Result<Vec<Run>> {
    let run = |record| match record {
        RunRecord::Run(run) => Some(run),
        RunRecord::Ruling(_) => None,
    };
    Ok(records(index, "run")?.into_iter().filter_map(run).collect())
}

pub fn rulings(index: &Index) -> Result<Vec<Ruling>> {
    let ruling = |record| match record {
        RunRecord::Ruling(ruling) => Some(ruling),
        RunRecord::Run(_) => None,
    };
    Ok(records(index, "ruling")?.into_iter().filter_map(ruling).collect())
}

fn records(index: &Index, kind: &str) -> Result<Vec<RunRecord>> {
    let sql =
        "SELECT min(record) FROM _runs WHERE kind = ?1 GROUP BY id ORDER BY min(seq), min(at), id";
    let parse =
        |json: String| serde_json::from_str(&json).map_err(|error| Error::Sql(error.to_string()));
    index.rows(sql, [kind])?.into_iter().map(parse).collect()
}
