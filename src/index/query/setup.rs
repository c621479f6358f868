//! What the prompts show before any model has read them.

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::index::Index;

/// The person's own prompts: not noise, and not the lines of an instruction file.
const TYPED: &str = "prompts p WHERE p.source != 'instructions'
    AND NOT EXISTS (SELECT 1 FROM judgements j WHERE j.prompt_id = p.id AND j.noise)";

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Extent {
    pub prompts: usize,
    pub conversations: usize,
    pub projects: usize,
    pub first_at: Option<i64>,
    pub last_at: Option<i64>,
}

pub fn extent(index: &Index) -> Result<Extent> {
    let sql = format!(
        "SELECT count(*) AS prompts, count(DISTINCT session) AS conversations, count(DISTINCT project) AS projects,
                min(at) AS first_at, max(at) AS last_at FROM {TYPED}"
    );
    Ok(index.row(&sql, ())?.unwrap_or_default())
}

#[derive(Deserialize)]
pub struct Typed {
    pub text_raw: String,
    pub session: String,
    pub at: i64,
}

/// The latest `most` of the prompts that are too short to be a paste, newest first.
pub fn each_short(index: &Index, most: usize, mut visit: impl FnMut(Typed)) -> Result<()> {
    let sql = format!(
        "SELECT text_raw, session, at FROM {TYPED} AND octet_length(text_raw) < 800
         AND channel IS NOT 'command' ORDER BY at DESC, id LIMIT ?1"
    );
    index.each(&sql, [most], |typed| {
        visit(typed);
        Ok::<_, Error>(())
    })
}
