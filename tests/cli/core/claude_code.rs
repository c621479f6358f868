//! The places in a Claude Code transcript where a person's words hide.

use serde_json::{Value, json};

use crate::sandbox::Sandbox;

/// Imports `records`, each the child of the one before unless it says otherwise.
fn imported(records: Vec<Value>) -> Sandbox {
    let sandbox = Sandbox::new();
    let line = |(n, record): (usize, Value)| {
        let mut line = json!({
            "uuid": format!("u{n}"), "parentUuid": n.checked_sub(1).map(|n| format!("u{n}")),
            "sessionId": "s", "cwd": "/srv/shop", "timestamp": format!("2026-03-01T09:00:{n:02}Z"),
        });
        line.as_object_mut().unwrap().extend(record.as_object().unwrap().clone());
        format!("{line}\n")
    };
    sandbox.ok(&[
        "import",
        &sandbox.write("s.jsonl", records.into_iter().enumerate().map(line).collect::<String>()),
    ]);
    sandbox.ok(&["drop-noise"]);
    sandbox
}

fn user(content: impl Into<Value>) -> Value {
    json!({"type": "user", "message": {"role": "user", "content": content.into()}})
}

fn agent(content: impl Into<Value>) -> Value {
    json!({"type": "assistant", "message": {"role": "assistant", "content": content.into()}})
}

fn with(mut record: Value, key: &str, value: Value) -> Value {
    record[key] = value;
    record
}

fn result(text: &str, is_error: bool) -> Value {
    json!({"type": "tool_result", "tool_use_id": "t", "is_error": is_error, "content": text})
}

fn queue(sandbox: &Sandbox, column: &str) -> Vec<String> {
    sandbox.column(&format!("SELECT {column} FROM unjudged ORDER BY turn"))
}

const REJECTED: &str = "The user doesn't want to proceed with this tool use. To tell you how to proceed, the user said:\n";

#[test]
fn every_channel_gives_the_words_alone() {
    let asked = json!({
        "questions": [{"question": "Live or refreshed?", "options": [{"label": "Live"}, {"label": "Refreshed"}]}],
        "answers": {"Live or refreshed?": "Live"},
        "annotations": {"Live or refreshed?": {"notes": "but debounce it"}},
    });
    let sandbox = imported(vec![
        user("<system-reminder>Be brief.</system-reminder>\nAdd a preview."),
        with(user(json!([result("answered", false)])), "toolUseResult", asked),
        user(json!([result(
            &format!("{REJECTED}not with npm\n\nNote: The user's next message may differ."),
            true
        )])),
        json!({"type": "attachment", "attachment": {"type": "queued_command", "commandMode": "prompt", "prompt": "and test it"}}),
        user(json!([result("ok", false), {"type": "text", "text": "stop there"}])),
        user(
            "<command-message>review</command-message>\n<command-name>/review</command-name>\n<command-args>only the API</command-args>",
        ),
        user(
            json!([{"type": "text", "text": "<ide_selection>x = 1</ide_selection>"}, {"type": "text", "text": "why this?"}]),
        ),
        json!({"type": "queue-operation", "operation": "enqueue", "content": "keep the old name"}),
        json!({"type": "queue-operation", "operation": "remove"}),
        agent("Done."),
    ]);
    assert_eq!(
        queue(&sandbox, "coalesce(channel, 'typed') || ': ' || text_raw"),
        [
            "typed: Add a preview.",
            "answer: Live",
            "answer: but debounce it",
            "rejection: not with npm",
            "queued: and test it",
            "typed: stop there",
            "command: only the API",
            "typed: why this?",
            "queued: keep the old name",
        ]
    );
    assert!(queue(&sandbox, "context")[1].ends_with("Live or refreshed? (Live / Refreshed)"));
}

#[test]
fn what_the_client_wrote_is_never_left_in_the_queue() {
    let sandbox = imported(vec![
        user("Implement the following plan:\n1. Do it."),
        user("Operation stopped by hook: no"),
        with(user("A summary."), "isCompactSummary", json!(true)),
        with(user("Skill text."), "isMeta", json!(true)),
        with(user("Warmup"), "isSidechain", json!(true)),
        user(json!([result(
            &format!("{REJECTED}The user wants to clarify these questions."),
            true
        )])),
        user(json!([result(&format!("a file that quotes: {REJECTED}no"), true)])),
        user("<heeded-context>Use tabs.</heeded-context>"),
        user("[Request interrupted by user]"),
    ]);
    assert_eq!(queue(&sandbox, "text_raw"), [""; 0]);
    assert_eq!(sandbox.column("SELECT count(*) FROM exclusions"), ["6"]);
}

#[test]
fn context_follows_parents_and_a_reply_crosses_machine_text() {
    let sandbox = imported(vec![
        user("Add a preview."),
        agent(format!("{} Live or refreshed?", "Some long reasoning. ".repeat(100))),
        user("Refreshed."),
        agent("An abandoned branch."),
        with(user("Live."), "parentUuid", json!("u1")),
        agent(
            json!([{"type": "tool_use", "id": "t", "name": "Edit", "input": {"file_path": "preview.ts"}}]),
        ),
        user("Supervisor loop tick"),
        agent("It is live."),
        user("Thanks."),
    ]);
    let contexts = queue(&sandbox, "context");
    assert_eq!(contexts[0], "(This opens the conversation.)");
    assert!(contexts[2].starts_with('…') && contexts[2].ends_with("Live or refreshed?"));
    assert_eq!(
        queue(&sandbox, "reply")[1..],
        ["An abandoned branch.", "[edited preview.ts]\nIt is live.", "null"]
    );
}

#[test]
fn what_the_client_says_in_the_agents_name_is_neither_context_nor_reply() {
    let mut filler = agent("No response requested.");
    filler["message"]["model"] = json!("<synthetic>");
    let sandbox = imported(vec![
        user("Add a preview."),
        agent("Live or refreshed?"),
        user("[Request interrupted by user]"),
        filler,
        with(agent("API Error: 529"), "isApiErrorMessage", json!(true)),
        user("Live."),
    ]);
    assert_eq!(queue(&sandbox, "context")[1], "Live or refreshed?");
    assert_eq!(queue(&sandbox, "reply")[0], "Live or refreshed?");
}

#[test]
fn queued_words_are_one_prompt_when_the_log_runs_ahead_of_the_conversation() {
    let sandbox = imported(vec![
        json!({"type": "queue-operation", "operation": "enqueue", "content": "and test it"}),
        json!({"type": "queue-operation", "operation": "remove", "timestamp": "2026-03-01T09:00:03Z"}),
        agent("Working."),
        json!({"type": "attachment", "attachment": {"type": "queued_command", "prompt": "and test it"}}),
        agent("Done."),
    ]);
    assert_eq!(queue(&sandbox, "text_raw"), ["and test it"]);
}
