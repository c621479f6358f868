//! The statements of instruction files, and how their rules meet the spoken ones.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::index::Index;
use crate::record::{ItemId, Place, Prompt, PromptId, Scope, Weight};

pub const SOURCE: &str = "instructions";

/// A statement as the ledger has it.
#[derive(Clone, Debug, Deserialize)]
pub struct Known {
    pub id: PromptId,
    pub text: String,
    pub at: i64,
    pub project: Option<String>,
    pub file: String,
    pub session: String,
    pub speaker: Option<String>,
    pub steps: u32,
    /// The commit or the folder in which it was found gone.
    pub gone_at: Option<String>,
}

impl Known {
    pub fn of(prompt: &Prompt, project: Option<String>) -> Self {
        let Prompt { id, text_raw: text, source_file: file, session, speaker, steps, .. } =
            prompt.clone();
        Self {
            id,
            text,
            at: prompt.at.as_second(),
            project,
            file,
            session,
            speaker,
            steps,
            gone_at: None,
        }
    }
}

pub fn known(index: &Index) -> Result<Vec<Known>> {
    const SQL: &str = "SELECT p.id, p.text_raw AS text, p.at, p.project, p.source_file AS file, p.session, p.speaker,
               r.steps, (SELECT seen_at FROM _vanished WHERE prompt_id = p.id) AS gone_at
        FROM prompts p CROSS JOIN _prompts r ON r.n = p.rowid WHERE p.source = 'instructions'";
    index.rows(SQL, ())
}

/// Everywhere that something was said.
pub fn places(index: &Index) -> Result<Vec<Place>> {
    let places = index.rows::<String>("SELECT place FROM _projects", ())?;
    Ok(places.iter().filter_map(|place| serde_json::from_str(place).ok()).collect())
}

/// Whether a record whose id starts with `prefix` was undone.
pub fn was_undone(index: &Index, prefix: &str) -> Result<bool> {
    Ok(index.count("SELECT count(*) FROM _gone WHERE id >= ?1 AND id < ?1 || 'g'", [prefix])? > 0)
}

/// The stamp with which an import noted `key` as seen.
pub fn stamp(index: &Index, key: &str) -> Result<Option<String>> {
    index.row("SELECT stamp FROM _seen WHERE path = ?1", [key])
}

pub fn is_any(index: &Index) -> Result<bool> {
    Ok(index.count("SELECT EXISTS (SELECT 1 FROM prompts WHERE source = 'instructions')", ())? > 0)
}

pub fn items_of(index: &Index, statements: &[PromptId]) -> Result<HashSet<ItemId>> {
    const SQL: &str =
        "SELECT i.id FROM json_each(?1) given CROSS JOIN items i ON i.prompt_id = given.value";
    Ok(index.rows(SQL, [statements])?.into_iter().collect())
}

/// A rule that an instruction file has now, whether or not it still binds.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct WrittenRule {
    pub item_id: ItemId,
    pub prompt_id: PromptId,
    pub body: String,
    pub weight: Weight,
    pub scope: Scope,
    pub topic: Option<String>,
    pub resolved_to: Option<String>,
    pub project: Option<String>,
    pub at: i64,
    pub file: String,
    pub line: u32,
    /// Where it was imported from. None for the user's own file.
    #[serde(skip_serializing)]
    pub top: Option<String>,
}

/// Those that bind this user in `project`, or anywhere, in the order of their files.
pub fn rules(index: &Index, project: Option<&str>) -> Result<Vec<WrittenRule>> {
    const SQL: &str = "SELECT i.id AS item_id, i.prompt_id, i.body, i.weight, i.scope, i.topic, i.resolved_to,
               p.project, p.at, p.source_file AS file, p.turn AS line, p.cwd AS top
        FROM prompts p INDEXED BY _prompts_written CROSS JOIN items i ON i.prompt_id = p.id
        WHERE p.source = 'instructions' AND i.kind = 'parameter' AND i.status NOT IN ('dropped', 'needs_review')
          AND coalesce(p.speaker, :me) IS :me AND (:project IS NULL OR p.project = :project OR i.scope = 'global')
        ORDER BY p.project, file, line, i.position";
    index.rows(SQL, serde_json::json!({"project": project}))
}

/// Something said that goes against a written rule.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Against {
    pub item_id: ItemId,
    pub body: String,
    pub at: i64,
    #[serde(skip_serializing)]
    pub topic: Option<String>,
    #[serde(skip_serializing)]
    pub project: Option<String>,
}

/// The newest item that is linked as superseding `item`, or as in an unsettled conflict with it.
pub fn linked_against(index: &Index, item: &ItemId) -> Result<Option<Against>> {
    const SQL: &str = "SELECT id AS item_id, body, at, topic, project FROM items_said WHERE id IN (
            SELECT by_item_id FROM superseded WHERE item_id = ?1
            UNION SELECT other_item_id FROM conflicts WHERE item_id = ?1 AND NOT settled
            UNION SELECT item_id FROM conflicts WHERE other_item_id = ?1 AND NOT settled)
        ORDER BY at DESC LIMIT 1";
    index.row(SQL, [item])
}

/// Newest first.
pub fn exceptions(index: &Index) -> Result<Vec<Against>> {
    const SQL: &str = "SELECT id AS item_id, body, at, topic, project FROM items_said
        WHERE class = 'exception' AND topic IS NOT NULL AND weight != 'retracted' AND status != 'dropped' ORDER BY at DESC";
    index.rows(SQL, ())
}

/// The items of statements that are in no repository.
pub fn private_items(index: &Index) -> Result<HashSet<ItemId>> {
    const SQL: &str = "SELECT i.id FROM prompts p INDEXED BY _prompts_written CROSS JOIN items i ON i.prompt_id = p.id
        WHERE p.source = 'instructions' AND p.channel != 'tracked'";
    Ok(index.rows(SQL, ())?.into_iter().collect())
}
