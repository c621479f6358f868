//! Real Claude Code transcripts, against model-labelled expectations.

use std::collections::HashMap;

use serde_json::Value;

use crate::sandbox::{Sandbox, shared};

#[test]
fn the_queue_holds_what_people_said_once_and_no_machine_text() {
    let Some(data) = shared("data") else { return };
    let sandbox = Sandbox::new();
    let report = sandbox.json(&["import", data.join("transcripts/claude-code").to_str().unwrap()]);
    assert_eq!(report["problems"], Value::Array(Vec::new()));
    sandbox.ok(&["drop-noise"]);
    let queue = sandbox.json(&["extract"]);
    let words = |row: &Value, key: &str| row[key].as_str().unwrap().trim().to_owned();
    let queue: Vec<String> =
        queue.as_array().unwrap().iter().map(|row| words(row, "text_raw")).collect();

    let labels: Vec<Value> =
        serde_json::from_slice(&std::fs::read(data.join("expected/claude-code.json")).unwrap())
            .unwrap();
    let (human, machine): (Vec<_>, Vec<_>) =
        labels.iter().partition(|label| label["label"] == "human");
    let mut expected: HashMap<String, usize> = HashMap::new();
    human.iter().for_each(|label| *expected.entry(words(label, "text")).or_default() += 1);
    let times = |text: &String| queue.iter().filter(|said| *said == text).count();
    let wrong: Vec<_> = expected.iter().filter(|(text, n)| times(text) != **n).collect();
    let leaked: Vec<_> = machine
        .iter()
        .filter(|label| queue.iter().any(|said| said.starts_with(&words(label, "text"))))
        .collect();
    println!(
        "{} human, {} wrong; {} machine, {} leaked; {} queued",
        human.len(),
        wrong.len(),
        machine.len(),
        leaked.len(),
        queue.len()
    );
    assert!(wrong.iter().map(|(_, n)| **n).sum::<usize>() * 100 <= human.len(), "{wrong:#?}");
    assert!(leaked.len() * 100 < machine.len(), "{leaked:#?}");
}

#[test]
fn importing_early_then_late_equals_late_alone() {
    let Some(growth) = shared("data/transcripts/claude-code-growth") else { return };
    let [grown, direct] = [&["early", "late"][..], &["late"]].map(|stages| {
        let sandbox = Sandbox::new();
        for stage in stages {
            assert_ne!(
                sandbox.json(&["import", growth.join(stage).to_str().unwrap()])["written"],
                0
            );
        }
        sandbox.query("SELECT * FROM prompts ORDER BY id")
    });
    assert_eq!(grown, direct);
}
