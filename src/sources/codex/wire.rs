//! The records of a rollout, in all three generations.
//!
//! The first wrote bare API items under a one-line header. The second wraps each in a `payload`,
//! and repeats messages as `user_message` and `agent_message` events. The third repeats them as
//! `item_completed` events, and says where each part of a message came from.

use std::borrow::Cow;

use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use crate::sources::wire::Blocks;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Line<'a> {
    #[serde(borrow)]
    pub r#type: Cow<'a, str>,
    pub timestamp: Option<String>,
    pub ordinal: Option<u64>,
    #[serde(borrow)]
    pub payload: Option<&'a RawValue>,
}

/// The type, and a result's fields undecoded, since those of an event can have any shape.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Tag<'a> {
    pub r#type: String,
    pub call_id: Value,
    #[serde(borrow)]
    pub output: Option<&'a RawValue>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Meta {
    pub id: Option<String>,
    pub timestamp: Option<String>,
    pub cli_version: Value,
    pub cwd: Option<String>,
    pub git: Value,
    pub source: Value,
    pub thread_source: Value,
    pub forked_from_id: Value,
    pub parent_thread_id: Value,
    pub history_base: Option<Base>,
}

impl Meta {
    /// A person's client is named by a string, or by `custom`. Other objects name a parent agent.
    pub fn is_subagent(&self) -> bool {
        let is_spawned = self.source.is_object() && self.source.get("custom").is_none();
        is_spawned || self.thread_source == "subagent"
    }

    /// The conversation that started this subagent.
    pub fn parent(&self) -> Option<&str> {
        let spawned = &self.source["subagent"]["thread_spawn"]["parent_thread_id"];
        [spawned, &self.parent_thread_id, &self.forked_from_id].into_iter().find_map(Value::as_str)
    }
}

/// Where a fork leaves its parent, whose records it does not copy.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Base {
    pub thread_id: String,
    pub end_ordinal_exclusive: u64,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Turn {
    pub turn_id: Option<String>,
    pub cwd: Option<String>,
    pub num_turns: usize,
    pub started_at: Value,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Message {
    pub role: String,
    #[serde(alias = "message")]
    pub content: Blocks<Part>,
    /// On the second generation's early events: `plain`, or what the client injected.
    pub kind: Option<String>,
    #[serde(rename = "internal_chat_message_metadata_passthrough")]
    pub provenance: Value,
}

impl Message {
    /// Each text, with the client's own word for what it is.
    pub fn texts(&self) -> impl Iterator<Item = (&str, Option<&str>)> {
        self.content.0.iter().enumerate().filter_map(|(n, part)| {
            let kind = self.provenance["content_item_kinds"][n].as_str();
            Some((part.text.as_deref()?, kind.or(self.kind.as_deref())))
        })
    }

    /// Whether it has parts, and each is text or a known kind of attachment.
    pub fn is_known(&self) -> bool {
        let kinds = ["image", "audio", "file", "skill", "mention"];
        let is_attachment = |part: &Part| kinds.iter().any(|kind| part.r#type.contains(kind));
        let parts = &self.content.0;
        !parts.is_empty() && parts.iter().all(|part| part.text.is_some() || is_attachment(part))
    }

    pub fn text(&self) -> String {
        self.texts().map(|(text, _)| text).collect::<Vec<_>>().join("\n")
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Part {
    pub r#type: String,
    pub text: Option<String>,
}

impl From<String> for Part {
    fn from(text: String) -> Self {
        Self { text: Some(text), ..Self::default() }
    }
}

#[derive(Deserialize)]
pub struct Completed<'a> {
    #[serde(borrow)]
    pub item: &'a RawValue,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Call<'a> {
    pub name: Option<String>,
    pub call_id: Option<String>,
    #[serde(borrow, alias = "input", alias = "action")]
    pub arguments: Option<&'a RawValue>,
}

/// A command that has run. For one that a script started, this event is the only record.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Execution {
    #[serde(alias = "id")]
    pub call_id: String,
    pub command: Vec<String>,
    pub cwd: Option<String>,
    pub exit_code: Option<i64>,
    pub aggregated_output: Option<String>,
    pub source: Value,
}

/// Arguments and results are JSON inside a string, or for some tools plain text.
pub fn embedded(value: Value) -> Value {
    let inner = value.as_str().and_then(|text| serde_json::from_str(text).ok());
    inner.unwrap_or(value)
}
