//! A rule that was said several times is one rule.

use serde_json::json;

use crate::sandbox::Sandbox;

const LIVE: &str = "SELECT body FROM live_parameters ORDER BY at";

/// One rule in two spellings, and another.
fn said_twice() -> (Sandbox, Vec<String>) {
    let sandbox = Sandbox::new();
    let ids = sandbox.rules("s", &["Use pnpm.", "use  PNPM!", "Use yarn."]);
    (sandbox, ids)
}

#[test]
fn ending_any_saying_ends_the_rule_in_one_commit_that_a_revert_takes_back() {
    let (sandbox, ids) = said_twice();
    for id in &ids[..2] {
        for command in [
            &["retract", id][..],
            &["weigh", id, "retracted"],
            &["mark", id, "dropped", "--reason", "moved on"],
            &["link", &ids[2], "supersedes", id],
        ] {
            assert_eq!(sandbox.json(command)["written"], 2, "{command:?}");
            assert_eq!(sandbox.column(LIVE), ["Use yarn."]);
            sandbox.git(&["revert", "--no-edit", "HEAD"]);
            assert_eq!(sandbox.column(LIVE).len(), 3);
        }
    }
}

#[test]
fn corrections_reach_every_saying_and_progress_does_not() {
    let (sandbox, ids) = said_twice();
    sandbox.ok(&["weigh", &ids[0], "preference"]).says("1 other saying");
    sandbox.ok(&["scope", &ids[1], "global"]);
    sandbox.ok(&["reword", &ids[0], "Install with pnpm."]);
    let alike = "SELECT count(*) FROM items WHERE weight || scope || body = 'preferenceglobalInstall with pnpm.'";
    assert_eq!(sandbox.column(alike), ["2"]);
    assert_eq!(sandbox.json(&["mark", &ids[0], "acted"])["marked"], json!([ids[0]]));
}

#[test]
fn only_ends_one_saying_and_names_what_still_binds() {
    let (sandbox, ids) = said_twice();
    sandbox.ok(&["retract", &ids[1], "--only"]).says(&format!("still binds, as {}", &ids[0][..11]));
    sandbox.ok(&["weigh", &ids[0], "preference"]);
    assert_eq!(sandbox.column(LIVE), ["Use pnpm.", "Use yarn."], "what ended alone stays ended");
    sandbox.ok(&["retract", &ids[1], &ids[2]]);
    assert_eq!(sandbox.column(LIVE), [""; 0]);
}

#[test]
fn a_rule_that_ended_whole_comes_back_whole() {
    let (sandbox, ids) = said_twice();
    let [a, b, yarn] = [0, 1, 2].map(|n| ids[n].as_str());
    for (end, back) in [
        (&["mark", a, "dropped", "-r", "a slip"][..], &["restore", b][..]),
        (&["retract", a], &["weigh", b, "hard"]),
        (&["link", yarn, "supersedes", a], &["unlink", yarn, "supersedes", b]),
    ] {
        sandbox.ok(end);
        sandbox.ok(back);
        assert_eq!(sandbox.column(LIVE).len(), 3, "{back:?}");
    }
}

#[test]
fn a_later_saying_and_another_projects_are_untouched() {
    let (sandbox, ids) = said_twice();
    sandbox.ok(&["remember", "Use pnpm.", "--project", "/code/blog"]);
    sandbox.ok(&["retract", &ids[0]]);
    sandbox.rules("later", &["Use pnpm."]);
    let projects = "SELECT project FROM live_parameters WHERE body = 'Use pnpm.' ORDER BY 1";
    assert_eq!(sandbox.column(projects), ["/code/blog", "/code/shop"]);
}

#[test]
fn new_words_supersede_every_saying_in_one_commit() {
    let (sandbox, ids) = said_twice();
    sandbox.fails(&["remember", "Use pnpm.", "--supersedes", &ids[0]]).says("the same");
    sandbox.ok(&["remember", "Use bun.", "--supersedes", &ids[0]]);
    assert_eq!(sandbox.column(LIVE), ["Use yarn.", "Use bun."]);
    sandbox.ok(&["undo"]);
    assert_eq!(sandbox.column(LIVE), ["Use pnpm.", "use  PNPM!", "Use yarn."]);
}

#[test]
fn a_hard_saying_stands_for_the_rule_before_a_later_preference() {
    let (sandbox, ids) = said_twice();
    sandbox.ok(&["weigh", &ids[1], "preference", "--only"]);
    let shown = sandbox.ok(&["rules"]).says("said 2 times").stdout;
    assert!(shown.contains(&ids[0][..11]) && !shown.contains("preference"), "{shown}");
}

#[test]
fn a_resolved_to_that_names_no_key_joins_no_rules() {
    let sandbox = Sandbox::new();
    for (words, setting) in [("Tabs.", "yes"), ("No force.", "yes"), ("A.", "=1"), ("B.", "=1")] {
        sandbox.ok(&["remember", words, "--resolved-to", setting]);
    }
    assert_eq!(sandbox.json(&["status"])["rules"], 4);
    assert_eq!(sandbox.json(&["repeats"]), serde_json::json!([]));
}
