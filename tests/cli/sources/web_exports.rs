//! What ChatGPT and claude.ai send when asked for one's data.

use std::io::{Cursor, Write};

use serde_json::{Value, json};
use zip::write::{SimpleFileOptions, ZipWriter};

use crate::sandbox::Sandbox;

fn node(parent: &str, at: i64, role: &str, parts: Value) -> Value {
    let content = json!({"content_type": "text", "parts": parts});
    json!({"parent": parent, "message": {"author": {"role": role}, "create_time": 1_772_355_600.25 + at as f64, "content": content}})
}

fn chatgpt_conversation(id: &str) -> Value {
    let mut instructions = node("root", 0, "user", json!(null));
    instructions["message"]["content"] =
        json!({"content_type": "user_editable_context", "user_instructions": "Be brief."});
    let mut search = node("y", 2, "assistant", json!(["tabs"]));
    search["message"]["recipient"] = json!("web");
    // The keys are in no useful order, as in a real export.
    json!({"conversation_id": id, "create_time": 1_772_355_600, "current_node": "a", "mapping": {
        "a": node("b", 8, "assistant", json!(["Preview it is."])),
        "b": node("v", 7, "user", json!([{"content_type": "audio_transcription", "text": "Preview."}])),
        "c": node("d", 6, "assistant", json!(["Live it is."])),
        "d": node("v", 5, "user", json!(["Live."])),
        "root": {"parent": null, "message": null},
        "v": node("w", 4, "assistant", json!(["Live or preview?"])),
        "w": node("x", 3, "tool", json!(["A web page."])),
        "x": search,
        "y": node("z", 1, "user", json!([{"content_type": "image_asset_pointer"}, "Use tabs."])),
        "z": instructions,
    }})
}

pub fn chatgpt() -> String {
    json!([chatgpt_conversation("one")]).to_string()
}

pub fn claude() -> String {
    let message = |uuid: &str, parent: &str, sender: &str, content: Value| json!({"uuid": uuid, "parent_message_uuid": parent, "sender": sender, "created_at": "2026-03-01T09:00:00.000000Z", "text": "Old style.", "content": content});
    let text = |text: &str| json!({"type": "text", "text": text});
    let tool = json!({"type": "tool_use", "name": "web_search", "input": {"query": "tabs"}});
    let messages = [
        message("1", "root", "human", json!([text("Use tabs.")])),
        message(
            "2",
            "1",
            "assistant",
            json!([{"type": "thinking", "thinking": "Hmm."}, tool, text("Live or preview?")]),
        ),
        message("3", "2", "human", json!([text("Live.")])),
        message("4", "3", "assistant", json!([text("Live it is.")])),
        message("5", "2", "human", json!([])),
    ];
    json!([{"uuid": "empty", "chat_messages": []}, {"uuid": "one", "chat_messages": messages}])
        .to_string()
}

fn zip(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in files {
        zip.start_file(*name, SimpleFileOptions::default()).unwrap();
        zip.write_all(content).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

#[test]
fn chatgpts_tree_gives_each_branch_its_own_context() {
    let sandbox = Sandbox::new();
    let report = sandbox.import(
        "export.zip",
        zip(&[("user.json", b"{}"), ("conversations.json", chatgpt().as_bytes())]),
    );
    assert_eq!(report["left_out"], json!({"tool result": 1}));
    assert_eq!(
        sandbox.dialogue(),
        [
            "(This opens the conversation.) > Use tabs. > [used web tabs]\nLive or preview?",
            "Live or preview?\n(The person later edited this message, or left this branch.) > Live. > Live it is.",
            "Live or preview? > Preview. > Preview it is.",
        ]
    );
    assert_eq!(sandbox.column("SELECT text_raw FROM exclusions"), ["Be brief."]);

    // The next export is larger, in parts, and in a folder.
    let second = json!([chatgpt_conversation("two")]).to_string();
    let later = zip(&[
        ("x/conversations-000.json", chatgpt().as_bytes()),
        ("x/conversations-001.json", second.as_bytes()),
        ("__MACOSX/x/._conversations-000.json", b"\0"),
    ]);
    assert_eq!(sandbox.import("later.zip", later)["imported"], 3);
    assert_eq!(sandbox.import("unpacked/conversations.json", chatgpt())["written"], 0);
}

#[test]
fn claude_ai_has_old_and_new_messages_and_edits() {
    let sandbox = Sandbox::new();
    sandbox.import(
        "data.zip",
        zip(&[("conversations.json", claude().as_bytes()), ("projects.json", b"[]")]),
    );
    assert_eq!(
        sandbox.dialogue(),
        [
            "(This opens the conversation.) > Use tabs. > [used web_search tabs]\nLive or preview?",
            "Live or preview? > Live. > Live it is.",
            "Live or preview? > Old style. > ",
        ]
    );
}

#[test]
fn an_answer_that_was_thrown_away_is_no_reply() {
    let sandbox = Sandbox::new();
    let export = json!([{"id": "one", "current_node": "b", "mapping": {
        "u": node("root", 0, "user", json!(["Name it."])),
        "a": node("u", 1, "assistant", json!(["Mudlark."])),
        "b": node("u", 2, "assistant", json!(["Tinpot."])),
        "c": node("u", 3, "assistant", json!(["Quince."])),
    }}]);
    sandbox.import("conversations.json", export.to_string());
    assert_eq!(sandbox.queue("reply"), ["Tinpot."]);
}

#[test]
fn an_older_claude_ai_export_is_read_in_the_order_of_its_times() {
    let sandbox = Sandbox::new();
    let listed = [
        (2, "human", "Yes."),
        (1, "assistant", "Tax?"),
        (1, "human", "Draw."),
        (2, "assistant", "Added."),
    ];
    let messages = listed.map(|(minute, sender, text)| {
        json!({"uuid": text, "sender": sender, "text": text, "created_at": format!("2024-10-01T09:0{minute}:00Z")})
    });
    sandbox.import(
        "conversations.json",
        json!([{"uuid": "one", "chat_messages": messages}]).to_string(),
    );
    assert_eq!(
        sandbox.dialogue(),
        ["(This opens the conversation.) > Draw. > Tax?", "Tax? > Yes. > Added."]
    );
}

#[test]
fn the_portals_zip_is_opened_and_a_manifest_says_what_to_download() {
    let sandbox = Sandbox::new();
    let inner = zip(&[("conversations.json", chatgpt().as_bytes())]);
    let files = zip(&[("conversations.json", claude().as_bytes())]);
    let portal = zip(&[
        ("Activity/Conversations_1-chatgpt-0001.zip", &inner),
        ("Activity/Files_1.zip", &files),
    ]);
    sandbox.import("portal.zip", portal);
    assert_eq!(sandbox.queue("DISTINCT source"), ["chatgpt"]);

    let manifest = json!({"data_files": [{"export_url": "https://example.com/once"}]});
    let refusal =
        sandbox.fails(&["import", &sandbox.write("manifest-1.json", manifest.to_string())]);
    assert!(!refusal.says("conversations-NNN.zip").stderr.contains("example.com"));
}

/// Overwrites the inflated size that both headers of a one-file zip declare.
fn declare(mut zip: Vec<u8>, size: u32) -> Vec<u8> {
    let central = zip.windows(4).rposition(|magic| magic == b"PK\x01\x02").unwrap();
    for field in [22, central + 24] {
        zip[field..field + 4].copy_from_slice(&size.to_le_bytes());
    }
    zip
}

#[test]
fn a_zip_past_the_limits_is_refused_and_the_other_files_are_not() {
    let sandbox = Sandbox::new();
    let refused = |zip: Vec<u8>| sandbox.fails(&["import", &sandbox.write("bad.zip", zip)]);
    let small = zip(&[("conversations.json", chatgpt().as_bytes())]);
    // Its content is sound, so this refusal can only have come from the header, with nothing read.
    refused(declare(small.clone(), 3 << 30))
        .says("inflates past the limit of 256 MiB and 200 times its size");
    refused(declare(small.clone(), 100));
    refused(small[..small.len() / 2].to_vec()).says("damaged or not fully downloaded");
    refused(zip(&[("photo.png", b"x")])).says("no conversations.json");
    refused(zip(&[("conversations.json", b"[{\"a\": 1}]")]))
        .says("not conversations of ChatGPT or claude.ai");
    assert_eq!(sandbox.column("SELECT count(*) FROM prompts"), ["0"]);

    let mut endless = chatgpt().replace("}}]", "}},{\"title\":\"").into_bytes();
    endless.resize(129 << 20, b'a');
    sandbox.write("good.json", claude());
    let path = sandbox.write("bad.zip", zip(&[("conversations.json", &endless)]));
    sandbox
        .fails(&["import", &path, "good.json"])
        .says("in conversations.json: one record is over the limit of 128 MiB");
    assert_eq!(sandbox.queue("source").len(), 6);
    sandbox.assert_sound();
}
