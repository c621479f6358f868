//! What a run has to ask, and the asking.

use std::collections::BTreeSet;

use serde_json::Value;

use super::draft::LibraryDraft;
use super::evidence::Evidence;
use super::plan::{self, Call};
use super::waiting;
use crate::clock;
use crate::error::Result;
use crate::ledger::Ledger;
use crate::model::{self, Client, Usage};
use crate::ops::skills::candidates::{self, Queued, Skipped};
use crate::ops::skills::{runs, uses};
use crate::record::{SkillName, digest};

pub const MOST_CANDIDATES: usize = 50;
/// After this many failures a candidate goes last and alone, where it can spoil no other's call.
const STRIKES: usize = 2;
/// This many failed calls in a row is the model's fault, not the candidates'.
const PATIENCE: usize = 3;

#[derive(Clone)]
pub struct PendingWork {
    library: LibraryDraft,
    evidence: Evidence,
    /// Candidates that may share a call, oldest first.
    together: Vec<Queued>,
    alone: Vec<Queued>,
    unasked: BTreeSet<SkillName>,
    pub skipped: Vec<Skipped>,
}

/// One call and what came of it.
pub(super) struct Exchange {
    pub candidates: Vec<String>,
    pub reply: Result<Vec<Value>, Failure>,
    pub reviewed: Vec<(SkillName, String)>,
    pub seen: Vec<String>,
}

pub(super) struct Failure {
    pub reason: String,
    pub may_be_the_input: bool,
}

#[derive(Default)]
pub struct ModelReplies {
    pub(super) exchanges: Vec<Exchange>,
    pub(super) skipped: Vec<Skipped>,
    pub(super) model: String,
    pub(super) calls: usize,
    pub usage: Usage,
    /// What ended the run early, such as a cap.
    pub stopped: Option<model::Error>,
}

impl PendingWork {
    /// `tried` are the candidates that this command has already failed with.
    pub fn read(ledger: &Ledger, tried: &BTreeSet<String>, most: usize) -> Result<Self> {
        let library = LibraryDraft::open(ledger, String::new(), clock::now())?;
        let runs = runs(ledger.index())?;
        let entries = library.books.values().map(|book| &book.entry);
        let evidence = Evidence::gather(entries, uses::of_trials(ledger)?, &runs, library.now);

        let strikes = waiting::all_strikes(ledger, &runs);
        let strikes =
            |queued: &Queued| strikes.get(&queued.file).copied().filter(|&n| n >= STRIKES);
        let queue = candidates::queue(ledger)?;
        let mut skipped = queue.skipped;
        let (mut together, too_large): (Vec<_>, Vec<_>) =
            queue.waiting.into_iter().partition(plan::fits);
        let reason = "it does not fit in a call";
        skipped.extend(
            too_large.into_iter().map(|q| Skipped { file: q.file, reason: reason.to_owned() }),
        );
        together.retain(|queued| !tried.contains(&queued.file));
        together.sort_by_key(strikes);
        together.truncate(most);
        let alone =
            together.split_off(together.partition_point(|queued| strikes(queued).is_none()));
        let unasked = evidence.concerns.keys().cloned().collect();
        Ok(Self { library, evidence, together, alone, unasked, skipped })
    }

    pub fn candidates(&self) -> usize {
        self.together.len() + self.alone.len()
    }

    /// How many skills have numbers that call for a quarantine.
    pub fn concerns(&self) -> usize {
        self.unasked.len()
    }

    /// What each call would use, if no reply changed the library.
    pub fn estimate(&self, client: &Client) -> Vec<Usage> {
        let mut work = self.clone();
        std::iter::from_fn(|| work.next_call()).map(|call| client.estimate(&call.request)).collect()
    }

    /// Makes the calls in turn, so that each sees what the earlier ones made.
    pub fn consult(mut self, ledger: &Ledger, client: &Client) -> Result<ModelReplies> {
        let replies = waiting::replies(ledger);
        let mut done = ModelReplies { model: client.name(), ..ModelReplies::default() };
        let mut failures = 0;
        while let Some(call) =
            self.next_call().filter(|_| failures < PATIENCE && done.stopped.is_none())
        {
            let key = format!("{}-{}", digest(&[&done.model]), call.request.fingerprint());
            let reply = match replies.get(&key).map_or_else(|| client.ask(&call.request), Ok) {
                Ok(reply) => {
                    done.usage = done.usage + reply.usage;
                    let entries = reply.entries();
                    if entries.is_ok() {
                        replies.put(&key, &reply)?;
                    }
                    entries
                        .map_err(|why| Failure { reason: why.to_string(), may_be_the_input: true })
                }
                Err(error) => {
                    if matches!(error, model::Error::Timeout(_)) {
                        done.usage = done.usage + client.estimate(&call.request);
                    }
                    let may_be_the_input = error.may_be_the_input();
                    done.stopped = (!may_be_the_input).then(|| error.clone());
                    Err(Failure { reason: error.to_string(), may_be_the_input })
                }
            };
            done.calls += usize::from(!matches!(done.stopped, Some(model::Error::Cap(_))));
            failures = if reply.is_ok() { 0 } else { failures + 1 };
            if let Ok(entries) = &reply {
                self.library.apply(&call.candidates, entries);
            }
            done.exchanges.push(self.exchange(call, reply));
        }
        Ok(ModelReplies { skipped: self.skipped, ..done })
    }

    /// Takes a reply that was recorded earlier as the answer to the first call.
    pub fn replay(mut self, model: &str, reply: Vec<Value>) -> ModelReplies {
        let exchanges = Vec::from_iter(self.next_call().map(|call| self.exchange(call, Ok(reply))));
        let usage = Usage { cost_usd: Some(0.0), ..Usage::default() };
        ModelReplies { exchanges, model: model.to_owned(), usage, ..ModelReplies::default() }
    }

    fn next_call(&mut self) -> Option<Call> {
        let (queue, most) = match self.together.is_empty() {
            false => (&mut self.together, usize::MAX),
            true => (&mut self.alone, 1),
        };
        if queue.is_empty() && self.unasked.is_empty() {
            return None;
        }
        let call = plan::pack(
            &self.library,
            &self.evidence,
            &queue[..queue.len().min(most)],
            &self.unasked,
        );
        queue.drain(..call.candidates.len());
        let before = self.unasked.len();
        self.unasked.retain(|name| !call.skills.contains(name));
        (!call.candidates.is_empty() || self.unasked.len() < before).then_some(call)
    }

    fn exchange(&self, call: Call, reply: Result<Vec<Value>, Failure>) -> Exchange {
        let Evidence { outcomes, concerns } = &self.evidence;
        let shown = call.skills.iter().filter(|_| reply.is_ok());
        Exchange {
            reviewed: shown
                .clone()
                .filter_map(|name| Some((name.clone(), concerns.get(name)?.clone())))
                .collect(),
            seen: shown
                .filter_map(|name| outcomes.get(name))
                .flat_map(|o| o.events.clone())
                .collect(),
            candidates: call.candidates,
            reply,
        }
    }
}

impl ModelReplies {
    pub fn candidates(&self) -> impl Iterator<Item = &String> {
        self.exchanges.iter().flat_map(|exchange| &exchange.candidates)
    }

    /// Why calls failed.
    pub fn failures(&self) -> impl Iterator<Item = &str> {
        self.exchanges
            .iter()
            .filter_map(|exchange| Some(exchange.reply.as_ref().err()?.reason.as_str()))
    }
}
