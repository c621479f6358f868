//! The records of a Claude Code transcript, as far as they matter here.

use std::borrow::Cow;
use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Map, Value};

use crate::sources::wire::Blocks;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Line<'a> {
    #[serde(borrow)]
    pub r#type: Cow<'a, str>,
    pub uuid: Option<String>,
    pub parent_uuid: Option<String>,
    /// Continues the chain across a compaction.
    pub logical_parent_uuid: Option<String>,
    pub timestamp: Option<String>,
    pub session_id: Option<String>,
    #[serde(borrow)]
    pub version: Option<Cow<'a, str>>,
    /// On a record that a fork copied under a new uuid.
    pub forked_from: Value,
    pub cwd: Option<String>,
    pub git_branch: Option<String>,
    pub is_sidechain: Option<bool>,
    pub agent_id: Option<String>,
    pub is_meta: Option<bool>,
    pub is_compact_summary: Option<bool>,
    is_api_error_message: Option<bool>,
    pub subtype: Value,
    pub origin: Value,
    pub prompt_source: Option<String>,
    #[serde(borrow)]
    pub message: Option<Message<'a>>,
    #[serde(borrow)]
    pub tool_use_result: Option<&'a RawValue>,
    #[serde(borrow)]
    pub attachment: Option<&'a RawValue>,
    #[serde(borrow)]
    pub data: Option<&'a RawValue>,
    pub operation: Option<String>,
    #[serde(borrow)]
    pub content: Option<&'a RawValue>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Message<'a> {
    #[serde(borrow)]
    pub content: Blocks<Block<'a>>,
    #[serde(borrow)]
    pub role: Option<&'a RawValue>,
    pub stop_reason: Value,
    #[serde(borrow)]
    model: Option<&'a RawValue>,
}

impl<'a> Line<'a> {
    pub fn blocks(&self) -> &[Block<'a>] {
        self.message.as_ref().map_or(&[], |message| &message.content.0)
    }

    /// The client puts errors, and a filler when a conversation is resumed, in the agent's mouth.
    pub fn is_from_the_client(&self) -> bool {
        let model = self.message.as_ref().and_then(|message| message.model);
        self.is_api_error_message == Some(true)
            || model.is_some_and(|model| model.get().contains("synthetic"))
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Block<'a> {
    #[serde(borrow)]
    pub r#type: Cow<'a, str>,
    pub text: Option<String>,
    pub id: Option<String>,
    pub name: Option<String>,
    #[serde(borrow)]
    pub input: Option<&'a RawValue>,
    pub tool_use_id: Option<String>,
    pub is_error: Option<bool>,
    #[serde(borrow)]
    pub content: Option<&'a RawValue>,
}

impl Block<'_> {
    /// The text of a tool's result, if it is an error.
    pub fn error(&self) -> serde_json::Result<Option<String>> {
        match (self.is_error == Some(true)).then(|| texts(self.content)) {
            Some(Err(error)) if !error.is_data() => Err(error),
            texts => Ok(texts.map(|texts| texts.unwrap_or_default().join("\n"))),
        }
    }
}

impl From<String> for Block<'_> {
    fn from(text: String) -> Self {
        Self { r#type: "text".into(), text: Some(text), ..Self::default() }
    }
}

/// The text blocks of content that was left unparsed.
pub fn texts(content: Option<&RawValue>) -> serde_json::Result<Vec<String>> {
    let blocks: Blocks<Block<'_>> = serde_json::from_str(content.map_or("null", RawValue::get))?;
    Ok(blocks.0.into_iter().filter_map(|block| block.text).collect())
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Attachment<'a> {
    pub r#type: String,
    #[serde(borrow)]
    pub prompt: Option<&'a RawValue>,
    pub command_mode: Option<String>,
    pub is_meta: Option<bool>,
    pub origin: Value,
}

/// A subagent's message, as its parent's transcript shows it.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Progress<'a> {
    pub agent_id: Option<String>,
    #[serde(borrow)]
    pub message: Line<'a>,
}

#[derive(Deserialize)]
pub struct Plan {
    pub plan: String,
}

/// The result of the agent's multiple-choice questions.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Answers {
    pub questions: Vec<Question>,
    pub answers: Map<String, Value>,
    pub annotations: Option<BTreeMap<String, Value>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Question {
    pub question: String,
    pub options: Vec<Value>,
}
