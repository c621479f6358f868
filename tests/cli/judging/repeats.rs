use serde_json::json;

use super::server::Server;
use crate::sandbox::{Sandbox, transcript};

#[test]
fn repeats_are_found_by_key_body_and_topic_and_each_is_listed_once() {
    let sandbox = Sandbox::new();
    let tabs = || json!({"resolved_to": "indent=tabs", "topic": "style"});
    let lint = || json!({"kind": "directive", "topic": "lint"});
    let chart = || json!({"kind": "correction", "topic": "chart"});
    sandbox.meant(
        "a",
        &[
            ("Use tabs.", tabs()),
            ("Tabs, please.", tabs()),
            ("Run the linter.", lint()),
            ("The axis is off.", chart()),
        ],
    );
    let ids = sandbox.meant(
        "b",
        &[
            ("Said once.", json!({})),
            ("The legend overlaps.", chart()),
            ("TABS.", tabs()),
            ("run the linter", lint()),
        ],
    );
    insta::assert_snapshot!(sandbox.ok(&["repeats"]).stdout.replace(&ids[2][..11], "ID"), @r"
    2×  TABS.
        key indent=tabs · said 3 times · 2026-03-01 · shop · already the rule ID
    2×  run the linter
        2026-03-01 · shop
        heeded remember --project=/code/shop --topic=lint 'run the linter'
    2×  One topic, as in: The axis is off.
        topic chart · 2026-03-01 · shop
    ");
    assert_eq!(sandbox.json(&["repeats", "--min", "3"]), json!([]));
    sandbox.ok(&["rules"]).says("said 3 times");
}

#[test]
fn go_aheads_and_one_conversations_back_and_forth_are_no_repeats() {
    let sandbox = Sandbox::new();
    let asks = |body: &str| json!({"kind": "directive", "body": body, "topic": "git"});
    let wrong = || json!({"kind": "correction", "topic": "chart"});
    sandbox.meant("a", &[("Still broken.", wrong()), ("Still broken.", wrong())]);
    for session in ["b", "c"] {
        let why = json!({"kind": "question", "topic": "deploy", "body": format!("Why {session}?")});
        let yes = ("yes, go ahead", asks("Merge the feature branch into master."));
        sandbox.meant(session, &[("Push.", asks("Push.")), yes, ("Why?", why)]);
    }
    assert_eq!(sandbox.json(&["repeats"]), json!([]));
}

#[test]
fn a_message_that_a_transcript_holds_twice_is_no_repeat() {
    let sandbox = Sandbox::new();
    let copy = transcript("a", "/code/shop", &["Use tabs."]).replace("\"a-", "\"copy-");
    sandbox.ok(&["import", &sandbox.write("copy.jsonl", copy)]);
    sandbox.say("a", &["Use tabs."]);
    sandbox.judged(&Server::obliging(), &[]);
    assert_eq!((sandbox.rows_in("items"), sandbox.json(&["repeats"])), (2, json!([])));
}

#[cfg(unix)]
#[test]
fn the_offered_command_remembers_the_words_whatever_they_hold() {
    let sandbox = Sandbox::new();
    let words = "--don't `touch x` $(touch y) \"ever\"; ok!";
    let correction = || json!({"kind": "correction", "resolved_to": "touch=no way"});
    sandbox.meant("a", &[(words, correction())]);
    sandbox.meant("b", &[(words, correction())]);
    let offer =
        sandbox.json(&["repeats"])[0]["offer"].as_str().unwrap().replacen("heeded", "\"$0\"", 1);
    let mut shell = sandbox.sealed("sh");
    sandbox.output(shell.args(["-c", &offer, env!("CARGO_BIN_EXE_heeded")]), b"").expect(0);

    assert_eq!(
        sandbox.query("SELECT body, project FROM live_parameters"),
        [json!({"body": words, "project": "/code/shop"})]
    );
    assert_eq!(sandbox.json(&["repeats"])[0]["offer"], json!(null));
}

#[test]
fn the_opposite_of_a_rule_is_no_repeat_of_it() {
    let sandbox = Sandbox::new();
    let indent = |setting: &str| json!({"resolved_to": setting, "topic": "indent"});
    let drafts = || json!({"topic": "drafts"});
    let a = sandbox.meant("a", &[("Tabs.", indent("indent=tabs")), ("Open drafts.", drafts())]);
    let b = sandbox.meant("b", &[("Spaces.", indent("indent=spaces")), ("No drafts.", drafts())]);
    assert_eq!(sandbox.json(&["repeats"]).as_array().unwrap().len(), 1);
    sandbox.ok(&["link", &a[1], "conflicts_with", &b[1]]);
    assert_eq!(sandbox.json(&["repeats"]), json!([]));
    assert_eq!(sandbox.json(&["written"])["unwritten"], json!([]));
}
