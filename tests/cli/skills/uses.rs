use super::*;
use crate::sandbox::transcript;

#[test]
fn uses_need_no_lock_and_are_committed_together() {
    let sandbox = Sandbox::with_library(&["ports"], &[]);
    let tip = sandbox.tip();
    let lock = fs::File::open(sandbox.ledger.join(".git/heeded/lock")).unwrap();
    lock.lock().unwrap();
    let mut readers = Vec::from_iter((0..6).map(|_| sandbox.command(&["skill", "show", "ports"])));
    std::thread::scope(|scope| {
        for reader in &mut readers {
            scope.spawn(|| {
                assert_eq!(reader.output().unwrap().stdout, b"First of ports.\nSecond of ports.\n")
            });
        }
    });
    sandbox.ok(&["skill", "show", "ports", "--peek"]);
    sandbox.fails(&["skill", "show", "absent"]).says("no skill called");
    drop(lock);
    assert_eq!(sandbox.tip(), tip);
    sandbox.assert_sound();

    fs::remove_dir_all(sandbox.ledger.join(".heeded")).unwrap();
    for _ in 0..2 {
        sandbox.librarian(&[], &[]).expect(0);
    }
    assert_eq!(sandbox.git(&["rev-parse", "HEAD~"]), tip);
    let events = "SELECT concat_ws(' ', skill_name, event, count(*)) FROM skill_events GROUP BY skill_name, event";
    assert_eq!(sandbox.column(events), ["absent read_miss 1", "ports hydrated 6"]);
    assert_eq!(sandbox.column("SELECT uses FROM skills WHERE last_used_at > 0"), ["6"]);
}

#[test]
fn record_checks_its_skill_event_and_value() {
    let sandbox = Sandbox::with_library(&["ports"], &[]);
    sandbox.fails(&["skill", "record", "typo", "win"]).says("no skill called");
    sandbox.fails(&["skill", "record", "ports", "cost_saved"]).says("--value");
    sandbox.run(&["skill", "record", "ports", "draw"]).expect(2).says("read_miss");
    sandbox.run(&["skill", "record", "ports", "cost_saved", "--value", "NaN"]).expect(2);
    sandbox.ok(&[
        "skill",
        "record",
        "ports",
        "Cost-Saved",
        "--value",
        "0.25",
        "--wave",
        "3",
        "--notes",
        "no",
    ]);
    let expected = json!({"event": "cost_saved", "value": 0.25, "wave": 3, "notes": "no"});
    assert_eq!(sandbox.query("SELECT event, value, wave, notes FROM skill_events"), [expected]);
}

#[test]
fn import_counts_each_load_by_an_agent_once() {
    let sandbox = Sandbox::with_library(&["ports", "idle"], &[]);
    let call = |id: &str, tool: &str, input: Value, subagent: bool| {
        let content = json!([{"type": "tool_use", "id": id, "name": tool, "input": input}]);
        let record = json!({
            "type": "assistant", "uuid": id, "sessionId": "s", "isSidechain": subagent,
            "timestamp": "2026-03-02T00:00:00Z", "message": {"role": "assistant", "content": content},
        });
        format!("{record}\n")
    };
    let mut text =
        transcript("s", "/code/shop", &["Fix the tests.", "<command-name>/ports</command-name>"]);
    text += &call("a", "Skill", json!({"skill": "ports"}), false);
    text += &call("b", "Read", json!({"file_path": "/p/.claude/skills/ports/SKILL.md"}), true);
    text += &call("c", "Skill", json!({"skill": "someone-elses"}), false);
    text += &call("d", "Edit", json!({"file_path": "/p/.claude/skills/idle/SKILL.md"}), false);
    let uses = || sandbox.column("SELECT uses FROM skills ORDER BY name");
    sandbox.ok(&["import", &sandbox.write("logs/s.jsonl", &text)]).says("Recorded 3 skill events");
    assert_eq!(uses(), ["0", "3"]);

    sandbox.write("logs/fork.jsonl", text + &call("e", "Skill", json!({"skill": "ports"}), false));
    sandbox.ok(&["skill", "show", "idle"]);
    sandbox.ok(&["import", "logs"]);
    assert_eq!(uses(), ["1", "4"]);
    sandbox.ok(&["reindex"]);
    assert_eq!(sandbox.json(&["import", "logs"])["commit"], Value::Null);
}

#[test]
fn the_stub_keeps_the_best_records_within_its_budget() {
    let names = Vec::from_iter((0..400).map(|n| format!("skill-{n:03}")));
    let sandbox = Sandbox::with_library(&Vec::from_iter(names.iter().map(String::as_str)), &[]);
    sandbox.record_skill("skill-399", "win", 3);
    sandbox.record_skill("skill-398", "win", 1);
    sandbox.record_skill("skill-397", "hydrated", 1);
    sandbox.record_skill("skill-000", "loss", 1);
    for (flags, budget) in [(&[][..], 2048), (&["--budget", "100"], 100)] {
        let stub = sandbox.json(&[&["skill", "stub"], flags].concat());
        let (text, listed) = (stub["text"].as_str().unwrap(), stub["skills"].as_array().unwrap());
        assert!((budget * 2..=budget * 3).contains(&text.len()), "{}", text.len());
        assert_eq!(listed[..4], ["skill-399", "skill-398", "skill-397", "skill-001"]);
        assert!(text.contains(&format!("{} more", 400 - listed.len())));
    }
}

#[test]
fn search_reads_bodies_ranks_names_first_and_takes_any_words() {
    let sandbox = Sandbox::with_library(&["ports", "gone"], &[]);
    sandbox.save_skill("a-server", "Serving", "Retrying binds the ports. 端口被占用");
    sandbox.commit_library();
    sandbox.ok(&["skill", "quarantine", "gone"]);
    let found = |words: &str| {
        let found = sandbox.json(&["skill", "search", words]);
        Vec::from_iter(found.as_array().unwrap().iter().map(|skill| skill["name"].clone()))
    };
    assert_eq!(found("port"), ["ports", "a-server"]);
    for words in ["retry ports", "占用", "\"retry* NEAR( unheard-of"] {
        assert_eq!(found(words), ["a-server"], "{words}");
    }
    assert!(found("gone").is_empty());
    sandbox.fails(&["skill", "show", "gone"]).says("in quarantine");
}
