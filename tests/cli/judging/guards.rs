//! What is checked of a model's work with no model.

use serde_json::json;

use super::server::{Server, answers};
use crate::sandbox::Sandbox;

#[test]
fn a_rule_is_refused_until_it_quotes_the_prompt() {
    let sandbox = Sandbox::new();
    sandbox.say("a", &["DON’T push to main"]);
    let server = Server::new(|call| {
        let quote = [None, Some("never push"), Some("Don't push")][call.n];
        let item =
            json!({"kind": "parameter", "weight": "hard", "body": "No pushes.", "quote": quote});
        answers(vec![json!({"prompt_id": call.prompts[0]["id"], "items": [item]})])
    });
    sandbox.judged(&server, &[]);
    let faults = |n: usize| server.calls()[n].prompts[0]["faults"].clone();
    assert_eq!(faults(1), json!(["items[0].quote: is needed on a parameter"]));
    assert_eq!(faults(2), json!(["items[0].quote: is not in text_raw: \"never push\""]));
    assert_eq!(sandbox.column("SELECT quote FROM items"), ["DON’T push"]);
}

#[test]
fn a_model_can_only_suggest_that_a_rule_is_global() {
    let sandbox = Sandbox::new();
    sandbox.say("a", &["Tabs, in all my projects."]);
    let server = Server::new(|call| {
        let mut entries = call.rules();
        entries[0]["items"][0]["scope"] = json!("global");
        answers(entries)
    });
    sandbox.judged(&server, &[]);
    let flagged = &sandbox.query("SELECT id, scope, reasons FROM needs_review")[0];
    assert_eq!(
        (&flagged["scope"], &flagged["reasons"]),
        (&json!("project"), &json!("the judge suggests that it is global"))
    );
    sandbox.ok(&["scope", flagged["id"].as_str().unwrap(), "global"]);
    assert_eq!(sandbox.rows_in("needs_review"), 0);
}

#[test]
fn overstatement_is_flagged_and_faithful_wording_is_not() {
    let (stronger, hedged) = ("stronger than the words:", "hard, from hedged words:");
    let cases = [
        ("skip the tests here", "Never run tests.", None, format!("{stronger} never")),
        ("use uv", "ALWAYS use uv, and only uv.", None, format!("{stronger} always, only")),
        (
            "whenever it is commonly slow",
            "Never wait; only poll.",
            None,
            format!("{stronger} never, only"),
        ),
        ("I’d prefer tabs", "Use tabs.", None, format!("{hedged} prefer")),
        (
            "Fine. Maybe use tabs.",
            "Must use tabs.",
            Some("use tabs."),
            format!("{stronger} must; {hedged} maybe"),
        ),
        (
            "Use tabs, if possible. Thanks",
            "Use tabs.",
            Some("Use tabs"),
            format!("{hedged} if possible"),
        ),
        (
            "Maybe it broke. Use tabs. Perhaps not today",
            "Use tabs.",
            Some("Use tabs."),
            String::new(),
        ),
        ("NEVER push", "Never push.", None, String::new()),
        ("don't ever push", "Never push.", None, String::new()),
        ("lint every time", "Always lint.", None, String::new()),
        ("it has to be ASCII", "Names must be ASCII.", None, String::new()),
        ("no writes to the mustard table", "Keep mustard read-only.", None, String::new()),
        ("keep the prefer-const lint on", "Keep it on.", None, String::new()),
    ];
    let sandbox = Sandbox::new();
    let said: Vec<_> = cases
        .iter()
        .map(|(words, body, quote, _)| (*words, json!({"body": body, "quote": quote})))
        .collect();
    let ids = sandbox.meant("a", &said);
    let flagged = sandbox.query("SELECT id, reasons FROM needs_review");
    for (id, (words, .., expected)) in ids.iter().zip(&cases) {
        let row = flagged.iter().find(|row| row["id"] == *id);
        assert_eq!(row.map_or("", |row| row["reasons"].as_str().unwrap()), expected, "{words}");
    }
}

#[test]
fn what_the_person_has_worded_or_weighed_is_not_flagged() {
    let sandbox = Sandbox::new();
    let ids = sandbox.meant(
        "a",
        &[
            ("skip it", json!({"body": "Never do it."})),
            ("maybe tabs", json!({})),
            ("maybe spaces", json!({"weight": "preference"})),
        ],
    );
    sandbox.ok(&["remember", "Prefer small commits."]);
    assert_eq!(sandbox.rows_in("needs_review"), 2);
    sandbox.ok(&["reword", &ids[0], "Never, ever do it."]);
    sandbox.ok(&["weigh", &ids[1], "preference"]);
    assert_eq!(sandbox.rows_in("needs_review"), 0);
}
