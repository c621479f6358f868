//! claude.ai's export: a list of conversations, each a list of messages.

use std::collections::HashSet;

use serde::Deserialize;
use serde_json::Value;

use super::detect::FileHead;
use super::thread::{Parent, Thread};
use super::wire::{Blocks, Role, message_id, time};
use super::words::Words;
use super::{Importer, Input, Reading, records};
use crate::format::Diagnostic;
use crate::record::Place;

pub struct ClaudeWeb;

#[derive(Default, Deserialize)]
#[serde(default)]
struct Conversation {
    uuid: String,
    created_at: Value,
    current_leaf_message_uuid: Option<String>,
    chat_messages: Option<Vec<Message>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Message {
    uuid: String,
    /// Only newer exports say which message an edited one follows.
    parent_message_uuid: Option<String>,
    sender: String,
    created_at: Value,
    /// All that older exports have. In newer ones it also holds thinking and tool calls.
    text: Option<String>,
    content: Blocks<Value>,
}

impl Importer for ClaudeWeb {
    fn recognises(&self, file: &FileHead<'_>) -> bool {
        file.has_key("chat_messages") && (file.has_key("sender") || file.has_key("uuid"))
    }

    fn read(&self, input: Input<'_>, reading: &mut Reading) -> Result<(), Diagnostic> {
        let (path, settings) = (input.path, input.settings);
        reading.written_by("claude-web", None);
        records::each(input, reading, |json, line, reading| {
            let Conversation {
                uuid: session,
                created_at,
                current_leaf_message_uuid,
                chat_messages,
            } = serde_json::from_str(json)?;
            let messages = chat_messages.unwrap_or_default();
            let known: HashSet<&str> =
                messages.iter().map(|message| message.uuid.as_str()).collect();
            let mut thread = Thread::new("claude-web", path, settings);
            thread.begin(None, Parent::None, time(&created_at));
            let messages = in_order(&messages);
            let last = || Some(messages.last()?.1.uuid.clone());
            thread.current = current_leaf_message_uuid.or_else(last);
            for (n, message) in messages {
                let parent = match message.parent_message_uuid.as_deref() {
                    Some(parent) if known.contains(parent) => Parent::Key(parent),
                    Some(_) => Parent::None,
                    None => Parent::Previous,
                };
                thread.begin(Some(&message.uuid), parent, time(&message.created_at));
                let role = reading.role(line, &message.sender);
                if role == Some(Role::Person) {
                    let words = Words::typed(message.text());
                    let key = if message.uuid.is_empty() { &n.to_string() } else { &message.uuid };
                    let id = message_id("cw", &session, key, &words);
                    thread.user(words.draft(id, line, &session, Place::default()));
                } else if role != Some(Role::Agent) {
                    continue;
                } else if message.content.0.is_empty() {
                    thread.said(&message.text());
                } else {
                    message.content.0.iter().for_each(|block| agent_block(&mut thread, block));
                }
            }
            thread.finish_for_good(reading);
            Ok(())
        })
    }
}

/// Each with its place in the list. An older export can list a message out of order, and gives a
/// prompt the time of its answer.
fn in_order(messages: &[Message]) -> Vec<(usize, &Message)> {
    let mut listed: Vec<_> = messages.iter().enumerate().collect();
    let times: Option<Vec<_>> = messages.iter().map(|message| time(&message.created_at)).collect();
    let is_person = |message: &Message| Role::named(&message.sender) == Ok(Role::Person);
    if let Some(times) = times {
        listed.sort_by_key(|&(n, _)| times[n]);
        // More than two that share a time say nothing about their order.
        let at_once = listed.chunk_by_mut(|one, next| times[one.0] == times[next.0]);
        for pair in at_once.filter(|messages| messages.len() == 2) {
            pair.sort_by_key(|(_, message)| !is_person(message));
        }
    }
    listed
}

impl Message {
    fn text(&self) -> String {
        let texts: Vec<&str> = self.content.0.iter().filter_map(block_text).collect();
        if texts.is_empty() { self.text.clone().unwrap_or_default() } else { texts.join("\n") }
    }
}

/// The text of a block, if it is one that a person reads or writes.
fn block_text(block: &Value) -> Option<&str> {
    let is_text = !matches!(block["type"].as_str(), Some("thinking" | "tool_result"));
    block.as_str().or(block["text"].as_str().filter(|_| is_text)).filter(|text| !text.is_empty())
}

fn agent_block(thread: &mut Thread<'_>, block: &Value) {
    thread.said(block_text(block).unwrap_or_default());
    if let (Some(tool), Some(input)) = (block["name"].as_str(), block.get("input")) {
        thread.called(tool, &input.to_string(), block["id"].as_str().unwrap_or_default());
    }
}
