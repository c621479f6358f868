//! Asking the model, with no lock on the ledger, and never twice for one thing.

use serde_json::Value;

use super::waiting::{self, SavedReply};
use crate::error::Result;
use crate::ledger::Ledger;
use crate::librarian::{Asked, PendingWork};
use crate::model::{self, Client, Usage};

/// This many failed calls in a row is the model's fault, not the candidates'.
const PATIENCE: usize = 3;

/// One call and what came of it.
pub struct Exchange {
    pub asked: Asked,
    pub reply: Result<Vec<Value>, FailedCall>,
}

pub struct FailedCall {
    pub reason: String,
    pub may_be_the_input: bool,
}

#[derive(Default)]
pub struct ModelReplies {
    pub exchanges: Vec<Exchange>,
    pub model: String,
    pub calls: usize,
    pub usage: Usage,
    /// What ended the run early, such as a cap.
    pub stopped: Option<model::Error>,
}

impl ModelReplies {
    /// The replies that an interrupted run paid for. `work` is left with the rest of `most` candidates.
    pub fn saved(ledger: &Ledger, client: &Client, work: &mut PendingWork, most: usize) -> Self {
        let mut replies = Self { model: client.name(), ..Self::default() };
        let before = work.candidates();
        for (_, SavedReply { model, asked, entries, usage }) in waiting::replies(ledger).all() {
            if model == replies.model && work.strike_off(&asked) {
                work.apply(&asked, &entries);
                replies.exchanges.push(Exchange { asked, reply: Ok(entries) });
                (replies.calls, replies.usage) = (replies.calls + 1, replies.usage + usage);
            }
        }
        work.truncate(most.saturating_sub(before - work.candidates()));
        replies
    }

    /// Makes the calls in turn, so that each sees what the earlier ones made.
    pub fn ask(&mut self, ledger: &Ledger, client: &Client, mut work: PendingWork) -> Result<()> {
        let mut failures = 0;
        while let Some((request, asked)) =
            work.next_call().filter(|_| failures < PATIENCE && self.stopped.is_none())
        {
            let (usage, reply) = match client.ask(&request) {
                Ok(reply) => {
                    let failed = |reason| FailedCall { reason, may_be_the_input: true };
                    (reply.usage, reply.entries().map_err(|why| failed(why.to_string())))
                }
                Err(error) => {
                    let is_billed = matches!(error, model::Error::Timeout(_));
                    let usage =
                        if is_billed { client.estimate(&request) } else { Usage::default() };
                    let (reason, may_be_the_input) = (error.to_string(), error.may_be_the_input());
                    self.stopped = (!may_be_the_input).then_some(error);
                    (usage, Err(FailedCall { reason, may_be_the_input }))
                }
            };
            self.usage = self.usage + usage;
            self.calls += usize::from(!matches!(self.stopped, Some(model::Error::Cap(_))));
            failures = if reply.is_ok() { 0 } else { failures + 1 };
            if let Ok(entries) = &reply {
                let (model, asked, entries) = (self.model.clone(), asked.clone(), entries.clone());
                work.apply(&asked, &entries);
                waiting::save(ledger, &SavedReply { model, asked, entries, usage })?;
            }
            self.exchanges.push(Exchange { asked, reply });
        }
        Ok(())
    }
}
