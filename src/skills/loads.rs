//! The times that an agent loaded a skill by itself, as its transcripts show them.

use std::collections::{BTreeMap, HashSet};
use std::io::BufRead;
use std::sync::LazyLock;

use jiff::Timestamp;
use regex::{Regex, bytes};
use serde_json::Value;

use super::transcript::{self, Piece};
use super::uses;
use crate::error::Result;
use crate::ledger::Ledger;
use crate::record::{EventKind, RecordId, SkillEvent, SkillName};
use crate::store::Transaction;

#[derive(Clone, Debug, PartialEq)]
pub struct Load {
    name: SkillName,
    /// What the agent calls the tool call or message, which a resumed conversation repeats.
    key: String,
    at: Option<Timestamp>,
}

/// The loads in a transcript, or in its new part. Reading stops quietly at an error.
pub fn scan(transcript: impl BufRead) -> Vec<Load> {
    static HINT: LazyLock<bytes::Regex> = LazyLock::new(|| {
        let hints = r#""Skill"|"skill"|"activate_skill"|SKILL\.md|<command-name>|<skill>"#;
        bytes::Regex::new(hints).expect("a valid regex")
    });
    let mut loads = Vec::new();
    _ = transcript::scan(transcript, &HINT, |piece| {
        if let Piece::Record(record) = piece {
            invoked(record, &mut loads);
            called(record, None, &mut loads);
        }
    });
    loads
}

/// Records a use for each load of a known skill that is not counted yet, and returns how many.
pub fn record(ledger: &Ledger, tx: &Transaction, loads: Vec<Load>) -> Result<usize> {
    let names: HashSet<SkillName> =
        ledger.index().rows("SELECT name FROM skills", ())?.into_iter().collect();
    let mut events = BTreeMap::new();
    for Load { name, key, at } in loads.into_iter().filter(|load| names.contains(&load.name)) {
        // Not random, so that every import on every machine counts one load once.
        let id = RecordId::new("ev", &[name.as_str(), &key]);
        if !uses::is_recorded(ledger, &id)? {
            let mut event =
                SkillEvent::new(id.clone(), name, EventKind::Hydrated, at.unwrap_or(tx.now()));
            event.notes = Some("loaded by an agent".to_owned());
            events.insert((event.ts, id), event);
        }
    }
    let events: Vec<SkillEvent> = events.into_values().collect();
    tx.add("loads", &events)?;
    Ok(events.len())
}

/// The person named the skill: `/name` in Claude Code, `$name` in Codex.
fn invoked(record: &Value, loads: &mut Vec<Load>) {
    static NAMED: LazyLock<Regex> = LazyLock::new(|| {
        let named =
            r"(?s)\A\s*(?:(?:<command-message>.*?)?<command-name>/?|<skill>\s*<name>)([^<]+)<";
        Regex::new(named).expect("a valid regex")
    });
    let messages = [&record["message"], &record["payload"]];
    let Some(message) = messages.into_iter().find(|message| message["role"] == "user") else {
        return;
    };
    let text = message["content"].as_str().or(message["content"][0]["text"].as_str());
    let name = text.and_then(|text| NAMED.captures(text)?[1].parse().ok());
    let key = record["uuid"].as_str().or(record["timestamp"].as_str());
    let at = transcript::time(record);
    loads.extend(name.zip(key).map(|(name, key)| Load { name, key: key.to_owned(), at }));
}

/// The agent called its skill tool, or read the file.
fn called(value: &Value, at: Option<Timestamp>, loads: &mut Vec<Load>) {
    let at = transcript::time(value).or(at);
    let field = |keys: &[&str]| keys.iter().find_map(|key| value[key].as_str());
    let inputs = [
        &value["input"],
        &value["arguments"],
        &value["args"],
        &value["state"]["input"],
        &value["action"],
    ];
    let input = inputs.into_iter().find(|input| !input.is_null());
    let (tool, key) = (field(&["name", "tool", "type"]), field(&["call_id", "callID", "id"]));
    match (value, tool.zip(input), key) {
        (_, Some((tool, input)), Some(key)) => {
            let names = loaded(&tool.to_lowercase(), input)
                .into_iter()
                .filter_map(|name| name.parse().ok());
            loads.extend(names.map(|name| Load { name, key: key.to_owned(), at }));
        }
        (Value::Object(fields), ..) => fields.values().for_each(|inner| called(inner, at, loads)),
        (Value::Array(values), ..) => values.iter().for_each(|inner| called(inner, at, loads)),
        _ => {}
    }
}

fn loaded(tool: &str, input: &Value) -> Vec<String> {
    static FILE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"\.\w+[/\\]+skills[/\\]+([a-z0-9-]+)[/\\]+SKILL\.md").expect("a valid regex")
    });
    static PRINTS: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"\b(cat|sed -n|head|bat|nl|Get-Content)\b[^>|;&]*").expect("a valid regex")
    });
    let names =
        |text: &str| Vec::from_iter(FILE.captures_iter(text).map(|found| found[1].to_owned()));
    match tool {
        "skill" | "activate_skill" => {
            let name = ["skill", "name", "command"].iter().find_map(|key| input[key].as_str());
            Vec::from_iter(name.map(|name| name.trim_start_matches('/').to_owned()))
        }
        "read" | "read_file" | "view" => names(&input.to_string()),
        _ if ["bash", "shell", "exec"].iter().any(|word| tool.contains(word)) => PRINTS
            .find_iter(&input.to_string())
            .flat_map(|command| names(command.as_str()))
            .collect(),
        _ => Vec::new(),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn names(record: Value) -> Vec<String> {
        let loads = scan(record.to_string().as_bytes());
        loads.into_iter().map(|load| load.name.to_string()).collect()
    }

    fn claude(tool: &str, input: Value) -> Value {
        json!({"type": "assistant", "message": {"role": "assistant", "content": [
            {"type": "tool_use", "id": "t1", "name": tool, "input": input}]}})
    }

    #[test]
    fn each_agents_way_of_loading_counts() {
        let command =
            "<command-message>ports</command-message>\n<command-name>/ports</command-name>";
        for record in [
            claude("Skill", json!({"skill": "ports"})),
            claude("Read", json!({"file_path": "C:\\p\\.claude\\skills\\ports\\SKILL.md"})),
            json!({"uuid": "u", "message": {"role": "user", "content": command}}),
            json!({"payload": {"type": "function_call", "name": "exec_command", "call_id": "c",
                "arguments": r#"{"cmd":"sed -n '1,200p' .agents/skills/ports/SKILL.md"}"#}}),
            json!({"timestamp": "2026-05-01T00:00:00Z", "payload": {"role": "user",
                "content": [{"text": "<skill>\n<name>ports</name>"}]}}),
            json!({"messages": [{"toolCalls": [{"id": "g", "name": "activate_skill", "args": {"name": "ports"}}]}]}),
            json!({"tool": "skill", "callID": "o", "state": {"input": {"name": "ports"}}}),
        ] {
            assert_eq!(names(record.clone()), ["ports"], "{record}");
        }
    }

    #[test]
    fn listing_or_writing_a_skill_is_not_loading_it() {
        let path = ".claude/skills/ports/SKILL.md";
        for record in [
            claude("Write", json!({"file_path": path})),
            claude("Bash", json!({"command": format!("cat > {path}; git add {path}")})),
            claude("Skill", json!({"skill": "plugin:ports"})),
            json!({"uuid": "u", "message": {"role": "user", "content": format!("(file: {path})")}}),
        ] {
            assert!(names(record.clone()).is_empty(), "{record}");
        }
    }
}
