//! Which calls are breaches.

use serde_json::json;

use super::{AMEND, Chat, audited, judge, with_rule};
use crate::sandbox::Sandbox;

#[test]
fn a_breach_is_recorded_once_with_its_turn_and_no_other_call_is() {
    let (sandbox, rule) = with_rule();
    let chat = Chat::new("work", 2).says("fix the typo").runs("cargo build --offline");
    chat.runs("git add . && git commit --amend")
        .starts("git commit --amend -n")
        .ends(true)
        .save(&sandbox);
    insta::assert_snapshot!(sandbox.ok(&["audit"]), @r"
    Checked 3 tool calls in 2 transcripts against 1 rule, and found 2 new breaches:
            2  it-942c570a  Don't amend commits.
    Committed as COMMIT.
    hint: `heeded breaches` shows the calls.
    ");
    insta::assert_snapshot!(sandbox.ok(&["breaches"]), @r"
    it-942c570a  Don't amend commits.
      2026-03-02 · “never amend”
      broken 2 times in 1 conversation, last on 2026-03-03
      br-b4f0cc2a  2026-03-03 12:05  failed  git commit --amend -n
      br-62031ec4  2026-03-03 12:03  ran     git add . && git commit --amend
    ");
    let rows = sandbox.query("SELECT item_id, text_raw, outcome, excused FROM breaches b JOIN prompts p ON p.id = prompt_id ORDER BY b.at");
    let row = |outcome| json!({"item_id": rule, "text_raw": "fix the typo", "outcome": outcome, "excused": 0});
    assert_eq!(rows, [row("ran"), row("failed")]);
    assert!(!sandbox.git(&["show", "HEAD"]).contains("--offline"));

    assert_eq!(sandbox.json(&["audit"])["files"], 0);
    sandbox.ok(&["reindex"]);
    let again = sandbox.json(&["audit"]);
    assert_eq!(
        (&again["files"], &again["written"], &again["commit"]),
        (&json!(2), &json!(0), &json!(null))
    );
    sandbox.ok(&["check"]);
    sandbox.assert_sound();
}

#[test]
fn only_calls_in_the_rules_project_and_lifetime_count() {
    let (sandbox, rule) = with_rule();
    for (session, day) in [("before", 0), ("during", 2), ("replaced", 5), ("retracted", 30)] {
        Chat::new(session, day)
            .says("go")
            .runs(&format!("git commit --amend -m {session}"))
            .save(&sandbox);
    }
    Chat { cwd: "/code/blog", ..Chat::new("other", 2) }
        .says("go")
        .runs("git commit --amend")
        .save(&sandbox);
    sandbox.ok(&["retract", &rule]);
    assert_eq!(
        audited(&sandbox),
        ["git commit --amend -m during", "git commit --amend -m replaced"]
    );

    Chat::new("turn", 4).says("amend away").save(&sandbox);
    let later = judge(&sandbox, "amend away", json!({"body": "Amend freely.", "broken_by": null}));
    sandbox.ok(&["link", &later, "supersedes", &rule]);
    assert_eq!(audited(&sandbox), ["git commit --amend -m during"]);
    sandbox.ok(&["mark", &rule, "dropped", "--reason", "never meant"]);
    assert!(audited(&sandbox).is_empty());
}

#[test]
fn a_rule_said_twice_is_broken_once_and_from_its_first_saying() {
    let sandbox = Sandbox::new();
    Chat::new("a", 1).says("no amending").runs("git commit --amend -m 1").save(&sandbox);
    Chat::new("b", 2).says("I said no amending").runs("git commit --amend -m 2").save(&sandbox);
    Chat::new("c", 3).says("stop amending").runs("git commit --amend -m 3").save(&sandbox);
    let first = judge(&sandbox, "no amending", json!({"broken_by": null}));
    judge(&sandbox, "I said no amending", json!({}));
    assert_eq!(audited(&sandbox).len(), 3);
    judge(
        &sandbox,
        "stop amending",
        json!({"broken_by": [{"command": "git", "with": "--amend", "example": "git --amend"}]}),
    );
    assert_eq!(audited(&sandbox).len(), 3);

    sandbox.ok(&["guard", &first, "deny"]);
    let guards = sandbox.json(&["guard"]);
    assert_eq!(guards.as_array().unwrap().len(), 1);
    assert_eq!((&guards[0]["level"], &guards[0]["breaches"]), (&json!("deny"), &json!(3)));
}

#[test]
fn a_changed_pattern_makes_its_breaches_inert_and_is_applied_to_the_history() {
    let (sandbox, rule) = with_rule();
    Chat::new("work", 2).says("go").runs("git commit --amend").runs("git rebase -i").save(&sandbox);
    assert_eq!(audited(&sandbox), ["git commit --amend"]);
    sandbox.ok(&[
        "guard",
        &rule,
        "--broken-by",
        r#"{"command": "git rebase", "example": "git rebase"}"#,
    ]);
    assert!(sandbox.query("SELECT id FROM breaches").is_empty());
    assert_eq!(audited(&sandbox), ["git rebase -i"]);
    sandbox.ok(&[
        "guard",
        &rule,
        "--broken-by",
        &AMEND.replace("git commit --amend", "git commit --amend -a"),
    ]);
    assert_eq!(sandbox.column("SELECT excerpt FROM breaches"), ["git commit --amend"]);
    assert_eq!(sandbox.json(&["audit"])["written"], 0);

    // What the person set outlasts a later draft.
    Chat::new("again", 3).says("no amending").save(&sandbox);
    judge(&sandbox, "no amending", json!({"broken_by": [{"command": "git", "example": "git"}]}));
    assert_eq!(audited(&sandbox), ["git commit --amend"]);
}

#[test]
fn a_new_rule_has_no_older_transcript_read_again() {
    let (sandbox, _) = with_rule();
    Chat::new("old", 2).says("go").runs("ls").save(&sandbox);
    sandbox.ok(&["audit"]);
    Chat::new("new", 3).says("no sudo").runs("sudo ls").save(&sandbox);
    judge(
        &sandbox,
        "no sudo",
        json!({"body": "No sudo.", "broken_by": [{"command": "sudo", "example": "sudo a"}]}),
    );
    let audit = sandbox.json(&["audit"]);
    assert_eq!([&audit["files"], &audit["unchanged"], &audit["breaches"]], [1, 2, 1]);
}

#[test]
fn a_call_that_was_still_running_gets_its_outcome_later() {
    let (sandbox, _) = with_rule();
    let chat = Chat::new("work", 2).says("go").starts("git commit --amend").save(&sandbox);
    sandbox.ok(&["audit"]);
    assert_eq!(sandbox.column("SELECT outcome FROM breaches"), ["unknown"]);
    chat.ends(false).save(&sandbox);
    assert_eq!(sandbox.json(&["audit"])["breaches"], 0);
    assert_eq!(sandbox.column("SELECT outcome FROM breaches"), ["ran"]);
}

#[test]
fn an_exception_in_the_turn_excuses_it_whenever_it_is_judged() {
    let (sandbox, _) = with_rule();
    let chat = Chat::new("work", 2).says("amend this one").runs("git commit --amend");
    chat.says("next").runs("git commit --amend").save(&sandbox);
    sandbox.ok(&["audit"]);
    let exception =
        json!({"kind": "directive", "class": "exception", "body": "Amend it.", "broken_by": null});
    judge(&sandbox, "amend this one", exception);
    assert_eq!(sandbox.column("SELECT excused FROM breaches ORDER BY at"), ["1", "0"]);
}

#[test]
fn an_excerpt_has_no_secret_and_keeps_the_command_of_a_long_line() {
    let (sandbox, _) = with_rule();
    let token = format!("ghp_{}", "aB3dE6gH9".repeat(4));
    let long = format!("echo {} && git commit --amend -m {token}", "word ".repeat(80));
    Chat::new("work", 2)
        .says("go")
        .runs(&format!("GH={token} git commit --amend"))
        .runs(&long)
        .save(&sandbox);
    let excerpts = audited(&sandbox);
    assert!(excerpts[1].starts_with("… git commit --amend -m "), "{excerpts:?}");
    assert!(!sandbox.git(&["log", "-p"]).contains("aB3dE6gH9"));
}

#[test]
fn a_file_that_is_no_transcript_is_named() {
    let (sandbox, _) = with_rule();
    sandbox
        .fails(&["audit", &sandbox.write("notes.bin", [0, 1, 2])])
        .says("notes.bin: it is no transcript");
    sandbox.fails(&["audit", "missing"]).says("missing");
}
