//! Gathers a chat's messages. The client later removes and rewrites them, to fit its context
//! window; what was said stays said, so only a rewind has any effect here.

use std::collections::HashMap;

use jiff::{SignedDuration, Timestamp};
use serde_json::Value;

use crate::sources::Reading;
use crate::sources::wire::{Role, time};

#[derive(Default)]
pub struct Chat {
    pub session: Option<String>,
    pub project_hash: Option<String>,
    pub started: Option<Timestamp>,
    pub is_subagent: bool,
    pub messages: Vec<Message>,
    positions: HashMap<String, usize>,
    rewound_to: Option<String>,
}

pub struct Message {
    pub id: String,
    pub line: usize,
    pub at: Option<Timestamp>,
    pub is_user: bool,
    pub texts: Vec<String>,
    /// What the person typed, where the client sent something else.
    pub shown: String,
    pub has_results: bool,
    /// Whether each of its parts is of a kind that is known.
    pub is_known: bool,
    pub calls: Vec<Value>,
    pub rewinds_to: Option<String>,
    /// An agent's message that the client wrote out from its history, with no model behind it.
    is_restated: bool,
}

impl Chat {
    pub fn record(&mut self, mut record: Value, line: usize, reading: &mut Reading) {
        if let Some(update) = record.get_mut("$set") {
            record = update.take();
        }
        if let Some(id) = record["$rewindTo"].as_str() {
            self.rewound_to = Some(id.to_owned());
        } else if record.get("type").or(record.get("role")).is_some() {
            return self.message(record, line, reading);
        }
        let text = |key: &str| record[key].as_str().map(String::from);
        self.session = self.session.take().or_else(|| text("sessionId"));
        self.project_hash = self.project_hash.take().or_else(|| text("projectHash"));
        self.started = self.started.or_else(|| time(&record["startTime"]));
        self.is_subagent |= record["kind"] == "subagent";
        for list in ["messages", "history"] {
            if let Some(Value::Array(messages)) = record.get_mut(list).map(Value::take) {
                messages.into_iter().for_each(|message| self.message(message, line, reading));
            }
        }
    }

    fn message(&mut self, mut record: Value, line: usize, reading: &mut Reading) {
        let word = record["type"].as_str().or(record["role"].as_str()).unwrap_or_default();
        let is_user = match reading.role(line, word) {
            Some(Role::Person) => true,
            Some(Role::Agent) => false,
            _ => return,
        };
        let mut calls = record["toolCalls"].as_array_mut().map(std::mem::take).unwrap_or_default();
        calls.iter_mut().for_each(super::words::slim);
        let content = record.get("content").unwrap_or(&record["parts"]);
        let id =
            record["id"].as_str().map_or_else(|| self.messages.len().to_string(), String::from);
        if let Some(known) = self.positions.get(&id).map(|&n| &mut self.messages[n]) {
            if !calls.is_empty() {
                known.calls = calls;
            }
            if !is_user && known.texts.concat().len() < texts(content).concat().len() {
                known.texts = texts(content);
            }
            return;
        }
        self.positions.insert(id.clone(), self.messages.len());
        self.messages.push(Message {
            id,
            line,
            at: time(record.get("timestamp").unwrap_or(&record["ts"])),
            is_user,
            texts: texts(content),
            shown: texts(&record["displayContent"]).concat(),
            has_results: parts(content).iter().any(|part| part.get("functionResponse").is_some()),
            is_known: parts(content).iter().all(is_known),
            calls,
            rewinds_to: self.rewound_to.take(),
            is_restated: !is_user && record["content"].is_array() && record.get("model").is_none(),
        });
    }

    /// After compressing a chat, the client writes the turns that it keeps again under new ids.
    /// They are all written in one instant, where a real answer takes time and names its model.
    pub fn is_replay(&self, n: usize) -> bool {
        let is_instant_answer = |n: usize| {
            let (Some(before), Some(answer)) = (self.messages.get(n), self.messages.get(n + 1))
            else {
                return false;
            };
            let gap =
                before.at.zip(answer.at).map(|(before, answer)| answer.duration_since(before));
            answer.is_restated
                && gap.is_some_and(|gap| gap.abs() < SignedDuration::from_millis(100))
        };
        match self.messages[n].is_user {
            true => is_instant_answer(n),
            false => n > 0 && is_instant_answer(n - 1),
        }
    }
}

/// Content is a string, one part, or a list of either.
fn parts(content: &Value) -> &[Value] {
    content.as_array().map_or(std::slice::from_ref(content), Vec::as_slice)
}

fn is_known(part: &Value) -> bool {
    let keys = ["text", "functionResponse", "inlineData", "fileData"];
    part.is_string() || keys.iter().any(|key| part.get(key).is_some())
}

fn texts(content: &Value) -> Vec<String> {
    let spoken = parts(content).iter().filter(|part| part["thought"] != true);
    spoken.filter_map(|part| part.as_str().or(part["text"].as_str())).map(String::from).collect()
}
