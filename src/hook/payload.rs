//! What an agent sends a hook on standard input.

use std::fmt;
use std::io::Read;
use std::path::PathBuf;

use serde::Deserialize;
use serde::de::{Deserializer, Visitor};
use serde_json::value::RawValue;

use crate::record::Action;
use crate::sources;

const LARGEST: u64 = 128 << 20;

/// How much of a prompt is matched against the rules. A long one is mostly a paste, with the
/// person's own words at one end or the other.
const PROMPT_EDGE: usize = 8 << 10;

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Payload {
    pub hook_event_name: String,
    pub session_id: Option<String>,
    pub agent_id: Option<String>,
    pub transcript_path: Option<PathBuf>,
    pub cwd: Option<String>,
    prompt: Option<Prompt>,
    prompt_id: Option<String>,
    turn_id: Option<String>,
    pub tool_use_id: Option<String>,
    timestamp: serde_json::Value,
    tool_name: Option<String>,
    tool_input: Option<Box<RawValue>>,
    /// From a plugin that has nobody to ask.
    pub headless: bool,
    error: Option<Prompt>,
}

/// It never quotes the payload, which holds the person's words.
#[derive(Debug, thiserror::Error)]
pub enum PayloadError {
    #[error("the payload could not be read: {0}")]
    Io(#[from] std::io::Error),
    #[error("the payload is over the limit of {} MiB", LARGEST >> 20)]
    TooLarge,
    #[error("the payload is empty")]
    Empty,
    #[error("the payload is not a JSON object")]
    NotAnObject,
    #[error("the payload is garbled at line {line}, column {column}")]
    Garbled { line: usize, column: usize },
    #[error("the payload names no event")]
    NoEvent,
    #[error("it gave up, so as not to keep the agent waiting")]
    TooSlow,
    #[error("it crashed, which is a bug in heeded")]
    Panic,
}

impl Payload {
    pub fn read(input: impl Read) -> Result<Self, PayloadError> {
        let mut bytes = Vec::new();
        input.take(LARGEST + 1).read_to_end(&mut bytes)?;
        if bytes.len() as u64 > LARGEST {
            return Err(PayloadError::TooLarge);
        }
        let json = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes);
        match json.trim_ascii_start().first() {
            None => Err(PayloadError::Empty),
            Some(b'{') => serde_json::from_slice(json).map_err(|error| PayloadError::Garbled {
                line: error.line(),
                column: error.column(),
            }),
            Some(_) => Err(PayloadError::NotAnObject),
        }
    }

    pub fn action(&self) -> Option<Action> {
        Some(sources::action(
            self.tool_name.as_ref()?,
            self.tool_input.as_ref().map_or("{}", |it| it.get()),
        ))
    }

    /// The line and the output of a shell call that failed.
    pub fn failed_command(&self) -> Option<(String, &str)> {
        Some((self.action()?.command?, &self.error.as_ref()?.0))
    }

    /// When the agent sent it, if it says.
    pub fn sent_at(&self) -> Option<&str> {
        self.timestamp.as_str()
    }

    pub fn turn(&self) -> Option<&str> {
        self.turn_id.as_deref().or(self.prompt_id.as_deref())
    }

    /// The person's words, without what hooks added: Gemini CLI puts that in front of them.
    pub fn words(&self) -> &str {
        let prompt = self.prompt.as_ref().map_or("", |prompt| &prompt.0);
        prompt.rsplit("</hook_context>").next().unwrap_or(prompt)
    }
}

#[derive(Debug)]
struct Prompt(String);

/// Read as bytes, because a `String` would refuse the lone surrogates that JavaScript can send.
impl<'de> Deserialize<'de> for Prompt {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_bytes(Edges)
    }
}

struct Edges;

impl Visitor<'_> for Edges {
    type Value = Prompt;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a string")
    }

    fn visit_bytes<E>(self, bytes: &[u8]) -> Result<Prompt, E> {
        let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
        Ok(Prompt(if bytes.len() <= 2 * PROMPT_EDGE {
            text(bytes)
        } else {
            text(&bytes[..PROMPT_EDGE]) + " " + &text(&bytes[bytes.len() - PROMPT_EDGE..])
        }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(json: &str) -> Result<Payload, PayloadError> {
        Payload::read(json.as_bytes())
    }

    #[test]
    fn a_bom_nulls_new_fields_and_half_an_emoji_are_tolerated() {
        let json = "\u{feff}{\"transcript_path\": null, \"new\": [\"\\udead\"], \"prompt\": \"tabs \\ud83d\"}";
        assert!(read(json).unwrap().words().starts_with("tabs \u{fffd}"));
    }

    #[test]
    fn a_long_prompt_keeps_both_its_ends() {
        let payload = read(&format!(r#"{{"prompt": "first {} last"}}"#, "é".repeat(1 << 16)));
        let words = payload.as_ref().unwrap().words();
        assert!(words.starts_with("first ") && words.ends_with(" last"));
        assert!(words.len() < 3 * PROMPT_EDGE);
    }

    #[test]
    fn injected_context_is_not_the_persons_words() {
        let payload = read(r#"{"prompt": "<hook_context>rules</hook_context>Go."}"#);
        assert_eq!(payload.unwrap().words(), "Go.");
    }

    #[test]
    fn a_fault_does_not_quote_the_payload() {
        for json in ["", "secret", r#"{"cwd": ["secret"]}"#, r#"{"prompt": "secret"#] {
            assert!(!read(json).unwrap_err().to_string().contains("secret"));
        }
    }
}
