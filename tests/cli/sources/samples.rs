//! The public samples. Each count was taken from the raw file, without heeded.

use std::collections::HashMap;

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, shared};

fn imported(folder: &str) -> Option<(Sandbox, Value)> {
    let (path, sandbox) = (shared(&format!("data/transcripts/{folder}"))?, Sandbox::new());
    let report = sandbox.json(&["import", path.to_str().unwrap()]);
    assert_eq!(report["problems"], json!([]));
    assert_eq!(sandbox.json(&["import", path.to_str().unwrap()])["written"], 0);
    Some((sandbox, report))
}

#[test]
fn codex_has_each_labelled_prompt_once_and_no_machine_text() {
    let Some((sandbox, report)) = imported("codex") else { return };
    // 200 items in the user's role, of which 20 are in the four rollouts of subagents.
    let taken = report["imported"].as_u64().unwrap() + report["already_there"].as_u64().unwrap();
    assert_eq!((taken, &report["left_out"]), (180, &json!({"subagent": 20})));

    sandbox.ok(&["drop-noise"]);
    let key = |file: &Value, text: &Value| {
        (
            file.as_str().unwrap().rsplit('/').next().unwrap().to_owned(),
            text.as_str().unwrap().trim().to_owned(),
        )
    };
    let mut queued: HashMap<_, i32> = HashMap::new();
    for row in sandbox.query("SELECT source_file, text_raw FROM unjudged") {
        *queued.entry(key(&row["source_file"], &row["text_raw"])).or_default() += 1;
    }
    let labels: Vec<Value> = serde_json::from_slice(
        &std::fs::read(shared("data/expected/codex.json").unwrap()).unwrap(),
    )
    .unwrap();
    let human: Vec<&Value> = labels.iter().filter(|label| label["label"] == "human").collect();
    human
        .iter()
        .for_each(|label| *queued.entry(key(&label["file"], &label["text"])).or_default() -= 1);
    queued.retain(|_, surplus| *surplus != 0);
    // All that is left is the prompt of the one `codex exec` run, which has no label.
    let left: Vec<_> =
        queued.iter().map(|((file, _), surplus)| (&file[file.len() - 18..], *surplus)).collect();
    assert_eq!((human.len(), left), (154, vec![("7be31d857597.jsonl", 1)]));
    assert_eq!(
        sandbox.column("SELECT count(*) FROM prompts WHERE project IS NULL OR context = ''"),
        ["0"]
    );
}

#[test]
fn gemini_has_four_prompts_and_one_of_the_clients_own() {
    let Some((sandbox, report)) = imported("gemini") else { return };
    assert_eq!((&report["files"], &report["imported"]), (&json!(4), &json!(5)));
    assert_eq!(sandbox.queue("length(text_raw)"), ["31", "14", "45", "69"]);
    assert!(sandbox.queue("context")[1].starts_with("Please provide the text"));
}

#[test]
fn aider_accounts_for_all_701_inputs() {
    let Some((sandbox, report)) = imported("aider") else { return };
    assert_eq!(report["left_out"], json!({"copy of an earlier message": 39, "no text": 5}));
    // 312 typed and 59 after /ask or /help; 264 other commands and 22 that aider wrote.
    assert_eq!(report["imported"], 312 + 59 + 264 + 22);
    let channels = sandbox.queue("coalesce(channel, 'typed')");
    let count = |channel: &str| channels.iter().filter(|found| *found == channel).count();
    assert_eq!((count("typed"), count("command")), (312, 59));
    assert_eq!(sandbox.column("SELECT count(*) FROM unjudged WHERE text_raw LIKE '%<doc%' OR text_raw LIKE '`Coder` Class%'"), ["0"]);
}

#[test]
fn the_fixtures_of_other_projects() {
    let Some((sandbox, report)) = imported("synthetic") else { return };
    assert_eq!((&report["files"], &report["unrecognised"]), (&json!(11), &json!(21)));
    let counts = sandbox.column("SELECT source || ' ' || count(*) FROM prompts GROUP BY source");
    assert_eq!(counts, ["chatgpt 2", "claude-web 1", "cursor 6", "gemini 5", "opencode 3"]);
    assert_eq!(sandbox.queue("id").len(), 17);
}
