use insta::assert_snapshot;

use super::*;

const BLOCK: &str = "Done.\n\n### SKILL CANDIDATE\ntrigger: a port is in use\nbody: Bind port 0.\n";

fn token() -> String {
    format!("ghp_{}", "aB3dE6gH9j".repeat(4).split_at(36).0)
}

#[test]
fn add_writes_the_documented_frontmatter_once() {
    let sandbox = Sandbox::new();
    let add = |body: &str| {
        let args =
            ["candidate", "add", "--json", "--trigger", "yes: a port #1", "--kind", "Tool-Recipe"];
        sandbox.output(&mut sandbox.command(&args), body.as_bytes())
    };
    let added = add("Bind port 0.\n").expect(0).json();
    assert_snapshot!(sandbox.ledger_text(added["path"].as_str().unwrap()), @r"
    ---
    kind: tool-recipe
    proposed_by: dev
    wave: 1
    run_id: null
    trigger: 'yes: a port #1'
    created_at: '2026-03-10T12:01:00Z'
    ---
    Bind port 0.
    ");
    assert_eq!(add("\u{feff}Bind port 0.\r\n\r\n").expect(0).json()["written"], 0);
    add(&"x".repeat(5120)).expect(0);
    add(&"x".repeat(5121)).expect(1).says("5,121 bytes, over the limit of 5 KB");
    add("\n").expect(1).says("no body");
    assert_eq!(sandbox.filed("candidates").len(), 2);
}

#[test]
fn secrets_reach_neither_git_nor_the_model() {
    let (sandbox, token) = (Sandbox::new(), token());
    let file = sandbox.write("body.md", format!("Push with {token}."));
    sandbox.ok(&["candidate", "add", "--trigger", &format!("use {token}"), &file]);
    sandbox.ok(&[
        "candidate",
        "harvest",
        &sandbox.write("out.txt", format!("{BLOCK}Then {token}.")),
    ]);
    sandbox.save_candidate("saved.md", &format!("Export {token} first."));
    sandbox.librarian(&[json!([with(create("leak", &[]), "body", &*token)])], &[]).expect(0);
    assert_eq!(sandbox.shown("candidates", "body")[0].len(), 3);
    let everything = sandbox.git(&["log", "--patch", "--all"]) + &sandbox.raw_calls().concat();
    assert!(!everything.to_lowercase().contains(&token[4..24].to_lowercase()));
    sandbox.assert_sound();
}

#[test]
fn a_file_that_cannot_be_a_candidate_holds_up_no_other() {
    let sandbox = Sandbox::new();
    sandbox.save_candidate("big.md", &"x".repeat(6000));
    sandbox.write("ledger/candidates/binary.md", b"\xff\xd8\xff\xe0 image");
    sandbox.write(
        "ledger/candidates/lenient.MD",
        "\u{feff}---\r\ntrigger: when: this\r\nwave: soon\r\n---\r\nFine.\r\n",
    );
    std::os::unix::fs::symlink(
        sandbox.write("private", "Words."),
        sandbox.ledger.join("candidates/link.md"),
    )
    .unwrap();
    assert_snapshot!(lines(&sandbox.librarian(&[], &[]).expect(0).stdout), @r"
    - passed over lenient.MD           — no action named it
    - skipped    big.md               — its body is 6,000 bytes, over the limit of 5 KB
    - skipped    binary.md            — line 1: the text is not UTF-8
    - skipped    link.md              — it is a symbolic link
    ");
    assert_eq!(sandbox.shown("candidates", "trigger"), [["when: this"]]);
    assert_eq!(sandbox.filed("candidates"), ["big.md", "binary.md"]);
}

#[test]
fn harvest_takes_an_agents_block_once_wherever_it_has_gone() {
    let sandbox = Sandbox::new();
    let told = "End with:\n### SKILL CANDIDATE\ntrigger: an example\nbody: From the person.";
    let record = |role, text| json!({"type": role, "message": {"role": role, "content": [{"type": "text", "text": text}]}});
    let too_large = format!("### SKILL CANDIDATE\ntrigger: big\nbody: {}", "x".repeat(6000));
    let records =
        [record("user", told), record("assistant", &too_large), record("assistant", BLOCK)];
    sandbox.write(
        "logs/claude.jsonl",
        records.map(|record| format!("{record}\n")).concat()
            + "{\"text\": \"### SKILL CANDIDATE\\ntrig",
    );
    sandbox.write("logs/result.json", json!({"type": "result", "result": BLOCK}).to_string());
    let first = sandbox.ok(&["candidate", "harvest", "logs"]);
    first
        .says("Harvested 1 candidate; 1 had been taken before.")
        .says("not valid JSON")
        .says("\"big\": its body is 6,000 bytes");

    sandbox.librarian(&[], &[]).expect(0);
    assert_eq!(sandbox.shown("candidates", "body"), [["Bind port 0."]]);
    let piped =
        sandbox.output(&mut sandbox.command(&["candidate", "harvest", "--json"]), BLOCK.as_bytes());
    assert_eq!((&piped.json()["known"], &piped.json()["commit"]), (&json!(1), &Value::Null));
}

#[test]
fn a_repeated_correction_becomes_a_candidate_in_the_persons_words() {
    let sandbox = Sandbox::new();
    let ids = sandbox.say("s", &["No, pnpm.", "Use tabs.", "pnpm!! I told you."]);
    let entries = ids.iter().zip(["package-manager", "indentation", "package-manager"]).map(|(id, topic)| {
        json!({"prompt_id": id, "items": [{"kind": "correction", "body": "Use pnpm.", "weight": "hard", "topic": topic}]})
    });
    sandbox.load(&entries.collect(), &[]).expect(0);
    let item = &sandbox.column(&format!("SELECT id FROM items WHERE prompt_id = '{}'", ids[2]))[0];
    let added = sandbox.json(&["candidate", "add", "--from-item", &item[..9]]);
    let text = sandbox.ledger_text(added["path"].as_str().unwrap());
    for part in [
        "trigger: package-manager",
        "Use pnpm.",
        "2 times",
        "\"No, pnpm.\"",
        "\"pnpm!! I told you.\"",
    ] {
        assert!(text.contains(part), "{part} in {text}");
    }
    assert!(!text.contains("tabs"));
}

#[test]
fn harvest_keeps_excluded_projects_out() {
    let sandbox = Sandbox::new();
    sandbox.ok(&["projects", "--exclude", "/code/client"]);
    let opening = json!({"type": "session_meta", "payload": {"cwd": "/code/client/api"}});
    let said = json!({"type": "event_msg", "payload": {"type": "agent_message", "message": BLOCK}});
    let rollout = sandbox.write("rollout.jsonl", format!("{opening}\n{said}\n"));
    sandbox
        .ok(&["candidate", "harvest", &rollout])
        .says("Harvested 0 candidates; 1 came from excluded");
}
