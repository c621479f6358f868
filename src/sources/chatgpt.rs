//! ChatGPT's export. A conversation is a tree: editing a message or asking again starts a branch.

use std::collections::{BTreeMap, HashMap, HashSet};

use serde::Deserialize;
use serde_json::Value;

use super::detect::FileHead;
use super::thread::{Parent, Thread};
use super::wire::{Role, message_id, time};
use super::words::Words;
use super::{Importer, Input, Reading, records};
use crate::format::Diagnostic;
use crate::record::{Action, Place, PromptId};

const ABANDONED: &str = "(The person later edited this message, or left this branch.)";

pub struct ChatGpt;

#[derive(Default, Deserialize)]
#[serde(default)]
struct Conversation {
    id: Option<String>,
    conversation_id: Option<String>,
    create_time: Value,
    current_node: Option<String>,
    mapping: Option<BTreeMap<String, Node>>,
    /// Some exports have one object around the list.
    conversations: Vec<Conversation>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Node {
    parent: Option<String>,
    message: Value,
}

impl Importer for ChatGpt {
    fn recognises(&self, file: &FileHead<'_>) -> bool {
        file.has_keys(&["mapping", "message"])
            && (file.has_key("author") || file.has_keys(&["create_time", "children"]))
    }

    fn read(&self, input: Input<'_>, reading: &mut Reading) -> Result<(), Diagnostic> {
        let (path, settings) = (input.path, input.settings);
        reading.written_by("chatgpt", None);
        records::each(input, reading, |json, line, reading| {
            let outer: Conversation = serde_json::from_str(json)?;
            for conversation in outer.conversations.iter().chain([&outer]) {
                let mut thread = Thread::new("chatgpt", path, settings);
                conversation.tell(&mut thread, line, reading);
                thread.finish_for_good(reading);
            }
            Ok(())
        })
    }
}

impl Conversation {
    fn tell(&self, thread: &mut Thread<'_>, line: usize, reading: &mut Reading) {
        let Some(mapping) = &self.mapping else { return };
        let session = self.conversation_id.as_deref().or(self.id.as_deref()).unwrap_or("chatgpt");
        let current: HashSet<&str> = above(mapping, self.current_node.as_deref()).collect();
        let mut nodes: Vec<_> = mapping.iter().collect();
        // Times can be missing or out of order, and a reply has to be read after its question.
        let depths = depths(mapping);
        nodes.sort_by_cached_key(|(key, node)| {
            (
                depths[key.as_str()],
                current.contains(key.as_str()),
                time(&node.message["create_time"]),
            )
        });
        thread.current = Some(self.current_node.clone().unwrap_or_default());
        thread.begin(None, Parent::None, time(&self.create_time));
        for (key, Node { parent, message }) in nodes {
            let parent = parent.as_deref().filter(|parent| mapping.contains_key(*parent));
            thread.begin(
                Some(key),
                parent.map_or(Parent::None, Parent::Key),
                time(&message["create_time"]),
            );
            let content = &message["content"];
            let is_hidden = message["metadata"]["is_visually_hidden_from_conversation"] == true;
            let tool = message["recipient"].as_str().filter(|recipient| *recipient != "all");
            let role = message["author"]["role"].as_str().and_then(|role| reading.role(line, role));
            match (role, tool) {
                (Some(Role::Agent), Some(tool)) => {
                    let subject =
                        content["text"].as_str().map_or_else(|| text(content), String::from);
                    thread.did(Action { tool: tool.to_owned(), subject, ..Action::default() }, key)
                }
                (Some(Role::Agent), None) if !is_hidden => thread.said(&text(content)),
                (Some(Role::Tool), _) => reading.leave_out("tool result"),
                (Some(Role::Person), _) => {
                    let is_abandoned = !current.is_empty() && !current.contains(key.as_str());
                    let words = Words {
                        answers: is_abandoned.then(|| ABANDONED.to_owned()),
                        ..Words::typed(text(content))
                    };
                    let (id, words) = match is_hidden
                        || content["content_type"] == "user_editable_context"
                    {
                        // Custom instructions head every conversation, and are kept once.
                        true => (
                            PromptId::new("gp", &[&words.text]),
                            Words {
                                machine: Some(
                                    "the export's flag: hidden from the conversation".to_owned(),
                                ),
                                ..words
                            },
                        ),
                        false => (message_id("gp", session, key, &words), words),
                    };
                    thread.user(words.draft(id, line, session, Place::default()));
                }
                _ => {}
            }
        }
    }
}

/// A node's key and those above it. The count bounds a cycle.
fn above<'a>(
    mapping: &'a BTreeMap<String, Node>,
    key: Option<&'a str>,
) -> impl Iterator<Item = &'a str> {
    let known = |key: Option<&'a str>| key.filter(|key| mapping.contains_key(*key));
    std::iter::successors(known(key), move |key| known(mapping[*key].parent.as_deref()))
        .take(mapping.len())
}

fn depths(mapping: &BTreeMap<String, Node>) -> HashMap<&str, usize> {
    let mut depths = HashMap::new();
    for key in mapping.keys() {
        let unknown: Vec<&str> =
            above(mapping, Some(key)).take_while(|key| !depths.contains_key(key)).collect();
        let top = unknown.last().and_then(|top| mapping[*top].parent.as_deref());
        let start = top.and_then(|top| depths.get(top)).map_or(0, |depth| depth + 1);
        depths.extend(unknown.into_iter().rev().zip(start..));
    }
    depths
}

/// Typed parts are strings. Spoken ones are objects with a `text`, and images have none.
fn text(content: &Value) -> String {
    let parts = content["parts"]
        .as_array()
        .into_iter()
        .flatten()
        .chain([&content["user_profile"], &content["user_instructions"]]);
    let texts = parts.filter_map(|part| part.as_str().or(part["text"].as_str()));
    texts.filter(|text| !text.is_empty()).collect::<Vec<_>>().join("\n")
}
