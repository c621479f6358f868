//! What runs inside the agent. It queues the transcript, reads rules from the index as it stands,
//! and leaves whatever could take time to the worker.

mod answer;
mod brief;
mod call;
mod conversation;
pub mod payload;
pub mod worker;

use std::io::Read;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use serde_json::Value;

use self::answer::Answer;
use self::conversation::Conversation;
use self::payload::{Payload, PayloadError};
use crate::agents::{Agent, Event};
use crate::capture::fault::Stage;
use crate::capture::state::State;
use crate::capture::{Request, Spool, is_run_by_an_agent};
use crate::error::{Error, Result};
use crate::format::layout;
use crate::index;
use crate::ledger::{Ledger, MaybeDamage};
use crate::model::MODEL_CALL_ENV;
use crate::ops::health;

/// For input that never ends, or a disk that never answers.
const LONGEST_HOOK: Duration = Duration::from_secs(2);
/// Enough to apply a revert or a pull. A rebuild takes longer, and is left to the worker.
const LONGEST_CATCH_UP: Duration = Duration::from_millis(150);

/// Handles one event, and returns what to print. No failure escapes: each is kept for `status`.
/// If it takes too long, the process ends with status 0.
pub fn run(agent: Agent, dir: &Path, input: impl Read) -> Option<Value> {
    let state = State::of_ledger(dir).ok()?;
    give_up_later(state.clone());
    let handle = || {
        let payload = Payload::read(input)?;
        if payload.hook_event_name.is_empty() {
            return Err(PayloadError::NoEvent);
        }
        let event = agent.event(&payload.hook_event_name);
        Ok(event.filter(|_| std::env::var_os(MODEL_CALL_ENV).is_none()).and_then(|event| {
            let hook = Hook { agent, event, payload, dir: dir.to_owned(), state: state.clone() };
            hook.handle().for_agent(agent, &hook.payload.hook_event_name)
        }))
    };
    let outcome = catch_unwind(AssertUnwindSafe(handle)).unwrap_or(Err(PayloadError::Panic));
    Stage::Hook.note(&state, &outcome);
    outcome.ok().flatten()
}

/// A transaction of the index survives the end of its process.
fn give_up_later(state: State) {
    _ = thread::Builder::new().spawn(move || {
        thread::sleep(LONGEST_HOOK);
        thread::spawn(move || Stage::Hook.note(&state, &Err::<(), _>(PayloadError::TooSlow)));
        thread::sleep(LONGEST_CATCH_UP);
        std::process::exit(0);
    });
}

struct Hook {
    agent: Agent,
    event: Event,
    payload: Payload,
    dir: PathBuf,
    state: State,
}

impl Hook {
    fn handle(&self) -> Answer {
        if self.event == Event::Prompt && self.payload.turn().is_none() {
            _ = self.conversation().end_turn();
        }
        match self.event {
            Event::Call => self.guard(),
            Event::Subagent | Event::Failure => self.brief(None),
            Event::Start | Event::Prompt => self.brief(self.queue().err()),
            Event::Reply | Event::End => {
                _ = self.queue();
                Answer::default()
            }
        }
    }

    fn queue(&self) -> Result<()> {
        let queued = self.try_to_queue();
        if queued.is_err() {
            Stage::Capture.note(&self.state, &queued);
        }
        queued
    }

    fn try_to_queue(&self) -> Result<()> {
        self.state.touch(&health::fired(self.agent))?;
        let spool = Spool(&self.state);
        match self.transcript().filter(|_| self.event != Event::Start) {
            Some(transcript) => {
                // A file that is shared holds the person's conversations too.
                let by_machine = is_run_by_an_agent() && !self.agent.shares_transcript();
                spool.add(&Request { transcript, by_machine }, self.event)?;
            }
            None if spool.is_empty() => return Ok(()),
            None => {}
        }
        worker::start(&self.dir, &self.state)
    }

    /// Never an index that is behind: it could hand out a rule that was taken back.
    fn ledger(&self) -> Result<Ledger> {
        if let Some(ledger) = Ledger::peek(&self.dir)? {
            return Ok(ledger);
        }
        let (dir, (sender, receiver)) = (self.dir.clone(), mpsc::channel());
        _ = thread::Builder::new().spawn(move || sender.send(Ledger::open(&dir)).is_ok());
        receiver.recv_timeout(LONGEST_CATCH_UP).map_err(|_| Error::IndexBehind)?
    }

    /// Keeps a failure to read the ledger for `status`, and leaves the worker to mend the index.
    fn noted<T>(&self, stage: Stage, outcome: Result<T>) -> Result<T> {
        let outcome = outcome.or_else(|error| match error.is_damage() {
            true => index::discard(&self.dir.join(layout::CACHE)).and(Err(Error::IndexBehind)),
            false => Err(error),
        });
        stage.note(&self.state, &outcome);
        if outcome.is_err() {
            _ = worker::start(&self.dir, &self.state);
        }
        outcome
    }

    /// A subagent sends its parent's session, and has a context of its own.
    fn conversation(&self) -> Conversation<'_> {
        let Payload { session_id, transcript_path, agent_id, .. } = &self.payload;
        let by_path = || transcript_path.as_deref().and_then(Path::to_str);
        let session = session_id.as_deref().or_else(by_path).unwrap_or_default();
        Conversation::new(&self.state, self.agent, session, agent_id.as_deref())
    }

    fn transcript(&self) -> Option<PathBuf> {
        let by_session = || self.agent.transcript_of(self.payload.session_id.as_ref()?);
        std::path::absolute(self.payload.transcript_path.clone().or_else(by_session)?).ok()
    }
}
