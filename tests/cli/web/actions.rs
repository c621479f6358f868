//! What the page writes.

use serde_json::json;

use super::server::Server;
use crate::sandbox::Sandbox;

struct Ids {
    rules: Vec<String>,
    noise: String,
}

/// Every sandbox has the same clock and names, so two that are filled alike have the same commits.
fn filled() -> (Sandbox, Ids) {
    let sandbox = Sandbox::new();
    let rules = sandbox.rules("s", &["Use tabs.", "Use spaces.", "Test first."]);
    let noise = sandbox.say("n", &["Supervisor loop tick 4"]).remove(0);
    sandbox.ok(&["drop-noise"]);
    sandbox
        .write("ledger/canon/retry.md", "---\nname: retry\ndescription: Retry once.\n---\nOnce.\n");
    sandbox.git(&["add", "."]);
    sandbox.git(&["commit", "-m", "Add a skill"]);
    (sandbox, Ids { rules, noise })
}

#[test]
fn each_action_is_the_very_commit_that_its_command_makes() {
    let (sandbox, Ids { rules, noise }) = filled();
    let [a, b, c] = [&*rules[0], &*rules[1], &*rules[2]];
    let dropped = sandbox.git(&["rev-parse", "HEAD~"]);
    let stand = json!({"choice": "both_stand", "item": a, "other": c}).to_string();
    let link = [("id", b), ("relation", "supersedes"), ("other", a)];
    type Case<'a> = (&'a str, &'a [(&'a str, &'a str)], &'a [&'a str]);
    let cases: [Case; _] = [
        (
            "mark",
            &[("id", c), ("to", "dropped"), ("reason", "old")],
            &["mark", c, "dropped", "-r", "old"],
        ),
        ("restore", &[("id", c)], &["restore", c]),
        ("weigh", &[("id", c), ("to", "preference")], &["weigh", c, "preference"]),
        ("scope", &[("id", c), ("to", "global")], &["scope", c, "global"]),
        ("reword", &[("id", c), ("to", "One\r\ntwo")], &["reword", c, "One\ntwo"]),
        ("link", &link, &["link", b, "supersedes", a]),
        ("unlink", &link, &["unlink", b, "supersedes", a]),
        ("settle", &[("1", &stand), ("2", "")], &["triage", "--both-stand", a, c]),
        ("restore", &[("id", &noise), ("branch", "")], &["restore", &noise]),
        ("undo", &[("commit", &dropped)], &["undo", &dropped, "--yes"]),
        ("pin", &[("name", "retry"), ("on", "true")], &["skill", "pin", "retry"]),
        ("quarantine", &[("name", "retry"), ("reason", "")], &["skill", "quarantine", "retry"]),
        ("unquarantine", &[("name", "retry")], &["skill", "restore", "retry"]),
    ];
    let now = sandbox.clock.get();
    let server = Server::start(&sandbox);
    for (action, fields, command) in cases {
        let before = sandbox.git(&["rev-parse", "HEAD"]);
        sandbox.clock.set(now);
        sandbox.ok(command);
        let by_command = sandbox.git(&["rev-parse", "HEAD"]);
        assert_ne!(by_command, before, "{command:?}");
        sandbox.git(&["reset", "--hard", &before]);
        server.post(action, fields).expect(303);
        assert_eq!(sandbox.git(&["rev-parse", "HEAD"]), by_command, "{command:?}");
    }
    sandbox.assert_sound();
}

#[test]
fn new_words_supersede_a_rule_in_its_own_project() {
    let (sandbox, Ids { rules, .. }) = filled();
    let server = Server::start(&sandbox);
    server.post("replace", &[("id", &rules[0]), ("to", " ")]).expect(409).says("blank");
    let reply = server.post("replace", &[("id", &rules[0]), ("to", "Two spaces.")]).expect(303);
    assert!(reply.head.contains("location: ./item?id=it-"));
    let live = sandbox.column("SELECT body || project FROM live_parameters ORDER BY 1");
    assert_eq!(live, ["Test first./code/shop", "Two spaces./code/shop", "Use spaces./code/shop"]);
}

#[test]
fn a_refusal_names_its_cause_and_writes_nothing() {
    let (sandbox, Ids { rules, .. }) = filled();
    let (server, id) = (Server::start(&sandbox), &*rules[0]);
    let head = sandbox.git(&["rev-parse", "HEAD"]);
    server.post("mark", &[("id", id), ("to", "dropped")]).expect(409).says("needs a reason");
    server.post("mark", &[("id", id), ("to", "gone")]).expect(422).says("is not one of open");
    server.post("weigh", &[("id", "it-none"), ("to", "hard")]).expect(404).says("No item");
    let to_itself = [("id", id), ("relation", "supersedes"), ("other", id)];
    server.post("link", &to_itself).expect(409).says("cycle");
    server.post("restore", &[("id", id), ("branch", "absent")]).expect(404);
    server.post("settle", &[("1", "")]).expect(409).says("Nothing is chosen");
    server.post("weigh", &[("id", id), ("to", "hard")]).expect(303);
    server.page("rules").says("Nothing was written");
    assert_eq!(sandbox.git(&["rev-parse", "HEAD"]), head);

    sandbox.write("ledger/heeded.toml", "format = 1\nread_only = true\n");
    sandbox.git(&["commit", "-am", "Freeze"]);
    server.page("rules").says("This ledger is read-only");
    server.post("weigh", &[("id", id), ("to", "retracted")]).expect(409).says("read-only");
}

#[test]
fn an_exclusion_is_vetoed_on_its_review_branch() {
    let sandbox = Sandbox::new();
    let ids = sandbox.say("n", &["Supervisor loop tick 4", "Supervisor loop tick 5"]);
    sandbox.ok(&["drop-noise", "--branch", "review/a&b"]);
    let (server, head) = (Server::start(&sandbox), sandbox.git(&["rev-parse", "HEAD"]));
    server.page("").says("a branch to review");
    server.page("changes?branch=review%2Fa%26b").says("2 excluded").says("tick 4");
    server.post("restore", &[("id", &ids[0]), ("branch", "review/a&b")]).expect(303);
    server.page("changes?branch=review%2Fa%26b").says("1 excluded").says("Restored");
    assert_eq!(sandbox.git(&["rev-parse", "HEAD"]), head);
}
