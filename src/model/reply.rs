//! What a model answered, and the JSON array inside it.

use std::sync::LazyLock;

use regex::Regex;
use serde::{Deserialize, Serialize};
use serde_json::{Deserializer, Value};

use super::Usage;
use super::error::excerpt;
use super::schema::WRAPPER;

/// A reply as it was paid for. It serialises, so that it can wait on disk until it is committed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Reply {
    pub text: String,
    pub ending: Ending,
    pub usage: Usage,
    /// The exact model that answered, where the backend says.
    pub model: Option<String>,
    /// Input tokens that the provider wrote to its cache, for which it charges more.
    #[serde(skip)]
    pub cache_writes: u64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Ending {
    #[default]
    Complete,
    /// Stopped by the token limit.
    Cut,
    /// Declined by the model or its provider; `text` holds any explanation.
    Refused,
}

/// Why a reply is not a whole JSON array.
#[derive(Debug, PartialEq, thiserror::Error)]
pub enum Unreadable {
    #[error("the model refused: {0}")]
    Refused(String),
    #[error("the reply was cut at the token limit")]
    Cut,
    #[error("the reply's JSON is broken or ends early")]
    Broken,
    #[error("the reply is not JSON: {0}")]
    Prose(String),
    #[error("the reply is empty")]
    Empty,
}

impl Reply {
    /// The array's elements, provided that all of it is there.
    pub fn entries(&self) -> Result<Vec<Value>, Unreadable> {
        match self.salvage() {
            (entries, None) => Ok(entries),
            (_, Some(why)) => Err(why),
        }
    }

    /// The elements that are whole, and what is wrong with the rest.
    ///
    /// The array may be bare, wrapped in an object, fenced, among prose, or JSON Lines.
    pub fn salvage(&self) -> (Vec<Value>, Option<Unreadable>) {
        if self.ending == Ending::Refused {
            return (Vec::new(), Some(Unreadable::Refused(excerpt(&self.text))));
        }
        let text = after_reasoning(&self.text);
        let found = json_start(text).map(|start| read(&text[start..]));
        let fault = match &found {
            Some((_, true)) => None,
            _ if self.ending == Ending::Cut => Some(Unreadable::Cut),
            Some((_, false)) => Some(Unreadable::Broken),
            None if text.is_empty() => Some(Unreadable::Empty),
            None => Some(Unreadable::Prose(excerpt(text))),
        };
        (found.unwrap_or_default().0, fault)
    }

    /// Whether it holds an array with something in it, and not only JSON such as an error's.
    pub(super) fn is_a_whole_list(&self) -> bool {
        list_start(&self.text).is_some() && self.entries().is_ok_and(|entries| !entries.is_empty())
    }

    /// What a program may report when it wraps its array in an object.
    pub(super) fn reported_usage(&self) -> Option<Usage> {
        let (values, _) = leading_values(&self.text[json_start(&self.text)?..]);
        Usage::deserialize(values.first()?.get("usage")?).ok()
    }
}

/// Local reasoning models think aloud first, and their drafts are not the answer.
fn after_reasoning(text: &str) -> &str {
    let text = text.trim_start_matches('\u{feff}').trim();
    match text.strip_prefix("<think>") {
        Some(rest) => rest.split_once("</think>").map_or("", |(_, answer)| answer),
        None => text,
    }
}

fn json_start(text: &str) -> Option<usize> {
    // An empty array counts only at the start of a line: prose has brackets too.
    static START: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r#"(?m)\[\s*\{|\{\s*"|^\[\s*\]\s*$"#).expect("a valid regex"));
    list_start(text).or_else(|| START.find(text).map(|found| found.start()))
}

/// The first line that opens an array of objects, bare or wrapped. Log lines may be JSON too.
fn list_start(text: &str) -> Option<usize> {
    static LINE: LazyLock<Regex> = LazyLock::new(|| {
        let list = r#"(\{\s*"\w+"\s*:\s*)?\[\s*(\{\s*"|\]\s*\}?\s*$)"#;
        Regex::new(&format!(r#"(?m)^({list}|\{{.*"{WRAPPER}"\s*:\s*\[)"#)).expect("a valid regex")
    });
    LINE.find(text).map(|found| found.start())
}

/// The entries at the start of `text`, and whether nothing was lost after them.
fn read(text: &str) -> (Vec<Value>, bool) {
    static OPENING: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r#"^(\{\s*"\w+"\s*:\s*)?\["#).expect("a valid regex"));
    let (mut values, rest) = leading_values(text);
    if let Some(first) = values.first() {
        // What follows a list is a log line, unless it is another list.
        let is_list = |value: &Value| value.is_array() || value.get(WRAPPER).is_some();
        let is_closed = is_list(first);
        values.retain(|value| !is_closed || is_list(value));
        let whole = !(rest.starts_with("[{") || !is_closed && rest.starts_with(['{', '[']));
        return (values.into_iter().flat_map(unwrap).collect(), whole);
    }
    match OPENING.find(text) {
        Some(opening) => {
            let (values, rest) = leading_values(&text[opening.end()..]);
            (values, rest.starts_with(']'))
        }
        None => (Vec::new(), false),
    }
}

fn leading_values(mut text: &str) -> (Vec<Value>, &str) {
    let mut values = Vec::new();
    loop {
        text = text.trim_start_matches(|c: char| c == ',' || c.is_whitespace());
        let mut stream = Deserializer::from_str(text).into_iter::<Value>();
        match stream.next() {
            Some(Ok(value)) if value.is_object() || value.is_array() => values.push(value),
            _ => return (values, text),
        }
        text = &text[stream.byte_offset()..];
    }
}

fn unwrap(value: Value) -> Vec<Value> {
    match value {
        Value::Array(entries) => entries,
        Value::Object(mut object) => {
            let alone = object.len() == 1;
            let wrapped = (object.iter_mut())
                .filter(|(key, _)| alone || *key == WRAPPER)
                .find_map(|(_, value)| value.as_array_mut().map(std::mem::take));
            wrapped.unwrap_or_else(|| vec![Value::Object(object)])
        }
        other => vec![other],
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn reply(text: &str) -> Reply {
        Reply { text: text.to_owned(), ..Reply::default() }
    }

    #[test]
    fn the_array_is_found_however_it_is_dressed() {
        let (a, b) = (r#"{"id":1,"items":[{"x":"]"}]}"#, r#"{"id":2,"items":[]}"#);
        for text in [
            format!("[{a},{b}]"),
            format!("[{a},{b},]"),
            format!("\u{feff}[\r\n{a},\r\n{b}\r\n]\r\n"),
            format!(r#"{{"entries":[{a},{b}],"usage":{{}}}}"#),
            format!(r#"{{"judgements":[{a},{b}]}}"#),
            format!("Here [it] is:\n```json\n[{a},{b}]\n```\nAnything else?"),
            format!("```\n{a}\n{b}\n```"),
            format!("loaded {{\"n\":1}} ok\n[{{pid}}] ready\n[{a},{b}]\n[INFO] done"),
            format!("{{\"log\":1}}\n{{\"usage\":{{}},\"entries\":[{a},{b}]}}\n{{\"log\":2}}"),
            format!("<think>maybe [{b}]</think>[{a},{b}]"),
        ] {
            let expected = json!([{"id": 1, "items": [{"x": "]"}]}, {"id": 2, "items": []}]);
            assert_eq!(json!(reply(&text).entries().unwrap()), expected, "{text}");
        }
        assert_eq!(reply("[]").entries(), Ok(vec![]));
        assert_eq!(reply(r#"{"entries": []}"#).entries(), Ok(vec![]));
    }

    #[test]
    fn a_reply_cut_anywhere_gives_only_its_whole_entries() {
        let entries = [json!({"id": 1, "items": [{"x": 1}]}), json!({"id": 2})];
        let text = json!({ WRAPPER: entries }).to_string();
        let first_ends = text.find(r#",{"id":2"#).unwrap();
        for end in 0..text.len() - 2 {
            let (found, fault) = reply(&text[..end]).salvage();
            assert_eq!(found, entries[..usize::from(end >= first_ends)], "at {end}");
            assert!(fault.is_some());
        }
    }

    #[test]
    fn prose_is_not_an_empty_answer() {
        let prose = "I would return [] here, but I cannot help.";
        assert_eq!(reply(prose).entries(), Err(Unreadable::Prose(prose.into())));
        assert_eq!(reply(" \n").entries(), Err(Unreadable::Empty));
    }
}
