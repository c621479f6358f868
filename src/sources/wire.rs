//! Tolerant shapes that several sources share.

use std::fmt;
use std::marker::PhantomData;

use jiff::Timestamp;
use jiff::tz::TimeZone;
use serde::de::{SeqAccess, Visitor, value::SeqAccessDeserializer};
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use super::date;
use super::words::Words;
use crate::record::PromptId;

/// A message's content, which is a string or a list of blocks. An untagged enum would copy every
/// tool result on the way.
pub(super) struct Blocks<B>(pub Vec<B>);

impl<B> Default for Blocks<B> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<'de, B: Deserialize<'de> + From<String>> Deserialize<'de> for Blocks<B> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        from.deserialize_any(TextOrBlocks(PhantomData))
    }
}

struct TextOrBlocks<B>(PhantomData<B>);

impl<'de, B: Deserialize<'de> + From<String>> Visitor<'de> for TextOrBlocks<B> {
    type Value = Blocks<B>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("text or a list of blocks")
    }

    fn visit_unit<E>(self) -> Result<Self::Value, E> {
        Ok(Blocks::default())
    }

    fn visit_str<E>(self, text: &str) -> Result<Self::Value, E> {
        Ok(Blocks(vec![text.to_owned().into()]))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, blocks: A) -> Result<Self::Value, A::Error> {
        Vec::deserialize(SeqAccessDeserializer::new(blocks)).map(Blocks)
    }
}

/// A time that a program wrote, as text or as a number. One with no offset is UTC.
pub(super) fn time(value: &Value) -> Option<Timestamp> {
    let text = value.as_str().map_or_else(|| value.to_string(), String::from);
    text.parse().ok().or_else(|| Some(date::single(&text).ok()?.timestamp(&TimeZone::UTC)))
}

pub(super) fn is_uuid(id: &str) -> bool {
    id.len() == 36 && id.bytes().all(|byte| byte.is_ascii_hexdigit() || byte == b'-')
}

/// A UUID is the same in every copy of a conversation. Anything less is not trusted to be unique.
pub(super) fn message_id(prefix: &str, session: &str, message: &str, words: &Words) -> PromptId {
    match is_uuid(message) {
        true => PromptId::new(prefix, &[message, &words.part]),
        false => PromptId::new(prefix, &[session, message, &words.part, &words.text]),
    }
}

/// Who wrote a message.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Person,
    Agent,
    Tool,
    /// The client's instructions and notices.
    Client,
}

impl Role {
    /// A word that is not known has to be reported: it might be a new one for the person.
    pub fn named(word: &str) -> Result<Self, String> {
        match word.trim().to_lowercase().as_str() {
            "user" | "human" | "me" => Ok(Self::Person),
            "assistant" | "agent" | "ai" | "bot" | "model" | "gemini" => Ok(Self::Agent),
            "tool" | "function" => Ok(Self::Tool),
            "system" | "developer" | "info" | "warning" | "error" => Ok(Self::Client),
            _ => Err(format!("the role {word:?} is unknown")),
        }
    }
}
