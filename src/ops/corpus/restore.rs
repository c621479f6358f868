//! Takes back a drop.

use serde::Serialize;

use super::resolve::{self, Id, short};
use super::views::{self, ItemRow};
use super::{Decisions, Request};
use crate::error::Result;
use crate::format::markers::Markers;
use crate::index::query::{items, show};
use crate::ledger::{Ledger, Written};
use crate::record::{Decision, ItemId, PromptId, Status};
use crate::store::Transaction;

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

#[derive(Serialize)]
pub struct Restorations {
    pub restored: Vec<Restored>,
}

/// The ids of `request` may be prompts' too. A rule that was dropped whole comes back whole.
pub fn restore(ledger: &mut Ledger, request: &Request) -> Result<Written<Restorations>> {
    request.by_the_person("restore what was dropped")?;
    ledger.write(|ledger, tx| {
        let (mut decisions, mut restored) = (Decisions::new(ledger, tx)?, Vec::new());
        for given in &request.ids {
            restored.extend(decisions.restore(request, &resolve::any(ledger.index(), given)?)?);
        }
        decisions.finish("restore").map(|()| Restorations { restored })
    })
}

/// Returns to the queue those of `prompts` that an earlier release dropped for a marker which only
/// stands in output that the person pasted.
pub fn requeue_pastes(ledger: &Ledger, tx: &Transaction, prompts: &[PromptId]) -> Result<()> {
    let (index, markers) = (ledger.index(), Markers::new(&ledger.config()?.noise));
    let mut decisions = None;
    for prompt in prompts {
        let is_for_a_marker = |item: &ItemRow| {
            let reason = item.status_reason.as_deref().unwrap_or_default();
            let marker = reason.strip_prefix("noise: the marker ");
            marker.is_some_and(|marker| markers.has(marker))
                && markers.find(&item.text_raw).is_none()
        };
        if items::is_excluded(index, prompt)?
            && views::items_of(index, prompt)?.iter().any(is_for_a_marker)
        {
            let decisions = match &mut decisions {
                Some(decisions) => decisions,
                none => none.insert(Decisions::new(ledger, tx)?),
            };
            decisions.requeue(prompt, Some("the marker is in pasted output"))?;
        }
    }
    decisions.map_or(Ok(()), |decisions| decisions.finish("restore"))
}

impl Decisions<'_> {
    fn restore(&mut self, request: &Request, id: &Id) -> Result<Vec<Restored>> {
        let why = request.why;
        let (given, items) = match id {
            Id::Item(id) => {
                (id.as_str(), request.sayings(self.index, views::item(self.index, id)?)?)
            }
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
