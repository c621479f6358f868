//! What a decision about items, or the noise pass, has to know first.

use serde::Deserialize;

use crate::error::{Error, Result};
use crate::index::Index;
use crate::record::{Item, ItemId, JudgementId, PromptId, Relation, Status};

#[derive(Clone, Copy)]
pub enum Ids {
    Items,
    Prompts,
    Sessions,
}

/// A few ids that start with `start`, each with the id that it stands for.
pub fn starting(index: &Index, ids: Ids, start: &str) -> Result<Vec<(String, String)>> {
    let (id, stands_for, table) = match ids {
        Ids::Items => ("id", "id", "items"),
        Ids::Prompts => ("id", "prompt_id", "prompt_ids"),
        Ids::Sessions => ("session", "session", "prompts"),
    };
    // No id holds the highest character.
    let sql = format!(
        "SELECT DISTINCT {id}, {stands_for} FROM {table} WHERE {id} >= ?1 AND {id} < ?1 || char(1114111) ORDER BY 1 LIMIT 6"
    );
    index.rows(&sql, [start])
}

pub fn highest_seq(index: &Index) -> Result<u32> {
    Ok(index.row::<Option<u32>>("SELECT max(seq) FROM _changes", ())?.flatten().unwrap_or(0))
}

/// Inert links count too: one can be unlinked, and could come alive as part of a cycle.
pub fn link_targets(index: &Index, item: &ItemId, relation: Relation) -> Result<Vec<ItemId>> {
    const SQL: &str = "SELECT other_item_id FROM links WHERE item_id = ?1 AND relation = ?2
        UNION SELECT other_item_id FROM inert WHERE item_id = ?1 AND change = ?2";
    index.rows(SQL, (item, relation))
}

/// The status that `item` last had before it was dropped, with its reason.
pub fn undropped_status(index: &Index, item: &ItemId) -> Result<Option<(Status, Option<String>)>> {
    const SQL: &str = "SELECT status, reason FROM (
            SELECT value AS status, why AS reason, seq, at, id FROM _decisions WHERE target = ?1 AND kind = 'status'
            UNION ALL SELECT r.status, r.status_reason, -1, 0, '' FROM items i JOIN _items r ON r.n = i.rowid WHERE i.id = ?1)
        WHERE status != 'dropped' ORDER BY seq DESC, at DESC, id DESC LIMIT 1";
    index.row(SQL, [item])
}

/// Whether the judgement that stands drops the whole prompt.
pub fn is_excluded(index: &Index, prompt: &PromptId) -> Result<bool> {
    Ok(index.count("SELECT excludes FROM judgements WHERE prompt_id = ?1", [prompt])? > 0)
}

/// Whether an unjudged prompt is set aside, or could still be taken for noise.
pub fn is_at_risk(index: &Index, prompt: &PromptId) -> Result<bool> {
    const SQL: &str = "SELECT count(*) FROM _queue WHERE prompt_id = ?1 AND (NOT exempt OR set_aside IS NOT NULL)";
    Ok(index.count(SQL, [prompt])? > 0)
}

/// The judgements of `prompt` that were neither undone nor vetoed, and whether each drops it whole.
pub fn counted_judgements(index: &Index, prompt: &PromptId) -> Result<Vec<(JudgementId, bool)>> {
    index.rows(
        "SELECT DISTINCT id, excludes FROM _counted WHERE prompt_id = ?1 ORDER BY id",
        [prompt],
    )
}

pub fn was_undone(index: &Index, record: &str) -> Result<bool> {
    Ok(index.count("SELECT count(*) FROM _gone WHERE id = ?1", [record])? > 0)
}

/// The ids of purged prompts, each with its trace.
pub fn purged(index: &Index) -> Result<Vec<(String, Option<String>)>> {
    index.rows("SELECT target, value FROM _changes WHERE kind = 'purged'", ())
}

/// A live rule from `session` that is just like `item`, and binds `project`.
pub fn stated(
    index: &Index,
    session: &str,
    item: &Item,
    project: Option<&str>,
) -> Result<Option<ItemId>> {
    const SQL: &str = "SELECT i.id FROM prompts p CROSS JOIN items i ON i.prompt_id = p.id CROSS JOIN _rules r ON r.item = i.rowid
        WHERE p.session = ?1 AND NOT r.superseded AND i.body = ?2 AND i.weight = ?3 AND i.scope = ?4
          AND iif(i.scope = 'global', coalesce(p.speaker, ?7) IS ?7, p.project IS ?5) AND i.resolved_to IS ?6";
    index.row(
        SQL,
        (session, &item.body, item.weight, item.scope, project, &item.resolved_to, &index.reader),
    )
}

pub fn turns_in(index: &Index, session: &str) -> Result<u32> {
    Ok(index.row("SELECT count(*) FROM prompts WHERE session = ?1", [session])?.unwrap_or(0))
}

#[derive(Deserialize)]
pub struct Droppable {
    pub id: PromptId,
    pub text_raw: String,
    pub machine: Option<String>,
}

/// The unjudged prompts, or all of one conversation that are not dropped, but for the exempt.
pub fn each_droppable(
    index: &Index,
    session: Option<&str>,
    visit: impl FnMut(Droppable) -> Result<()>,
) -> Result<()> {
    const UNJUDGED: &str = "SELECT id, text_raw, machine FROM unjudged WHERE NOT exempt ORDER BY at, session, turn, id";
    const CONVERSATION: &str = "SELECT p.id, p.text_raw, p.machine FROM prompts p WHERE p.session = ?1
        AND NOT EXISTS (SELECT 1 FROM judgements WHERE prompt_id = p.id AND excludes)
        AND NOT EXISTS (SELECT 1 FROM prompt_ids k JOIN _decisions d ON d.target = k.id WHERE k.prompt_id = p.id AND d.kind = 'exempt')
        ORDER BY p.at, p.turn, p.id";
    index.each::<_, Error>(
        if session.is_some() { CONVERSATION } else { UNJUDGED },
        [session],
        visit,
    )
}

/// The rows of `needs_review` with their reasons, newest first. What is global counts in every project.
pub fn flagged(index: &Index, project: Option<&str>) -> Result<Vec<(ItemId, String)>> {
    const SQL: &str = "SELECT id, reasons FROM needs_review
        WHERE ?1 IS NULL OR project = ?1 OR scope = 'global' ORDER BY at DESC, prompt_id, position";
    index.rows(SQL, [project])
}

pub fn count_flagged(index: &Index) -> Result<usize> {
    const SQL: &str = "SELECT count(*) FROM _doubts
        WHERE item NOT IN (SELECT i.rowid FROM superseded s CROSS JOIN items i ON i.id = s.item_id)";
    index.count(SQL, ())
}

/// The pairs that a person has looked at: those in conflict, those that both stand, and those whose
/// conflict was taken back.
pub fn decided_pairs(index: &Index) -> Result<Vec<(ItemId, ItemId)>> {
    const SQL: &str = "SELECT item_id, other_item_id FROM links WHERE relation = 'conflicts_with'
        UNION ALL SELECT target, other FROM _decisions WHERE kind = 'both_stand' OR kind = 'unlink' AND value = 'conflicts_with'";
    index.rows(SQL, ())
}

pub fn both_stand(index: &Index, a: &ItemId, b: &ItemId) -> Result<bool> {
    const SQL: &str = "SELECT count(*) FROM _decisions WHERE kind = 'both_stand' AND target IN (?1, ?2) AND other IN (?1, ?2)";
    Ok(index.count(SQL, [a, b])? > 0)
}

pub fn is_confirmed(index: &Index, item: &ItemId) -> Result<bool> {
    Ok(index
        .count("SELECT count(*) FROM _decisions WHERE target = ?1 AND kind = 'confirm'", [item])?
        > 0)
}
