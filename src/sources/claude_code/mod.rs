//! Claude Code's transcripts: JSON Lines, in which each record names its parent.

mod feedback;
mod queue;
mod wire;
mod words;

use std::path::PathBuf;

use serde_json::value::RawValue;

use super::detect::FileHead;
use super::places::Places;
use super::thread::{Draft, Parent, Thread};
use super::wire::is_uuid;
use super::words::Words;
use super::{Importer, Input, Reading, outcome, records};
use crate::agents::Agent;
use crate::format::Diagnostic;
use crate::record::{CallOutcome, PromptId};
use queue::{Queue, Way};
use wire::{Attachment, Block, Line, Plan, Progress};

/// The types of record that hold nothing that a person said.
const BOOKKEEPING: &[&str] = &[
    "agent-color",
    "agent-name",
    "agent-setting",
    "ai-title",
    "api-request",
    "api-request-blob",
    "api-request-route",
    "api-request-shape",
    "atis-latch",
    "attribution-snapshot",
    "bridge-session",
    "content-replacement",
    "cost-state",
    "custom-title",
    "file-history-delta",
    "file-history-snapshot",
    "last-prompt",
    "mode",
    "permission-mode",
    "pr-link",
    "result",
    "summary",
    "system",
    "tag",
    "tools-used",
    "worktree-state",
];

/// Stands for the id of a subagent in versions that gave it none.
const SUBAGENT: &str = "subagent";

pub struct ClaudeCode;

impl Importer for ClaudeCode {
    fn usual_folders(&self) -> Vec<PathBuf> {
        Agent::Claude.transcripts()
    }

    fn recognises(&self, file: &FileHead<'_>) -> bool {
        const KEYS: [&str; 6] = [
            "parentUuid",
            "leafUuid",
            "isSnapshotUpdate",
            "queue-operation",
            "permission-mode",
            "isSidechain",
        ];
        // Qwen Code has the same envelope around another kind of message.
        let is_lookalike = file
            .head
            .lines()
            .find(|line| line.contains("\"message\":"))
            .is_some_and(|line| line.contains("\"parts\":") && !line.contains("\"content\":"));
        !is_lookalike
            && (KEYS.iter().any(|key| file.has_string(key))
                || file.has_keys(&["uuid", "type", "message", "sessionId"]))
    }

    fn read(&self, input: Input<'_>, reading: &mut Reading) -> Result<(), Diagnostic> {
        let session = input.path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let mut transcript = Transcript {
            thread: Thread::new(Agent::Claude.facts().source, input.path, input.settings),
            latest: session.clone(),
            session,
            places: Places::default(),
            delegated_places: Places::default(),
            queue: Queue::default(),
            unknown_types: Vec::new(),
        };
        reading.written_by(Agent::Claude.facts().source, None);
        let read = records::each(input, reading, |line, number, reading| {
            transcript.record(&serde_json::from_str(line)?, number, reading)
        });
        transcript.thread.finish(reading);
        read
    }
}

struct Transcript<'a> {
    thread: Thread<'a>,
    /// The file's name, for records that name no conversation.
    session: String,
    /// The conversation that a record last named.
    latest: String,
    places: Places,
    /// A subagent can work in a folder of its own.
    delegated_places: Places,
    queue: Queue,
    unknown_types: Vec<String>,
}

impl Transcript<'_> {
    fn record(
        &mut self,
        line: &Line<'_>,
        number: usize,
        reading: &mut Reading,
    ) -> serde_json::Result<()> {
        reading.written_by(Agent::Claude.facts().source, line.version.as_deref());
        let blocks = line.blocks();
        let branch = line.git_branch.as_deref().unwrap_or_default();
        let is_sidechain = line.is_sidechain == Some(true);
        let places = if is_sidechain { &mut self.delegated_places } else { &mut self.places };
        places.visit(line.cwd.as_deref().unwrap_or_default(), !matches!(branch, "" | "HEAD"));
        self.thread.on_branch(branch);
        if let Some(session) = line.session_id.as_ref().filter(|session| **session != self.latest) {
            self.latest.clone_from(session);
        }
        if is_sidechain {
            if line.r#type == "user" {
                reading.leave_out("subagent");
            }
            let agent = line.agent_id.as_deref().unwrap_or(SUBAGENT);
            self.thread.enter(&self.latest, Some(agent), time(line), || places.current());
            self.deeds(line);
            return Ok(());
        }
        match &*line.r#type {
            "user" => self.user(line, blocks, number, reading)?,
            "assistant" => self.assistant(line, blocks),
            "progress" => self.progress(line),
            "attachment" => self.attachment(line, number)?,
            "queue-operation" => {
                let text = wire::texts(line.content)?.join("\n");
                self.queue.log(
                    line.operation.as_deref().unwrap_or_default(),
                    text,
                    time(line),
                    number,
                );
            }
            other => {
                let role = line.message.as_ref().and_then(|message| message.role);
                let is_known = BOOKKEEPING.contains(&other);
                if !is_known && role.is_some_and(|role| role.get() == "\"user\"") {
                    reading.leave_out("unknown shape");
                    reading.count_unknown_shape();
                }
                if !is_known && !self.unknown_types.iter().any(|known| known == other) {
                    reading.problem(
                        number,
                        format!("records of the unknown type {other:?} were skipped"),
                    );
                    self.unknown_types.push(other.to_owned());
                }
                if line.uuid.is_some() {
                    self.begin(line);
                }
                if line.subtype == "turn_duration" {
                    self.thread.end();
                }
            }
        }
        Ok(())
    }

    fn begin(&mut self, line: &Line<'_>) {
        self.thread.begin(line.uuid.as_deref(), parent(line), time(line));
    }

    fn user(
        &mut self,
        line: &Line<'_>,
        blocks: &[Block<'_>],
        number: usize,
        reading: &mut Reading,
    ) -> serde_json::Result<()> {
        let results: Vec<&Block<'_>> =
            blocks.iter().filter(|block| block.r#type == "tool_result").collect();
        let mut found = words::answers(line)?;
        for (position, result) in results.iter().enumerate() {
            found.extend(feedback::in_result(result, position)?);
        }
        let texts: Vec<String> = blocks.iter().filter_map(|block| block.text.clone()).collect();
        if !texts.is_empty() {
            self.queue.delivered(&texts.join("\n"), Way::Message);
            found.extend(words::message(&texts, words::flag(line)));
        }
        let is_known = |block: &Block<'_>| {
            block.text.is_some() || matches!(&*block.r#type, "tool_result" | "image" | "document")
        };
        if found.is_empty() && (blocks.is_empty() || !blocks.iter().all(is_known)) {
            reading.unknown_shape(number);
        } else if found.is_empty() {
            reading.leave_out(match (results.is_empty(), texts.is_empty()) {
                (false, _) => "tool result",
                (true, true) => "no text",
                (true, false) => "heeded's own text",
            });
        }
        self.begin(line);
        self.deeds(line);
        found.into_iter().for_each(|words| self.add(line, line.uuid.as_deref(), words, number));
        Ok(())
    }

    fn attachment(&mut self, line: &Line<'_>, number: usize) -> serde_json::Result<()> {
        let json =
            line.attachment.map(RawValue::get).filter(|json| json.contains("\"queued_command\""));
        let queued: Attachment<'_> = serde_json::from_str(json.unwrap_or("{}"))?;
        let texts = wire::texts(queued.prompt.filter(|_| queued.r#type == "queued_command"))?;
        self.begin(line);
        if !texts.is_empty() {
            self.queue.delivered(&texts.join("\n"), Way::MidTurn);
            let mode = queued
                .command_mode
                .filter(|mode| mode != "prompt")
                .map(|mode| format!("commandMode: {mode}"));
            let flag = mode.or((queued.is_meta == Some(true)).then(|| "isMeta".to_owned()));
            let flag = flag
                .map(|flag| format!("the transcript's flag {flag}"))
                .or(words::origin(&queued.origin));
            if let Some(words) = words::message(&texts, flag) {
                self.add(
                    line,
                    line.uuid.as_deref(),
                    Words { channel: Some("queued"), ..words },
                    number,
                );
            }
        }
        Ok(())
    }

    fn assistant(&mut self, line: &Line<'_>, blocks: &[Block<'_>]) {
        let mut above = parent(line);
        for queued in self.queue.undelivered(time(line)) {
            let Some(words) =
                words::message(&[queued.text], None).filter(|words| words.machine.is_none())
            else {
                continue;
            };
            self.thread.begin(None, std::mem::replace(&mut above, Parent::Previous), queued.at);
            let identity = queued.at.map(|at| at.to_string());
            self.add(
                line,
                identity.as_deref(),
                Words { channel: Some("queued"), ..words },
                queued.line,
            );
        }
        self.thread.begin(line.uuid.as_deref(), above, time(line));
        self.thread.enter(&self.latest, None, None, || self.places.current());
        self.deeds(line);
        let is_last = |message: &wire::Message<'_>| message.stop_reason == "end_turn";
        // The thinking before an answer is a record of its own, with the same reason.
        if line.message.as_ref().is_some_and(is_last)
            && blocks.iter().any(|block| block.text.is_some())
        {
            self.thread.end();
        }
    }

    fn progress(&mut self, line: &Line<'_>) {
        if line.uuid.is_some() {
            self.begin(line);
        }
        let json = line.data.map(RawValue::get).filter(|json| json.contains("\"agent_progress\""));
        if let Some(Ok(Progress { agent_id, message })) = json.map(serde_json::from_str) {
            let agent = agent_id.as_deref().unwrap_or(SUBAGENT);
            self.thread.enter(&self.latest, Some(agent), time(line), || self.places.current());
            self.deeds(&message);
        }
    }

    /// What a record holds of an agent's words, its calls and their results.
    fn deeds(&mut self, line: &Line<'_>) {
        for block in line.blocks().iter().filter(|_| !line.is_from_the_client()) {
            if let Some(call) = &block.tool_use_id {
                let error = block.error().ok().flatten();
                let outcome = error.as_deref().map_or(CallOutcome::Ran, outcome::of_error);
                self.thread.result(call, outcome, || error.unwrap_or_default());
            }
            if line.r#type != "assistant" {
                continue;
            }
            self.thread.said(block.text.as_deref().unwrap_or_default());
            if let Some(tool) = &block.name {
                let input = block.input.map_or("{}", RawValue::get);
                if tool.contains("Plan")
                    && let Ok(Plan { plan }) = serde_json::from_str(input)
                {
                    self.thread.said(&plan);
                }
                self.thread.called(tool, input, block.id.as_deref().unwrap_or_default());
            }
        }
    }

    fn add(&mut self, line: &Line<'_>, identity: Option<&str>, words: Words, number: usize) {
        let session = line.session_id.as_ref().unwrap_or(&self.session);
        // A uuid survives a fork or a resume. Anything less is not trusted to be unique by itself.
        let id = match identity {
            Some(uuid) if is_uuid(uuid) => PromptId::new("cc", &[uuid, &words.part]),
            Some(other) => PromptId::new("cc", &[other, &words.part, &words.text]),
            None => PromptId::new(
                "cc",
                &[
                    session,
                    line.timestamp.as_ref().unwrap_or(&number.to_string()),
                    &words.part,
                    &words.text,
                ],
            ),
        };
        let original = line.forked_from["messageUuid"].as_str();
        let copy_of = original
            .filter(|original| identity == line.uuid.as_deref() && identity != Some(original))
            .map(|original| PromptId::new("cc", &[original, &words.part]));
        self.thread
            .user(Draft { copy_of, ..words.draft(id, number, session, self.places.current()) });
    }
}

fn parent<'a>(line: &'a Line<'_>) -> Parent<'a> {
    match line.parent_uuid.as_ref().or(line.logical_parent_uuid.as_ref()) {
        Some(uuid) => Parent::Key(uuid),
        None if line.uuid.is_some() && line.r#type == "user" => Parent::None,
        None => Parent::Previous,
    }
}

fn time(line: &Line<'_>) -> Option<jiff::Timestamp> {
    line.timestamp.as_ref()?.parse().ok()
}
