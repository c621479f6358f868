//! Reads the records of one rollout into a thread.

use std::collections::HashMap;
use std::path::Path;

use jiff::Timestamp;
use serde_json::value::RawValue;
use serde_json::{Value, from_str};

use super::results::Results;
use super::wire::{self, Call, Completed, Execution, Line, Message, Meta, Tag, Turn};
use super::{fork, words};
use crate::index::fold;
use crate::record::{Action, CallOutcome, PromptId, digest};
use crate::sources::places::Places;
use crate::sources::thread::{Draft, Parent, Thread, UNRECORDED};
use crate::sources::wire::{Role, is_uuid, time};
use crate::sources::words::Words;
use crate::sources::{Reading, Settings, action, files};
use crate::store::remote_name;

const COMMENTS: &str = "comments";

pub struct Rollout<'a> {
    path: &'a Path,
    thread: Thread<'a>,
    places: Places,
    /// This conversation's id, then those of the ones it was forked from.
    lineage: Vec<String>,
    started: Option<Timestamp>,
    is_subagent: bool,
    /// The conversation that started a subagent.
    parent: Option<String>,
    results: Results,
    turn: Option<String>,
    /// When the current turn really began, if Codex took it over from another agent.
    taken_over: Option<Timestamp>,
    /// A hash of what was said so far in this turn, or in this conversation if turns have no ids.
    said: String,
    /// The latest messages that were seen in only one of their two forms.
    single: Vec<(Form, String)>,
    /// The arguments of questions to the person, by call.
    asked: HashMap<String, Value>,
    /// The keys of the points before each of the person's messages, to which they can go back.
    marks: Vec<String>,
}

#[derive(Clone, Copy, PartialEq)]
enum Form {
    Item,
    Event,
}

impl<'a> Rollout<'a> {
    pub fn new(path: &'a Path, settings: &'a Settings) -> Self {
        Self {
            path,
            thread: Thread::new("codex", path, settings),
            places: Places::default(),
            lineage: Vec::new(),
            started: None,
            is_subagent: false,
            parent: None,
            results: Results::default(),
            turn: None,
            taken_over: None,
            said: String::new(),
            single: Vec::new(),
            asked: HashMap::new(),
            marks: Vec::new(),
        }
    }

    pub fn finish(self, reading: &mut Reading) {
        self.thread.finish(reading);
    }

    pub fn record(
        &mut self,
        json: &str,
        number: usize,
        reading: &mut Reading,
    ) -> serde_json::Result<()> {
        let line: Line<'_> = from_str(json)?;
        let payload = line.payload.map_or(json, |payload| payload.get());
        let mut tag = match (&*line.r#type, line.payload) {
            ("response_item" | "event_msg", _) | ("function_call_output", None) => {
                from_str(payload)?
            }
            ("", None) if line.timestamp.is_some() => {
                Tag { r#type: "session_meta".to_owned(), ..Tag::default() }
            }
            (other, _) => Tag { r#type: other.to_owned(), ..Tag::default() },
        };
        let mut payload = payload;
        if tag.r#type == "item_completed" {
            payload = from_str::<Completed<'_>>(payload)?.item.get();
            tag = from_str(payload)?;
        }
        let kind = &tag.r#type;
        let form = if line.r#type == "event_msg" { Form::Event } else { Form::Item };
        let at = self.taken_over.or(self.copied_at()).or_else(|| line.timestamp?.parse().ok());
        match kind.as_str() {
            "session_meta" => {
                let meta: Meta = from_str(payload)?;
                reading.written_by(
                    "codex",
                    meta.cli_version.as_str().filter(|_| self.lineage.is_empty()),
                );
                self.meta(meta, at);
            }
            "task_started" | "turn_started" | "turn_context" => self.turn(from_str(payload)?),
            "task_complete" | "turn_complete" | "turn_aborted" => {
                (self.turn, self.taken_over) = (None, None);
                self.thread.end();
            }
            "thread_rolled_back" => self.roll_back(from_str::<Turn>(payload)?.num_turns),
            "message" | "user_message" | "UserMessage" | "agent_message" | "AgentMessage" => {
                let message: Message = from_str(payload)?;
                let role = (kind == "message").then(|| reading.role(number, &message.role));
                match (kind.as_str(), role.flatten(), form) {
                    (_, Some(Role::Person), _) | ("user_message" | "UserMessage", ..) => {
                        self.user(&message, form, at, number, reading)
                    }
                    (_, Some(Role::Agent), _)
                    | ("agent_message" | "AgentMessage", _, Form::Event) => {
                        self.agent(&message.text(), form, at)
                    }
                    _ => {}
                }
            }
            kind if form == Form::Item && kind.ends_with("_call") => {
                self.call(kind, from_str(payload)?, at)
            }
            "function_call_output" | "custom_tool_call_output" => {
                if let (Some(key), Some(output)) = (tag.call_id.as_str(), tag.output) {
                    self.result(key, output, at, number)?;
                }
            }
            "exec_command_end" | "CommandExecution"
                if tag.call_id.as_str().is_none_or(|key| !self.thread.has_call(key)) =>
            {
                self.execution(from_str(payload).unwrap_or_default(), at)
            }
            _ => {}
        }
        Ok(())
    }

    fn meta(&mut self, meta: Meta, at: Option<Timestamp>) {
        if self.lineage.is_empty() {
            self.is_subagent = meta.is_subagent();
            self.parent = meta.parent().map(String::from);
            self.thread.on_branch(meta.git["branch"].as_str().unwrap_or_default());
            self.started = meta.timestamp.and_then(|time| time.parse().ok()).or(at);
            self.places.visit(meta.cwd.as_deref().unwrap_or_default(), meta.git.is_object());
            self.places.record_remote(meta.git["repository_url"].as_str().and_then(remote_name));
            self.thread.begin(None, Parent::None, self.started);
            if let Some(base) = meta.history_base.filter(|_| !self.is_subagent) {
                self.thread
                    .said(fork::last_message(self.path, &base).as_deref().unwrap_or(UNRECORDED));
            }
        }
        self.lineage.extend(meta.id.filter(|id| !self.lineage.contains(id)));
    }

    fn turn(&mut self, turn: Turn) {
        self.places.visit(turn.cwd.as_deref().unwrap_or_default(), false);
        if let Some(id) = &turn.turn_id {
            let began = time(&turn.started_at).or(self.taken_over);
            self.taken_over = began.filter(|_| id.starts_with("external-import-turn-"));
        }
        // Early versions numbered their turns from 1 in every run.
        let id = turn.turn_id.filter(|id| is_uuid(id));
        if id.is_some() && id != self.turn {
            self.said = id.clone().unwrap_or_default();
            self.turn = id;
        }
    }

    /// The real time of the current turn, if it was copied here from a parent.
    fn copied_at(&self) -> Option<Timestamp> {
        let began = fork::turn_time(self.turn.as_ref()?)?;
        (self.lineage.len() > 1 && began < self.started?).then_some(began)
    }

    fn roll_back(&mut self, turns: usize) {
        if let Some(mark) = self.marks.drain(self.marks.len().saturating_sub(turns)..).next() {
            self.thread.begin(None, Parent::Key(&mark), None);
        }
    }

    /// Whether this message was just seen in its other form.
    fn is_repeat(&mut self, form: Form, role: &str, text: &str) -> bool {
        let key: String = role.chars().chain(text.chars().filter(|c| !c.is_whitespace())).collect();
        self.single.retain(|(_, other)| other.starts_with(role));
        match self
            .single
            .iter()
            .rposition(|(other_form, other)| *other_form != form && *other == key)
        {
            Some(twin) => drop(self.single.remove(twin)),
            None => {
                self.single.push((form, key));
                return false;
            }
        }
        true
    }

    fn user(
        &mut self,
        message: &Message,
        form: Form,
        at: Option<Timestamp>,
        line: usize,
        reading: &mut Reading,
    ) {
        let found = words::message(message);
        if self.is_repeat(form, "user", found.as_ref().map_or("", |words| &words.text)) {
            return;
        }
        let found = match found {
            _ if self.is_subagent => return reading.leave_out("subagent"),
            None if !message.is_known() => return reading.unknown_shape(line),
            None => return reading.leave_out("no text"),
            Some(found) => found,
        };
        if found.machine.is_none() {
            self.marks.push(line.to_string());
            self.thread.begin(Some(&line.to_string()), Parent::Previous, None);
        } else if let Some(folder) = words::folder(&found.text) {
            self.places.visit(folder, false);
        }
        let comments = words::comments(message).filter(|_| found.machine.is_none());
        let found = words::late_answers(&found.text).unwrap_or_else(|| vec![found]);
        let comments = comments.map(|words| Words { part: COMMENTS.to_owned(), ..words });
        self.add(comments.into_iter().chain(found).collect(), at, line);
    }

    fn agent(&mut self, text: &str, form: Form, at: Option<Timestamp>) {
        if !self.is_repeat(form, "agent", text) && text != "<EXTERNAL SESSION IMPORTED>" {
            self.begin_deed(at);
            self.thread.said(text);
        }
    }

    /// History that a subagent was given a copy of is still its parent's.
    fn begin_deed(&mut self, at: Option<Timestamp>) {
        let (own, name) = (self.lineage.first(), files::stem(self.path));
        let is_copied = self.copied_at().is_some();
        let subagent = own.unwrap_or(&name);
        let session = match self.is_subagent {
            true => self.parent.as_ref().or(own),
            false => self.lineage.get(usize::from(is_copied)),
        };
        self.thread.begin(None, Parent::Previous, at);
        let subagent = (self.is_subagent && !is_copied).then_some(subagent.as_str());
        self.thread.enter(session.unwrap_or(&name), subagent, None, || self.places.current());
    }

    fn call(&mut self, kind: &str, call: Call<'_>, at: Option<Timestamp>) {
        let (tool, key) = (call.name.as_deref().unwrap_or(kind), call.call_id.unwrap_or_default());
        let input = call.arguments.map_or("{}", RawValue::get);
        let arguments = || wire::embedded(from_str(input).unwrap_or_default());
        self.begin_deed(at);
        self.thread.called(tool, input, &key);
        match tool {
            "request_user_input" if !self.is_subagent => drop(self.asked.insert(key, arguments())),
            "write_stdin" => self.results.poll(&key, &arguments()),
            _ => {}
        }
    }

    fn execution(&mut self, ran: Execution, at: Option<Timestamp>) {
        let is_the_agents =
            !matches!(ran.source.as_str(), Some("user_shell" | "unified_exec_interaction"));
        if ran.command.is_empty() || !is_the_agents || self.thread.has_call(&ran.call_id) {
            return;
        }
        let (tool, command) = ("exec_command".to_owned(), action::shell_line(&ran.command));
        let outcome = ran.exit_code.map_or(CallOutcome::Unknown, |code| match code {
            0 => CallOutcome::Ran,
            _ => CallOutcome::Failed,
        });
        self.begin_deed(at);
        self.thread
            .did(Action { tool, command, folder: ran.cwd, ..Action::default() }, &ran.call_id);
        self.thread.result(&ran.call_id, outcome, || ran.aggregated_output.unwrap_or_default());
    }

    fn result(
        &mut self,
        key: &str,
        output: &RawValue,
        at: Option<Timestamp>,
        line: usize,
    ) -> serde_json::Result<()> {
        if let Some(asked) = self.asked.get(key) {
            self.add(words::answers(asked, &wire::embedded(from_str(output.get())?)), at, line);
            self.asked.remove(key);
        }
        self.results.note(key, output, &mut self.thread);
        Ok(())
    }

    /// A fork rewrites times and has an id of its own, so a message is known by its turn, or by
    /// the conversation that began it all, and by everything that was said since.
    fn add(&mut self, found: Vec<Words>, at: Option<Timestamp>, line: usize) {
        let name = files::stem(self.path);
        let session = self.lineage.get(usize::from(self.copied_at().is_some())).unwrap_or(&name);
        if self.said.is_empty() {
            self.said.clone_from(self.lineage.last().unwrap_or(&name));
        }
        self.thread.begin(None, Parent::Previous, at);
        for words in found {
            let said = digest(&[&self.said, &words.text]);
            let id = PromptId::new("cx", &[&said]);
            if words.machine.is_none() && words.part != COMMENTS {
                self.said = said;
            }
            let copy_of = self.taken_over.map(|at| fold::moment("", at.as_second()));
            self.thread
                .user(Draft { copy_of, ..words.draft(id, line, session, self.places.current()) });
        }
    }
}
