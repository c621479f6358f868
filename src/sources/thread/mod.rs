//! A conversation as a tree of events, from which its prompts and its tool calls are worked out.
//!
//! An importer reports what happened, in the order of its file. It need not know what an answer
//! was to, or where a reply ends.

mod agent;
mod evidence;
mod prompts;
mod reply;
mod turns;

use std::collections::HashMap;

use jiff::Timestamp;

use super::loads::{self, Load};
use super::{Reading, Settings, authorship};
use crate::record::{Branch, Place, PromptId};
use agent::{Deed, Speaker};
use turns::Turns;

/// The context of a prompt whose source did not keep it.
pub(super) const UNRECORDED: &str = "(What the agent had said is not recorded.)";

/// A record in the user's role.
pub(super) struct Draft {
    pub id: PromptId,
    /// The id of the words as they stand in the file, if a program's text was taken out of them.
    pub former: Option<PromptId>,
    pub copy_of: Option<PromptId>,
    pub text: String,
    /// The line of the file, for reports.
    pub line: usize,
    pub session: String,
    pub place: Place,
    pub channel: Option<&'static str>,
    pub machine: Option<String>,
    /// What it directly answers, if that is not in the agent's message. It ends the context.
    pub answers: Option<String>,
}

pub(super) enum Parent<'a> {
    /// The record before it in the file.
    Previous,
    Key(&'a str),
    None,
}

enum Kind {
    /// The start of a record. It holds the key of a parent that may still be to come.
    Record(Option<String>),
    /// One of `deeds`.
    Deed(usize),
    /// The agent finished its reply.
    End,
    Prompt {
        draft: Box<Draft>,
        is_human: bool,
    },
}

struct Event {
    parent: Option<usize>,
    at: Timestamp,
    kind: Kind,
}

pub(super) struct Thread<'a> {
    source: &'static str,
    source_file: String,
    settings: &'a Settings,
    events: Vec<Event>,
    /// The last event of each record.
    ends: HashMap<String, usize>,
    key: Option<String>,
    at: Timestamp,
    /// What the agent and its subagents said and did, in the order of the file.
    deeds: Vec<Deed>,
    /// The deed of each call, by the source's id.
    calls: HashMap<String, usize>,
    /// The last one is current.
    speakers: Vec<Speaker>,
    branch: Option<Branch>,
    skill_loads: Vec<Load>,
    /// The key of the record that is shown last, where the agent can be asked to answer again.
    pub current: Option<String>,
}

impl<'a> Thread<'a> {
    pub fn new(source: &'static str, path: &std::path::Path, settings: &'a Settings) -> Self {
        Self {
            source,
            source_file: super::files::short_name(path),
            settings,
            events: Vec::new(),
            ends: HashMap::new(),
            key: None,
            at: Timestamp::UNIX_EPOCH,
            deeds: Vec::new(),
            calls: HashMap::new(),
            speakers: vec![Speaker::default()],
            branch: None,
            skill_loads: Vec::new(),
            current: None,
        }
    }

    /// Starts a record. One with no time takes that of the record before it.
    pub fn begin(&mut self, key: Option<&str>, parent: Parent<'_>, at: Option<Timestamp>) {
        let previous = self.events.len().checked_sub(1);
        if let (Some(key), Some(end)) =
            (std::mem::replace(&mut self.key, key.map(String::from)), previous)
        {
            self.ends.insert(key, end);
        }
        self.at = at.unwrap_or(self.at);
        let (parent, awaited) = match parent {
            Parent::Previous => (previous, None),
            Parent::None => (None, None),
            Parent::Key(key) => self
                .ends
                .get(key)
                .map_or((previous, Some(key.to_owned())), |&end| (Some(end), None)),
        };
        self.events.push(Event { parent, at: self.at, kind: Kind::Record(awaited) });
    }

    pub fn user(&mut self, mut draft: Draft) {
        let load = |name| Load { name, key: draft.id.to_string(), at: self.at };
        self.skill_loads.extend(loads::in_prompt(&draft.text).map(load));
        authorship::review(&mut draft);
        self.enter(&draft.session, None, None, || draft.place.clone());
        let is_human = draft.machine.is_none() && self.settings.markers.find(&draft.text).is_none();
        self.push(Kind::Prompt { draft: Box::new(draft), is_human });
    }

    /// The agent finished its reply, so the turn need not wait before it is judged.
    pub fn end(&mut self) {
        self.push(Kind::End);
    }

    fn push(&mut self, kind: Kind) {
        self.events.push(Event { parent: self.events.len().checked_sub(1), at: self.at, kind });
    }

    pub fn finish(mut self, reading: &mut Reading) {
        self.begin(None, Parent::None, None);
        for event in &mut self.events {
            if let Kind::Record(Some(key)) = &event.kind {
                event.parent = self.ends.get(key).copied().or(event.parent);
            }
        }
        let turns = Turns::of(&self);
        if self.settings.wants_steps {
            return self.steps(&turns, &mut reading.steps);
        }
        self.prompts(&turns, reading);
        reading.skill_loads.append(&mut self.skill_loads);
    }

    /// [`Self::finish`] for a source that nothing is appended to, in which every turn is over.
    pub fn finish_for_good(self, reading: &mut Reading) {
        let known = reading.prompts.len();
        self.finish(reading);
        reading.prompts[known..].iter_mut().for_each(|prompt| prompt.ended = true);
    }

    /// The events above `n`, nearest first. A cycle of parents makes it endless.
    fn above(&self, n: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(self.events[n].parent, |&n| self.events[n].parent)
    }

    fn draft(&self, n: usize) -> Option<&Draft> {
        match &self.events[n].kind {
            Kind::Prompt { draft, .. } => Some(draft),
            _ => None,
        }
    }
}
