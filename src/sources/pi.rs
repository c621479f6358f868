//! Pi's sessions: JSON Lines under a header. Since version 2 each record names its parent.

use std::path::PathBuf;

use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use super::detect::FileHead;
use super::places::Places;
use super::thread::{Parent, Thread};
use super::wire::{Blocks, Role, time};
use super::words::Words;
use super::{Importer, Input, Reading, files, outcome, records};
use crate::agents::Agent;
use crate::format::wrappers::{slash_command, unwrapped};
use crate::format::{Diagnostic, user_config};
use crate::record::{CallOutcome, PromptId};

const SOURCE: &str = Agent::Pi.facts().source;

pub struct Pi;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Entry<'a> {
    r#type: String,
    id: Option<String>,
    parent_id: Option<String>,
    timestamp: Value,
    cwd: Option<String>,
    version: Value,
    #[serde(borrow)]
    message: Option<Message<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Message<'a> {
    role: String,
    #[serde(borrow)]
    content: Blocks<Block<'a>>,
    stop_reason: Value,
    tool_call_id: String,
    is_error: bool,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Block<'a> {
    r#type: String,
    text: Option<String>,
    id: String,
    name: Option<String>,
    #[serde(borrow)]
    arguments: Option<&'a RawValue>,
}

impl From<String> for Block<'_> {
    fn from(text: String) -> Self {
        Self { text: Some(text), ..Self::default() }
    }
}

impl Importer for Pi {
    fn usual_folders(&self) -> Vec<PathBuf> {
        let configured = || {
            let settings = std::fs::read(Agent::Pi.folder().ok()?.join("settings.json")).ok()?;
            let settings: Value = serde_json::from_slice(&settings).ok()?;
            let folder = settings["sessionDir"].as_str()?;
            Some(user_config::home().ok()?.join(folder.trim_start_matches("~/")))
        };
        let moved = std::env::var_os("PI_CODING_AGENT_SESSION_DIR").map(PathBuf::from);
        Agent::Pi.transcripts().into_iter().chain(moved).chain(configured()).collect()
    }

    fn recognises(&self, file: &FileHead<'_>) -> bool {
        file.has_keys(&["type", "id", "timestamp", "cwd"])
            && file.has_string("session")
            && !file.has_key("session")
    }

    fn read(&self, input: Input<'_>, reading: &mut Reading) -> Result<(), Diagnostic> {
        let mut thread = Thread::new(SOURCE, input.path, input.settings);
        let (mut session, mut places) = (files::stem(input.path), Places::default());
        reading.written_by(SOURCE, None);
        let read = records::each(input, reading, |json, line, reading| {
            let entry: Entry<'_> = serde_json::from_str(json)?;
            let at = time(&entry.timestamp);
            if entry.r#type == "session" {
                session = entry.id.unwrap_or(session.clone());
                places.visit(entry.cwd.as_deref().unwrap_or_default(), false);
                reading.written_by(
                    SOURCE,
                    Some(&format!("format {}", entry.version.as_u64().unwrap_or(1))),
                );
                thread.begin(None, Parent::None, at);
                return Ok(());
            }
            let first = if entry.id.is_some() { Parent::None } else { Parent::Previous };
            thread.begin(
                entry.id.as_deref(),
                entry.parent_id.as_deref().map_or(first, Parent::Key),
                at,
            );
            let Some(message) = entry.message else { return Ok(()) };
            let text = || {
                Vec::from_iter(message.content.0.iter().filter_map(|it| it.text.as_deref()))
                    .join("\n")
            };
            match &*message.role {
                "toolResult" if message.is_error => {
                    thread.result(&message.tool_call_id, outcome::of_error(&text()), text)
                }
                "toolResult" => thread.result(&message.tool_call_id, CallOutcome::Ran, text),
                "bashExecution" => reading.leave_out("a shell command"),
                "branchSummary" | "compactionSummary" | "custom" | "hookMessage" => {}
                role => match reading.role(line, role) {
                    Some(Role::Agent) => agent(&mut thread, &message),
                    Some(Role::Person) if !message.is_known() => reading.unknown_shape(line),
                    Some(Role::Person) => {
                        // A fork keeps a record's time. Its id is too short to be unique, or absent.
                        let moment =
                            at.map_or_else(|| format!("{session} {line}"), |at| at.to_string());
                        let words = words(&text());
                        let id = PromptId::new("pi", &[&moment, &words.text]);
                        thread.user(words.draft(id, line, &session, places.current()));
                    }
                    _ => {}
                },
            }
            Ok(())
        });
        thread.finish(reading);
        read
    }
}

impl Message<'_> {
    fn is_known(&self) -> bool {
        self.content.0.iter().any(|block| block.text.is_some() || block.r#type == "image")
    }
}

fn agent(thread: &mut Thread<'_>, message: &Message<'_>) {
    for block in &message.content.0 {
        thread.said(block.text.as_deref().unwrap_or_default());
        if let Some(tool) = &block.name {
            thread.called(tool, block.arguments.map_or("{}", RawValue::get), &block.id);
        }
    }
    if message.stop_reason == "stop" {
        thread.end();
    }
}

/// Pi pastes a skill, or the files that its command line names, above the person's words.
fn words(text: &str) -> Words {
    let mut text = unwrapped(text);
    while let Some((_, rest)) =
        text.strip_prefix("<file name=\"").and_then(|it| it.split_once("</file>"))
    {
        text = rest.trim_start();
    }
    let skill = text
        .strip_prefix("<skill name=\"")
        .and_then(|rest| Some((rest.split_once('"')?.0, rest.rsplit_once("\n</skill>")?.1)));
    match (skill, slash_command(text)) {
        (Some((name, arguments)), _) => Words::command(&format!("/{name}"), arguments),
        (_, Some((name, ""))) => Words::command(name, ""),
        _ => Words::typed(text),
    }
}
