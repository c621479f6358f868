//! The digest, in the terminal and as the morning page, and what the page shows of guards.

use serde_json::json;

use super::server::Server;
use crate::sandbox::{Sandbox, transcript};

/// A conversation on another day than the sandbox's usual one.
fn say_on(s: &Sandbox, day: &str, prompts: &[&str]) -> Vec<String> {
    let text = transcript(day, "/code/shop", prompts).replace("2026-03-01", day);
    s.ok(&["import", &s.write(&format!("{day}.jsonl"), text)]);
    s.column(&format!("SELECT id FROM prompts WHERE session = '{day}' ORDER BY turn"))
}

#[cfg(unix)]
fn bodies(list: &serde_json::Value) -> Vec<&str> {
    list["items"].as_array().unwrap().iter().map(|it| it["body"].as_str().unwrap()).collect()
}

#[cfg(unix)]
#[test]
fn a_judges_output_is_the_news_until_it_is_marked_as_read() {
    let s = Sandbox::new();
    s.rules("old", &["Use tabs.", "Keep cents."]);
    let server = Server::start(&s);
    server.page("").says("Recorded in the last 7 days").says("Keep cents.");
    server.post("seen", &[("commit", &s.git(&["rev-parse", "HEAD"]))]).expect(303);
    server.page("").says("No rule, thing to do, question or breach is new.");

    let said = [
        ("parameter", "Use tabs."),
        ("parameter", "Test first."),
        ("directive", "Add a footer."),
        ("question", "Why is it slow?"),
    ];
    let ids = say_on(&s, "2026-03-03", &said.map(|(_, words)| words));
    let entry = |(id, (kind, body))| json!({"prompt_id": id, "items": [{"kind": kind, "body": body, "weight": "hard", "quote": body}]});
    // A stand-in model.
    s.write(
        "reply.json",
        ids.iter().zip(said).map(entry).collect::<serde_json::Value>().to_string(),
    );
    s.ok(&["judge", "--yes", "--model-command", "cat reply.json"]);

    let digest = s.json(&["digest"]);
    let lists = ["repeated", "rules", "todo", "questions"].map(|list| bodies(&digest[list]));
    assert_eq!(lists, said.map(|(_, body)| vec![body]));
    for hours in [0, 0, 9] {
        s.clock.set(s.clock.get() + hours * 3600);
        let morning =
            Server::start(&s).page("").says("Said again 1 Use tabs.").says("said 2 times");
        assert_eq!(morning.titles(), said.map(|(_, body)| body));
    }
    s.ok(&["digest", "--mark-read"]).says("New questions (1)");
    s.ok(&["digest"]).says("nothing new");
    server.page("").lacks("Add a footer.");

    // A date goes by when a thing was said, read or not.
    assert_eq!(bodies(&s.json(&["digest", "--since", "2026-03-02"])["rules"]), ["Test first."]);
    assert_eq!(
        bodies(&s.json(&["digest", "--since", "2026-03-01"])["rules"]),
        ["Test first.", "Keep cents."]
    );
    server.page("health").says("No hooks in Claude Code, Codex");
}

#[test]
fn a_breach_reaches_the_digest_the_chart_and_its_rules_page() {
    let s = Sandbox::new();
    let rule = s.rules("s", &["Never amend."]).remove(0);
    let server = Server::start(&s);
    let pattern =
        r#"{"command": "git commit", "with": ["--amend"], "example": "git commit --amend"}"#;
    server.post("patterns", &[("id", &rule), ("to", "{\"comand\": 1}")]).expect(409).says("comand");
    server.post("patterns", &[("id", &rule), ("to", pattern)]).expect(303);
    let call = json!([{"type": "tool_use", "id": "t1", "name": "Bash", "input": {"command": "git commit --amend"}}]);
    let text = transcript("t", "/code/shop", &["Fix it."])
        .replace("2026-03-01", "2026-03-09")
        .replace("\"Reply 0.\"", &call.to_string());
    let path = s.write("home/.claude/projects/shop/t.jsonl", text);
    s.ok(&["import", &path]);
    s.ok(&["audit", &path]);

    s.ok(&["digest"]).says("Broken (1)").says("git commit --amend");
    server.page("").says("Broken 1").says("git commit --amend");
    let weeks = |server: &Server| server.page("weeks").all(r"breaches: (\d+)");
    assert_eq!(weeks(&server), ["0", "0", "1"]);
    server.page("guards").says("Said once; broken once, on 2026-03-09");
    server.page(&format!("replay?id={rule}")).says("stopped 1 of 1 tool call");

    let page = server.page(&format!("item?id={rule}"));
    let seen = page.all(r#"name="patterns" value="([^"]*)""#).remove(0);
    server.post("guard", &[("id", &rule), ("to", "deny"), ("patterns", "others")]).expect(409);
    assert_eq!(s.json(&["guard"])[0]["level"], "watch");
    server.post("guard", &[("id", &rule), ("to", "deny"), ("patterns", &seen)]).expect(303);
    assert_eq!(s.json(&["guard"])[0]["level"], "deny");

    server.post("dismiss", &[("id", &page.all(r#"value="(br-[^"]*)""#)[0])]).expect(303);
    assert_eq!(s.column("SELECT excused FROM breaches"), ["1"]);
    server.page("").lacks("Broken");
    server.page("weeks").says("no breach is recorded");
}

#[test]
fn a_habit_becomes_a_rule_and_rules_are_listed_by_class_and_subject() {
    let s = Sandbox::new();
    for day in ["2026-03-02", "2026-03-03", "2026-03-04"] {
        let id = say_on(&s, day, &["Fix it, as a draft."]).remove(0);
        let habit = json!({"kind": "directive", "class": "habit", "topic": "drafts", "body": "Open drafts.", "weight": "hard"});
        let decision = json!({"kind": "parameter", "class": "decision", "topic": "preview", "body": "Render live.", "weight": "hard"});
        s.load(&json!([{"prompt_id": id, "items": [habit, decision]}]), &[]).expect(0);
    }
    let server = Server::start(&s);
    server.page("weeks").says("Repeats: 4");
    server.page("triage-count").says("1 habit that could be made a rule");
    let id = server
        .page("habits")
        .says("asked for in 3 conversations")
        .all(r#"name="id" value="([^"]*)""#)
        .remove(0);
    server.post("remember", &[("id", &id)]).expect(303);
    server.page("habits").says("Habits 0");
    server.page("rules").says("How to work Open drafts.").says("Decisions: preview Render live.");
    assert_eq!(server.page("rules?class=decision").titles(), ["Render live."]);
    assert_eq!(server.page("rules?subject=drafts").titles(), ["Open drafts."]);
}

#[test]
fn a_rule_names_its_speaker_once_there_are_two() {
    let s = Sandbox::new();
    let as_speaker = |speaker, args: &[&str]| {
        let mut command = s.command(args);
        command.env("HEEDED_SPEAKER", speaker);
        command
    };
    s.output(&mut as_speaker("ann", &["remember", "Use tabs."]), b"").expect(0);
    Server::run(as_speaker("ann", &["serve"])).page("rules").lacks("said by");
    let server = Server::run(as_speaker("bo", &["serve"]));
    let item = server.page("rules").says("said by ann").all(r#"href="(item[^"]*)""#).remove(0);
    server.page(&item).says("ann said").lacks("You said");
}
