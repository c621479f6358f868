//! What is new in a stretch of the ledger, and how often rules were repeated and broken each week.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::error::Result;
use crate::index::Index;
use crate::record::{ItemId, RecordId, words};

/// News is looked for in at most this many prompts, so a first import costs no more than a busy week.
pub const MOST_PROMPTS: usize = 5000;
const WEEK: i64 = 7 * 86_400;

/// One of the two is given.
#[derive(Default, Serialize)]
pub struct Window {
    /// The files of records that were added, newest first.
    pub files: Vec<String>,
    /// The time from which what was said or done counts.
    pub since: Option<i64>,
}

words!(Novelty { Rule = "rule", Repeat = "repeat", Todo = "todo", Question = "question" });

#[derive(Deserialize)]
pub struct Fresh {
    pub id: ItemId,
    pub novelty: Novelty,
    /// On how many occasions a rule has been said.
    pub times: Option<usize>,
}

/// The rowids of the judgements of `window`, and one more than [`MOST_PROMPTS`] if there are too many.
pub fn judged(index: &Index, window: &Window) -> Result<Vec<i64>> {
    const RECORDED: &str = "SELECT j.rowid FROM json_each(?1) given CROSS JOIN _files f ON f.path = given.value
        CROSS JOIN _judgements r ON r.file = f.n CROSS JOIN judgements j ON j.rowid = r.n WHERE NOT j.noise LIMIT ?2";
    const SAID: &str = "SELECT j.rowid FROM _prompts r CROSS JOIN prompts p ON p.rowid = r.n
        CROSS JOIN judgements j ON j.prompt_id = p.id WHERE r.at >= ?1 AND NOT j.noise ORDER BY r.at DESC LIMIT ?2";
    match window.since {
        Some(since) => index.rows(SAID, (since, MOST_PROMPTS + 1)),
        None => index.rows(RECORDED, (&window.files, MOST_PROMPTS + 1)),
    }
}

/// What `judgements` brought that still binds or waits, with each rule once. The latest judged come first.
pub fn fresh(index: &Index, judgements: &[i64]) -> Result<Vec<Fresh>> {
    // Rows that were written together lie together, so going by rowid reads few pages of a large index.
    const SQL: &str = "WITH given AS MATERIALIZED (
            SELECT i.n AS item, j.judged_at FROM json_each(:judgements) given
            CROSS JOIN judgements j ON j.rowid = given.value CROSS JOIN _items i ON i.judgement = j.rowid
        ), rules AS MATERIALIZED (
            SELECT r.item_id AS id, r.prompt_id, r.reach, r.meaning, g.judged_at, max(r.said)
            FROM given g CROSS JOIN _rules r ON r.item = g.item
            WHERE NOT r.superseded AND coalesce(r.owner, :me) IS :me GROUP BY r.reach, r.meaning
        ), counted AS MATERIALIZED (
            SELECT id, prompt_id, judged_at, (
                SELECT count(DISTINCT p.at || p.session) FROM _rules o CROSS JOIN prompts p INDEXED BY _prompts_brief ON p.id = o.prompt_id
                WHERE o.reach = rules.reach AND o.meaning = rules.meaning AND o.superseded = 0
                  AND coalesce(o.owner, :me) IS :me) AS times
            FROM rules
        ), found AS (
            SELECT *, iif(times > 1, 'repeat', 'rule') AS novelty FROM counted
            UNION ALL SELECT t.id, t.prompt_id, judged_at, NULL, 'todo' FROM given g CROSS JOIN _todo t ON t.item = g.item
            UNION ALL SELECT q.id, q.prompt_id, judged_at, NULL, 'question' FROM given g CROSS JOIN _questions q ON q.item = g.item
        )
        SELECT f.id, f.novelty, f.times FROM found f CROSS JOIN prompts p INDEXED BY _prompts_brief ON p.id = f.prompt_id
        ORDER BY f.judged_at DESC, p.at DESC, p.turn DESC, f.id";
    index.rows(SQL, json!({ "judgements": judgements }))
}

pub fn breach_ids(index: &Index, window: &Window) -> Result<HashSet<RecordId>> {
    const SQL: &str = "SELECT id FROM _breaches WHERE at >= :since UNION ALL
        SELECT b.id FROM json_each(:files) given CROSS JOIN _files f ON f.path = given.value CROSS JOIN _breaches b ON b.file = f.n";
    Ok(index.rows(SQL, window)?.into_iter().collect())
}

/// When the first and the latest prompt were said.
pub fn span(index: &Index) -> Result<Option<(i64, i64)>> {
    let span =
        index.row("SELECT (SELECT min(at) FROM _prompts), (SELECT max(at) FROM _prompts)", ())?;
    Ok(span.and_then(|(first, last): (Option<i64>, Option<i64>)| first.zip(last)))
}

#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Week {
    /// Its Monday, in UTC.
    pub start: i64,
    /// A quiet week has few of the other two whatever the agents did.
    pub prompts: usize,
    /// Times that a rule was said again, or a habit asked for in one more conversation.
    pub repeats: usize,
    /// Calls that broke a rule with no excuse, and were not stopped.
    pub breaches: usize,
    /// Those that were.
    pub stopped: usize,
}

/// At most `most` weeks, up to that of the latest prompt.
pub fn weeks(index: &Index, most: i64) -> Result<Vec<Week>> {
    const SQL: &str = "WITH said AS (
            SELECT DISTINCT r.reach AS place, r.meaning AS what, r.at FROM _rules r CROSS JOIN prompts p ON p.id = r.prompt_id
            WHERE coalesce(r.owner, :me) IS :me AND p.source != 'instructions'
            UNION ALL SELECT project, topic, min(at) FROM _asked
            WHERE stands AND coalesce(speaker, :me) IS :me GROUP BY project, topic, session
        ), events AS (
            SELECT at, 0 AS prompt, 1 AS repeat, 0 AS breach, 0 AS stopped
            FROM (SELECT at, row_number() OVER (PARTITION BY place, what ORDER BY at) AS nth FROM said) WHERE nth > 1 AND at >= :from
            UNION ALL SELECT at, 0, 0, outcome != 'stopped', outcome = 'stopped' FROM breaches WHERE at >= :from AND NOT excused
            UNION ALL SELECT at, 1, 0, 0, 0 FROM prompts WHERE at >= :from
        )
        SELECT min((at - :from) / :week, :last), sum(prompt), sum(repeat), sum(breach), sum(stopped) FROM events GROUP BY 1";
    let Some((first, last)) = span(index)? else { return Ok(Vec::new()) };
    // Time began on a Thursday.
    let monday = |at: i64| at - (at + 3 * 86_400).rem_euclid(WEEK);
    let from = monday(first).max(monday(last) - (most - 1) * WEEK);
    let starts = (from..=last).step_by(WEEK as usize);
    let mut weeks = Vec::from_iter(starts.map(|start| Week { start, ..Week::default() }));
    let params = json!({ "from": from, "week": WEEK, "last": weeks.len() - 1 });
    for (n, prompts, repeats, breaches, stopped) in
        index.rows::<(usize, _, _, _, _)>(SQL, params)?
    {
        weeks[n] = Week { prompts, repeats, breaches, stopped, ..weeks[n] };
    }
    Ok(weeks)
}
