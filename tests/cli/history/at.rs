//! Reading the past.

use super::*;
use crate::sandbox::START;

const DAY: i64 = 86_400;

fn rules_at(sandbox: &Sandbox, at: &str) -> Vec<String> {
    let mut rules = each(&sandbox.json(&["rules", "--at", at]), "body");
    rules.sort();
    rules
}

#[test]
fn a_date_is_the_date_of_recording_and_the_checkout_stays() {
    let s = Sandbox::new();
    let old = s.rules("a", &["Use npm."]);
    s.clock.set(START + 2 * DAY);
    s.rules("b", &["Use pnpm."]);
    s.ok(&["weigh", &old[0], "retracted"]);
    let tip = s.tip();

    assert_eq!(rules_at(&s, "2026-03-10"), ["Use npm."]);
    assert_eq!(rules_at(&s, "2026-03-12"), ["Use pnpm."]);
    assert_eq!(rules_at(&s, "HEAD~1"), ["Use npm.", "Use pnpm."]);
    // Both were said on 1 March.
    let early = s.ok(&["rules", "--json", "--at", "2026-03-05"]).says("Nothing had been recorded");
    assert_eq!(early.says("when it was said").json(), json!([]));
    s.fails(&["rules", "--at", "03/01/2026"]).says("neither a commit nor a date");
    assert_eq!((s.tip(), s.live()), (tip, vec!["Use pnpm.".to_owned()]));
    s.assert_sound();
}

#[test]
fn a_sync_keeps_each_clones_past_and_a_branch_counts_from_its_merge() {
    let a = Sandbox::new();
    let b = clone_of(&a.publish());
    a.rules("a", &["From a."]);
    b.rules("b", &["From b."]);
    a.ok(&["remember", "From a branch.", "--branch", "later"]);
    for clone in [&a, &b] {
        clone.clock.set(START + 5 * DAY);
    }
    a.git(&["merge", "--quiet", "--no-ff", "later"]);
    for clone in [&a, &b, &a] {
        clone.ok(&["sync"]);
    }
    for clone in [&a, &b] {
        assert_eq!(rules_at(clone, "2026-03-11"), ["From a.", "From b."]);
        assert_eq!(rules_at(clone, "2026-03-15").len(), 3);
    }
}

#[test]
fn a_commit_from_before_the_ledger_is_an_empty_ledger() {
    let s = Sandbox::empty();
    s.write("ledger/README", "code");
    s.git(&["init", "--quiet"]);
    let before = s.commit_all("Start the project");
    s.ok(&["init"]);
    s.rules("a", &["Use pnpm."]);
    assert_eq!(rules_at(&s, &before), [""; 0]);
    let review = s.json(&["review", &format!("{before}..HEAD")]);
    assert_eq!(each(&review["rules_entering"], "body"), ["Use pnpm."]);
    assert_eq!(each(&s.json(&["log"]), "operation"), ["load", "import", "init"]);
    s.ok(&["check", "--base", &before]);
}

#[test]
fn show_tells_the_whole_history_with_its_commits() {
    let s = Sandbox::new();
    let item = &s.rules("a", &["Use pnpm."])[0];
    s.ok(&["mark", item, "acted"]);
    s.ok(&["undo"]);
    s.ok(&["weigh", item, "preference", "--branch", "soft"]);
    s.git(&["merge", "--quiet", "--no-ff", "soft"]);
    let history = &s.json(&["show", item])["history"];
    assert_eq!(each(history, "change"), ["said", "judged", "status", "undone", "weight"]);
    let commits = s.git(&["log", "--reverse", "--no-merges", "--format=%H"]);
    assert_eq!(each(history, "commit"), Vec::from_iter(commits.lines().skip(1)));
}
