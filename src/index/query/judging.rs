//! The queue of prompts.

mod closings;
mod earlier;
mod memory;
mod runs;

use std::collections::HashSet;

use serde::{Deserialize, Serialize};

pub use closings::{Target, moment, target};
pub use earlier::{Meaning, earlier, is_a_target};
pub use memory::{Name, OpenItem, names, open_items};
pub use runs::{run_named, runs};

use crate::error::{Error, Result};
use crate::index::Index;
use crate::record::{JudgementId, PromptId};

/// A row of `prompts`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PromptRow {
    pub id: PromptId,
    pub at: i64,
    pub text_raw: String,
    pub text_clean: String,
    pub context: String,
    pub reply: Option<String>,
    pub project: Option<String>,
    pub session: String,
    pub source: String,
    pub source_file: String,
    pub cwd: Option<String>,
    pub remote: Option<String>,
    pub channel: Option<String>,
    pub machine: Option<String>,
    pub turn: u32,
    pub replied_at: Option<i64>,
    pub speaker: Option<String>,
}

impl PromptRow {
    /// Whether it is a statement of an instruction file, and not something said.
    pub fn is_written(&self) -> bool {
        self.source == "instructions"
    }
}

/// Where a run's prompts come from.
#[derive(Clone, Debug, Default)]
pub enum Pool {
    #[default]
    Unjudged,
    SetAside,
    /// The prompts whose judgement these runs made. Their ids are separated by spaces.
    Runs(String),
}

impl Pool {
    pub fn redoes(&self) -> Option<&str> {
        match self {
            Self::Runs(runs) => Some(runs),
            _ => None,
        }
    }
}

fn each_run(runs: Option<&str>) -> Vec<&str> {
    runs.unwrap_or_default().split_whitespace().collect()
}

/// Which of a pool's prompts to read, and from which end.
pub struct Span<'a> {
    pub project: Option<&'a str>,
    pub since: Option<i64>,
    pub newest_first: bool,
    pub limit: Option<usize>,
}

pub fn each_prompt<E: From<Error>>(
    index: &Index,
    pool: &Pool,
    span: Span,
    visit: impl FnMut(PromptRow) -> Result<(), E>,
) -> Result<(), E> {
    let rows = match pool {
        Pool::Unjudged => "SELECT * FROM _queue WHERE set_aside IS NULL",
        Pool::SetAside => "SELECT * FROM _queue WHERE set_aside IS NOT NULL",
        Pool::Runs(_) => {
            "SELECT prompt_id, at, session, turn FROM judgements j CROSS JOIN prompts p ON p.id = j.prompt_id 
             WHERE run_id IN (SELECT value FROM json_each(?4))"
        }
    };
    let order = if span.newest_first { "DESC" } else { "ASC" };
    let sql = format!(
        "SELECT p.* FROM ({rows}) q CROSS JOIN prompts p ON p.id = q.prompt_id
         WHERE q.at >= ?1 AND (?2 IS NULL OR p.project = ?2)
         ORDER BY q.at {order}, q.session {order}, q.turn {order}, q.prompt_id {order} LIMIT ?3"
    );
    let (since, limit) = (span.since.unwrap_or(i64::MIN), span.limit.unwrap_or(usize::MAX));
    index.each(&sql, (since, span.project, limit, each_run(pool.redoes())), visit)
}

/// The words of the prompt that has this very id.
pub fn words(index: &Index, id: &str) -> Result<Option<(PromptId, String)>> {
    index.row("SELECT id, text_raw FROM prompts WHERE id = ?1", [id])
}

/// The prompts that are known under these ids, each with the id that was given.
pub fn prompts(index: &Index, ids: &[PromptId]) -> Result<Vec<PromptRow>> {
    const SQL: &str =
        "SELECT p.* FROM prompt_ids k CROSS JOIN prompts p ON p.id = k.prompt_id WHERE k.id = ?1";
    let named = |id: &PromptId| {
        Ok(index.row(SQL, [id])?.map(|prompt| PromptRow { id: id.clone(), ..prompt }))
    };
    ids.iter().filter_map(|id| named(id).transpose()).collect()
}

/// Unjudged prompts whose turn may go on. A turn has ended when its source says so or the person
/// speaks again. One that is dated ahead by a wrong clock must not wait until then.
pub fn mid_turn(
    index: &Index,
    now: i64,
    quiet_for: u32,
    noise: &HashSet<PromptId>,
) -> Result<Vec<PromptId>> {
    const SQL: &str = "SELECT p.id FROM unjudged p
        WHERE NOT p.ended AND abs(?1 - coalesce(p.replied_at, p.at)) < ?2 AND NOT EXISTS (
            SELECT 1 FROM prompts later LEFT JOIN judgements j ON j.prompt_id = later.id
            WHERE later.session = p.session AND later.at >= coalesce(p.replied_at, p.at) AND later.turn > p.turn
              AND NOT coalesce(j.noise, 0) AND later.id NOT IN (SELECT value FROM json_each(?3)))";
    index.rows(SQL, (now, quiet_for, noise))
}

/// The prompt's current id, if it has no judgement or only that of the run which is being redone.
pub fn waiting(index: &Index, prompt: &str, redoes: Option<&str>) -> Result<Option<PromptId>> {
    const SQL: &str =
        "SELECT k.prompt_id FROM prompt_ids k LEFT JOIN judgements j USING (prompt_id)
        WHERE k.id = ?1 AND (j.id IS NULL OR j.run_id IN (SELECT value FROM json_each(?2)))";
    index.row(SQL, (prompt, each_run(redoes)))
}

/// The prompt's current id, unless it has this judgement already.
pub fn lacking(index: &Index, prompt: &PromptId, id: &JudgementId) -> Result<Option<PromptId>> {
    const SQL: &str = "SELECT prompt_id FROM prompt_ids WHERE id = ?1
        AND NOT EXISTS (SELECT 1 FROM _judgements WHERE prompt = ?1 AND id = ?2)";
    index.row(SQL, (prompt, id))
}

/// The words of an unjudged prompt, unless it is set aside for this reason already.
pub fn words_to_set_aside(index: &Index, id: &PromptId, reason: &str) -> Result<Option<String>> {
    index.row("SELECT text_raw FROM unjudged WHERE id = ?1 AND set_aside IS NOT ?2", (id, reason))
}
