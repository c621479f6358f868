use std::io::Write;

use serde_json::{Value, json};

use super::lines;
use crate::sandbox::Sandbox;

const SESSION: &str = "019ca8a0-0000-7000-8000-00000000000a";
const FORK: &str = "019cb8a0-0000-7000-8000-00000000000b";
/// Version 7 ids of 2026-03-01 09:00 and 09:01, and of the next day.
const TURNS: [&str; 3] = [
    "019ca8a0-7680-7000-8000-000000000001",
    "019ca8a1-60e0-7000-8000-000000000002",
    "019cadc6-d280-7000-8000-000000000003",
];
const DIALOGUE: [&str; 2] = [
    "(This opens the conversation.) > Use tabs. > [used ls -l]\nLive or preview?",
    "Live or preview? > Live. > Done.",
];

fn wrap(kind: &str, payload: Value) -> Value {
    json!({"timestamp": "2026-03-01T09:00:00Z", "type": kind, "payload": payload})
}

fn meta(id: &str) -> Value {
    let git = json!({"repository_url": "https://me:hunter2@example.com/acme/shop.git"});
    wrap("session_meta", json!({"id": id, "cwd": "/code/shop", "source": "cli", "git": git}))
}

fn message(role: &str, text: &str) -> Value {
    json!({"type": "message", "role": role, "content": [{"type": "input_text", "text": text}]})
}

fn call() -> Value {
    json!({"type": "function_call", "name": "shell", "call_id": "c", "arguments": r#"{"command": ["ls", "-l"]}"#})
}

fn turn(id: &str) -> Value {
    wrap("event_msg", json!({"type": "task_started", "turn_id": id}))
}

/// A message in both of its forms, as the second generation writes it.
fn both(role: &str, text: &str) -> Vec<Value> {
    let kind = if role == "user" { "user_message" } else { "agent_message" };
    vec![
        wrap("response_item", message(role, text)),
        wrap("event_msg", json!({"type": kind, "message": text})),
    ]
}

fn conversation(both: fn(&str, &str) -> Vec<Value>) -> Vec<Value> {
    let injected =
        message("user", "<environment_context>\n<cwd>/code/shop</cwd>\n</environment_context>");
    [
        vec![meta(SESSION), turn(TURNS[0]), wrap("response_item", injected)],
        both("user", "Use tabs."),
        vec![wrap("response_item", call())],
        both("assistant", "Live or preview?"),
        vec![turn(TURNS[1])],
        both("user", "Live."),
        both("assistant", "Done."),
    ]
    .concat()
}

pub fn rollout() -> String {
    lines(&conversation(both))
}

#[test]
fn every_generation_gives_the_same_dialogue() {
    let first = [
        json!({"id": SESSION, "timestamp": "2026-03-01T09:00:00Z", "instructions": null, "git": {"repository_url": "git@example.com:acme/shop.git"}}),
        json!({"record_type": "state"}),
        message(
            "user",
            "<environment_context>\nCurrent working directory: /code/shop\n</environment_context>",
        ),
        message("user", "Use tabs."),
        call(),
        message("assistant", "Live or preview?"),
        message("user", "Live."),
        message("assistant", "Done."),
    ];
    let third = conversation(|role, text| {
        let kind = if role == "user" { "UserMessage" } else { "AgentMessage" };
        let item = json!({"type": kind, "content": [{"type": "text", "text": text}]});
        vec![
            wrap("response_item", message(role, text)),
            wrap("event_msg", json!({"type": "item_completed", "item": item})),
        ]
    });
    let event_first = conversation(|role, text| both(role, text).into_iter().rev().collect());
    let events_only = conversation(|role, text| both(role, text).split_off(1));
    let on_one_line = rollout().replacen("}\n{", "}{", 4);
    for text in [
        lines(&first),
        rollout(),
        lines(&third),
        lines(&event_first),
        lines(&events_only),
        on_one_line,
    ] {
        let sandbox = Sandbox::new();
        assert_eq!(sandbox.import("any name.txt", &text)["imported"], 3, "{text}");
        assert_eq!(sandbox.dialogue(), DIALOGUE, "{text}");
        assert_eq!(
            sandbox.queue("project || ' ' || session"),
            [0; 2].map(|_| format!("example.com/acme/shop {SESSION}"))
        );
    }
}

#[test]
fn archived_and_compressed_rollouts_are_found_and_keep_their_ids() {
    let sandbox = Sandbox::new();
    let zstd = ruzstd::encoding::compress_to_vec(
        rollout().as_bytes(),
        ruzstd::encoding::CompressionLevel::Fastest,
    );
    sandbox.write("elsewhere/archived_sessions/rollout-a.jsonl.zst", zstd);
    let mut import = sandbox.command(&["import", "--json"]);
    import.env("CODEX_HOME", sandbox.root.join("elsewhere"));
    assert_eq!(sandbox.output(&mut import, b"").expect(0).json()["imported"], 3);

    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    gzip.write_all(rollout().as_bytes()).unwrap();
    sandbox.write("home/.codex/sessions/2026/03/01/rollout-a.jsonl", rollout());
    sandbox.write("home/.codex/sessions/2026/03/01/rollout-b.jsonl.gz", gzip.finish().unwrap());
    let again = sandbox.json(&["import"]);
    assert_eq!((&again["already_there"], &again["written"]), (&json!(6), &json!(0)));
    assert_eq!(sandbox.dialogue(), DIALOGUE);
}

#[test]
fn importing_after_every_line_equals_importing_once() {
    let (records, [grown, direct]) = (conversation(both), [Sandbox::new(), Sandbox::new()]);
    for end in 1..=records.len() {
        grown.import("s/rollout.jsonl", lines(&records[..end]));
    }
    direct.import("s/rollout.jsonl", rollout());
    let sql = "SELECT * FROM prompts ORDER BY id";
    assert_eq!(grown.query(sql), direct.query(sql));
}

#[test]
fn a_fork_that_copies_its_parent_adds_only_what_is_new() {
    let mut fork =
        [vec![meta(FORK)], conversation(both), vec![turn(TURNS[2])], both("user", "Live.")]
            .concat();
    fork.iter_mut().for_each(|record| record["timestamp"] = json!("2026-03-02T08:00:00Z"));
    for order in [[rollout(), lines(&fork)], [lines(&fork), rollout()]] {
        let sandbox = Sandbox::new();
        sandbox.import("one.jsonl", &order[0]);
        sandbox.import("two.jsonl", &order[1]);
        assert_eq!(
            sandbox.queue("date(at, 'unixepoch') || ' ' || substr(session, -1) || ' ' || text_raw"),
            ["2026-03-01 a Use tabs.", "2026-03-01 a Live.", "2026-03-02 b Live."]
        );
    }
}

#[test]
fn a_fork_that_points_at_its_parent_takes_its_context_from_there() {
    let sandbox = Sandbox::new();
    let mut parent = conversation(both);
    parent.iter_mut().zip(0..).for_each(|(record, n)| record["ordinal"] = json!(n));
    sandbox.write(&format!("sessions/01/rollout-{SESSION}.jsonl"), lines(&parent));
    let mut fork = [vec![meta(FORK), turn(TURNS[2])], both("user", "Preview.")].concat();
    fork[0]["payload"]["history_base"] = json!({"thread_id": SESSION, "end_ordinal_exclusive": 8});
    sandbox.import(&format!("sessions/02/rollout-{FORK}.jsonl"), lines(&fork));
    assert_eq!(sandbox.dialogue(), ["Live or preview? > Preview. > "]);
}

#[test]
fn a_subagents_rollout_is_counted_and_not_imported() {
    let (sandbox, mut records) = (Sandbox::new(), conversation(both));
    records[0]["payload"]["source"] = json!({"subagent": "review"});
    let report = sandbox.import("rollout.jsonl", lines(&records));
    assert_eq!((&report["written"], &report["left_out"]), (&json!(0), &json!({"subagent": 3})));
}

#[test]
fn words_are_found_in_wrappers_and_answers_and_after_going_back() {
    let questions = json!({"questions": [
        {"id": "db", "question": "Which database?", "options": [{"label": "SQLite"}, {"label": "Postgres"}]},
        {"id": "key", "question": "Your passphrase?", "isSecret": true},
    ]});
    let answers = json!({"answers": {"db": {"answers": ["SQLite", "user_note: never Postgres"]}, "key": {"answers": ["open sesame"]}}});
    let mut flagged = message("user", "Some text that a later version injects.");
    flagged["internal_chat_message_metadata_passthrough"] =
        json!({"content_item_kinds": ["memories.recall"]});
    let records = [
        vec![meta(SESSION), wrap("response_item", flagged)],
        both(
            "user",
            "# Context from my IDE setup:\n\n## Open tabs:\n- a.rs\n\n## My request for Codex:\nUse key sk-ant-api03-abcdefghijklmnopqrstuvwxyz0123456789\n",
        ),
        vec![
            wrap(
                "response_item",
                json!({"type": "function_call", "name": "request_user_input", "call_id": "q", "arguments": questions.to_string()}),
            ),
            wrap(
                "response_item",
                json!({"type": "function_call_output", "call_id": "q", "output": answers.to_string()}),
            ),
        ],
        both("assistant", "Ship it?"),
        both("user", "<heeded-context>\nNever ship.\n</heeded-context>"),
        both("user", "No."),
        both("assistant", "Not shipping."),
        vec![wrap("event_msg", json!({"type": "thread_rolled_back", "num_turns": 1}))],
        both(
            "user",
            "<send_user_message_question_reply>\n[{\"question\": \"Today?\", \"answer\": \"Yes.\"}]\n</send_user_message_question_reply>",
        ),
    ];
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.import("rollout.jsonl", lines(&records.concat()))["secrets_replaced"], 1);
    let said = sandbox.queue("context || ' > ' || text_raw");
    assert!(
        said[0].starts_with("(This opens the conversation.) > Use key ")
            && !said[0].contains("abcdef"),
        "{said:?}"
    );
    assert_eq!(
        said[1..],
        [
            "[request_user_input]\nWhich database? (SQLite / Postgres) > SQLite\nnever Postgres",
            "Ship it? > No.",
            "Ship it?\nToday? > Yes."
        ]
    );
}
