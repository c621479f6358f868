//! A file of records: a comment, then a YAML list.

use serde_json::Value;

use super::{Diagnostic, secret, text, yaml};
use crate::record::Record;

/// The text of a file of `records`, with secrets replaced in every field.
pub fn encode<R: Record>(records: &[R]) -> String {
    let mut value = serde_json::to_value(records).expect("records are plain data");
    redact(&mut value);
    format!("# {}\n{}", R::HEADER, yaml::value_to_string(&value))
}

pub fn decode<R: Record>(bytes: &[u8]) -> Result<Vec<R>, Diagnostic> {
    let text = text::decode(bytes)?;
    if let Some(Ok(records)) = unedited(&text).map(serde_json::from_value) {
        return Ok(records);
    }
    match yaml::from_str::<Option<Vec<R>>>(&text) {
        Ok(records) => Ok(records.unwrap_or_default()),
        Err(fault) => Err(conflict_marker(&text).unwrap_or(fault)),
    }
}

/// The records of a file of any kind, as plain data. None if it does not parse.
pub fn values(bytes: &[u8]) -> Option<Vec<Value>> {
    let text = text::decode(bytes).ok()?;
    match unedited(&text) {
        Some(Value::Array(records)) => Some(records),
        _ => Some(yaml::from_str::<Option<_>>(&text).ok()?.unwrap_or_default()),
    }
}

fn unedited(text: &str) -> Option<Value> {
    let (header, list) = text.strip_prefix("# ")?.split_once('\n')?;
    let is_one_line = header.bytes().all(|byte| byte == b' ' || byte.is_ascii_graphic());
    is_one_line.then(|| yaml::own_from_str(list))?
}

/// The first line that a merge left unresolved.
pub fn conflict_marker(text: &str) -> Option<Diagnostic> {
    let at = text.lines().position(|line| line.starts_with("<<<<<<< "))?;
    Some(Diagnostic::new(at + 1, "a merge conflict is not resolved"))
}

fn redact(value: &mut Value) {
    match value {
        Value::String(text) => secret::redact_in_place(text),
        Value::Array(list) => list.iter_mut().for_each(redact),
        Value::Object(map) => map.values_mut().for_each(redact),
        _ => {}
    }
}
