//! The queue of prompts, and the judgements that they already have.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::index::Index;
use crate::record::{Class, ClosedAs, ItemId, JudgementId, Kind, PromptId, Scope, Status, Weight};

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

/// An item's key and topic, with how many items have both.
#[derive(Default, Deserialize)]
pub struct Name {
    pub class: Option<Class>,
    pub body: String,
    pub times: usize,
    pub project: Option<String>,
    pub cwd: Option<String>,
    pub resolved_to: Option<String>,
    pub topic: Option<String>,
}

/// The keys and topics in use, from the oldest to the newest.
pub fn names(index: &Index, project: Option<&str>, redoes: Option<&str>) -> Result<Vec<Name>> {
    const SQL: &str = "SELECT p.project, p.cwd, i.resolved_to, i.topic, i.class, i.body, count(*) AS times
        FROM items i CROSS JOIN prompts p ON p.id = i.prompt_id
        WHERE coalesce(resolved_to, topic) IS NOT NULL AND status != 'dropped' AND weight != 'retracted'
          AND coalesce(run_id, '') NOT IN (SELECT value FROM json_each(?1))
          AND (?2 IS NULL OR project = ?2 OR scope = 'global')
        GROUP BY 1, 2, 3, 4, 5 ORDER BY max(at)";
    index.rows(SQL, (each_run(redoes), project))
}

/// Work or a question that a later prompt may close.
#[derive(Serialize)]
pub struct OpenItem {
    /// The same id twice: as the tables name it, and as a closing does.
    pub id: ItemId,
    pub item_id: ItemId,
    pub kind: Kind,
    pub body: String,
    pub project: Option<String>,
    pub session: String,
    pub at: i64,
    pub turn: u32,
}

impl OpenItem {
    pub fn precedes(&self, prompt: &PromptRow) -> bool {
        self.project == prompt.project
            && is_before(
                (&self.session, self.at, self.turn),
                (&prompt.session, prompt.at, prompt.turn),
            )
    }
}

/// Each with its prompt's folder. What the run that is being redone has closed is open again.
pub fn open_items(index: &Index, redoes: Option<&str>) -> Result<Vec<(OpenItem, Option<String>)>> {
    const SQL: &str = "SELECT i.id, kind, body, project, session, at, turn, cwd
        FROM items i CROSS JOIN prompts p ON p.id = i.prompt_id
        WHERE kind IN ('directive', 'correction', 'question') AND class IS NULL AND weight != 'retracted'
          AND marked_by IS NULL AND coalesce(run_id, '') NOT IN (SELECT value FROM json_each(?1))
          AND (status = 'open' OR closed_by IN (SELECT prompt_id FROM judgements 
              WHERE run_id IN (SELECT value FROM json_each(?1))))";
    let item =
        |(id, kind, body, project, session, at, turn, cwd): (ItemId, _, _, _, _, _, _, _)| {
            (OpenItem { item_id: id.clone(), id, kind, body, project, session, at, turn }, cwd)
        };
    Ok(index.rows(SQL, [each_run(redoes)])?.into_iter().map(item).collect())
}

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

/// A judgement of a prompt that was not undone.
#[derive(Deserialize)]
pub struct Earlier {
    n: i64,
    pub id: JudgementId,
    pub stands: bool,
}

/// What makes two judgements' items the same.
#[derive(PartialEq, Deserialize)]
pub struct Meaning {
    pub text_clean: Option<String>,
    pub kind: Kind,
    pub body: String,
    pub weight: Weight,
    pub status: Status,
    pub status_reason: Option<String>,
    pub resolved_to: Option<String>,
    pub topic: Option<String>,
    pub quote: Option<String>,
    pub scope: Scope,
    pub class: Option<Class>,
    /// As JSON.
    pub broken_by: Option<String>,
}

pub fn earlier(index: &Index, prompt: &PromptId) -> Result<Vec<Earlier>> {
    const SQL: &str =
        "SELECT j.n, j.id, EXISTS (SELECT 1 FROM judgements WHERE rowid = j.n) AS stands
        FROM prompt_ids i CROSS JOIN _judgements j ON j.prompt = i.id
        WHERE i.prompt_id = ?1 AND NOT EXISTS (SELECT 1 FROM _gone WHERE id = j.id)";
    index.rows(SQL, [prompt])
}

impl Earlier {
    pub fn is_replaced(&self, index: &Index, prompt: &PromptId) -> Result<bool> {
        const SQL: &str = "SELECT count(*) FROM _counted c, json_each(c.replaces) r WHERE c.prompt_id = ?1 AND r.value = ?2";
        Ok(index.count(SQL, (prompt, &self.id))? > 0)
    }

    pub fn meanings(&self, index: &Index) -> Result<Vec<Meaning>> {
        const SQL: &str =
            "SELECT j.text_clean, i.* FROM _judgements j CROSS JOIN _items i ON i.judgement = j.n
            WHERE j.n = ?1 ORDER BY i.position";
        index.rows(SQL, [self.n])
    }

    pub fn closings(&self, index: &Index) -> Result<Vec<(ItemId, ClosedAs, String)>> {
        const SQL: &str = "SELECT item, status, evidence FROM _judgements j CROSS JOIN _closings c
            ON c.prompt = j.prompt AND c.judgement = j.n WHERE j.n = ?1 ORDER BY c.rowid";
        index.rows(SQL, [self.n])
    }
}

/// Whether some change, such as an undo or a veto, points at this id.
pub fn is_a_target(index: &Index, id: &JudgementId) -> Result<bool> {
    Ok(index.count("SELECT count(*) FROM _changes WHERE target = ?1", [id])? > 0)
}

/// Where and when a prompt was said.
#[derive(Clone, Debug, Deserialize)]
pub struct Moment {
    pub project: Option<String>,
    pub session: String,
    pub at: i64,
    pub turn: u32,
}

impl Moment {
    pub fn is_before(&self, other: &Self) -> bool {
        is_before((&self.session, self.at, self.turn), (&other.session, other.at, other.turn))
    }
}

/// By session, time and turn. Times are whole seconds, so two conversations may each be before the other.
fn is_before(one: (&str, i64, u32), other: (&str, i64, u32)) -> bool {
    if one.0 == other.0 { one < other } else { one.1 <= other.1 }
}

pub fn moment(index: &Index, prompt: &str) -> Result<Option<Moment>> {
    const SQL: &str = "SELECT project, session, at, turn
        FROM prompt_ids k CROSS JOIN prompts p ON p.id = k.prompt_id WHERE k.id = ?1";
    index.row(SQL, [prompt])
}

/// What decides whether an item can be closed.
#[derive(Clone, Deserialize)]
pub struct Target {
    pub id: ItemId,
    pub prompt_id: PromptId,
    pub kind: Kind,
    pub body: String,
}

pub fn target(index: &Index, id: &ItemId) -> Result<Option<Target>> {
    index.row("SELECT id, prompt_id, kind, body FROM items WHERE id = ?1", [id])
}
