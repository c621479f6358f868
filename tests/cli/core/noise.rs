use serde_json::json;

use crate::sandbox::Sandbox;

const QUEUE: &str = "SELECT text_raw FROM unjudged ORDER BY session, turn";

#[test]
fn a_drop_names_its_marker_and_a_restored_prompt_is_never_noise_again() {
    let sandbox = Sandbox::new();
    let ids = sandbox.say("s", &["Now. Supervisor loop tick", "why drop `Supervisor loop tick`?"]);
    assert_eq!(sandbox.json(&["drop-noise"])["written"], 1);
    assert_eq!(
        sandbox.column("SELECT kind || weight || status || status_reason FROM items"),
        ["thoughtretracteddroppednoise: the marker Supervisor loop tick"]
    );

    sandbox.ok(&["restore", &ids[0]]).says("back in the queue");
    assert_eq!(sandbox.json(&["drop-noise"])["written"], 0);
    assert_eq!(sandbox.json(&["restore", &ids[0]])["written"], 0);
    assert_eq!(sandbox.column(QUEUE).len(), 2);
}

#[test]
fn keep_true_is_a_lasting_veto_on_the_judgement_or_its_item() {
    for (after, indent) in [("  noise: true\n", "  "), ("      status: dropped\n", "      ")] {
        let sandbox = Sandbox::new();
        sandbox.say("s", &["Supervisor loop tick"]);
        sandbox.ok(&["drop-noise"]);
        let file = sandbox.ledger.join(sandbox.git(&["show", "--format=", "--name-only"]));
        let text = std::fs::read_to_string(&file).unwrap();
        std::fs::write(&file, text.replace(after, &format!("{after}{indent}keep: true\n")))
            .unwrap();
        sandbox.git(&["commit", "-am", "Keep it"]);
        assert_eq!(sandbox.json(&["drop-noise"])["written"], 0);
        assert_eq!(sandbox.column(QUEUE), ["Supervisor loop tick"]);
    }
}

#[test]
fn loading_a_file_again_does_not_override_a_veto() {
    let sandbox = Sandbox::new();
    let ids = sandbox.say("s", &["Hm."]);
    let item = json!({"kind": "thought", "body": "Hm.", "weight": "retracted", "status": "dropped", "status_reason": "nothing"});
    let judged = json!([{"prompt_id": ids[0], "items": [item]}]);
    sandbox.load(&judged, &[]).expect(0);
    sandbox.ok(&["restore", "it-"]);
    assert_eq!(sandbox.load(&judged, &[]).json()["written"], 0);
    assert_eq!(sandbox.load(&judged, &["--replace"]).json()["written"], 1);
    assert_eq!(sandbox.column(QUEUE), [""; 0]);
}

#[test]
fn a_whole_conversation_is_dropped_judged_or_not() {
    let sandbox = Sandbox::new();
    sandbox.rules("robot", &["Use tabs."]);
    let ids = sandbox.say("robot", &["Use tabs.", "Go on."]);
    sandbox.say("person", &["Hi."]);
    assert_eq!(sandbox.json(&["drop-noise", "--session", "rob"])["written"], 2);
    assert_eq!(sandbox.column(QUEUE), ["Hi."]);
    assert_eq!(sandbox.column("SELECT count FROM possibility_count"), ["0"]);
    sandbox.ok(&["restore", &ids[0]]);
    assert_eq!(sandbox.column("SELECT count FROM possibility_count"), ["1"]);
}

#[test]
fn a_ledger_adds_markers_of_its_own() {
    let sandbox = Sandbox::new();
    sandbox.say("s", &["[cron] tidy up", "## Context Usage", "Hi."]);
    sandbox.write("ledger/heeded.toml", "format = 1\nnoise.markers = ['[cron]', '']\n");
    sandbox.git(&["commit", "-am", "Add a marker"]);
    sandbox.ok(&["drop-noise"]);
    assert_eq!(sandbox.column(QUEUE), ["Hi."]);
}
