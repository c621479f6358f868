//! The one change to an item that an agent may make.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::Tool;
use crate::error::Result;
use crate::ledger::Ledger;
use crate::ops::corpus::{self, Actor, Amendment, Request};
use crate::record::{Status, words};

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
        let request = Request {
            actor: Actor::Agent(caller),
            ..Request::of(&self.id, Some(self.evidence.trim()))
        };
        let written = corpus::amend(ledger, &request, Amendment::Status(status))?;
        let marked = json!({"id": written.report.named[0], "status": status, "marked_by": caller});
        Ok(json!(written.with(marked)))
    }
}
