//! The times that an agent loaded a skill by itself, as its transcripts show them.

use std::collections::{BTreeMap, HashSet};
use std::sync::LazyLock;

use jiff::Timestamp;
use regex::Regex;

use crate::error::Result;
use crate::index::query::skills::{has_event, names};
use crate::ledger::Ledger;
use crate::record::{EventKind, RecordId, SkillEvent, SkillName};
use crate::store::Transaction;

#[derive(Clone, Debug)]
pub struct Load {
    pub name: SkillName,
    /// The source's own id of the tool call or message, the same in every copy of the transcript.
    pub key: String,
    pub at: Timestamp,
}

/// Records a use for each load of a known skill that is not counted yet, and returns how many.
pub fn record(ledger: &Ledger, tx: &Transaction, loads: &[Load]) -> Result<usize> {
    if loads.is_empty() {
        return Ok(0);
    }
    let names = HashSet::<_>::from_iter(names(ledger.index())?);
    let mut events = BTreeMap::new();
    for Load { name, key, at } in loads.iter().filter(|load| names.contains(&load.name)) {
        // Not random, so that every import on every machine counts one load once. Short keys such
        // as `call_0` recur in other conversations.
        let time = if key.len() < 16 { at.to_string() } else { String::new() };
        let id = RecordId::new("ev", &[name.as_str(), key, &time]);
        if !has_event(ledger.index(), &id)? {
            let event = SkillEvent::new(id.clone(), name.clone(), EventKind::Hydrated, *at);
            let notes = Some("loaded by an agent".to_owned());
            events.entry(id).or_insert(SkillEvent { notes, ..event });
        }
    }
    let mut events = Vec::from_iter(events.into_values());
    events.sort_by_key(|event| event.ts);
    tx.add("loads", &events)?;
    Ok(events.len())
}

/// The skill that the person named: `/name` in Claude Code, or `$name` as Codex expands it.
pub fn in_prompt(text: &str) -> Option<SkillName> {
    static NAMED: LazyLock<Regex> = LazyLock::new(|| {
        let tagged = r"(?:<command-message>[^<]*</command-message>\s*)?<command-name>/?";
        let named = format!(r"\A\s*(?:{tagged}|<skill>\s*<name>|/)([a-z0-9-]+)(?:[<\s]|\z)");
        Regex::new(&named).expect("a valid regex")
    });
    NAMED.captures(text)?[1].parse().ok()
}

/// The skills that a tool call loads: by the agent's skill tool, or by reading their files.
pub fn in_call(tool: &str, detail: &str) -> Vec<SkillName> {
    static FILE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"\bskills[/\\]+([a-z0-9-]+)[/\\]+SKILL\.md").expect("a valid regex")
    });
    static PRINTS: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"\b(cat|sed -n|head|bat|nl|Get-Content)\b[^>|;&]*").expect("a valid regex")
    });
    let files = |text: &str| -> Vec<SkillName> {
        FILE.captures_iter(text).filter_map(|found| found[1].parse().ok()).collect()
    };
    match tool.to_lowercase().as_str() {
        "skill" | "activate_skill" => Vec::from_iter(detail.trim_start_matches('/').parse()),
        _ if !detail.contains("SKILL.md") => Vec::new(),
        "read" | "read_file" | "readfile" | "view" => files(detail),
        _ => PRINTS.find_iter(detail).flat_map(|command| files(command.as_str())).collect(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reading_a_skill_is_loading_it_and_writing_one_is_not() {
        let path = ".agents/skills/ports/SKILL.md";
        for (tool, detail, loads) in [
            ("Skill", "ports", 1),
            ("Read", r"C:\p\.claude\skills\ports\SKILL.md", 1),
            ("exec_command", &format!("pwd && sed -n '1,200p' {path}"), 1),
            ("Skill", "plugin:ports", 0),
            ("Write", path, 0),
            ("Bash", &format!("cat > {path}; git add {path}"), 0),
        ] {
            assert_eq!(in_call(tool, detail), vec!["ports".parse().unwrap(); loads], "{detail}");
        }
    }

    #[test]
    fn a_person_loads_a_skill_by_naming_it_first() {
        let command =
            "<command-message>ports</command-message>\n<command-name>/ports</command-name>";
        for text in [command, "/ports now", "<skill>\n<name>ports</name>"] {
            assert_eq!(in_prompt(text).unwrap().as_str(), "ports");
        }
        for text in ["/ports/list is slow", "try /ports"] {
            assert_eq!(in_prompt(text), None);
        }
    }
}
