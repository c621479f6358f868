use serde_json::json;

use crate::sandbox::Sandbox;

const LIVE: &str = "SELECT body FROM live_parameters ORDER BY at";

#[test]
fn a_rule_that_was_acted_on_binds_until_it_is_retracted() {
    let sandbox = Sandbox::new();
    let [id] = &sandbox.rules("s", &["Use tabs."])[..] else { panic!() };
    sandbox.ok(&["mark", &id[..8], "Acted"]).says("still binds").says("retracted");
    assert_eq!(sandbox.column(LIVE), ["Use tabs."]);
    assert_eq!(
        sandbox.json(&["mark", id, "acted"]),
        json!({"written": 0, "commit": null, "dry_run": false, "marked": [], "still_binding": [id]})
    );

    sandbox.ok(&["reword", id, "Indent with tabs."]);
    sandbox.ok(&["weigh", id, "preference"]);
    assert_eq!(
        sandbox.column("SELECT id || body || weight FROM live_parameters"),
        [format!("{id}Indent with tabs.preference")]
    );
    assert_eq!(sandbox.column("SELECT count FROM possibility_count"), ["0"]);
    sandbox.ok(&["weigh", id, "retracted"]);
    assert_eq!(sandbox.column(LIVE), [""; 0]);
}

#[test]
fn a_restored_item_gets_its_earlier_status() {
    let sandbox = Sandbox::new();
    let [id] = &sandbox.rules("s", &["Use tabs."])[..] else { panic!() };
    sandbox.ok(&["mark", id, "acknowledged", "--reason", "seen"]);
    sandbox.fails(&["mark", id, "dropped"]).says("--reason");
    sandbox.ok(&["mark", id, "dropped", "--reason", "a slip"]);
    assert_eq!(sandbox.column(LIVE), [""; 0]);
    sandbox.ok(&["restore", id]);
    assert_eq!(
        sandbox.column("SELECT status || ': ' || status_reason FROM live_parameters"),
        ["acknowledged: seen"]
    );
}

#[test]
fn a_later_decision_wins_whatever_the_clock_says() {
    let sandbox = Sandbox::new();
    let [id] = &sandbox.rules("s", &["Use tabs."])[..] else { panic!() };
    sandbox.ok(&["mark", id, "acted"]);
    sandbox.clock.set(sandbox.clock.get() - 86_400);
    sandbox.ok(&["mark", id, "resolved"]);
    assert_eq!(sandbox.column("SELECT status FROM items"), ["resolved"]);
}

#[test]
fn only_a_standing_item_supersedes_and_cycles_are_refused() {
    let sandbox = Sandbox::new();
    let [a, b, c] = &sandbox.rules("s", &["A.", "B.", "C."])[..] else { panic!() };
    sandbox.ok(&["link", b, "supersedes", a]);
    sandbox.ok(&["link", c, "supersedes", b]);
    assert_eq!(sandbox.column(LIVE), ["C."]);
    sandbox.fails(&["link", a, "supersedes", c]).says("cycle");
    sandbox.fails(&["link", a, "supersedes", a]).says("cycle");

    sandbox.ok(&["weigh", c, "retracted"]);
    assert_eq!(sandbox.column(LIVE), ["B."]);
    sandbox.ok(&["unlink", b, "supersedes", a]);
    assert_eq!(sandbox.column(LIVE), ["A.", "B."]);
}

#[test]
fn only_a_global_item_supersedes_a_global_one() {
    let sandbox = Sandbox::new();
    let [a, b] = &sandbox.rules("s", &["A.", "B."])[..] else { panic!() };
    sandbox.ok(&["scope", a, "global"]);
    sandbox.fails(&["link", b, "supersedes", a]).says("heeded scope");
    sandbox.ok(&["scope", b, "global"]);
    sandbox.ok(&["link", b, "supersedes", a]);
    sandbox.ok(&["scope", b, "project"]).says("without effect");
    assert_eq!(sandbox.column(LIVE), ["A.", "B."]);
}

#[test]
fn a_conflict_is_one_row_and_settles() {
    let sandbox = Sandbox::new();
    let [a, b] = &sandbox.rules("s", &["A.", "B."])[..] else { panic!() };
    sandbox.ok(&["link", a, "conflicts_with", b]);
    assert_eq!(sandbox.json(&["link", b, "conflicts-with", a])["written"], 0);
    assert_eq!(sandbox.column("SELECT settled FROM conflicts"), ["0"]);
    sandbox.ok(&["link", b, "supersedes", a]);
    assert_eq!(sandbox.json(&["conflicts"])[0]["settled"], 1);
}

#[test]
fn links_that_a_merge_joins_into_a_cycle_are_inert() {
    let sandbox = Sandbox::new();
    let [a, b] = &sandbox.rules("s", &["A.", "B."])[..] else { panic!() };
    sandbox.ok(&["link", a, "supersedes", b, "--branch", "other"]);
    sandbox.ok(&["link", b, "supersedes", a]);
    sandbox.git(&["merge", "--no-edit", "other"]);
    assert_eq!(sandbox.column(LIVE), ["A.", "B."]);
    assert_eq!(sandbox.column("SELECT reason FROM inert"), ["it is part of a cycle"; 2]);
}

#[test]
fn an_id_is_any_unique_prefix() {
    let sandbox = Sandbox::new();
    let ids = sandbox.rules("s", &["A.", "B."]);
    assert_eq!(sandbox.json(&["show", &ids[0][3..9]])["id"], ids[0]);
    sandbox.fails(&["mark", "it-", "acted"]).says(&ids[1]).says("Type more");
    sandbox.fails(&["mark", &ids[0], "it-none", "acted"]).says("heeded search");
    assert_eq!(sandbox.column("SELECT DISTINCT status FROM items"), ["open"]);
    sandbox.run(&["mark", &ids[0], "finished"]).expect(2).says("acknowledged");
}

#[test]
fn remember_states_a_rule_once() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.json(&["remember", "Never force-push.", "--global"])["written"], 2);
    assert_eq!(sandbox.json(&["remember", "Never force-push.", "--global"])["written"], 0);
    sandbox.ok(&["remember", "Use tabs.", "--project", "shop"]);
    assert_eq!(sandbox.json(&["rules", "--project", "shop"]).as_array().unwrap().len(), 2);
    assert_eq!(sandbox.json(&["rules", "--project", "blog"])[0]["text_raw"], "Never force-push.");
    sandbox.fails(&["remember", " "]).says("blank");
}
