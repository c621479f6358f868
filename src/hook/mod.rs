//! What runs inside the agent. It queues the transcript, reads rules from the index as it stands,
//! and leaves whatever could take time to the worker.

mod conversation;
pub mod payload;
pub mod worker;

use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::time::Duration;

use serde_json::{Value, json};

use self::conversation::{Conversation, Told};
use self::payload::{Payload, PayloadError};
use crate::agents::Agent;
use crate::agents::Event;
use crate::capture::fault::Stage;
use crate::capture::state::State;
use crate::capture::{Request, Spool};
use crate::error::{Error, Result};
use crate::format::layout;
use crate::index;
use crate::ledger::{Ledger, MaybeDamage};
use crate::model::MODEL_CALL_ENV;
use crate::ops::corpus::projects::place_of;
use crate::ops::health;
use crate::ops::recall;
use crate::present::briefing;
use crate::record::text::{excerpt, printable};
use crate::store::locate;

pub const ORIGIN_ENV: &str = "HEEDED_ORIGIN";

/// For input that never ends, or a disk that never answers.
const LONGEST_HOOK: Duration = Duration::from_secs(2);
/// Enough to apply a revert or a pull. A rebuild takes longer, and is left to the worker.
const LONGEST_CATCH_UP: Duration = Duration::from_millis(150);

const NOT_READY: &str =
    "The person's rules could not be read just now. `heeded recall` gives them.";

/// Handles one event, and returns what to print. No failure escapes: each is kept for `status`.
pub fn run(agent: Agent, dir: &Path, input: impl Read + Send + 'static) -> Option<Value> {
    if std::env::var_os(MODEL_CALL_ENV).is_some() {
        _ = within(LONGEST_HOOK, || Payload::read(input));
        return None;
    }
    let state = State::of_ledger(dir).ok()?;
    let (dir, its_state) = (dir.to_owned(), state.clone());
    let handle = move || {
        let payload = Payload::read(input)?;
        let Some(event) = agent.event(&payload.hook_event_name) else {
            let is_named = !payload.hook_event_name.is_empty();
            return is_named.then_some(None).ok_or(PayloadError::NoEvent);
        };
        Ok(Hook { agent, event, payload, dir, state: its_state }.handle())
    };
    let outcome = within(LONGEST_HOOK, handle).unwrap_or(Err(PayloadError::TooSlow));
    Stage::Hook.note(&state, &outcome);
    outcome.ok().flatten()
}

/// What `work` returns, unless it panics or takes longer than `limit`. Its thread ends with the
/// process, which a transaction of the index survives.
fn within<T: Send + 'static>(
    limit: Duration,
    work: impl FnOnce() -> T + Send + 'static,
) -> Option<T> {
    let (sender, receiver) = mpsc::channel();
    std::thread::Builder::new().spawn(move || sender.send(work()).is_ok()).ok()?;
    receiver.recv_timeout(limit).ok()
}

struct Hook {
    agent: Agent,
    event: Event,
    payload: Payload,
    dir: PathBuf,
    state: State,
}

impl Hook {
    fn handle(&self) -> Option<Value> {
        let queued = self.queue();
        if queued.is_err() {
            Stage::Capture.note(&self.state, &queued);
        }
        if matches!(self.event, Event::Reply | Event::End) {
            return None;
        }
        let recalled = self.recall().or_else(|error| match error.is_damage() {
            true => index::discard(&self.dir.join(layout::CACHE)).and(Err(Error::IndexBehind)),
            false => Err(error),
        });
        Stage::Recall.note(&self.state, &recalled);
        if recalled.is_err() {
            _ = worker::start(&self.dir, &self.state);
        }

        let mut output = serde_json::Map::new();
        let is_start = self.event == Event::Start;
        let context = match &recalled {
            Ok(text) => text.clone(),
            Err(Error::IndexBehind) if is_start => briefing::notice(NOT_READY),
            Err(_) => String::new(),
        };
        if !context.is_empty() {
            let name = &self.payload.hook_event_name;
            let specific = json!({"hookEventName": name, "additionalContext": context});
            output.insert("hookSpecificOutput".to_owned(), specific);
        }
        // The agent shows this to the person, and not to the model.
        let failure = queued.err().or(recalled.err().filter(|e| !matches!(e, Error::IndexBehind)));
        let trouble = || failure.map(|error| error.to_string()).or(health::notice(&self.state));
        if let Some(trouble) = is_start.then(trouble).flatten() {
            let trouble = printable(&excerpt(&trouble, 300));
            let message = format!("heeded is not working: {trouble}. Run `heeded status`.");
            output.insert("systemMessage".to_owned(), message.into());
        }
        (!output.is_empty()).then_some(output.into())
    }

    fn queue(&self) -> Result<()> {
        self.state.touch(&health::fired(self.agent))?;
        let spool = Spool(&self.state);
        match self.transcript().filter(|_| self.event != Event::Start) {
            Some(transcript) => {
                let origin = std::env::var(ORIGIN_ENV).unwrap_or_default();
                let by_machine = origin.trim().eq_ignore_ascii_case("agent");
                spool.add(&Request { transcript, by_machine }, self.event)?;
            }
            None if spool.is_empty() => return Ok(()),
            None => {}
        }
        worker::start(&self.dir, &self.state)
    }

    fn recall(&self) -> Result<String> {
        let transcript = self.transcript();
        let by_path = || transcript.as_deref().and_then(Path::to_str);
        let id = self.payload.session_id.as_deref().or_else(by_path).unwrap_or_default();
        let conversation = Conversation::new(&self.state, self.agent, id);
        let earlier = conversation.told();
        let marked = transcript.as_deref().zip(self.agent.facts().compaction_marker);
        let still_known = earlier.clone().filter(|told| {
            let is_compacted = |(transcript, marker)| {
                conversation::gained(transcript, told.transcript_len, marker).unwrap_or(false)
            };
            self.event == Event::Prompt && !marked.is_some_and(is_compacted)
        });
        if still_known.is_none() {
            _ = conversation.forget();
        }

        let ledger = self.ledger()?;
        let project = self.project(&ledger, earlier.and_then(|told| told.project))?;
        let mut text = String::new();
        let warning = recall::warning(ledger.index())?;
        let is_current = |told: &Told| told.project == project && told.warning == warning;
        let mut told = match still_known.clone().filter(is_current) {
            Some(told) => told,
            None => {
                let briefing = recall::briefing(&ledger, project.as_deref(), recall::BUDGET)?;
                let briefing = briefing::written(&briefing);
                text = briefing.text;
                Told {
                    project,
                    warning,
                    rules: briefing.items.into_iter().collect(),
                    transcript_len: 0,
                }
            }
        };
        if self.event == Event::Prompt {
            let (project, words) = (told.project.as_deref(), self.payload.words());
            let reminders = recall::reminders(ledger.index(), project, words, &told.rules)?;
            let reminders = briefing::written(&reminders);
            text += &reminders.text;
            told.rules.extend(reminders.items);
        }
        let file = marked.and_then(|(transcript, _)| transcript.metadata().ok());
        told.transcript_len = file.map_or(0, |file| file.len());
        if still_known.as_ref() != Some(&told) {
            // Without this the rules are only sent again. `queue` has reported the cause.
            _ = conversation.remember(&told);
        }
        Ok(text)
    }

    /// As an import will name it: from the folder as the agent spells it, and outside a repository
    /// a step into a subfolder stays in the project that the conversation was in.
    fn project(&self, ledger: &Ledger, so_far: Option<String>) -> Result<Option<String>> {
        let cwd = self.payload.cwd.as_deref().filter(|cwd| !cwd.is_empty());
        let place = cwd.map_or_else(|| place_of(Path::new(".")), locate);
        let is_below =
            |project: &String| cwd.is_some_and(|cwd| Path::new(cwd).starts_with(project));
        match so_far.filter(is_below).filter(|_| place.root.is_none()) {
            Some(project) => Ok(Some(project)),
            None => ledger.index().project_of(&place),
        }
    }

    /// Never an index that is behind: it could hand out a rule that was taken back.
    fn ledger(&self) -> Result<Ledger> {
        if let Some(ledger) = Ledger::peek(&self.dir)? {
            return Ok(ledger);
        }
        let dir = self.dir.clone();
        within(LONGEST_CATCH_UP, move || Ledger::open(&dir)).ok_or(Error::IndexBehind)?
    }

    fn transcript(&self) -> Option<PathBuf> {
        std::path::absolute(self.payload.transcript_path.as_ref()?).ok()
    }
}
