use serde_json::{Value, json};

use crate::sandbox::Sandbox;

fn rule(prompt: &str, body: &str) -> Value {
    json!({"prompt_id": prompt, "items": [{"kind": "parameter", "body": body, "weight": "hard"}]})
}

#[test]
fn one_bad_item_writes_nothing_and_every_fault_is_named() {
    let sandbox = Sandbox::new();
    let ids = sandbox.say("s", &["Live.", "Two.", "Three.", "Four."]);
    let batch = sandbox.write("batch.json", sandbox.ok(&["extract"]).stdout);
    let judged = json!([
        rule(&ids[0], "Render live."),
        {"prompt_id": ids[1], "items": []},
        {"prompt_id": ids[2], "items": [
            {"kind": "preference", "body": " ", "weight": "hard"},
            {"kind": "question", "body": "Why?", "weight": "firm", "resolved_to": "a=b", "status": "dropped", "quote": "Nine."},
        ]},
        rule("cc-none", "Made up."),
    ]);
    let output = sandbox.load(&judged, &["--batch", &batch]).expect(1);
    insta::assert_snapshot!(output.stderr, @r#"
    cc-322dcd9f30cb6945: items: is empty; a prompt worth nothing gets one dropped thought
    cc-dd270592b50ff4e4: items[0].kind: preference is a weight, not a kind: use parameter with that weight
    cc-dd270592b50ff4e4: items[0].body: is missing or blank
    cc-dd270592b50ff4e4: items[1].weight: "firm" is not one of hard, preference, retracted
    cc-dd270592b50ff4e4: items[1].status_reason: is needed when the status is dropped
    cc-dd270592b50ff4e4: items[1].resolved_to: is only for what constrains, and a question does not
    cc-dd270592b50ff4e4: items[1].quote: is not in the prompt
    cc-none: prompt_id: is unknown: no prompt in the ledger has it
    cc-30c2b891daa92bb1: prompt_id: is in the batch, and was left out: every prompt gets an entry
    error: 9 faults; nothing was written
    hint: Mend them, and load the file again.
    "#);
    assert_eq!(output.json()["faults"].as_array().unwrap().len(), 9);
    assert_eq!(sandbox.column("SELECT count(*) FROM items"), ["0"]);
    assert!(!sandbox.git(&["cat-file", "--batch-all-objects", "--batch"]).contains("Render live."));
}

#[test]
fn a_file_as_people_save_it_is_the_same_judgement() {
    let sandbox = Sandbox::new();
    let ids = sandbox.say("s", &["Live.", "Tabs."]);
    let entries = [rule(&ids[0], "Render ```live```."), rule(&ids[1], "Use tabs.")];
    assert_eq!(sandbox.load(&json!(entries), &[]).json()["written"], 2);
    let pretty = format!("{:#}", json!(entries));
    let variants = [
        format!("\u{feff}{}\r\n\r\n", pretty.replace('\n', "\r\n")).into_bytes(),
        format!("Here you are:\n```json\n{pretty}\n```\n").into_bytes(),
        format!("{}\n\n{}\n", entries[0], entries[1]).into_bytes(),
        json!({"judgements": entries}).to_string().into_bytes(),
        pretty.replace("\"hard\"", "\"HARD\", \"status\": null, \"quote\": null").into_bytes(),
        format!("\u{feff}{pretty}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
    ];
    for variant in variants {
        let report = sandbox.json(&["load", &sandbox.write("again.json", variant)]);
        assert_eq!(
            [&report["written"], &report["commit"], &report["unchanged"]],
            [&json!(0), &json!(null), &json!(2)]
        );
    }
    sandbox
        .fails(&["load", &sandbox.write("cut.json", &pretty[..pretty.len() - 9])])
        .says("cut.json:")
        .says("not valid JSON");
}

#[test]
fn a_different_judgement_needs_replace_and_names_the_decisions_it_orphans() {
    let sandbox = Sandbox::new();
    let item = &sandbox.rules("s", &["Use tabs."])[0];
    let prompt = &sandbox.column("SELECT id FROM prompts")[0];
    sandbox.ok(&["mark", item, "acted"]);

    let other = json!([rule(prompt, "Indent with tabs.")]);
    sandbox.load(&other, &[]).expect(1).says("--replace");
    assert_eq!(
        sandbox.load(&other, &["--replace"]).expect(0).json()["affected"][0]["item_id"],
        *item
    );
    assert_eq!(sandbox.load(&other, &["--replace"]).json()["written"], 0);

    sandbox.load(&json!([rule(prompt, "Use tabs.")]), &[]).expect(1);
    sandbox.load(&json!([rule(prompt, "Use tabs.")]), &["--replace"]).expect(0);
    assert_eq!(sandbox.column("SELECT body || status FROM items"), ["Use tabs.acted"]);
}

#[test]
fn of_two_merged_judgements_the_earliest_stands_and_a_real_one_beats_noise() {
    let sandbox = Sandbox::new();
    let ids = sandbox.say("s", &["Tabs.", "Supervisor loop tick"]);
    sandbox.load(&json!([rule(&ids[0], "First.")]), &["--branch", "other"]).expect(0);
    sandbox.ok(&["drop-noise", "--branch", "other"]);
    let mine = json!([rule(&ids[0], "Second."), rule(&ids[1], "Real.")]);
    sandbox.load(&mine, &[]).expect(0);
    sandbox.git(&["merge", "--no-edit", "other"]);
    assert_eq!(sandbox.column("SELECT body FROM items ORDER BY 1"), ["First.", "Real."]);
    assert_eq!(sandbox.load(&mine, &[]).expect(0).json()["written"], 0);
}

#[test]
fn shards_cover_the_queue_once() {
    let sandbox = Sandbox::new();
    for session in ["a", "b", "c", "d", "e"] {
        sandbox.say(session, &["One.", "Two."]);
    }
    let ids = |args: &[&str]| -> Vec<String> {
        sandbox
            .json(&[&["extract"], args].concat())
            .as_array()
            .unwrap()
            .iter()
            .map(|row| row["id"].to_string())
            .collect()
    };
    let all = ids(&[]);
    let (mut sharded, mut sorted) =
        (["1/3", "2/3", "3/3"].map(|shard| ids(&["--shard", shard])).concat(), all.clone());
    sharded.sort();
    sorted.sort();
    assert_eq!(sharded, sorted);
    assert_eq!(ids(&["--newest-first", "--limit", "1"]), all[9..]);
    assert_eq!(ids(&["--since", "2026-03-01T09:01"]), all[5..]);
    sandbox.run(&["extract", "--shard", "4/3"]).expect(2);
}

#[test]
fn a_bad_line_anywhere_in_a_long_file_is_named_and_nothing_is_written() {
    let sandbox = Sandbox::new();
    let good = rule(&sandbox.say("s", &["Live."])[0], "Render live.").to_string();
    for line in [1, 700, 1600] {
        let mut lines = vec![good.as_str(); 1600];
        lines[line - 1] = r#"{"prompt_id": "\ud800"}"#;
        let file = sandbox.write("long.jsonl", lines.join("\n"));
        sandbox.fails(&["load", &file]).says(&format!("long.jsonl:{line}:"));
    }
    assert_eq!(sandbox.column("SELECT count(*) FROM items"), ["0"]);
}
