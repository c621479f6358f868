//! A conversation as a tree of events, from which each prompt's context and reply are worked out.
//!
//! An importer reports what happened, in the order of its file. It need not know what an answer
//! was to, or where a reply ends.

use std::collections::HashMap;

use jiff::Timestamp;

use super::{Reading, Settings};
use crate::format::secret;
use crate::ops::skills::loads::{self, Load};
use crate::record::{Place, Prompt, PromptId, text, text_hash};

const PROMPT_LIMIT: usize = 8 << 20;
/// How far back an answer's question is looked for, in events.
const REACH: usize = 2000;
const OPENS: &str = "(This opens the conversation.)";
/// The context of a prompt whose source did not keep it.
pub(super) const UNRECORDED: &str = "(What the agent had said is not recorded.)";
const UNANSWERED: &str = "(The agent had not said anything yet.)";

/// A record in the user's role.
pub(super) struct Draft {
    pub id: PromptId,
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
    Said(String),
    Did(String),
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
    skill_loads: Vec<Load>,
}

impl<'a> Thread<'a> {
    pub fn new(source: &'static str, path: &std::path::Path, settings: &'a Settings) -> Self {
        let source_file = super::files::short_name(path);
        Self {
            source,
            source_file,
            settings,
            events: Vec::new(),
            ends: HashMap::new(),
            key: None,
            at: Timestamp::UNIX_EPOCH,
            skill_loads: Vec::new(),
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

    /// The agent wrote `text` for the person to read.
    pub fn said(&mut self, text: &str) {
        let limits = self.settings.limits;
        if !text.trim().is_empty() {
            // Secrets go first: a cut could take the part that gives one away.
            self.push(Kind::Said(text::tail(
                &secret::redact(text),
                limits.context.max(limits.reply),
            )));
        }
    }

    /// The agent called a tool. `call` is the source's id of that call.
    pub fn did(&mut self, tool: &str, detail: &str, call: &str) {
        self.note_loads(tool, detail, call, None);
        let detail =
            text::excerpt(&secret::redact(&detail[..detail.floor_char_boundary(4096)]), 100);
        self.push(Kind::Did(format!("[{}]", format!("{tool} {detail}").trim())));
    }

    /// Notes the skills that a tool call loaded. A subagent's calls count for nothing else.
    pub fn note_loads(&mut self, tool: &str, detail: &str, call: &str, at: Option<Timestamp>) {
        let load = |name| Load { name, key: call.to_owned(), at: at.unwrap_or(self.at) };
        self.skill_loads.extend(loads::in_call(tool, detail).into_iter().map(load));
    }

    /// The agent finished its reply, so the turn need not wait before it is judged.
    pub fn end(&mut self) {
        self.push(Kind::End);
    }

    /// [`Self::finish`] for a source that nothing is appended to, in which every turn is over.
    pub fn finish_for_good(self, reading: &mut Reading) {
        let known = reading.prompts.len();
        self.finish(reading);
        reading.prompts[known..].iter_mut().for_each(|prompt| prompt.ended = true);
    }

    pub fn user(&mut self, draft: Draft) {
        let load = |name| Load { name, key: draft.id.to_string(), at: self.at };
        self.skill_loads.extend(loads::in_prompt(&draft.text).map(load));
        let is_human = draft.machine.is_none() && self.settings.markers.find(&draft.text).is_none();
        self.push(Kind::Prompt { draft: Box::new(draft), is_human });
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
        let replies = self.replies();
        let drafts = self.events.iter().enumerate().filter_map(|(n, event)| match &event.kind {
            Kind::Prompt { draft, .. } => Some((n, draft)),
            _ => None,
        });
        for (turn, (n, draft)) in (0..).zip(drafts) {
            if draft.text.len() > PROMPT_LIMIT {
                reading
                    .problem(draft.line, "the prompt is over the limit of 8 MiB, and was left out");
                reading.leave_out("over the size limit");
            } else if draft.text.trim().is_empty() {
                reading.leave_out("no text");
            } else {
                let steps = replies.get(&self.last_of_its_record(n)).map_or(&[][..], Vec::as_slice);
                reading.prompts.push(self.prompt(n, turn, draft, steps));
            }
        }
        reading.skill_loads.append(&mut self.skill_loads);
    }

    fn prompt(&self, n: usize, turn: u32, draft: &Draft, steps: &[usize]) -> Prompt {
        let is_end = |step: &usize| matches!(self.events[*step].kind, Kind::End);
        let ended = steps.last().is_some_and(is_end);
        let steps: Vec<usize> = steps.iter().copied().filter(|step| !is_end(step)).collect();
        let text_raw = secret::redact(&draft.text).into_owned();
        let reply = self.lines(steps.iter().rev().copied(), self.settings.limits.reply);
        Prompt {
            id: draft.id.clone(),
            at: self.events[n].at,
            text_hash: text_hash(&text_raw),
            text_clean: Some(text::tidy(&text_raw)).filter(|clean| *clean != text_raw),
            text_raw,
            context: self.context(n, draft),
            reply: Some(text::tail(&reply, self.settings.limits.reply))
                .filter(|reply| !reply.is_empty()),
            steps: (steps.len() + usize::from(ended)).try_into().unwrap_or(u32::MAX),
            replied_at: steps.last().map(|&step| self.events[step].at),
            ended,
            machine: draft.machine.clone(),
            channel: draft.channel.map(String::from),
            place: draft.place.clone(),
            session: draft.session.clone(),
            turn,
            source: self.source.to_owned(),
            source_file: self.source_file.clone(),
        }
    }

    /// Several answers given at once share one reply.
    fn last_of_its_record(&self, n: usize) -> usize {
        n + self.events[n + 1..]
            .iter()
            .take_while(|event| matches!(event.kind, Kind::Prompt { .. }))
            .count()
    }

    /// The agent's events that follow each prompt. A person's prompt keeps them across machine text.
    fn replies(&self) -> HashMap<usize, Vec<usize>> {
        /// The nearest prompt above an event, and the nearest that a person wrote.
        type Owners = [Option<usize>; 2];
        let mut owners: Vec<Option<Owners>> = vec![None; self.events.len()];
        let mut replies: HashMap<usize, Vec<usize>> = HashMap::new();
        for start in 0..self.events.len() {
            let (mut unknown, mut next) = (Vec::new(), Some(start));
            while let Some(n) = next.filter(|&n| owners[n].is_none()) {
                // Marking it now is what ends a cycle of parents.
                owners[n] = Some([None; 2]);
                unknown.push(n);
                next = self.events[n].parent;
            }
            let [mut nearest, mut human] = next.and_then(|n| owners[n]).unwrap_or_default();
            for n in unknown.into_iter().rev() {
                match self.events[n].kind {
                    Kind::Prompt { is_human, .. } => {
                        nearest = Some(self.last_of_its_record(n));
                        human = if is_human { nearest } else { human };
                    }
                    Kind::Said(_) | Kind::Did(_) | Kind::End => {
                        let both = [nearest, human.filter(|_| human != nearest)];
                        both.into_iter()
                            .flatten()
                            .for_each(|prompt| replies.entry(prompt).or_default().push(n));
                    }
                    Kind::Record(_) => {}
                }
                owners[n] = Some([nearest, human]);
            }
        }
        replies
    }

    /// The agent's last message above `n`, and the last things that it did after that message.
    fn context(&self, n: usize, draft: &Draft) -> String {
        let (mut picked, mut has_message, mut follows_a_person) = (Vec::new(), false, false);
        for above in
            std::iter::successors(self.events[n].parent, |&n| self.events[n].parent).take(REACH)
        {
            match self.events[above].kind {
                Kind::Record(_) | Kind::End => {}
                Kind::Said(_) => {
                    has_message = true;
                    picked.push(above);
                }
                _ if has_message => break,
                Kind::Did(_) if picked.len() < 2 => picked.push(above),
                Kind::Did(_) => {}
                Kind::Prompt { is_human, .. } => follows_a_person |= is_human,
            }
        }
        let message = self.lines(picked.into_iter(), self.settings.limits.context);
        let opening = if follows_a_person { UNANSWERED } else { OPENS };
        let message = if message.is_empty() { opening } else { &message };
        let question = secret::redact(draft.answers.as_deref().unwrap_or_default());
        text::tail(&format!("{message}\n{question}"), self.settings.limits.context)
    }

    /// The text of events that are given last first, as far back as `limit` characters can reach.
    fn lines(&self, events: impl Iterator<Item = usize>, limit: usize) -> String {
        let (mut lines, mut length) = (Vec::new(), 0);
        for n in events {
            if let Kind::Said(line) | Kind::Did(line) = &self.events[n].kind {
                length += line.chars().count();
                lines.push(line.as_str());
            }
            if length > limit {
                break;
            }
        }
        lines.reverse();
        lines.join("\n")
    }
}
