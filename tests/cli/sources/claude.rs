//! Claude Code: the words that arrive in unusual records, and the records that repeat others.

use serde_json::{Value, json};

use super::lines;
use crate::sandbox::Sandbox;

/// A transcript in which each record follows the one before, five seconds later.
#[derive(Clone)]
pub struct Chat {
    pub records: Vec<Value>,
    pub parent: Value,
    number: usize,
    cwd: String,
}

impl Chat {
    pub fn new(number: usize, cwd: &str) -> Self {
        Self { records: Vec::new(), parent: Value::Null, number, cwd: cwd.to_owned() }
    }

    pub fn add(&mut self, mut record: Value) -> &mut Self {
        let n = self.records.len();
        let at = jiff::Timestamp::from_second((1_772_355_600 + 1000 * self.number + 5 * n) as i64);
        record["timestamp"] = json!(at.unwrap());
        record["sessionId"] = json!(format!("session-{}", self.number));
        if record["type"] != "queue-operation" {
            record["uuid"] = json!(format!("{:08}-0000-4000-8000-{n:012}", self.number));
            record["parentUuid"] = std::mem::replace(&mut self.parent, record["uuid"].clone());
            (record["cwd"], record["version"]) = (json!(self.cwd), json!("2.1.199"));
        }
        self.records.push(record);
        self
    }

    pub fn user(&mut self, content: impl Into<Value>) -> &mut Self {
        self.add(json!({"type": "user", "message": {"role": "user", "content": content.into()}}))
    }

    pub fn agent(&mut self, text: &str) -> &mut Self {
        self.add(
            json!({"type": "assistant", "message": {"content": text, "stop_reason": "end_turn"}}),
        )
    }

    pub fn turn(&mut self, text: &str) -> &mut Self {
        self.user(text).agent("Done.")
    }

    pub fn call(&mut self, tool: &str, input: Value, error: Option<&str>) -> &mut Self {
        let id = format!("call-{}", self.records.len());
        let call = json!({"type": "tool_use", "id": id, "name": tool, "input": input});
        self.add(json!({"type": "assistant", "message": {"content": [call]}}));
        self.user(json!([{"type": "tool_result", "tool_use_id": id, "content": error, "is_error": error.is_some()}]))
    }

    fn queue(&mut self, operation: &str, text: &str) -> &mut Self {
        self.add(json!({"type": "queue-operation", "operation": operation, "content": text}))
    }

    pub fn save(&self, sandbox: &Sandbox) -> String {
        sandbox.write(&format!("in/{}.jsonl", self.number), lines(&self.records))
    }

    /// The words that are left to judge once it is imported.
    pub fn heard(&self, sandbox: &Sandbox) -> Vec<String> {
        sandbox.ok(&["import", &self.save(sandbox)]);
        sandbox.queue("text_raw")
    }
}

pub fn chat() -> Chat {
    Chat::new(1, "/code/shop")
}

const NOTICE: &str = "<task-notification>\nThe build finished\n</task-notification>";

#[test]
fn a_reply_has_what_was_done_and_keeps_its_answer_across_machine_text() {
    let (sandbox, mut chat) = (Sandbox::new(), chat());
    chat.user("Rename it.").call("Edit", json!({"file_path": "/code/shop/src/cart.rs"}), None);
    chat.call("Bash", json!({"command": "make lint"}), Some("Exit code 2"));
    let call = json!({"type": "tool_use", "id": "x", "name": "Bash", "input": {"command": "git commit -m 'Rename'"}});
    let message = json!({"type": "assistant", "message": {"content": [call]}});
    chat.add(json!({"type": "progress", "data": {"type": "agent_progress", "message": message}}));
    chat.agent("Renamed in 14 files.").user(NOTICE).agent(&"All went well. ".repeat(200));
    chat.heard(&sandbox);
    let reply = sandbox.queue("reply").remove(0);
    let start = "[edited src/cart.rs]\n[committed “Rename”]\n[failed make lint]\nRenamed in 14 files.\nAll went";
    assert!(reply.starts_with(start) && reply.chars().count() <= 1200, "{reply}");
}

#[test]
fn words_inside_the_clients_rejections_are_the_persons() {
    let mut chat = chat();
    let plan = "User chose to stay in plan mode and continue planning\n\nComments on the plan:\n\
                [Re: \"Use Redis\"] Postgres only.\nReally.\n[Re: \"Drop it\"] Not yet.";
    let clarify = "The user doesn't want to proceed. To tell you how to proceed, the user said:\n\
                   The user wants to clarify these questions.\n\n    Questions asked:\n\
                   - \"Prices?\"\n  Answer: Cents.\n  User notes: Round late.\n- \"Currency?\"\n  (No answer provided)";
    chat.user("Plan it.").call("ExitPlanMode", json!({}), Some(plan));
    chat.call("AskUserQuestion", json!({}), Some(clarify));
    let sandbox = Sandbox::new();
    let words = ["Plan it.", "Postgres only.\nReally.", "Not yet.", "Cents.", "Round late."];
    assert_eq!(chat.heard(&sandbox), words);
    let contexts = sandbox.queue("context");
    assert!(contexts[1].contains("Use Redis") && contexts[3].ends_with("Prices?"), "{contexts:?}");
}

#[test]
fn each_queued_message_is_one_prompt_whatever_passes_it() {
    let mut chat = chat();
    chat.user("Go.").queue("enqueue", "/review the errors").queue("enqueue", "no");
    chat.queue("remove", "").user("now stop").agent("Stopped.").queue("dequeue", "");
    chat.turn("<command-name>/review</command-name><command-args>the errors</command-args>");
    chat.queue("enqueue", "Small images.").queue("enqueue", NOTICE).queue("dequeue", "");
    chat.user(NOTICE).agent("Built.").queue("remove", "").agent("They are small.");
    for text in ["/compact", "/fix the footer", "/tmp is full"] {
        chat.add(
            json!({"type": "attachment", "attachment": {"type": "queued_command", "prompt": text}}),
        );
    }
    let words =
        ["Go.", "no", "now stop", "the errors", "Small images.", "the footer", "/tmp is full"];
    assert_eq!(chat.heard(&Sandbox::new()), words);
}

#[test]
fn a_fork_of_a_fork_adds_only_what_is_new_in_any_order() {
    let fork = |of: &Chat, number| {
        let mut fork = Chat::new(number, "/code/shop");
        for record in &of.records {
            let mut copy = record.clone();
            copy["forkedFrom"] = json!({"messageUuid": record["uuid"]});
            fork.add(copy);
        }
        fork
    };
    let mut first = chat();
    first.turn("Use pnpm.");
    let mut second = fork(&first, 2);
    second.turn("Use pnpm.");
    let third = fork(&second, 3);
    for order in [[&first, &second, &third], [&third, &second, &first]] {
        let sandbox = Sandbox::new();
        order.iter().for_each(|chat| drop(chat.heard(&sandbox)));
        assert_eq!(sandbox.queue("session"), ["session-1", "session-2"]);
        let tables = sandbox.tables();
        sandbox.ok(&["reindex"]);
        assert_eq!(sandbox.tables(), tables);
    }
}

#[test]
fn a_prompt_that_was_withdrawn_and_sent_again_counts_once() {
    let (sandbox, mut chat) = (Sandbox::new(), chat());
    let above = chat.turn("Look.").parent.clone();
    chat.user("Fix both.").heard(&sandbox);
    chat.user("[Request interrupted by user]").parent = above;
    chat.user("Fix both.").agent("Fixed.").turn("Lint.").turn("Lint.");
    assert_eq!(chat.heard(&sandbox), ["Look.", "Fix both.", "Lint.", "Lint."]);
    assert_eq!(sandbox.queue("reply")[1], "Fixed.");
}

#[test]
fn status_counts_records_of_an_unknown_shape_by_version() {
    let (sandbox, mut chat) = (Sandbox::new(), chat());
    chat.turn("One.").user(json!([{"type": "speech", "words": "Two."}])).user(json!({"a": 1}));
    chat.user(json!([{"type": "image"}]));
    assert_eq!(chat.heard(&sandbox), ["One."]);
    assert_eq!(sandbox.json(&["status"])["unknown_shapes"], json!({"claude-code 2.1.199": 2}));
}

#[test]
fn another_client_with_the_same_envelope_is_not_taken_for_claude_code() {
    let (sandbox, mut chat) = (Sandbox::new(), chat());
    chat.add(json!({"type": "user", "message": {"role": "user", "parts": [{"text": "One."}]}}));
    sandbox.fails(&["import", &chat.save(&sandbox)]).says("no record has a \"text\"");
}

#[test]
fn a_transcript_is_captured_when_its_hook_names_the_folder_beside_it() {
    let (sandbox, mut chat) = (Sandbox::new(), chat());
    let name = "00000001-0000-4000-8000-000000000001.jsonl";
    let saved = sandbox.write(&format!("projects/shop/{name}"), lines(&chat.turn("One.").records));
    let named = saved.replace("shop", "shop-cart");
    let payload =
        json!({"hook_event_name": "SessionEnd", "session_id": "s", "transcript_path": named});
    sandbox.output(&mut sandbox.command(&["hook", "claude"]), payload.to_string().as_bytes());
    sandbox.ok(&["capture"]);
    assert_eq!(sandbox.column("SELECT text_raw FROM prompts"), ["One."]);
}
