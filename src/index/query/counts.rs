//! The ledger in numbers.

use serde::{Deserialize, Serialize};

use super::rules::leading::LEADS;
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
    /// These count a rule once, however often it was said. Decisions are among `rules`.
    pub rules: usize,
    pub hard_rules: usize,
    pub decisions: usize,
    /// Rules that a later one differs from.
    pub later_differs: usize,
    /// Global rules that bind only someone else, and are not among `rules`.
    pub others_rules: usize,
    pub habits: usize,
    pub todo: usize,
    pub open_questions: usize,
    pub open_conflicts: usize,
    /// When the newest prompt was said, in Unix seconds.
    pub newest_at: Option<i64>,
}

/// The few of [`Counts`] that wait for someone.
#[derive(Default, Deserialize)]
pub struct Pending {
    pub unjudged: usize,
    pub set_aside: usize,
    pub open_conflicts: usize,
}

const PENDING: &str =
    "SELECT count(*) - count(set_aside) AS unjudged, count(set_aside) AS set_aside,
    (SELECT count(*) FROM conflicts WHERE NOT settled) AS open_conflicts FROM _queue";

pub fn pending(index: &Index) -> Result<Pending> {
    Ok(index.row(PENDING, ())?.unwrap_or_default())
}

pub fn counts(index: &Index) -> Result<Counts> {
    let sql = format!(
        "SELECT pending.*, rules.*, (SELECT count(*) FROM prompts) AS prompts,
        (SELECT count(*) FROM judgements WHERE excludes) AS excluded,
        (SELECT count(*) FROM items) AS items,
        (SELECT count(*) FROM _rules WHERE superseded = 0) AS live_parameters,
        (SELECT count FROM possibility_count) AS possibility_count,
        (SELECT count(*) FROM _rules r INDEXED BY _rules_of_key WHERE key IS NOT NULL AND {LEADS}
            AND EXISTS (SELECT 1 FROM _rules WHERE leads = 1 AND key = r.key AND reach = r.reach AND item != r.item)
            AND EXISTS (SELECT 1 FROM _differing WHERE item = r.item AND later_reach = reach)) AS later_differs,
        (SELECT count(*) FROM habits WHERE coalesce(speaker, :me) IS :me) AS habits,
        (SELECT count(*) FROM (SELECT DISTINCT owner, meaning FROM _rules
                               WHERE reach = '*' AND superseded = 0 AND coalesce(owner, :me) IS NOT :me)) AS others_rules,
        (SELECT count(*) FROM _todo) AS todo,
        (SELECT count(*) FROM _questions) AS open_questions,
        (SELECT max(at) FROM prompts) AS newest_at
        FROM ({PENDING}) pending,
             (SELECT count(*) AS rules, count(*) FILTER (WHERE weight = 'hard') AS hard_rules,
                     count(*) FILTER (WHERE class = 'decision') AS decisions FROM _rules r WHERE {LEADS}) rules"
    );
    Ok(index.row(&sql, serde_json::json!({}))?.unwrap_or_default())
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Project {
    pub project: Option<String>,
    pub prompts: usize,
    pub unjudged: usize,
    pub rules: usize,
    pub todo: usize,
    pub questions: usize,
    /// When it was last spoken to, in Unix seconds.
    pub last_at: i64,
}

/// Every project, the most recent first.
pub fn projects(index: &Index) -> Result<Vec<Project>> {
    const SQL: &str = "SELECT project, sum(prompts) AS prompts, sum(unjudged) AS unjudged, sum(rules) AS rules,
               sum(todo) AS todo, sum(questions) AS questions, max(at) AS last_at
        FROM (SELECT project, count(*) AS prompts, 0 AS unjudged, 0 AS rules, 0 AS todo, 0 AS questions, max(at) AS at FROM prompts GROUP BY 1
              UNION ALL SELECT project, 0, count(*), 0, 0, 0, NULL FROM unjudged GROUP BY 1
              UNION ALL SELECT project, 0, 0, count(*), 0, 0, NULL FROM _rules WHERE superseded = 0 GROUP BY 1
              UNION ALL SELECT p.project, 0, 0, 0, count(*), 0, NULL FROM _todo t CROSS JOIN prompts p ON p.id = t.prompt_id GROUP BY 1
              UNION ALL SELECT p.project, 0, 0, 0, 0, count(*), NULL FROM _questions q CROSS JOIN prompts p ON p.id = q.prompt_id GROUP BY 1)
        GROUP BY project ORDER BY last_at DESC, project";
    index.rows(SQL, ())
}

pub fn project_names(index: &Index) -> Result<Vec<String>> {
    index.rows("SELECT DISTINCT project FROM _projects WHERE project IS NOT NULL ORDER BY 1", ())
}

/// Every folder, remote and project name that something was said in.
pub fn place_names(index: &Index) -> Result<Vec<String>> {
    index.rows("SELECT value FROM _projects, json_each(place) UNION SELECT project FROM _projects WHERE project IS NOT NULL", ())
}

/// A prompt that the judge kept failing on.
#[derive(Serialize, Deserialize)]
pub struct SetAside {
    pub id: String,
    pub reason: String,
}

pub fn set_aside(index: &Index) -> Result<Vec<SetAside>> {
    index.rows("SELECT id, set_aside AS reason FROM unjudged WHERE set_aside IS NOT NULL ORDER BY at DESC, id", ())
}
