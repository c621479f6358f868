//! Every source besides Claude Code's transcripts, and the way out again.

mod aider;
mod authorship;
mod claude;
mod codex;
mod export;
mod gemini;
mod history;
mod legacy;
mod mending;
mod more_agents;
mod plain;
mod samples;
mod saved_otherwise;
mod web_exports;

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, transcript};

/// JSON Lines.
fn lines(records: &[Value]) -> String {
    records.iter().map(|record| format!("{record}\n")).collect()
}

impl Sandbox {
    /// Imports `content` as the file `name`, and returns the report, which must have no problems.
    #[track_caller]
    fn import(&self, name: &str, content: impl AsRef<[u8]>) -> Value {
        let report = self.json(&["import", &self.write(name, content)]);
        assert_eq!(report["problems"], Value::Array(Vec::new()));
        report
    }

    /// Drops the noise, and returns an SQL expression for each prompt that is left, in order.
    #[track_caller]
    fn queue(&self, expression: &str) -> Vec<String> {
        self.ok(&["drop-noise"]);
        self.column(&format!("SELECT {expression} FROM unjudged ORDER BY at, session, turn"))
    }

    /// Each prompt that a person wrote, as `context > words > reply`.
    #[track_caller]
    fn dialogue(&self) -> Vec<String> {
        self.queue("context || ' > ' || text_raw || ' > ' || coalesce(reply, '')")
    }
}

#[test]
fn a_turn_has_ended_once_its_source_says_so() {
    let claude = transcript("s", "/code/shop", &["One."]);
    let finished = claude.replace(r#""role":"assistant""#, r#""stop_reason":"end_turn""#);
    let complete = lines(&[json!({"type": "event_msg", "payload": {"type": "task_complete"}})]);
    for (before, after) in [
        (claude, finished),
        (codex::rollout(), codex::rollout() + &complete),
        (gemini::document().replace("Done.", ""), gemini::document()),
    ] {
        let sandbox = Sandbox::new();
        for (text, ended) in [(before, "0"), (after, "1")] {
            sandbox.import("s.jsonl", &text);
            assert_eq!(sandbox.queue("ended").last().unwrap(), ended, "{text}");
        }
    }
    let sandbox = Sandbox::new();
    sandbox.import("a.csv", "text\nOne.\n");
    assert_eq!(sandbox.queue("ended"), ["1"]);
}

#[test]
fn a_transcript_that_holds_another_agents_records_is_still_its_own() {
    let claude = transcript("s", "/code/shop", &["One."]);
    let (codex, sandbox) = (codex::rollout(), Sandbox::new());
    let record = |text: &str| serde_json::from_str::<Value>(text.lines().next().unwrap()).unwrap();
    let in_claude = json!({"type": "progress", "data": record(&codex)});
    let in_codex =
        json!({"type": "event_msg", "payload": {"type": "mcp", "result": record(&claude)}});
    sandbox.import("a.jsonl", claude + &lines(&[in_claude]));
    sandbox.import("b.jsonl", codex + &lines(&[in_codex]));
    assert_eq!(
        sandbox.column("SELECT DISTINCT source FROM prompts ORDER BY 1"),
        ["claude-code", "codex"]
    );
}
