//! The agent's side of a thread: what it said, the tools it called, and how those calls ended.

use jiff::Timestamp;

use super::reply::ends;
use super::{Kind, Thread, Turns};
use crate::format::secret;
use crate::record::{Action, AgentText, Branch, CallOutcome, Place, RecordId, Step, ToolCall};
use crate::sources::action;
use crate::sources::loads::{self, Load};

/// An import keeps this many bytes of a command, which is far more than a reply can show.
const COMMAND_LIMIT: usize = 4096;
/// The characters of a failed call's output that are kept.
const ERROR_LIMIT: usize = 2000;
/// Shorter ids, such as `call_0`, recur in other conversations.
const UNIQUE_KEY: usize = 16;

/// Who is speaking, and where.
#[derive(Clone, Default, PartialEq)]
pub(super) struct Speaker {
    session: String,
    subagent: Option<String>,
    place: Place,
}

pub(super) struct Deed {
    /// Its own event. A subagent's deeds have none, and go by the last event before them.
    pub event: Option<usize>,
    pub is_delegated: bool,
    at: Timestamp,
    speaker: usize,
    pub what: What,
}

pub(super) enum What {
    Said(String),
    Call(Box<Call>),
}

pub(super) struct Call {
    key: String,
    branch: Option<Branch>,
    pub action: Action,
    pub outcome: CallOutcome,
    error: Option<String>,
}

impl Thread<'_> {
    /// Says whose deeds follow. A subagent has no records in the tree, so its time is given here.
    pub fn enter(
        &mut self,
        session: &str,
        subagent: Option<&str>,
        at: Option<Timestamp>,
        place: impl FnOnce() -> Place,
    ) {
        let mut speaker = Speaker { subagent: subagent.map(String::from), ..Speaker::default() };
        if self.settings.wants_steps {
            (speaker.session, speaker.place) = (session.to_owned(), place());
        }
        if self.speakers.last() != Some(&speaker) {
            self.speakers.push(speaker);
        }
        self.at = at.unwrap_or(self.at);
    }

    /// The transcript names the branch that is checked out now.
    pub fn on_branch(&mut self, name: &str) {
        if self.settings.wants_steps && !name.is_empty() {
            self.branch = Some(Branch { name: name.to_owned(), is_fresh: true });
        }
    }

    /// The agent wrote `text` for the person to read.
    pub fn said(&mut self, text: &str) {
        let (limits, is_whole) = (self.settings.limits, self.settings.wants_steps);
        let enough = limits.context.max(limits.reply).saturating_mul(8);
        if text.trim().is_empty() || (self.is_delegated() && !is_whole) {
            return;
        }
        self.note(What::Said(match is_whole || text.len() <= enough {
            true => text.to_owned(),
            // Secrets go first: a cut could take the part that gives one away.
            false => ends(&secret::redact(text), enough),
        }));
    }

    /// The agent called a tool with the JSON `input`. `key` is the source's id of that call.
    pub fn called(&mut self, tool: &str, input: &str, key: &str) {
        self.did(action::read(tool, input, self.settings.wants_steps), key);
    }

    pub fn did(&mut self, mut action: Action, key: &str) {
        if self.is_delegated() && key.len() >= UNIQUE_KEY && self.has_call(key) {
            return;
        }
        if !self.settings.wants_steps {
            let load = |name| Load { name, key: key.to_owned(), at: self.at };
            self.skill_loads.extend(loads::in_call(&action).into_iter().map(load));
            for text in action.command.iter_mut().chain([&mut action.subject]) {
                text.truncate(text.floor_char_boundary(COMMAND_LIMIT));
                text.shrink_to_fit();
            }
        }
        let branch = self.branch.clone();
        self.branch.iter_mut().for_each(|branch| branch.is_fresh = false);
        self.calls.insert(key.to_owned(), self.deeds.len());
        let (key, outcome) = (key.to_owned(), CallOutcome::Unknown);
        self.note(What::Call(Box::new(Call { key, branch, action, outcome, error: None })));
    }

    pub fn has_call(&self, key: &str) -> bool {
        self.calls.contains_key(key)
    }

    /// A call has ended. Its `output` is only asked for where it is kept.
    pub fn result(&mut self, key: &str, outcome: CallOutcome, output: impl FnOnce() -> String) {
        let deed = self.calls.get(key).map(|&n| &mut self.deeds[n].what);
        if let Some(What::Call(call)) = deed.filter(|_| outcome != CallOutcome::Unknown) {
            let is_kept = self.settings.wants_steps && outcome != CallOutcome::Ran;
            (call.outcome, call.error) = (outcome, is_kept.then(|| ends(&output(), ERROR_LIMIT)));
        }
    }

    fn is_delegated(&self) -> bool {
        self.speakers.last().is_some_and(|speaker| speaker.subagent.is_some())
    }

    fn note(&mut self, what: What) {
        let (is_delegated, speaker) = (self.is_delegated(), self.speakers.len() - 1);
        if !is_delegated {
            self.push(Kind::Deed(self.deeds.len()));
        }
        let event = self.events.len().checked_sub(1);
        self.deeds.push(Deed { event, is_delegated, at: self.at, speaker, what });
    }

    pub(super) fn steps(mut self, turns: &Turns, steps: &mut Vec<Step>) {
        let deeds = std::mem::take(&mut self.deeds).into_iter().enumerate();
        steps.extend(deeds.map(|(n, Deed { event, at, speaker, what, .. })| {
            let Speaker { session, subagent, place } = self.speakers[speaker].clone();
            let Call { key, branch, action, outcome, error } = match what {
                What::Said(text) => {
                    return Step::Said(AgentText { at, session, subagent, place, text });
                }
                What::Call(call) => *call,
            };
            let (source, prompt) = (self.source, event.and_then(|event| turns.prompt_of(event)));
            let id = match key.len() {
                UNIQUE_KEY.. => RecordId::new("tc", &[source, &key]),
                0 => RecordId::new("tc", &[source, &session, &n.to_string(), &action.detail()]),
                _ => RecordId::new("tc", &[source, &key, &at.to_string(), &action.detail()]),
            };
            Step::Call(ToolCall {
                id,
                turn: prompt.and_then(|n| self.draft(n)).map(|draft| draft.id.clone()),
                at,
                session,
                subagent,
                source,
                place,
                branch,
                action,
                outcome,
                error,
            })
        }));
    }
}
