//! Takes back a drop.

use serde::Serialize;

use super::Decisions;
use super::resolve::{Id, short};
use super::views::{self, ItemRow};
use crate::error::Result;
use crate::record::{Decision, ItemId, PromptId, Status};

#[derive(Debug, PartialEq, Serialize)]
#[serde(tag = "outcome", rename_all = "snake_case")]
pub enum Restored {
    /// The prompt is back in the queue, and is never noise again.
    Queued {
        id: PromptId,
    },
    /// The item has the status that it had before it was dropped.
    Status {
        id: ItemId,
        status: Status,
    },
    NotDropped {
        id: String,
    },
}

impl Decisions<'_> {
    pub fn restore(&mut self, id: &Id, why: Option<&str>) -> Result<Vec<Restored>> {
        let (given, items) = match id {
            Id::Item(id) => (id.as_str(), vec![views::item(self.index, id)?]),
            Id::Prompt(id) => (id.as_str(), views::items_of(self.index, id)?),
        };
        let mut restored = Vec::new();
        if let Id::Prompt(prompt) = id
            && self.index.count(WAITS_AS_NOISE_OR_ASIDE, [prompt])? > 0
        {
            restored.push(self.requeue(prompt, why)?);
        }
        for item in items.iter().filter(|item| item.status == Status::Dropped) {
            restored.push(self.restore_item(item, why)?);
        }
        restored.dedup();
        if restored.is_empty() {
            restored.push(Restored::NotDropped { id: given.to_owned() });
        }
        Ok(restored)
    }

    fn restore_item(&mut self, item: &ItemRow, why: Option<&str>) -> Result<Restored> {
        const STATUSES: &str = "SELECT status, reason FROM (
                SELECT value AS status, why AS reason, seq, at, id FROM _decisions WHERE target = ?1 AND kind = 'status'
                UNION ALL SELECT r.status, r.status_reason, -1, 0, '' FROM items i JOIN _items r ON r.n = i.rowid WHERE i.id = ?1)
            WHERE status != 'dropped' ORDER BY seq DESC, at DESC, id DESC LIMIT 1";
        let earlier: Option<(Status, Option<String>)> = self.index.row(STATUSES, [&item.id])?;
        let is_excluded = self
            .index
            .count("SELECT excludes FROM judgements WHERE prompt_id = ?1", [&item.prompt_id])?
            > 0;
        if is_excluded && earlier.is_none() {
            return self.requeue(&item.prompt_id, why);
        }
        let (status, reason) = earlier.unwrap_or_default();
        let line = format!("Restore {} to {status}", short(item.id.as_str()));
        self.record(
            Decision::Status { item: item.id.clone(), status },
            &item.body,
            why.or(reason.as_deref()),
            line,
        );
        Ok(Restored::Status { id: item.id.clone(), status })
    }

    fn requeue(&mut self, prompt: &PromptId, why: Option<&str>) -> Result<Restored> {
        let vetoes = self.index.rows(
            "SELECT DISTINCT id FROM _counted WHERE prompt_id = ?1 AND excludes ORDER BY id",
            [prompt],
        )?;
        let said: String = self
            .index
            .row("SELECT text_raw FROM prompts WHERE id = ?1", [prompt])?
            .unwrap_or_default();
        let line = format!("Restore {}", short(prompt.as_str()));
        self.record(Decision::Exempt { prompt: prompt.clone(), vetoes }, &said, why, line);
        Ok(Restored::Queued { id: prompt.clone() })
    }
}

const WAITS_AS_NOISE_OR_ASIDE: &str =
    "SELECT count(*) FROM _queue WHERE prompt_id = ?1 AND (NOT exempt OR set_aside IS NOT NULL)";
