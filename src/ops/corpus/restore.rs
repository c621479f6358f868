//! Takes back a drop.

use serde::Serialize;

use super::Decisions;
use super::resolve::{Id, short};
use super::views::{self, ItemRow};
use crate::error::Result;
use crate::index::query::{items, show};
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
            && items::is_at_risk(self.index, prompt)?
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
        let earlier = items::undropped_status(self.index, &item.id)?;
        if earlier.is_none() && items::is_excluded(self.index, &item.prompt_id)? {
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
        let counted = items::counted_judgements(self.index, prompt)?.into_iter();
        let vetoes = counted.filter_map(|(id, excludes)| excludes.then_some(id)).collect();
        let said = show::prompt(self.index, prompt)?.text_raw;
        let line = format!("Restore {}", short(prompt.as_str()));
        self.record(Decision::Exempt { prompt: prompt.clone(), vetoes }, &said, why, line);
        Ok(Restored::Queued { id: prompt.clone() })
    }
}
