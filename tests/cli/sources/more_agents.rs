//! OpenCode, Copilot CLI, Pi and Cursor, from where each keeps its conversations.

use rusqlite::Connection;
use serde_json::{Value, json};

use super::lines;
use crate::sandbox::{Sandbox, shared};

const AT: i64 = 1_772_355_600_000;
const DIALOGUE: [&str; 2] = [
    "(This opens the conversation.) > Use tabs. > [failed make]\nLive or preview?",
    "Live or preview? > Live. > Done.",
];

pub fn copilot() -> String {
    let context = json!({"cwd": "/code/shop/web", "gitRoot": "/code/shop", "branch": "main"});
    let events = [
        ("session.start", json!({"sessionId": "s", "copilotVersion": "1.0.9", "context": context})),
        ("user.message", json!({"content": "Use tabs.", "transformedContent": "<now/> Use tabs."})),
        ("user.message", json!({"content": "A skill.", "source": "skill-tabs"})),
        (
            "tool.execution_start",
            json!({"toolCallId": "c", "toolName": "bash", "arguments": {"command": "make"}}),
        ),
        (
            "tool.execution_complete",
            json!({"toolCallId": "c", "success": true, "result": {"content": "no\n<exited with exit code 2>"}}),
        ),
        ("user.message", json!({"content": "A subagent's task.", "parentToolCallId": "t"})),
        ("assistant.message", json!({"content": "Live or preview?"})),
        ("user.message", json!({"content": "Live."})),
        ("assistant.message", json!({"content": "Done."})),
    ];
    let event = |(n, (kind, data))| json!({"type": kind, "data": data, "id": format!("{n}"), "timestamp": AT + n});
    lines(&Vec::from_iter((0..).zip(events).map(event)))
}

pub fn pi() -> String {
    let call =
        json!([{"type": "toolCall", "id": "c", "name": "bash", "arguments": {"command": "make"}}]);
    let messages = [
        json!({"role": "user", "content": "<file name=\"a\">\nx\n</file>\nUse tabs."}),
        json!({"role": "assistant", "content": call}),
        json!({"role": "toolResult", "toolCallId": "c", "isError": true}),
        json!({"role": "assistant", "content": "Live or preview?"}),
        json!({"role": "bashExecution", "command": "ls"}),
        json!({"role": "user", "content": [{"type": "text", "text": "Live."}]}),
        json!({"role": "assistant", "content": "Done."}),
    ];
    let entry = |(n, message): (i64, Value)| json!({"type": "message", "id": n.to_string(), "parentId": (n - 1).to_string(), "timestamp": AT + n, "message": message});
    let header =
        json!({"type": "session", "version": 3, "id": "s", "timestamp": AT, "cwd": "/code/shop"});
    lines(&Vec::from_iter([header].into_iter().chain((1..).zip(messages).map(entry))))
}

/// Each message's role and parts.
fn opencode_messages() -> Vec<(i64, &'static str, Vec<Value>)> {
    let text = |text| json!({"type": "text", "text": text});
    let state =
        json!({"status": "completed", "input": {"command": "make"}, "metadata": {"exit": 2}});
    vec![
        (
            AT,
            "user",
            vec![
                text("\"Use tabs.\""),
                json!({"type": "text", "text": "A file.", "synthetic": true}),
            ],
        ),
        (
            AT + 1,
            "assistant",
            vec![
                json!({"type": "tool", "tool": "bash", "callID": "c", "state": state}),
                text("Live or preview?"),
            ],
        ),
        (AT + 2, "user", vec![text("Live.")]),
        (AT + 3, "assistant", vec![text("Done.")]),
    ]
}

fn opencode_session() -> Value {
    json!({"id": "s", "projectID": "p", "directory": "/code/shop", "time": {"created": AT}})
}

pub fn opencode() -> String {
    let message = |(at, role, parts)| json!({"info": {"role": role, "time": {"created": at}}, "parts": parts});
    let messages = Vec::from_iter(opencode_messages().into_iter().map(message));
    json!({"info": opencode_session(), "messages": messages}).to_string()
}

#[track_caller]
fn assert_found(sandbox: &Sandbox, source: &str) {
    assert_eq!(sandbox.json(&["import"])["problems"], json!([]));
    assert_eq!(sandbox.dialogue(), DIALOGUE);
    assert_eq!(
        sandbox.queue("DISTINCT source || ' ' || project"),
        [format!("{source} /code/shop")]
    );
    assert_eq!(sandbox.json(&["import"])["written"], 0);
}

#[test]
fn copilot_and_pi_are_found_in_their_folders() {
    for (source, path, log) in [
        ("copilot", "home/.copilot/session-state/s/events.jsonl", copilot()),
        ("pi", "home/.pi/agent/sessions/--code-shop--/1_s.jsonl", pi()),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write(path, log);
        assert_found(&sandbox, source);
    }
}

#[test]
fn opencodes_older_files_and_its_export_are_the_same_prompts() {
    let (sandbox, storage) = (Sandbox::new(), "home/.local/share/opencode/storage");
    sandbox.write(&format!("{storage}/session/p/s.json"), opencode_session().to_string());
    for (at, role, parts) in opencode_messages() {
        let message = json!({"id": format!("m{at}"), "role": role, "time": {"created": at}});
        sandbox.write(&format!("{storage}/message/s/m{at}.json"), message.to_string());
        for (n, part) in parts.iter().enumerate() {
            sandbox.write(&format!("{storage}/part/m{at}/{n}.json"), part.to_string());
        }
    }
    assert_found(&sandbox, "opencode");
    assert_eq!(sandbox.import("export.json", opencode())["written"], 0);
}

#[test]
fn opencodes_database_is_read_while_its_owner_writes_to_it() {
    let sandbox = Sandbox::new();
    let db = Connection::open(sandbox.write("home/.local/share/opencode/opencode.db", "")).unwrap();
    db.execute_batch(
        "PRAGMA journal_mode = wal;
         CREATE TABLE session (id, directory); INSERT INTO session VALUES ('s', '/code/shop');
         CREATE TABLE message (id, session_id, time_created, data); CREATE TABLE part (id, message_id, data);
         CREATE TABLE session_v2 (id, directory); INSERT INTO session_v2 VALUES ('t', '/code/shop');
         CREATE TABLE session_message (id, session_id, type, seq, data);",
    )
    .unwrap();
    for (at, role, parts) in opencode_messages() {
        let message = json!({"role": role, "time": {"created": at}}).to_string();
        db.execute("INSERT INTO message VALUES (?1, 's', ?1, ?2)", (at.to_string(), message))
            .unwrap();
        for (n, part) in (0..).zip(&parts) {
            db.execute("INSERT INTO part VALUES (?, ?, ?)", (n, at.to_string(), part.to_string()))
                .unwrap();
        }
    }
    assert_found(&sandbox, "opencode");

    let add = |seq: i64, text| {
        let message = json!({"time": {"created": AT + 9000 * seq}, "text": text}).to_string();
        db.execute("INSERT INTO session_message VALUES (?1, 't', 'user', ?1, ?2)", (seq, message))
            .unwrap();
    };
    add(1, "Only in the log.");
    db.execute_batch("BEGIN IMMEDIATE").unwrap();
    add(2, "Not committed.");
    sandbox.ok(&["import"]);
    db.execute_batch("COMMIT").unwrap();
    assert_eq!(sandbox.queue("text_raw"), ["Use tabs.", "Live.", "Only in the log."]);
}

#[test]
fn cursors_transcript_and_database_are_the_same_prompts() {
    let sandbox = Sandbox::new();
    let record = |role, block| json!({"role": role, "message": {"content": [block]}});
    let records = [
        record("user", json!({"type": "text", "text": "<user_query>\nUse tabs.\n</user_query>"})),
        record(
            "assistant",
            json!({"type": "tool_use", "name": "Write", "input": {"path": "/code/my.shop/src/a.rs"}}),
        ),
    ];
    sandbox
        .write("home/.cursor/projects/code-my-shop/agent-transcripts/s/s.jsonl", lines(&records));
    sandbox.ok(&["import"]);
    assert_eq!(
        sandbox.queue("text_raw || ' ' || reply || ' ' || project"),
        ["Use tabs. [edited src/a.rs] /code/my.shop"]
    );

    let db = Connection::open(sandbox.write("state.vscdb", "")).unwrap();
    db.execute_batch(
        r#"CREATE TABLE cursorDiskKV (key, value); INSERT INTO cursorDiskKV VALUES
           ('composerData:s', '{"fullConversationHeadersOnly": [{"bubbleId": "b"}, {"bubbleId": "a"}]}'),
           ('bubbleId:s:a', '{"type": 1, "text": "Live."}'), ('bubbleId:s:b', '{"type": 1, "text": "Use tabs."}')"#,
    )
    .unwrap();
    let report = sandbox.json(&["import", "state.vscdb"]);
    assert_eq!([&report["imported"], &report["already_there"]], [1, 1]);
}

#[test]
fn every_record_of_the_real_samples_is_accounted_for() {
    // In the raw files: the records in the user's role, with the answers to the agent's questions.
    for (source, records, heard) in
        [("opencode", 16, 8), ("copilot", 31, 22), ("pi", 146, 139), ("cursor", 3, 3)]
    {
        let Some(folder) = shared(&format!("data/transcripts/{source}")) else { return };
        let (sandbox, folder) = (Sandbox::new(), folder.to_str().unwrap());
        let report = sandbox.json(&["import", folder]);
        let left_out = report["left_out"].as_object().unwrap().values();
        let counted: u64 = left_out.chain([&report["imported"]]).filter_map(Value::as_u64).sum();
        assert_eq!((counted, sandbox.queue("id").len()), (records, heard), "{report}");
        assert_eq!([&report["problems"], &report["unknown_shapes"]], [&json!([]), &json!({})]);
        assert_eq!(sandbox.json(&["import", folder])["written"], 0);
    }
}
