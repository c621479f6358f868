//! `audit`, `breaches` and `guard`. The hook that enforces a level is tested with the agents.

mod audit;
mod levels;
mod real_data;
mod records;
mod written;

use serde_json::{Value, json};

use crate::sandbox::{START, Sandbox};

const AMEND: &str =
    r#"[{"command": "git commit", "with": ["--amend"], "example": "git commit --amend"}]"#;
/// Nine days before the sandbox's clock starts.
const EARLY: i64 = START - 9 * 86_400;

/// A made-up Claude Code conversation in `/code/shop`, on main, with a record every minute.
struct Chat {
    session: &'static str,
    cwd: &'static str,
    at: i64,
    lines: Vec<String>,
}

impl Chat {
    fn new(session: &'static str, day: i64) -> Self {
        Self { session, cwd: "/code/shop", at: EARLY + day * 86_400, lines: Vec::new() }
    }

    fn record(mut self, role: &str, content: Value) -> Self {
        let (session, n) = (self.session, self.lines.len());
        let at = jiff::Timestamp::from_second(self.at + 60 * n as i64).unwrap().to_string();
        let record = json!({
            "type": role, "uuid": format!("{session}-{n}"), "parentUuid": n.checked_sub(1).map(|n| format!("{session}-{n}")),
            "sessionId": session, "cwd": self.cwd, "gitBranch": "main", "timestamp": at,
            "message": {"role": role, "content": content},
        });
        self.lines.push(format!("{record}\n"));
        self
    }

    fn says(self, words: &str) -> Self {
        self.record("user", words.into())
    }

    fn starts(self, line: &str) -> Self {
        let id = format!("toolu_{}_{}", self.session, self.lines.len());
        self.record(
            "assistant",
            json!([{"type": "tool_use", "id": id, "name": "Bash", "input": {"command": line}}]),
        )
    }

    fn ends(self, is_error: bool) -> Self {
        let id = format!("toolu_{}_{}", self.session, self.lines.len() - 1);
        self.record("user", json!([{"type": "tool_result", "tool_use_id": id, "content": "…", "is_error": is_error}]))
    }

    fn runs(self, line: &str) -> Self {
        self.starts(line).ends(false)
    }

    /// Saves it where Claude Code would, and imports it.
    fn save(self, sandbox: &Sandbox) -> Self {
        let path = format!("home/.claude/projects/shop/{}.jsonl", self.session);
        sandbox.ok(&["import", &sandbox.write(&path, self.lines.concat())]);
        self
    }
}

fn prompt(sandbox: &Sandbox, words: &str) -> String {
    sandbox.column(&format!("SELECT id FROM prompts WHERE text_raw = '{words}'")).remove(0)
}

/// Judges the prompt of these words as the rule against amending, with `more` fields. Returns its id.
fn judge(sandbox: &Sandbox, words: &str, more: Value) -> String {
    let mut item = json!({
        "kind": "parameter", "body": "Don't amend commits.", "weight": "hard", "topic": "amend", "quote": words,
        "broken_by": serde_json::from_str::<Value>(AMEND).unwrap(),
    });
    item.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    let id = prompt(sandbox, words);
    sandbox.load(&json!([{"prompt_id": id, "items": [item]}]), &[]).expect(0);
    sandbox.column(&format!("SELECT id FROM items WHERE prompt_id = '{id}'")).remove(0)
}

/// A ledger with the rule against amending, said on day 1, and its id.
fn with_rule() -> (Sandbox, String) {
    let sandbox = Sandbox::new();
    Chat::new("said", 1).says("never amend").save(&sandbox);
    let rule = judge(&sandbox, "never amend", json!({}));
    (sandbox, rule)
}

/// Audits, and returns the excerpts of all breaches, oldest first.
fn audited(sandbox: &Sandbox) -> Vec<String> {
    sandbox.ok(&["audit"]);
    sandbox.column("SELECT excerpt FROM breaches ORDER BY at")
}
