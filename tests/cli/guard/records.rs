//! Breaches as part of the ledger's history.

use serde_json::json;

use super::{Chat, audited, prompt, with_rule};
use crate::sandbox::Sandbox;

fn with_breaches() -> (Sandbox, String) {
    let (sandbox, rule) = with_rule();
    Chat::new("one", 2)
        .says("mend the lighthouse gallery")
        .runs("git commit --amend -m 1")
        .save(&sandbox);
    Chat::new("two", 3)
        .says("go")
        .runs("git commit --amend -m 2")
        .runs("git commit --amend -m 3")
        .save(&sandbox);
    (sandbox, rule)
}

#[test]
fn a_revert_forgets_an_audit_and_an_undo_lasts() {
    let (sandbox, _) = with_breaches();
    assert_eq!(sandbox.json(&["audit", "--dry-run"])["breaches"], 3);
    assert_eq!(audited(&sandbox).len(), 3);
    sandbox.git(&["revert", "--no-edit", "HEAD"]);
    assert!(sandbox.query("SELECT id FROM breaches").is_empty());
    assert_eq!(audited(&sandbox).len(), 3);
    sandbox.ok(&["undo"]);
    assert!(audited(&sandbox).is_empty());
    sandbox.assert_sound();
}

#[test]
fn an_excluded_project_has_no_breaches() {
    let (sandbox, _) = with_breaches();
    sandbox.ok(&["projects", "--exclude", "/code/shop"]);
    assert!(audited(&sandbox).is_empty());
    sandbox.ok(&["undo"]);
    assert_eq!(audited(&sandbox).len(), 3);
}

#[test]
fn a_purge_takes_the_breaches_of_its_turn_for_good() {
    let (sandbox, rule) = with_breaches();
    sandbox.ok(&["audit"]);
    sandbox.ok(&[
        "breaches",
        "--dismiss",
        &sandbox.column("SELECT id FROM breaches ORDER BY at")[0],
    ]);
    sandbox.ok(&["purge", "--yes", &prompt(&sandbox, "mend the lighthouse gallery")]);
    assert_eq!(audited(&sandbox), ["git commit --amend -m 2", "git commit --amend -m 3"]);
    assert!(!sandbox.git(&["log", "-p", "--all"]).contains("--amend -m 1"));
    sandbox.ok(&["purge", "--yes", &rule]);
    assert!(audited(&sandbox).is_empty());
    assert!(!sandbox.git(&["log", "-p", "--all"]).contains("amend commits"));
}

#[test]
fn dismissals_turn_the_advice_from_raising_the_level_to_narrowing_the_pattern() {
    let (sandbox, rule) = with_breaches();
    sandbox.ok(&["audit"]);
    insta::assert_snapshot!(sandbox.ok(&["guard"]), @r"
    it-942c570a  watch  Don't amend commits.
                        broken by: git commit, with --amend
                        broken 3 times in 2 conversations, last on 2026-03-04
    hint: it-942c570a “Don't amend commits.”: It keeps being broken, and you have dismissed none. `heeded guard it-942c570a --replay` shows what a guard would stop, and `heeded guard it-942c570a remind` raises it.
    ");
    sandbox.ok(&["rules"]).says("broken 3 times in 2 conversations, last on 2026-03-04");
    sandbox.ok(&["show", &rule]).says("git commit, with --amend").says("broken 3 times");

    let ids = sandbox.column("SELECT id FROM breaches ORDER BY at");
    sandbox.ok(&[
        "breaches",
        "--dismiss",
        &ids[0][..9],
        &ids[1],
        "--reason",
        "a scratch repository",
    ]);
    assert_eq!(sandbox.json(&["breaches", "--dismiss", &ids[0]])["written"], 0);
    assert_eq!(sandbox.column("SELECT excused FROM breaches ORDER BY at"), ["1", "1", "0"]);
    insta::assert_snapshot!(sandbox.ok(&["guard"]), @r"
    it-942c570a  watch  Don't amend commits.
                        broken by: git commit, with --amend
                        broken once, on 2026-03-04; 2 calls excused
    hint: it-942c570a “Don't amend commits.”: You dismissed 2 of the 3 calls that match “git commit, with --amend”. `heeded guard it-942c570a --broken-by JSON` narrows it.
    ");
    assert_eq!(sandbox.json(&["breaches", &ids[2]])[0]["calls"].as_array().unwrap().len(), 1);
    sandbox.ok(&["undo"]);
    assert_eq!(sandbox.json(&["guard"])[0]["advice"], json!([{"advice": "raise", "to": "remind"}]));
}

#[test]
fn a_review_lists_changed_patterns_and_check_fails_a_faulty_one() {
    let (sandbox, rule) = with_rule();
    sandbox.ok(&[
        "guard",
        &rule,
        "--broken-by",
        r#"{"command": "git rebase", "example": "git rebase"}"#,
    ]);
    sandbox.ok(&["review", "HEAD~1..HEAD"]).says("git rebase").says("git commit, with --amend");

    let file = sandbox.git(&["show", "--name-only", "--format=", "HEAD"]);
    let text = std::fs::read_to_string(sandbox.ledger.join(&file)).unwrap();
    sandbox.write(&format!("ledger/{file}"), text.replace("example: git rebase", "example: ls"));
    sandbox.git(&["commit", "-am", "Edit a pattern"]);
    sandbox.fails(&["check"]).says("does not match its example");
}
