//! The judgements that a prompt already has.

use serde::Deserialize;

use crate::error::Result;
use crate::index::Index;
use crate::record::{Class, ClosedAs, ItemId, JudgementId, Kind, PromptId, Scope, Status, Weight};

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
