//! The times that an agent loaded a skill by itself, as its transcripts show them.

use std::sync::LazyLock;

use jiff::Timestamp;
use regex::Regex;

use crate::record::{Action, SkillName};

#[derive(Clone, Debug)]
pub struct Load {
    pub name: SkillName,
    /// The source's own id of the tool call or message, the same in every copy of the transcript.
    pub key: String,
    pub at: Timestamp,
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
pub fn in_call(action: &Action) -> Vec<SkillName> {
    static FILE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"\bskills[/\\]+([a-z0-9-]+)[/\\]+SKILL\.md").expect("a valid regex")
    });
    static PRINTS: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"\b(cat|sed -n|head|bat|nl|Get-Content)\b[^>|;&]*").expect("a valid regex")
    });
    let files = |text: &str| -> Vec<SkillName> {
        FILE.captures_iter(text).filter_map(|found| found[1].parse().ok()).collect()
    };
    let detail = action.command.as_ref().unwrap_or(&action.subject);
    match action.tool.to_lowercase().as_str() {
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
            let action = crate::sources::action(tool, &serde_json::json!(detail).to_string());
            assert_eq!(in_call(&action), vec!["ports".parse().unwrap(); loads], "{detail}");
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
