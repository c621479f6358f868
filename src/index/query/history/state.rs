//! What a comparison of two states of the ledger reads of each.

use std::collections::{BTreeMap, HashMap, HashSet};

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::index::{Index, Inert};
use crate::record::{ItemId, PromptId, Scope, Weight, hashed};

#[derive(Debug, Serialize, Deserialize)]
pub struct Exclusion {
    pub prompt_id: PromptId,
    pub item_id: ItemId,
    pub text_raw: String,
    pub reason: Option<String>,
    /// False if a judge dropped it.
    pub noise: bool,
    pub judged_by: String,
    pub project: Option<String>,
    pub at: i64,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Said {
    pub prompt_id: PromptId,
    pub text_raw: String,
}

#[derive(Debug, Serialize)]
pub struct Flagged {
    pub id: ItemId,
    pub body: String,
    pub text_raw: String,
    pub reasons: String,
}

/// A rule that is reworded or weighed anew leaves in one form and enters in the other.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Rule {
    pub id: ItemId,
    pub body: String,
    pub weight: Weight,
    pub scope: Scope,
    pub project: Option<String>,
    /// Named only where the ledger has several.
    #[serde(default)]
    pub speaker: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Decided {
    pub change: String,
    pub target: String,
    pub value: Option<String>,
    pub other: Option<String>,
    pub about: String,
    pub why: Option<String>,
    pub made_by: String,
    pub made_at: i64,
}

/// As much of one state as a comparison needs, so that one scratch index can serve both sides.
pub struct State {
    /// These three can hold every id, and are only counted, so they hold [`hashed`] ones.
    pub prompts: HashSet<u64>,
    pub judgements: HashSet<u64>,
    pub queued: HashSet<u64>,
    pub excluded: HashSet<String>,
    pub vetoed: HashSet<String>,
    pub rules: Vec<Rule>,
    pub decisions: Vec<Decided>,
    pub closings: Vec<Decided>,
    /// The wording and the patterns, as JSON, of each item that has any.
    pub patterns: BTreeMap<ItemId, (String, String)>,
    pub inert: Vec<Inert>,
    /// How many items are open, and how many of those are questions.
    pub open: (usize, usize),
    pub skill_events: usize,
    /// Of the rules, where there is more than one person. Naming one changes no rule.
    pub speakers: HashMap<ItemId, String>,
}

impl State {
    pub fn of(index: &Index) -> Result<Self> {
        const EXCLUDED: &str =
            "SELECT j.prompt_id FROM judgements j CROSS JOIN items i ON i.prompt_id = j.prompt_id
            WHERE j.excludes AND i.position = 0 AND i.status = 'dropped'";
        const VETOED: &str = "SELECT k.prompt_id FROM _decisions d CROSS JOIN prompt_ids k ON k.id = d.target WHERE d.kind = 'exempt'";
        const RULES: &str = "SELECT i.id, i.body, i.weight, i.scope, r.project FROM _rules r CROSS JOIN items i ON i.rowid = r.item
            WHERE r.superseded = 0 ORDER BY r.weight, r.at DESC, i.id";
        const DECISIONS: &str = "SELECT * FROM changes WHERE change NOT IN ('undone', 'veto', 'exempt', 'speaker') AND target NOT GLOB 'at-*' ORDER BY seq, made_at, id";
        const CLOSINGS: &str = "SELECT 'status' AS change, i.id AS target, i.status AS value, NULL AS other, i.body AS about,
                i.status_reason AS why, j.judged_by AS made_by, j.judged_at AS made_at
            FROM items i CROSS JOIN judgements j ON j.prompt_id = i.closed_by
            WHERE i.id IN (SELECT item FROM _closings) ORDER BY made_at, target";
        const SPEAKERS: &str =
            "SELECT item_id, speaker FROM _rules WHERE ?1 AND speaker IS NOT NULL";
        const PATTERNS: &str = "SELECT id, body, broken_by FROM items WHERE broken_by IS NOT NULL";
        const OPEN: &str = "SELECT count(*), count(*) FILTER (WHERE kind = 'question') FROM items WHERE status = 'open'";
        let ids = |sql| index.rows(sql, ()).map(HashSet::from_iter);
        let hashes = |sql| {
            let mut hashes = HashSet::new();
            index.each(sql, (), |id: String| {
                hashes.insert(hashed(&id));
                Ok::<_, Error>(())
            })?;
            Ok::<_, Error>(hashes)
        };
        index.consistently(|| {
            Ok(Self {
                prompts: hashes("SELECT id FROM prompts")?,
                judgements: hashes("SELECT id FROM judgements WHERE NOT noise")?,
                queued: hashes("SELECT prompt_id FROM _queue")?,
                excluded: ids(EXCLUDED)?,
                vetoed: ids(VETOED)?,
                rules: index.rows(RULES, ())?,
                decisions: index.rows(DECISIONS, ())?,
                closings: index.rows(CLOSINGS, ())?,
                patterns: (index.rows(PATTERNS, ())?.into_iter())
                    .map(|(id, body, json)| (id, (body, json)))
                    .collect(),
                inert: index.inert()?,
                speakers: HashMap::from_iter(index.rows(SPEAKERS, [index.is_shared()?])?),
                skill_events: index.count("SELECT count(*) FROM skill_events", ())?,
                open: index.row(OPEN, ())?.unwrap_or_default(),
            })
        })
    }
}

pub fn exclusions(index: &Index, prompts: &HashSet<String>) -> Result<Vec<Exclusion>> {
    const SQL: &str =
        "SELECT x.* FROM json_each(?1) id CROSS JOIN exclusions x ON x.prompt_id = id.value
        ORDER BY x.at DESC, x.prompt_id";
    index.rows(SQL, [prompts])
}

pub fn said(index: &Index, prompts: &HashSet<String>) -> Result<Vec<Said>> {
    const SQL: &str = "SELECT p.id AS prompt_id, p.text_raw FROM json_each(?1) id CROSS JOIN prompts p ON p.id = id.value
        ORDER BY p.at DESC, p.id";
    index.rows(SQL, [prompts])
}

/// The doubted items of `judgements`, which are among [`State::judgements`].
pub fn flagged(index: &Index, judgements: &HashSet<u64>) -> Result<Vec<Flagged>> {
    const SQL: &str = "SELECT j.id, n.id, n.body, n.text_raw, n.reasons
        FROM needs_review n CROSS JOIN judgements j ON j.prompt_id = n.prompt_id ORDER BY n.at DESC, n.id";
    let mut flagged = Vec::new();
    if !judgements.is_empty() {
        index.each(SQL, (), |(judgement, id, body, text_raw, reasons): (String, _, _, _, _)| {
            let is_wanted = judgements.contains(&hashed(&judgement));
            flagged.extend(is_wanted.then_some(Flagged { id, body, text_raw, reasons }));
            Ok::<_, Error>(())
        })?;
    }
    Ok(flagged)
}
