//! Copilot CLI's `events.jsonl`: one file a conversation, with its subagents' events among the rest.

use std::collections::HashMap;
use std::path::PathBuf;

use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Value, from_str};

use super::detect::FileHead;
use super::places::Places;
use super::thread::{Parent, Thread};
use super::wire::{message_id, time};
use super::words::Words;
use super::{Importer, Input, Reading, files, outcome, records};
use crate::agents::Agent;
use crate::format::{Diagnostic, wrappers};
use crate::record::CallOutcome;

const SOURCE: &str = Agent::Copilot.facts().source;
/// What the client answers by itself when it runs unattended.
const ABSENT: &str = "The user is not available to respond";

pub struct Copilot;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Event<'a> {
    r#type: String,
    id: String,
    timestamp: Value,
    agent_id: Option<String>,
    #[serde(borrow)]
    data: Option<&'a RawValue>,
}

impl Importer for Copilot {
    fn usual_folders(&self) -> Vec<PathBuf> {
        Agent::Copilot.transcripts()
    }

    fn recognises(&self, file: &FileHead<'_>) -> bool {
        file.has_keys(&["type", "data"])
            && ["session.start", "user.message"].iter().any(|kind| file.has_string(kind))
    }

    fn read(&self, input: Input<'_>, reading: &mut Reading) -> Result<(), Diagnostic> {
        let mut log = Log {
            thread: Thread::new(SOURCE, input.path, input.settings),
            session: files::stem(input.path.parent().unwrap_or(input.path)),
            places: Places::default(),
            asked: HashMap::new(),
        };
        reading.written_by(SOURCE, None);
        let read = records::each(input, reading, |json, line, reading| {
            log.event(&from_str(json)?, line, reading)
        });
        log.thread.finish(reading);
        read
    }
}

struct Log<'a> {
    thread: Thread<'a>,
    session: String,
    places: Places,
    /// The arguments of the calls that the person answers, by call.
    asked: HashMap<String, Value>,
}

impl Log<'_> {
    fn event(
        &mut self,
        event: &Event<'_>,
        line: usize,
        reading: &mut Reading,
    ) -> serde_json::Result<()> {
        let kind = event.r#type.to_ascii_lowercase();
        if !["abort", "assistant.message", "session.", "tool.execution_", "user."]
            .iter()
            .any(|it| kind.starts_with(it))
        {
            return Ok(());
        }
        let data: Value = from_str(event.data.map_or("null", RawValue::get))?;
        let text = |key: &str| data[key].as_str().unwrap_or_default();
        let subagent = event.agent_id.as_deref().or(data["parentToolCallId"].as_str());
        self.thread.begin(None, Parent::Previous, time(&event.timestamp));
        self.thread.enter(&self.session, subagent, None, || self.places.current());
        let mut found = Vec::new();
        match &*kind {
            "session.start" => {
                reading.written_by(SOURCE, data["copilotVersion"].as_str());
                data["sessionId"]
                    .as_str()
                    .unwrap_or(&self.session.clone())
                    .clone_into(&mut self.session);
                self.context(&data["context"]);
            }
            "session.resume" => self.context(&data["context"]),
            "session.context_changed" => self.context(&data),
            "user.message" if subagent.is_some() => reading.leave_out("subagent"),
            "user.message" if data["content"].is_string() => found.push(message(&data)),
            kind if kind.starts_with("user.") => reading.unknown_shape(line),
            "assistant.message" => {
                self.thread.said(text("content"));
                let goes_on =
                    data["toolRequests"].as_array().is_some_and(|calls| !calls.is_empty());
                if !goes_on && subagent.is_none() && !text("content").is_empty() {
                    self.thread.end();
                }
            }
            "tool.execution_start" => {
                self.call(text("toolName"), text("toolCallId"), &data["arguments"])
            }
            "tool.execution_complete" => found.extend(self.result(text("toolCallId"), &data)),
            "abort" | "session.task_complete" if subagent.is_none() => {
                self.thread.said(text("summary"));
                self.thread.end();
            }
            _ => {}
        }
        for words in found {
            let id = message_id("cp", &self.session, &event.id, &words);
            self.thread.user(words.draft(id, line, &self.session, self.places.current()));
        }
        Ok(())
    }

    fn context(&mut self, context: &Value) {
        let text = |key: &str| context[key].as_str();
        if let Some(top) = text("gitRoot") {
            self.places.visit(top, true);
        }
        self.places.visit(text("cwd").unwrap_or_default(), false);
        self.thread.on_branch(text("branch").unwrap_or_default());
        let host =
            text("repositoryHost").or((text("hostType") == Some("github")).then_some("github.com"));
        let remote = host.zip(text("repository")).map(|(host, name)| format!("{host}/{name}"));
        self.places.record_remote(remote.map(|remote| remote.to_lowercase()));
    }

    fn call(&mut self, tool: &str, key: &str, arguments: &Value) {
        match tool {
            // These only tell the client what to show.
            "report_intent" | "task_complete" => return,
            "exit_plan_mode" => self.thread.said(arguments["summary"].as_str().unwrap_or_default()),
            _ => {}
        }
        if matches!(tool, "ask_user" | "exit_plan_mode") {
            self.asked.insert(key.to_owned(), arguments.clone());
        }
        self.thread.called(tool, &arguments.to_string(), key);
    }

    /// Returns what the person said in it.
    fn result(&mut self, key: &str, data: &Value) -> Option<Words> {
        let text = data["error"]["message"].as_str().or(data["result"]["content"].as_str());
        let text = text.unwrap_or_default();
        let last =
            text.lines().next_back().filter(|line| line.starts_with('<')).unwrap_or_default();
        let outcome = match data["error"]["code"].as_str() {
            Some("denied" | "rejected") => CallOutcome::Stopped,
            _ if data["success"] == false => outcome::of_error(text),
            _ => outcome::of_exit(last, "with exit code ").unwrap_or(CallOutcome::Ran),
        };
        self.thread.result(key, outcome, || text.to_owned());

        let asked = self.asked.remove(key);
        let answer =
            ["User selected: ", "User responded: "].iter().find_map(|it| text.strip_prefix(it));
        match (&asked, answer) {
            (Some(asked), Some(answer)) => {
                let machine = Words::machine_start(answer, &[ABSENT]);
                let question = asked.get("question").unwrap_or(&asked["message"]);
                Some(Words { machine, ..Words::answer(0, answer, question, &asked["choices"]) })
            }
            _ if asked.is_some() || outcome == CallOutcome::Stopped => {
                Some(Words::rejection(text.split_once("ser feedback:")?.1))
            }
            _ => None,
        }
    }
}

/// `transformedContent` is the same with the client's own text around it.
fn message(data: &Value) -> Words {
    let source = data["source"].as_str().filter(|source| *source != "user");
    let flag =
        source.map(|source| format!("source: {}", source.split('-').next().unwrap_or(source)));
    let goes_on =
        (data["isAutopilotContinuation"] == true).then(|| "isAutopilotContinuation".to_owned());
    Words {
        machine: flag.or(goes_on).map(|flag| format!("the transcript's flag {flag}")),
        channel: matches!(data["delivery"].as_str(), Some("steering" | "queued"))
            .then_some("queued"),
        ..Words::typed(wrappers::unwrapped(data["content"].as_str().unwrap_or_default()))
    }
}
