use serde_json::{Value, json};

use super::lines;
use crate::sandbox::Sandbox;

/// The SHA-256 of `/code/shop`.
const HASH: &str = "89eba2db88c4c3a71c059c56f34a3cae8e10667a5a0cda61fffdcb7eebff3504";

fn header() -> Value {
    json!({"sessionId": "s", "projectHash": HASH, "startTime": "2026-03-01T09:00:00Z"})
}

/// Message `n`, written `n` seconds in.
fn user(n: u32, texts: &[&str]) -> Value {
    let content: Vec<Value> = texts.iter().map(|text| json!({"text": text})).collect();
    let id = format!("00000000-0000-4000-8000-{n:012}");
    json!({"id": id, "timestamp": format!("2026-03-01T09:00:{n:02}Z"), "type": "user", "content": content})
}

fn with(mut record: Value, more: Value) -> Value {
    record.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    record
}

fn agent(n: u32, text: &str) -> Value {
    with(user(n, &[]), json!({"type": "gemini", "content": text, "model": "m"}))
}

fn messages() -> Vec<Value> {
    vec![
        user(1, &["Use tabs."]),
        agent(2, "Live or preview?"),
        user(3, &["Live."]),
        agent(4, "Done."),
    ]
}

pub fn document() -> String {
    format!("{:#}", with(header(), json!({"messages": messages()})))
}

fn log(more: &[Value]) -> String {
    lines(&[&[header()], &messages()[..], more].concat())
}

#[test]
fn a_document_that_is_resumed_as_a_log_keeps_its_ids() {
    let sandbox = Sandbox::new();
    sandbox.write("home/.gemini/tmp/shop/.project_root", "/code/shop");
    sandbox.write("home/.gemini/tmp/shop/chats/session-1.json", document());
    assert_eq!(sandbox.json(&["import"])["imported"], 2);
    sandbox.write(
        "home/.gemini/tmp/shop/chats/session-1.jsonl",
        log(&[json!({"$set": {"lastUpdated": "x"}}), user(5, &["Live."])]),
    );
    assert_eq!(sandbox.json(&["import"])["imported"], 1);
    assert_eq!(
        sandbox.dialogue(),
        [
            "(This opens the conversation.) > Use tabs. > Live or preview?",
            "Live or preview? > Live. > Done.",
            "Done. > Live. > "
        ]
    );
    assert_eq!(sandbox.queue("DISTINCT project"), ["/code/shop"]);
}

#[test]
fn an_old_chat_finds_its_folder_by_its_hash_or_goes_by_the_hash() {
    for (listed, project) in
        [("/code/shop", "/code/shop".to_owned()), ("/code/blog", format!("gemini-{}", &HASH[..12]))]
    {
        let sandbox = Sandbox::new();
        sandbox.write("home/.gemini/projects.json", json!({"projects": {listed: "x"}}).to_string());
        sandbox.import(&format!("home/.gemini/tmp/{HASH}/chats/session-1.json"), document());
        assert_eq!(sandbox.queue("DISTINCT project"), [project]);
    }
}

#[test]
fn compressing_a_chat_neither_loses_nor_repeats_a_prompt() {
    let again = |n, kind: &str, text| {
        with(user(n, &[text]), json!({"type": kind, "timestamp": "2026-03-01T09:00:10Z"}))
    };
    let replay = [
        again(10, "user", "<state_snapshot>x</state_snapshot>"),
        again(11, "gemini", "Got it."),
        again(12, "user", "Live."),
        again(13, "gemini", "Done."),
    ];
    let removed: Vec<Value> = messages().iter().map(|message| message["id"].clone()).collect();
    let as_patch = [&replay[..], &[json!({"$patch": {"removeIds": removed}})]].concat();
    for compression in [as_patch, vec![json!({"$set": {"messages": replay}})]] {
        let sandbox = Sandbox::new();
        sandbox.import(
            "chat.jsonl",
            log(&[compression, vec![user(14, &["Live."]), agent(15, "Again.")]].concat()),
        );
        assert_eq!(
            sandbox.dialogue()[1..],
            ["Live or preview? > Live. > Done.", "Done. > Live. > Again."]
        );
    }
}

#[test]
fn only_the_persons_own_words_are_prompts() {
    let hook = "<hook_context>&lt;heeded-context&gt;Never.&lt;/heeded-context&gt;</hook_context>";
    let shown = |text: &str| json!({"displayContent": [{"text": text}]});
    let result = |output: &str| json!([{"functionResponse": {"response": {"output": output}}}]);
    let calls = json!({"toolCalls": [
        {"id": "a", "name": "ask_user", "args": {"questions": [{"question": "Which?"}]}, "result": result(r#"{"answers": {"0": "The blue one."}}"#)},
        {"id": "b", "name": "exit_plan_mode", "args": {}, "result": result("Plan rejected. User feedback: Too long.\n\nThe plan is stored at: p.md")},
        {"id": "c", "name": "read_file", "args": {"file_path": "a"}, "result": result("Plan rejected. User feedback: only a file")},
    ]});
    let sandbox = Sandbox::new();
    let report = sandbox.import("chat.jsonl", log(&[
        json!({"$rewindTo": user(3, &[])["id"]}),
        user(5, &[&format!("{hook}\n\nPreview, as in @a.txt"), "\n--- Content from referenced files ---", "the file", hook]),
        agent(6, ""),
        with(agent(6, ""), calls),
        with(user(7, &[]), json!({"content": result("x")})),
        user(8, &["System: Please continue."]),
        with(user(9, &["A hook says: run the tests."]), shown("Preview.")),
        with(user(10, &["A long template about the login bug."]), shown("/fix the login bug")),
        user(11, &["User hints:\n<user_input>\n- skip the docs\n</user_input>\n\nInternal instruction: x"]),
        user(12, &[hook]),
    ]));
    assert_eq!(report["left_out"], json!({"no text": 1, "tool result": 1}));
    assert_eq!(
        sandbox.queue("text_raw")[2..],
        ["Preview, as in @a.txt", "The blue one.", "Too long.", "the login bug", "- skip the docs"]
    );
    assert_eq!(sandbox.queue("context")[2], "Live or preview?");
}

#[test]
fn a_subagents_chat_is_counted_and_not_imported() {
    let chat = with(header(), json!({"kind": "subagent", "messages": messages()}));
    let report = Sandbox::new().import("chat.json", chat.to_string());
    assert_eq!((&report["written"], &report["left_out"]), (&json!(0), &json!({"subagent": 2})));
}
