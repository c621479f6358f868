//! A shell command as the model.

use serde_json::{Value, json};

use crate::sandbox::Sandbox;

#[test]
fn the_command_reads_the_request_and_prints_the_array() {
    let sandbox = Sandbox::new();
    let ids = sandbox.say("a", &["Why?"]);
    let item = json!({"kind": "Question", "weight": "hard", "body": "Why?", "topic": null});
    sandbox.write(
        "answer",
        format!("```json\n{}\n```", json!([{"prompt_id": ids[0], "items": [item]}])),
    );
    let extracted = sandbox.json(&["extract"]);
    sandbox.ok(&[
        "judge",
        "--yes",
        "--model-command",
        "cat > request; echo $HEEDED_MODEL_CALL > flag; cat answer",
    ]);

    let read = |name| std::fs::read_to_string(sandbox.root.join(name)).unwrap();
    let request: Value = serde_json::from_str(&read("request")).unwrap();
    assert_eq!((&request["task"], &request["input"]), (&json!("judge"), &extracted));
    assert_eq!((&request["schema"]["type"], read("flag")), (&json!("array"), "1\n".to_owned()));
    assert_eq!(sandbox.column("SELECT judged_by FROM open_questions"), ["command/cat"]);
}

#[test]
fn a_command_that_cannot_work_pauses_the_run() {
    let sandbox = Sandbox::new();
    sandbox.say_many(5);
    for (command, said) in [
        ("./absent", "cannot be reached"),
        ("echo out of credit >&2; exit 75", "the quota is spent: out of credit"),
        ("echo Traceback >&2; exit 1", "Traceback"),
    ] {
        sandbox.fails(&["judge", "--yes", "--model-command", command]).says(said);
        assert_eq!(sandbox.rows_in("unjudged WHERE set_aside IS NULL"), 5);
    }
}

#[test]
fn a_whole_answer_counts_among_log_lines_and_before_a_failure() {
    let sandbox = Sandbox::new();
    let ids = sandbox.say("a", &["Why?"]);
    let item = json!({"kind": "question", "weight": "hard", "body": "Why?"});
    let entries = json!([{"prompt_id": ids[0], "items": [item]}]);
    let answer = json!({"entries": entries, "usage": {"input_tokens": 7, "cost_usd": 0.5}});
    sandbox.write("answer", format!("using {{\"model\": \"x\"}} now\n{answer}\n"));
    let report = sandbox.json(&["judge", "--yes", "--model-command", "cat answer; exit 1"]);
    assert_eq!((&report["judged"], &report["usage"]["cost_usd"]), (&json!(1), &json!(0.5)));
}

#[test]
fn a_call_that_fails_counts_against_the_cap() {
    let sandbox = Sandbox::new();
    sandbox.say_many(20);
    let estimate = sandbox.json(&["judge", "--dry-run", "--model-command", "x"])["estimate"].take();
    let cap = (estimate["input_tokens"].as_u64().unwrap()
        + 2 * estimate["output_tokens"].as_u64().unwrap())
    .to_string();
    let report =
        sandbox.json(&["judge", "--yes", "--max-tokens", &cap, "--model-command", "exit 1"]);
    assert_eq!(report["capped"], true);
    assert!(report["calls"].as_u64() <= Some(2), "{report}");
}
