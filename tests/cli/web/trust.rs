//! An action hits what the person saw, once, on the branch that takes effect; and what is shown is true.

use serde_json::json;

use super::server::{Server, encoded};
use crate::sandbox::Sandbox;

fn ticket(server: &Server, page: &str) -> String {
    server.page(page).all(r#"name="ticket" value="([^"]*)""#).remove(0)
}

#[test]
fn a_form_acts_once_and_not_on_what_has_changed_since() {
    let s = Sandbox::new();
    let ids = s.rules("s", &["Use tabs.", "Test first."]);
    let (server, page) = (Server::start(&s), format!("item?id={}", ids[0]));
    let weigh =
        |to, ticket: &str| server.post("weigh", &[("id", &ids[0]), ("to", to), ("ticket", ticket)]);
    let [first, second] = [(); 2].map(|()| ticket(&server, &page));
    // Work on anything else leaves a form good.
    s.ok(&["weigh", &ids[1], "preference"]);
    weigh("preference", &first).expect(303);
    let head = s.git(&["rev-parse", "HEAD"]);
    weigh("retracted", &first).expect(409).says("sent twice");
    weigh("retracted", &second).expect(409).says("has changed since");
    let third = ticket(&server, &page);
    s.git(&["switch", "--quiet", "-c", "other"]);
    weigh("retracted", &third).expect(409).says("Another branch");
    assert_eq!(s.git(&["rev-parse", "HEAD"]), head);
}

#[test]
fn choices_that_cancel_each_other_are_refused_in_words() {
    let s = Sandbox::new();
    let ids = s.rules("s", &["Use tabs.", "Use spaces."]);
    let keep = json!({"choice": "supersedes", "item": ids[1], "other": ids[0]}).to_string();
    let retract = json!({"choice": "weigh", "item": ids[1], "weight": "retracted"}).to_string();
    let refusal = Server::start(&s).post("settle", &[("1", &keep), ("2", &retract)]);
    refusal.expect(409).says("“Use spaces.” cancel each other").lacks("it-");
    assert_eq!(s.column("SELECT count(*) FROM changes"), ["0"]);
}

#[test]
fn a_pair_that_is_not_a_conflict_stays_out_of_triage() {
    let s = Sandbox::new();
    let [a, b] = ["pen=oak", "pen=steel"].map(|pair| {
        s.json(&["remember", pair, "--resolved-to", pair])["id"].as_str().unwrap().to_owned()
    });
    let server = Server::start(&s);
    server.page("triage").says("Two values for pen");
    for action in ["link", "unlink"] {
        server
            .post(action, &[("id", &a), ("relation", "conflicts_with"), ("other", &b)])
            .expect(303);
        server.page("triage").says("No rules disagree");
    }
}

#[test]
fn a_veto_from_one_of_a_branchs_operations_goes_to_that_branch() {
    let s = Sandbox::new();
    s.say("n", &["Supervisor loop tick 4"]);
    s.ok(&["drop-noise", "--branch", "today"]);
    let page =
        Server::start(&s).page(&format!("changes?commit={}", s.git(&["rev-parse", "today"])));
    assert_eq!(page.all(r#"name="branch" value="([^"]*)""#), ["today"]);
    assert_eq!(page.all("write to <code>(.*?)<"), ["today"]);
    assert_eq!(page.all("<h1>(.*?)<"), [s.git(&["log", "-1", "--format=%s", "today"])]);
}

#[test]
fn what_is_undone_is_not_offered_for_undoing_again() {
    let s = Sandbox::new();
    s.ok(&["remember", "Use tabs.", "--global"]);
    let (server, page) =
        (Server::start(&s), format!("undo?commit={}", s.git(&["rev-parse", "HEAD"])));
    server.page(&page).says("Undo it");
    s.ok(&["undo", "--yes"]);
    server.page(&page).says("undone already").lacks("Undo it");
}

#[test]
fn a_branch_that_is_merged_on_a_remote_and_synced_no_longer_waits() {
    for way in [&["merge", "--no-ff"][..], &["merge", "--squash"], &["cherry-pick", "-x"]] {
        let s = Sandbox::new();
        let ids = s.say("n", &["Supervisor loop tick 4", "Supervisor loop tick 5"]);
        let [remote, forge] =
            ["remote.git", "forge"].map(|name| s.root.join(name).display().to_string());
        s.git(&["init", "--quiet", "--bare", "-b", "main", &remote]);
        s.git(&["remote", "add", "origin", &remote]);
        s.ok(&["sync"]);
        s.ok(&["drop-noise", "--branch", "today"]);
        s.ok(&["sync", "--branch", "today"]);
        let server = Server::start(&s);
        server.page("history").says("Waiting for review today");

        s.git(&["clone", "--quiet", &remote, &forge]);
        s.git(&[&["-C", &forge], way, &["--no-commit", "origin/today"]].concat());
        s.git(&["-C", &forge, "commit", "-m", "Drop today's noise (#1)"]);
        s.git(&["-C", &forge, "push", "--quiet"]);
        s.ok(&["sync"]);
        server.page("history").lacks("Waiting for review");
        server.page("changes?branch=today").says("has been merged").lacks("excluded");
        let tip = s.git(&["rev-parse", "today"]);
        server.post("restore", &[("id", &ids[0]), ("branch", "today")]).expect(409).says("merged");
        assert_eq!(s.git(&["rev-parse", "today"]), tip);

        // Neither an undo of the merge nor later work on the branch brings the old work back.
        s.ok(&["undo", "HEAD", "--yes"]);
        server.page("history").lacks("Waiting for review");
        s.ok(&["remember", "Use tabs.", "--branch", "today"]);
        server.page("history").says("today 1 operation");
        server.page("changes?branch=today").says("Use tabs.").lacks("excluded");
    }
}

#[test]
fn a_skills_settings_its_events_and_the_reason_for_its_quarantine_are_shown() {
    let s = Sandbox::new();
    for description in ["Flaky ports.", "Busy ports."] {
        s.write(
            "ledger/canon/retry.md",
            format!("---\nname: retry\ndescription: {description}\n---\nOnce.\n"),
        );
        s.git(&["add", "."]);
        s.git(&["commit", "-m", "Edit a skill"]);
    }
    s.ok(&["skill", "record", "retry", "win"]);
    let server = Server::start(&s);
    server.page("changes?undo=HEAD").says("1 → 0 skill events");
    assert_eq!(
        server.page("skill?name=retry").all("<del>(.*?)</del>"),
        ["description: Flaky ports."]
    );

    s.ok(&["skill", "pin", "retry"]);
    s.ok(&["candidate", "add", "--trigger", "ports", &s.write("c.md", "Twice.")]);
    let patch = json!([{"action": "patch", "name": "retry", "description": "Taken ports.", "patch_body": "Once.\nTwice."}]);
    s.write("reply.json", patch.to_string());
    s.ok(&["librarian", "--yes", "--model-command", "cat reply.json"]);
    server.page("skill?name=retry").says("proposes this patch").says("description: Taken ports.");
    s.ok(&["skill", "quarantine", "retry", "--reason", "the port is fixed now"]);
    server.page("skill?name=retry").says("Why it is in quarantine: the port is fixed now");
}

#[test]
fn a_line_break_in_the_sql_box_stays_one_character() {
    let s = Sandbox::new();
    let query = encoded(&[("q", "SELECT length('a\r\nb') AS n")]);
    assert_eq!(Server::start(&s).page(&format!("sql.csv?{query}")).body, "n\n3\n");
}

#[test]
fn search_finds_starts_ids_and_context_and_says_what_has_ended() {
    let s = Sandbox::new();
    let ids = s.rules("s", &["Use kubernetes.", "Use nomad.", "Use swarm."]);
    s.ok(&["link", &ids[1], "supersedes", &ids[0]]);
    s.ok(&["weigh", &ids[2], "retracted"]);
    let server = Server::start(&s);
    server.page("search?q=kuber").says("Use kubernetes.").says("rule, superseded").lacks("open");
    let prompt =
        s.column(&format!("SELECT prompt_id FROM items WHERE id = '{}'", ids[0])).remove(0);
    server.page(&format!("item?id={prompt}")).says("Use kubernetes. rule superseded");
    server.page("search?q=swarm").says("rule, retracted");
    assert_eq!(server.page("rules?q=nom").titles(), ["Use nomad."]);
    assert_eq!(server.page(&format!("search?q={}", &ids[1][..11])).titles(), ["Use nomad."]);
    let context = server.page("search?q=reply+1").all(r#"data-fill="([^"]*)""#).remove(0);
    assert_eq!(server.page(&context).titles(), ["Use swarm."]);
}
