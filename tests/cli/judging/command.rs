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
