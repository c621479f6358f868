//! The one change to an item that an agent may make.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::Tool;
use crate::error::{Error, Result};
use crate::ledger::Ledger;
use crate::ops::corpus::{Decisions, ItemRow, resolve, views};
use crate::record::{Kind, Status, Weight, words};

const LONGEST_EVIDENCE: usize = 2000;

words!(Progress {
    Acknowledged = "acknowledged",
    Acted = "acted",
    Resolved = "resolved",
});

#[derive(Deserialize, JsonSchema)]
pub struct Mark {
    /// The item's id.
    id: String,
    /// acted for work that is done, resolved for a question that is answered.
    status: Progress,
    /// What shows it: the commit, the test that passes, or the answer that you gave.
    evidence: String,
}

impl Tool for Mark {
    const NAME: &str = "mark";
    const DESCRIPTION: &str = "Record, under your own name and with evidence, that open work is \
        done or an open question answered. Rules cannot be marked.";
    const WRITES: bool = true;

    fn run(self, ledger: &mut Ledger, caller: &str) -> Result<Value> {
        let status = match self.status {
            Progress::Acknowledged => Status::Acknowledged,
            Progress::Acted => Status::Acted,
            Progress::Resolved => Status::Resolved,
        };
        let written = ledger.write(|ledger, tx| {
            let item = views::item(ledger.index(), &resolve::item(ledger.index(), &self.id)?)?;
            if let Some(reason) = self.refusal(&item, caller) {
                return Err(Error::Invalid(format!("{} was not marked: {reason}", item.id)));
            }
            let mut decisions = Decisions::new(ledger, tx)?.by(caller);
            decisions.mark(&item.id, status, Some(self.evidence.trim()))?;
            decisions.finish("mark")?;
            Ok(json!({"id": item.id, "status": status, "marked_by": caller}))
        })?;
        Ok(json!(written))
    }
}

impl Mark {
    fn refusal(&self, item: &ItemRow, caller: &str) -> Option<String> {
        let is_open = matches!(item.status, Status::Open | Status::Acknowledged);
        let is_own = item.marked_by.as_deref() == Some(caller);
        Some(if item.kind == Kind::Parameter {
            "it is a rule, and only the person can change one".to_owned()
        } else if item.weight == Weight::Retracted {
            "the person took it back".to_owned()
        } else if !is_open && !is_own {
            format!("it is {}, and only the person can change that", item.status)
        } else if self.evidence.trim().is_empty() {
            "the evidence is blank".to_owned()
        } else if self.evidence.chars().count() > LONGEST_EVIDENCE {
            format!("the evidence is over the limit of {LONGEST_EVIDENCE} characters")
        } else {
            return None;
        })
    }
}
