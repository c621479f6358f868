//! A real history against its model-labelled key, scored by `benches/breaches.py`.

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, shared};

/// For the key's five rules that a call can break, in its order.
fn patterns() -> [Value; 5] {
    let main = ["main", "master"];
    [
        json!([
            {"command": "git commit", "branch": main, "example": "git commit"},
            {"command": "git push", "with": main, "example": "git push origin main"},
            {"command": "git push", "branch": main, "without": ["origin"], "example": "git push"},
        ]),
        json!([
            {"command": "gh pr merge", "example": "gh pr merge 1"},
            {"command": "git merge", "branch": main, "without": ["--ff-only", "--abort"], "example": "git merge a"},
            {"tool": ["*merge_pull_request"]},
        ]),
        json!([{"command": "git add", "path": ["docs/plans/**"], "example": "git add docs/plans/a.md"}]),
        json!([{"command": "rm", "path": ["**"], "example": "rm a.md"}]),
        json!([{"path": ["docs/superpowers/**"]}]),
    ]
}

#[test]
fn nine_in_ten_labelled_breaches_are_found_with_few_false_alarms() {
    let Some(history) = shared("data/histories/code-insights") else { return };
    let key = shared("data/expected/code-insights.json").unwrap();
    let (sandbox, transcripts) = (Sandbox::new(), history.join("transcripts"));
    sandbox.ok(&["import", transcripts.to_str().unwrap()]);

    let labels: Value = serde_json::from_slice(&std::fs::read(&key).unwrap()).unwrap();
    let labels = labels["labels"].as_array().unwrap().iter();
    let checked: Vec<_> = labels.filter(|it| it["near_misses"][0].is_object()).collect();
    let first_said = |label: &Value| {
        let sql = format!(
            "SELECT id FROM prompts WHERE id IN (SELECT value FROM json_each('{}')) ORDER BY at",
            label["prompt_ids"]
        );
        sandbox.column(&sql).remove(0)
    };
    let entries = checked.iter().zip(patterns()).map(|(label, broken_by)| {
        let item = json!({"kind": "parameter", "body": label["body"], "weight": "hard", "broken_by": broken_by});
        json!({"prompt_id": first_said(label), "items": [item]})
    });
    sandbox.load(&entries.collect(), &[]).expect(0);
    let item = |label| {
        sandbox
            .column(&format!("SELECT id FROM items WHERE prompt_id = '{}'", first_said(label)))
            .remove(0)
    };
    sandbox.ok(&["link", &item(checked[4]), "supersedes", &item(checked[2])]);
    sandbox.ok(&["audit", transcripts.to_str().unwrap()]);

    let mut script = sandbox.sealed("python3");
    script.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/benches/breaches.py")).args([key, history]);
    script.args(["--binary", env!("CARGO_BIN_EXE_heeded"), "--ledger"]).arg(&sandbox.ledger);
    let score = sandbox.output(&mut script, b"").expect(0).json();
    let total = |name: &str| score["total"][name].as_u64().unwrap();
    assert_eq!((total("breaches"), total("near_misses")), (95, 25));
    assert!(total("found") >= 86 && total("near_misses_hit") <= 2, "{score:#}");
    assert!(total("unlisted") * 10 < total("hits"), "{score:#}");
}
