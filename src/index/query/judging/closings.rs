//! What decides whether a prompt may close an item.

use serde::Deserialize;

use crate::error::Result;
use crate::index::Index;
use crate::record::{ItemId, Kind, PromptId};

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
pub(super) fn is_before(one: (&str, i64, u32), other: (&str, i64, u32)) -> bool {
    if one.0 == other.0 { one < other } else { one.1 <= other.1 }
}

pub fn moment(index: &Index, prompt: &str) -> Result<Option<Moment>> {
    const SQL: &str = "SELECT project, session, at, turn
        FROM prompt_ids k CROSS JOIN prompts p ON p.id = k.prompt_id WHERE k.id = ?1";
    index.row(SQL, [prompt])
}

/// An item that a closing names.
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
