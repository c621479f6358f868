//! A loose reading of any agent's output, for the candidates in it.
//!
//! The importers keep only the end of what an agent said. Here the whole message matters, and the
//! agents agree on enough field names that one reader serves them all.

use std::io::{self, BufRead, Read};

use jiff::Timestamp;
use regex::bytes::Regex;
use serde_json::Value;

use crate::format::text;

/// The most that is held at once: one line of JSON Lines, or the whole of any other file.
const LARGEST_PIECE: u64 = 128 << 20;

pub enum Piece<'a> {
    Record(&'a Value),
    /// The whole of an input that is not JSON.
    Text(&'a str),
    /// JSON that does not parse, in which `hint` occurs.
    Broken,
}

/// Visits the pieces in which `hint` occurs. JSON Lines are streamed.
pub fn scan(
    mut reader: impl BufRead,
    hint: &Regex,
    mut visit: impl FnMut(Piece<'_>),
) -> io::Result<()> {
    let too_large = || io::Error::other("it is over the limit of 128 MiB");
    let mut line = Vec::new();
    while line.trim_ascii().is_empty() && read_line(&mut reader, &mut line)? {}
    let mut is_first = true;
    loop {
        let record = (is_first || hint.is_match(&line)).then(|| parse(&line)).flatten();
        match record {
            Some(record) => each_record(&record, &mut visit),
            None if is_first => break,
            None if !hint.is_match(&line) => {}
            None if line.trim_ascii_start().starts_with(b"{") => visit(Piece::Broken),
            None => break,
        }
        is_first = false;
        line.clear();
        if !read_line(&mut reader, &mut line)? {
            return Ok(());
        }
    }
    reader.take(LARGEST_PIECE).read_to_end(&mut line)?;
    if line.len() as u64 >= LARGEST_PIECE {
        return Err(too_large());
    }
    let whole = text::decode(&line).unwrap_or_else(|_| String::from_utf8_lossy(&line));
    if !hint.is_match(whole.as_bytes()) {
        return Ok(());
    } else if let Some(document) = parse(whole.as_bytes()) {
        each_record(&document, &mut visit);
        return Ok(());
    }
    // Records after a banner or a torn first line, or in UTF-16.
    for line in whole.split(['\n', '\r']).filter(|line| hint.is_match(line.as_bytes())) {
        match parse(line.as_bytes()) {
            Some(record) => each_record(&record, &mut visit),
            None if line.contains("\\nbody") => visit(Piece::Broken),
            None => {}
        }
    }
    visit(Piece::Text(&whole));
    Ok(())
}

fn each_record(json: &Value, visit: &mut impl FnMut(Piece<'_>)) {
    let records = json.as_array().map_or(std::slice::from_ref(json), Vec::as_slice);
    records.iter().for_each(|record| visit(Piece::Record(record)));
}

fn read_line(reader: &mut impl BufRead, line: &mut Vec<u8>) -> io::Result<bool> {
    Ok(reader.take(LARGEST_PIECE).read_until(b'\n', line)? > 0)
}

fn parse(bytes: &[u8]) -> Option<Value> {
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    serde_json::from_slice(bytes).ok().filter(|value: &Value| value.is_object() || value.is_array())
}

/// What the agent itself said in a record: not its thinking, its tools' output or the person's words.
pub fn agent_words(record: &Value) -> Vec<&str> {
    let speakers = [&record["role"], &record["sender"], &record["author"]["role"], &record["type"]];
    let is = |roles: &[&str]| speakers.iter().any(|who| roles.iter().any(|role| *who == role));
    match record {
        _ if is(&["assistant", "model", "gemini", "agent_message", "result"]) => words(record),
        _ if is(&["user", "human", "system", "developer", "tool"]) => Vec::new(),
        Value::Object(fields) => match fields.get("response") {
            Some(Value::String(response)) => vec![response],
            _ => fields.values().flat_map(agent_words).collect(),
        },
        Value::Array(values) => values.iter().flat_map(agent_words).collect(),
        _ => Vec::new(),
    }
}

fn words(value: &Value) -> Vec<&str> {
    let aside = |kind: &str| ["tool", "think", "reason"].iter().any(|word| kind.contains(word));
    match value {
        Value::String(text) => vec![text],
        Value::Array(values) => values.iter().flat_map(words).collect(),
        Value::Object(fields) if !value["type"].as_str().is_some_and(aside) => {
            let keys = ["message", "content", "parts", "text", "result"];
            keys.iter().filter_map(|key| fields.get(*key)).flat_map(words).collect()
        }
        _ => Vec::new(),
    }
}

pub fn time(record: &Value) -> Option<Timestamp> {
    record["timestamp"].as_str()?.parse().ok()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn only_the_agents_own_words_count() {
        let text = |text| json!([{"type": "text", "text": text}]);
        for record in [
            json!({"type": "assistant", "message": {"role": "assistant", "content": [
                {"type": "thinking", "text": "no"}, {"type": "text", "text": "yes"},
                {"type": "tool_use", "input": {"content": "no"}}]}}),
            json!({"type": "event_msg", "payload": {"type": "agent_message", "message": "yes"}}),
            json!({"type": "result", "result": "yes"}),
            json!({"response": "yes", "stats": {}}),
            json!({"messages": [{"type": "user", "content": "no"}, {"type": "gemini", "content": "yes"}]}),
            json!([{"sender": "human", "content": text("no")}, {"sender": "assistant", "content": text("yes")}]),
        ] {
            assert_eq!(agent_words(&record), ["yes"], "{record}");
        }
    }
}
