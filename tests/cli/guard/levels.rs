//! Setting patterns and levels, and trying them first.

use serde_json::json;

use super::{AMEND, Chat, audited, judge, with_rule};
use crate::sandbox::Sandbox;

const REBASE: &str = r#"{"command": "git rebase", "example": "git rebase"}"#;

#[test]
fn a_level_stays_on_this_machine_and_off_skips_the_audit() {
    let (sandbox, rule) = with_rule();
    Chat::new("work", 2).says("go").runs("git commit --amend").save(&sandbox);
    let head = sandbox.git(&["rev-parse", "HEAD"]);
    sandbox.ok(&["guard", &rule, "deny", "--dry-run"]);
    assert_eq!(sandbox.json(&["guard"])[0]["level"], "watch");
    sandbox.ok(&["guard", &rule, "OFF"]);
    assert!(audited(&sandbox).is_empty());
    assert_eq!(sandbox.git(&["rev-parse", "HEAD"]), head);
    sandbox.assert_sound();
    sandbox.ok(&["guard", &rule, "watch"]);
    assert_eq!(audited(&sandbox).len(), 1);
    sandbox.run(&["guard", &rule, "block"]).expect(2).says("off, watch, remind, ask, deny");
}

#[test]
fn changed_patterns_or_reach_wait_and_a_later_rule_is_pointed_out() {
    let sandbox = Sandbox::new();
    Chat::new("said", 1).says("never amend").says("amend away").save(&sandbox);
    let rule = judge(&sandbox, "never amend", json!({"resolved_to": "amend=no"}));
    let advice = || sandbox.json(&["guard"])[0]["advice"].clone();
    sandbox.ok(&["guard", &rule, "deny"]);
    for change in [&["guard", &rule, "--broken-by", REBASE][..], &["scope", &rule, "global"]] {
        sandbox.ok(change);
        assert_eq!(advice()[0]["advice"], "changed");
        sandbox.ok(&["guard", &rule, "deny"]);
        assert_eq!(advice(), json!([]));
    }
    sandbox.ok(&["scope", &rule, "project"]);
    judge(
        &sandbox,
        "amend away",
        json!({"body": "Amend.", "resolved_to": "amend=yes", "broken_by": null}),
    );
    sandbox.ok(&["guard"]).says("A later rule differs: “Amend.”");
    sandbox.ok(&["retract", &rule]);
    assert_eq!(sandbox.json(&["guard"]), json!([]));
    sandbox.fails(&["guard", &rule, "deny"]).says("a guard ends with its rule");
}

#[test]
fn the_record_tells_what_changed_since_the_guard_was_raised() {
    let (sandbox, rule) = with_rule();
    Chat::new("work", 2).says("go").runs("git commit --amend").save(&sandbox);
    sandbox.ok(&["audit"]);
    sandbox.ok(&["guard", &rule, "deny"]);
    sandbox.ok(&["rules"]).says("since the guard").says("too early to compare");
    let raised = &sandbox.json(&["guard"])[0]["raised"];
    assert_eq!(
        (&raised["before"], &raised["since"], &raised["fell"]),
        (&json!(1), &json!(0), &json!(false))
    );
    let mut later = sandbox.command(&["guard"]);
    sandbox.output(later.env("HEEDED_NOW", "2027-03-01T00:00:00Z"), b"").says("so it fell");
}

#[test]
fn a_replay_covers_the_whole_history_and_writes_nothing() {
    let (sandbox, rule) = with_rule();
    Chat::new("before", 0)
        .says("go")
        .runs("git commit --amend")
        .runs("git rebase main")
        .save(&sandbox);
    Chat::new("after", 2).says("go on").runs("git commit -a --amend").save(&sandbox);
    let head = sandbox.git(&["rev-parse", "HEAD"]);
    insta::assert_snapshot!(sandbox.ok(&["guard", &rule, "--replay"]), @r"
    2026-03-01 12:01  ran  git commit --amend
    2026-03-03 12:01  ran  git commit -a --amend
    It would have stopped 2 of 3 tool calls in 3 transcripts, 1 of them while the rule was live.
    ");
    let tried = sandbox.json(&["guard", &rule, "--broken-by", REBASE, "--replay", "home"]);
    assert_eq!(tried[0]["excerpt"], "git rebase main");
    assert_eq!(sandbox.git(&["rev-parse", "HEAD"]), head);
}

#[test]
fn a_rule_is_remembered_with_its_patterns_unless_one_is_faulty() {
    let sandbox = Sandbox::new();
    let faulty = r#"[{"path": "a"}, {"command": "git push", "example": "git pull"}]"#;
    sandbox
        .fails(&["remember", "No pushing.", "--broken-by", faulty])
        .says("pattern 2: the pattern does not match");
    sandbox.fails(&["remember", "No pushing.", "--broken-by", "git push"]).says("not JSON");
    assert!(sandbox.query("SELECT id FROM items").is_empty());

    let id = sandbox.json(&["remember", "No amending."])["id"].as_str().unwrap().to_owned();
    sandbox.fails(&["guard", &id, "deny"]).says("has no pattern");
    for written in [1, 0] {
        assert_eq!(
            sandbox.json(&["remember", "No amending.", "--broken-by", AMEND])["written"],
            written
        );
    }
    sandbox.ok(&["remember", "No rebasing.", "--broken-by", REBASE]);
    let commands = sandbox.column("SELECT broken_by ->> '$[0].command' FROM items ORDER BY body");
    assert_eq!(commands, ["git commit", "git rebase"]);
}
