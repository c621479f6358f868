//! What a run sends, and what it records.

use serde_json::json;

use super::server::{Server, answers};
use crate::sandbox::{Sandbox, transcript};

#[test]
fn update_imports_drops_noise_and_judges_with_a_commit_a_batch() {
    let sandbox = Sandbox::new();
    for (session, prompts) in
        [("a", ["A1", "Supervisor loop tick", "A2"]), ("b", ["B1", "B2", "B3"])]
    {
        let path = format!("home/.claude/projects/shop/{session}.jsonl");
        sandbox.write(&path, transcript(session, "/code/shop", &prompts));
    }
    let server = Server::obliging();
    let update =
        ["update", "--yes", "--jobs", "1", "--batch-size", "3", "--model-url", &server.url];
    let report = sandbox.json(&update);
    assert_eq!(
        (report["import"]["imported"].as_u64(), report["judged"].as_u64()),
        (Some(6), Some(5))
    );
    let calls = server.calls();
    assert_eq!([calls[0].words(), calls[1].words()], [vec!["A1", "A2"], vec!["B1", "B2", "B3"]]);

    insta::assert_snapshot!(sandbox.git(&["log", "--format=%s"]), @r"
    Judge 3 prompts with openai/stand-in
    Judge 2 prompts with openai/stand-in
    Drop 1 prompt as noise
    Import 6 prompts
    Start a ledger
    ");
    let version = format!("Heeded-Prompt-Version: {}", report["prompt_version"].as_str().unwrap());
    assert!(sandbox.git(&["log", "-1"]).contains(&version));
    assert_eq!(sandbox.json(&update)["commit"], json!(null));
}

#[test]
fn the_last_turn_waits_until_it_has_gone_quiet() {
    let sandbox = Sandbox::new();
    sandbox.say("a", &["Ended.", "Under way."]);
    let replied: i64 = sandbox.column("SELECT max(replied_at) FROM prompts")[0].parse().unwrap();
    let server = Server::obliging();
    sandbox.clock.set(replied + 599);
    assert_eq!(sandbox.judged(&server, &[])["held"]["mid_turn"], 1);
    assert_eq!(server.heard(), ["Ended."]);
    sandbox.clock.set(replied + 600);
    assert_eq!(sandbox.judged(&server, &[])["judged"], 1);
}

#[test]
fn an_oversized_prompt_is_cut_for_the_model_only() {
    let sandbox = Sandbox::new();
    let said = format!("Look: {} Never log keys.", "error ".repeat(20_000));
    sandbox.say("a", &[&said]);
    let server = Server::new(|call| {
        let item = json!({"kind": "parameter", "weight": "hard", "body": "never log KEYS"});
        answers(vec![json!({"prompt_id": call.prompts[0]["id"], "items": [item]})])
    });
    sandbox.judged(&server, &[]);
    let sent = &server.heard()[0];
    assert!(sent.len() < 13_000 && sent.contains(" characters cut …]") && sent.ends_with("keys."));
    assert_eq!(sandbox.column("SELECT text_raw FROM prompts"), [said]);
    assert_eq!(sandbox.column("SELECT quote FROM items"), ["Never log keys"]);
}

#[test]
fn the_model_is_shown_the_keys_of_the_ledger_and_of_this_run() {
    let sandbox = Sandbox::new();
    sandbox.meant("old", &[("Use tabs.", json!({"resolved_to": "indent=tabs", "topic": "style"}))]);
    sandbox.say_many(2);
    let server = Server::new(|call| {
        let mut entries = call.rules();
        entries[0]["items"][0]["resolved_to"] = json!("shell=fish");
        answers(entries)
    });
    sandbox.judged(&server, &["--jobs", "1", "--batch-size", "1"]);
    let calls = server.calls();
    assert!(
        calls[0]
            .system()
            .ends_with("Rules in use: [\"style: Use tabs.\"]\n\nKeys in use: [\"indent=tabs\"]\n")
    );
    assert!(calls[1].system().contains("Keys in use: [\"shell=fish\",\"indent=tabs\"]"));
}

#[test]
fn a_run_for_one_project_shows_no_other_projects_keys() {
    let sandbox = Sandbox::new();
    sandbox.meant("old", &[("Use tabs.", json!({"resolved_to": "indent=tabs"}))]);
    sandbox.ok(&["import", &sandbox.write("b.jsonl", transcript("b", "/code/blog", &["Indent."]))]);
    let server = Server::obliging();
    sandbox.judged(&server, &["--project", "blog"]);
    assert!(!server.calls()[0].system().contains("indent=tabs"));
}

#[test]
fn a_turn_that_its_source_says_has_ended_does_not_wait() {
    let sandbox = Sandbox::new();
    let ended = transcript("a", "/code/shop", &["Done?"])
        .replace(r#""role":"assistant""#, r#""role":"assistant","stop_reason":"end_turn""#);
    sandbox.ok(&["import", &sandbox.write("a.jsonl", ended)]);
    sandbox.clock.set(sandbox.column("SELECT replied_at FROM prompts")[0].parse().unwrap());
    assert_eq!(sandbox.judged(&Server::obliging(), &[])["judged"], 1);
}

#[test]
fn redo_replaces_one_run_and_lists_the_decisions_that_it_orphans() {
    let sandbox = Sandbox::new();
    sandbox.say_many(3);
    let bad = Server::obliging();
    let run = sandbox.judged(&bad, &["--limit", "2"])["run"].as_str().unwrap().to_owned();
    sandbox.judged(&bad, &[]);
    let ids = sandbox.column("SELECT id FROM items ORDER BY body");
    sandbox.ok(&["mark", &ids[0], "acknowledged"]);
    sandbox.ok(&["link", &ids[2], "supersedes", &ids[0]]);
    assert_eq!(sandbox.json(&["judge", "--runs"])[1]["run_id"], run);

    let good = Server::new(|call| {
        let mut entries = call.rules();
        entries[0]["items"][0]["body"] = json!("Better.");
        answers(entries)
    });
    let report = sandbox.judged(&good, &["--redo", &run]);
    assert_eq!(
        sandbox.column("SELECT body FROM items ORDER BY body"),
        ["Better.", "Rule 1.", "Rule 2."]
    );
    let mut changes: Vec<_> =
        report["affected"].as_array().unwrap().iter().map(|a| a["change"].as_str()).collect();
    changes.sort();
    assert_eq!(changes, [Some("status"), Some("supersedes")]);

    // Also the prompt whose verdict came out the same is done.
    sandbox.judged(&good, &["--redo", &run]);
    assert_eq!(good.heard(), ["Rule 0.", "Rule 1."]);
    sandbox.judge(&good, &["--redo", "nonsense"]).expect(1).says("heeded judge --runs");
}

#[test]
fn nothing_of_an_excluded_project_is_sent_though_it_was_imported_earlier() {
    let sandbox = Sandbox::new();
    sandbox.meant("old", &[("Use tabs.", json!({"resolved_to": "indent=tabs"}))]);
    sandbox.say("new", &["Private."]);
    sandbox.ok(&["import", &sandbox.write("b.jsonl", transcript("b", "/code/blog", &["Indent."]))]);
    sandbox.write("ledger/heeded.toml", "format = 1\n[projects]\nexclude = ['shop']");
    for flags in [&[][..], &["--limit", "1"], &["--limit", "1", "--newest-first"]] {
        let rows = sandbox.ok(&[&["extract"], flags].concat()).says("Left out 1 prompt").json();
        assert_eq!((&rows[0]["text_raw"], rows.get(1)), (&json!("Indent."), None));
    }
    let server = Server::obliging();
    assert_eq!(sandbox.judged(&server, &[])["held"]["excluded"], 1);
    assert_eq!(server.heard(), ["Indent."]);
    assert!(!server.calls()[0].body.to_string().contains("indent=tabs"));
}

#[test]
fn update_on_a_folder_that_is_no_ledger_says_how_to_start_one() {
    Sandbox::new().fails(&["update", "--ledger", "new"]).says("`heeded init --ledger");
}

#[test]
fn runs_under_earlier_instructions_are_named_once_and_redone_together() {
    let sandbox = Sandbox::new();
    sandbox.say_many(3);
    let server = Server::obliging();
    for _ in 0..2 {
        let version = sandbox.judged(&server, &["--limit", "1"])["prompt_version"].take();
        let message = sandbox.git(&["log", "-1", "--format=%B"]);
        sandbox.git(&[
            "commit",
            "--amend",
            "-m",
            &message.replace(version.as_str().unwrap(), "6a6fe50c"),
        ]);
    }
    // The runs above were told under today's instructions, which a real earlier release never was.
    let clone = sandbox.root.join("clone").display().to_string();
    sandbox.git(&["clone", ".", &clone]);
    let judge = |flags: &[&str]| {
        sandbox
            .judge(&server, &[&["--ledger", &clone, "--model-price", "2,10"], flags].concat())
            .expect(0)
    };
    judge(&[]).says("Earlier instructions judged 2 prompts").says("--redo old").says("$0.01");
    assert!(!judge(&[]).stderr.contains("--redo"));
    assert_eq!(judge(&["--redo", "old", "--json"]).json()["judged"], 2);
    assert_eq!(judge(&["--redo", "old", "--json"]).json()["calls"], 0);
}

#[test]
fn a_squash_keeps_each_run_with_its_own_instructions() {
    let sandbox = Sandbox::new();
    sandbox.say_many(3);
    let server = Server::obliging();
    let judge = || sandbox.judged(&server, &["--limit", "1"])["prompt_version"].take();
    let [version, ..] = [judge(), judge(), judge()];
    let messages = sandbox.git(&["log", "-3", "--reverse", "--format=%w(0,4,4)%B"]);
    let messages = messages.replacen(version.as_str().unwrap(), "6a6fe50c", 2);
    sandbox.git(&["reset", "--soft", "HEAD~3"]);
    sandbox.git(&["commit", "-m", &format!("Squashed\n\n{messages}")]);
    assert_eq!(sandbox.judged(&server, &["--redo", "old"])["judged"], 2);
}
