//! Triage with no terminal. The keys are pressed in `tests/clients/triage.py`.

use serde_json::json;

use crate::sandbox::{Sandbox, transcript};

fn sets(setting: &str) -> serde_json::Value {
    json!({ "resolved_to": setting })
}

#[test]
fn it_lists_pairs_and_flags_and_changes_nothing() {
    let sandbox = Sandbox::new();
    let ids = sandbox.meant(
        "a",
        &[
            ("Use tabs.", sets("indent=tabs")),
            ("Tabs, I said.", sets("Indent = Tabs")),
            ("Use spaces.", sets("indent=spaces")),
            (
                "Fine. Maybe use fish here",
                json!({"body": "Use fish.", "quote": "use fish", "resolved_to": "shell=fish"}),
            ),
        ],
    );
    let head = sandbox.git(&["rev-parse", "HEAD"]);
    let found = sandbox.json(&["triage"]);
    assert_eq!(found["pairs"][0]["older"]["repeats"], json!([ids[0]]));
    insta::assert_snapshot!(sandbox.ok(&["triage"]).stdout, @r"
    two values for indent · shop
               older                newer
    parameter  Tabs, I said.        Use spaces.
    weight     hard, Indent = Tabs  hard, indent=spaces
    you said   “Tabs, I said.”      “Use spaces.”
    after      Reply 0.             Reply 1.
    on         2026-03-01 09:02     2026-03-01 09:04
    id         it-0adaaed7          it-e5200b23

    hard, from hedged words: maybe · shop
    parameter  Use fish.
    weight     hard, shell=fish
    you said   “Fine. Maybe use fish here”
    after      Reply 2.
    on         2026-03-01 09:06
    id         it-c04bb054
    ");
    assert_eq!(sandbox.git(&["rev-parse", "HEAD"]), head);
}

#[test]
fn a_settled_pair_does_not_come_back_when_a_value_is_said_again() {
    for relation in ["conflicts_with", "both", "supersedes"] {
        let sandbox = Sandbox::new();
        let ids = sandbox
            .meant("a", &[("Tabs.", sets("indent=tabs")), ("Spaces.", sets("indent=spaces"))]);
        assert_eq!(sandbox.json(&["triage"])["pairs"][0]["key"], "indent");
        match relation {
            "both" => sandbox.ok(&["triage", "--both-stand", &ids[0], &ids[1]]),
            _ => sandbox.ok(&["link", &ids[1], relation, &ids[0]]),
        };
        sandbox.meant("b", &[("Spaces, again.", sets("indent=spaces"))]);
        assert_eq!(sandbox.json(&["triage"])["pairs"], json!([]), "{relation}");
    }
}

#[test]
fn rules_of_two_projects_are_no_pair() {
    let sandbox = Sandbox::new();
    sandbox.meant("a", &[("Tabs.", sets("indent=tabs"))]);
    sandbox.ok(&["import", &sandbox.write("b.jsonl", transcript("b", "/code/blog", &["Spaces."]))]);
    sandbox.meant("b", &[("Spaces.", sets("indent=spaces"))]);
    assert_eq!(sandbox.rows_in("(SELECT DISTINCT project FROM live_parameters)"), 2);
    sandbox.ok(&["triage"]).says("No rules disagree");
}

#[test]
fn keeping_items_is_one_commit_that_a_revert_takes_back() {
    let sandbox = Sandbox::new();
    let ids = sandbox
        .meant("a", &[("Maybe tabs.", json!({})), ("Hm.", json!({"status": "needs_review"}))]);
    let keep = ["triage", "--keep", &ids[0], &ids[1]];
    sandbox.ok(&keep);
    assert_eq!((sandbox.rows_in("needs_review"), sandbox.rows_in("live_parameters")), (0, 2));
    assert_eq!(sandbox.json(&keep)["commit"], json!(null));
    sandbox.git(&["revert", "--no-edit", "HEAD"]);
    assert_eq!(sandbox.rows_in("needs_review"), 2);
}

#[test]
fn status_names_the_command_that_has_the_rules_that_differ() {
    let sandbox = Sandbox::new();
    let indent = |setting: &str| json!({"resolved_to": setting});
    let ids = sandbox.meant("a", &[("Tabs.", indent("indent=tabs")), ("Two.", indent("indent=2"))]);
    sandbox.ok(&["status"]).says("later one; `heeded triage`");
    sandbox.ok(&["link", &ids[1], "conflicts_with", &ids[0]]);
    sandbox.ok(&["status"]).says("later one; `heeded conflicts`");
    sandbox.ok(&["unlink", &ids[1], "conflicts_with", &ids[0]]);
    sandbox.ok(&["status"]).says("later one; `heeded rules`");
}
