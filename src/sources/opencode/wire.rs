//! OpenCode's records. Version 1 keeps a message's parts beside it, and version 2 inside it.

use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

#[derive(Deserialize)]
pub struct Export {
    pub info: Option<Session>,
    #[serde(default)]
    pub messages: Vec<Message>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Session {
    pub id: String,
    pub directory: Option<String>,
    /// Only a subagent's has one.
    #[serde(rename = "parentID")]
    pub parent: Option<String>,
    pub version: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Message {
    /// In an export of version 1, all but the parts.
    pub info: Option<Box<Message>>,
    pub id: String,
    #[serde(alias = "type")]
    pub role: String,
    pub time: Value,
    pub finish: Value,
    /// `true` on what the agent writes to compact the conversation.
    pub summary: Option<Box<RawValue>>,
    pub text: Option<String>,
    #[serde(alias = "content")]
    pub parts: Vec<Part>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Part {
    pub r#type: String,
    pub text: Option<String>,
    /// The client wrote it.
    pub synthetic: Option<bool>,
    /// A plug-in wrote it for the person to read, and no model sees it.
    pub ignored: Option<bool>,
    pub id: String,
    #[serde(rename = "callID")]
    pub call_id: Option<String>,
    pub tool: Option<String>,
    pub name: Option<String>,
    pub state: State,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct State {
    pub status: String,
    pub input: Option<Box<RawValue>>,
    #[serde(alias = "content")]
    pub output: Option<Box<RawValue>>,
    pub error: Value,
    pub metadata: Option<Metadata>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Metadata {
    pub exit: Value,
    pub answers: Value,
}

impl State {
    pub fn error(&self) -> Option<&str> {
        self.error.as_str().or(self.error["message"].as_str())
    }

    pub fn output(&self) -> String {
        let output: Value = self
            .output
            .as_ref()
            .and_then(|it| serde_json::from_str(it.get()).ok())
            .unwrap_or_default();
        let blocks =
            output.as_array().into_iter().flatten().filter_map(|block| block["text"].as_str());
        Vec::from_iter(self.error().into_iter().chain(output.as_str()).chain(blocks)).join("\n")
    }
}
