//! Claude Code's prompt history, and how it folds with the transcripts.

use serde_json::{Value, json};

use super::lines;
use crate::sandbox::{Sandbox, transcript};

/// When the prompts of [`transcript`] begin. They are two minutes apart.
const START: i64 = 1_772_355_600;

fn entry(session: &str, seconds: i64, display: &str) -> Value {
    let timestamp = (START + seconds) * 1000 + 7;
    json!({"display": display, "pastedContents": {}, "timestamp": timestamp, "project": "/code/shop", "sessionId": session})
}

pub fn history() -> String {
    lines(&[
        entry("gone", -900, "Never force push."),
        entry("gone", -800, "yes"),
        entry("gone", -700, "/exit"),
    ])
}

fn both_sources() -> [(&'static str, String); 2] {
    let said = [
        "yes",
        "yes",
        "<command-name>/fix</command-name>\n<command-args>the login bug</command-args>",
        "see \n\n<pasted_content id=\"9\">\na\nb\n</pasted_content id=\"9\">\n\n ok?",
        "and this: a long log, lost since",
        "typed while it worked",
    ];
    let mut pasted = entry("s", 360, "see [Pasted text #1 +1 lines] ok?");
    pasted["pastedContents"] = json!({"1": {"id": 1, "type": "text", "content": "a\nb"}});
    let entries = [
        entry("s", 0, "yes"),
        entry("gone", 30, "yes"),
        entry("s", 120, "yes"),
        entry("s", 240, "/fix the login bug"),
        entry("s", 300, "typed while it worked"),
        pasted,
        entry("s", 480, "and this: [Pasted text #2 +200 lines]"),
    ];
    [
        ("c/history.jsonl", history() + &lines(&entries)),
        ("c/projects/s.jsonl", transcript("s", "/code/shop", &said)),
    ]
}

#[test]
fn a_prompt_is_there_once_whichever_is_imported_first() {
    let [history, transcript] = both_sources();
    let together = Sandbox::new();
    together.write(history.0, &history.1);
    together.write(transcript.0, &transcript.1);
    together.ok(&["import", "c"]);
    let expected = together.queue("source || ' ' || substr(text_raw, 1, 9)");
    assert_eq!(
        expected,
        [
            "claude-history Never for",
            "claude-history yes",
            "claude-code yes",
            "claude-history yes",
            "claude-code yes",
            "claude-code the login",
            "claude-code see \n\n<pa",
            "claude-code and this:",
            "claude-code typed whi"
        ]
    );
    for order in [[&history, &transcript], [&transcript, &history]] {
        let sandbox = Sandbox::new();
        order.iter().for_each(|(name, text)| drop(sandbox.import(name, text)));
        assert_eq!(sandbox.queue("id || context"), together.queue("id || context"));
        let incremental = sandbox.tables();
        sandbox.ok(&["reindex"]);
        assert_eq!(sandbox.tables(), incremental);
    }
}

#[test]
fn a_judgement_of_the_entry_holds_for_its_transcript_and_survives_its_revert() {
    let (sandbox, [history, transcript]) = (Sandbox::new(), both_sources());
    sandbox.import(history.0, history.1);
    let entry = sandbox.column("SELECT id FROM prompts WHERE text_raw LIKE 'and this%'").remove(0);
    let items = json!([{"kind": "parameter", "body": "Keep logs.", "weight": "hard"}]);
    sandbox.load(&json!([{"prompt_id": entry, "items": items}]), &[]).expect(0);
    let alone = sandbox.tables();

    assert_eq!(sandbox.import(transcript.0, transcript.1)["joined"], 6);
    assert_eq!(
        sandbox.column("SELECT text_raw FROM live_parameters"),
        ["and this: a long log, lost since"]
    );
    sandbox.ok(&["show", &entry]).says("Keep logs.");
    sandbox.git(&["revert", "--no-edit", "HEAD"]);
    assert_eq!(sandbox.tables(), alone);
}

#[test]
fn what_a_transcript_holds_is_not_stored_twice() {
    let sandbox = Sandbox::new();
    sandbox
        .write("home/.claude/projects/p/s.jsonl", transcript("s", "/code/shop", &["One.", "Two."]));
    sandbox.write(
        "home/.claude/history.jsonl",
        lines(&[entry("s", 0, "One."), entry("s", 120, "Two.")]),
    );
    let report = sandbox.json(&["import"]);
    assert_eq!((&report["written"], &report["already_there"]), (&json!(2), &json!(2)));
}

#[test]
fn a_long_paste_comes_from_the_cache_and_no_context_is_invented() {
    let sandbox = Sandbox::new();
    sandbox.write("c/paste-cache/abc123.txt", "the log");
    sandbox.write("c/private.txt", "not a paste");
    let mut pasted = entry("gone", 0, "[Pasted text #1 +9 lines] [Pasted text #2]");
    pasted["pastedContents"] =
        json!({"1": {"contentHash": "abc123"}, "2": {"contentHash": "../private"}});
    sandbox.import("c/history.jsonl", history() + &lines(&[pasted, entry("gone", 9, "!ls")]));
    assert_eq!(
        sandbox.dialogue(),
        [
            "(This opens the conversation.) > Never force push. > ",
            "(What the agent had said is not recorded.) > yes > ",
            "(What the agent had said is not recorded.) > the log [Pasted text #2] > ",
        ]
    );
}
