//! Gemini CLI's chats: one JSON document, or JSON Lines in which later lines amend earlier ones.

mod chat;
mod words;

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;
use sha2::{Digest, Sha256};

use super::detect::FileHead;
use super::files;
use super::thread::{Parent, Thread};
use super::wire::message_id;
use super::words::Words;
use super::{Importer, Input, Reading, records};
use crate::agents::Agent;
use crate::format::Diagnostic;
use crate::record::Place;
use crate::store::locate;
use chat::{Chat, Message};

pub struct Gemini;

impl Importer for Gemini {
    fn usual_folders(&self) -> Vec<PathBuf> {
        let projects = Agent::Gemini.transcripts().into_iter().flat_map(fs::read_dir).flatten();
        projects.flatten().map(|project| project.path().join("chats")).collect()
    }

    fn recognises(&self, file: &FileHead<'_>) -> bool {
        let has_turns = file.has_keys(&["lastUpdated", "role", "parts"])
            || (file.has_keys(&["sessionId", "messages"]) && file.has_string("gemini"));
        file.has_keys(&["sessionId", "projectHash"]) || has_turns
    }

    fn read(&self, input: Input<'_>, reading: &mut Reading) -> Result<(), Diagnostic> {
        let (path, mut chat) = (input.path, Chat::default());
        let mut thread = Thread::new("gemini", path, input.settings);
        reading.written_by("gemini", None);
        let read = records::each(input, reading, |json, line, reading| {
            serde_json::from_str(json).map(|record| chat.record(record, line, reading))
        });
        let place = place(path, &chat);
        let session = chat.session.clone().unwrap_or_else(|| files::stem(path));
        thread.begin(None, Parent::None, chat.started);
        // A subagent's chat is kept in a folder named after its parent's.
        let above = path.parent().filter(|folder| chat.is_subagent && !folder.ends_with("chats"));
        let parent = above.map_or_else(|| session.clone(), files::stem);
        thread.enter(&parent, chat.is_subagent.then_some(&session), None, || place.clone());
        for (n, message) in chat.messages.iter().enumerate() {
            let found = match () {
                _ if chat.is_subagent && message.is_user => Err("subagent"),
                _ if message.is_user => user(&mut thread, &chat, n).map(|words| vec![words]),
                _ if chat.is_replay(n) => Ok(Vec::new()),
                _ => Ok(agent(&mut thread, message)),
            };
            match found {
                Ok(_) if chat.is_subagent => {}
                Ok(found) => found.into_iter().for_each(|words| {
                    let id = message_id("gm", &session, &message.id, &words);
                    thread.user(words.draft(id, message.line, &session, place.clone()));
                }),
                Err("no text") if !message.is_known => reading.unknown_shape(message.line),
                Err(reason) => reading.leave_out(reason),
            }
        }
        thread.finish(reading);
        read
    }
}

fn user(thread: &mut Thread<'_>, chat: &Chat, n: usize) -> Result<Words, &'static str> {
    let message = &chat.messages[n];
    let absent = if message.has_results { "tool result" } else { "no text" };
    let mut words = words::message(&message.texts, &message.shown).ok_or(absent)?;
    if chat.is_replay(n) {
        if chat.messages[..n].iter().any(|earlier| earlier.texts == message.texts) {
            return Err("copy of an earlier message");
        }
        words.machine = words.machine.or(Some("history that the client replayed".to_owned()));
    }
    begin(thread, message);
    Ok(words)
}

/// Returns what the person said inside the agent's message, in answer to its tools.
fn agent(thread: &mut Thread<'_>, message: &Message) -> Vec<Words> {
    begin(thread, message);
    thread.said(&message.texts.join(""));
    for call in &message.calls {
        let name = |key: &str| call[key].as_str().unwrap_or_default();
        thread.called(name("name"), &call["args"].to_string(), name("id"));
        thread.result(name("id"), words::outcome(call), || {
            words::error(call).unwrap_or_default().to_owned()
        });
    }
    if message.calls.is_empty() && message.texts.iter().any(|text| !text.is_empty()) {
        thread.end();
    }
    message.calls.iter().flat_map(words::in_result).collect()
}

/// The key names the point before the message, which is where a rewind to it goes.
fn begin(thread: &mut Thread<'_>, message: &Message) {
    thread.begin(
        Some(&message.id),
        message.rewinds_to.as_deref().map_or(Parent::Previous, Parent::Key),
        None,
    );
    thread.begin(None, Parent::Previous, message.at);
}

/// A chat holds only a hash of its folder. The folder itself is in one of three other places.
fn place(path: &Path, chat: &Chat) -> Place {
    let project = path.ancestors().find(|dir| dir.ends_with("chats")).and_then(Path::parent);
    let marked =
        || Some(fs::read_to_string(project?.join(".project_root")).ok()?.trim().to_owned());
    let announced = || words::workspace(chat.messages.first()?.texts.first()?);
    let listed = || {
        let list: Value = serde_json::from_slice(
            &fs::read(project?.parent()?.with_file_name("projects.json")).ok()?,
        )
        .ok()?;
        let hash = |folder: &str| {
            Sha256::digest(folder).iter().map(|byte| format!("{byte:02x}")).collect()
        };
        list["projects"]
            .as_object()?
            .keys()
            .find(|folder| Some(hash(folder)) == chat.project_hash)
            .cloned()
    };
    match marked().filter(|folder| !folder.is_empty()).or_else(listed).or_else(announced) {
        Some(folder) => locate(&folder),
        None => Place {
            project: chat.project_hash.as_ref().map(|hash| format!("gemini-{hash:.12}")),
            ..Place::default()
        },
    }
}
