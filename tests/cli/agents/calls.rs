//! The hook before a tool call.

use super::*;

const AMEND: &str = "git add . && git commit --amend";

/// A ledger with one rule against amending, and its id.
fn guarded(level: &str) -> (Sandbox, String) {
    let sandbox = Sandbox::new();
    let patterns = json!([{"command": "git commit", "with": ["--amend"], "example": AMEND}]);
    let never = with(
        rule("Don't amend commits."),
        json!({"quote": "stop amending", "broken_by": patterns}),
    );
    judged(
        &sandbox,
        "old",
        SHOP,
        &[("ugh, stop amending", vec![never]), ("Tabs.", vec![rule("Use tabs.")])],
    );
    let id = sandbox.column("SELECT id FROM items WHERE broken_by IS NOT NULL").remove(0);
    sandbox.ok(&["guard", &id, level]);
    (sandbox, id)
}

/// What the hook prints for a shell line, with `more` laid over the payload.
fn call(sandbox: &Sandbox, agent: &str, line: &str, more: Value) -> Option<Value> {
    let (event, tool) = match agent {
        "gemini" => ("BeforeTool", "run_shell_command"),
        _ => ("PreToolUse", "Bash"),
    };
    let payload = json!({
        "hook_event_name": event, "session_id": "s", "cwd": SHOP, "tool_name": tool,
        "tool_input": {"command": line},
    });
    let payload = with(payload, more).to_string();
    let output =
        sandbox.output(&mut sandbox.command(&["hook", agent]), payload.as_bytes()).expect(0);
    (!output.stdout.is_empty()).then(|| output.json())
}

/// Adds a shell call to the transcript, with no result yet.
fn record(conversation: &Conversation, id: &str, line: &str) {
    let call = json!({
        "type": "assistant", "uuid": id, "sessionId": conversation.id, "cwd": SHOP,
        "timestamp": "2026-03-02T10:00:00Z",
        "message": {"role": "assistant", "content": [
            {"type": "tool_use", "id": id, "name": "Bash", "input": {"command": line}},
        ]},
    });
    let so_far = read(&conversation.path);
    std::fs::write(&conversation.path, format!("{}\n{call}\n", so_far.trim_end())).unwrap();
}

fn is_stopped(sandbox: &Sandbox, more: Value) -> bool {
    call(sandbox, "claude", AMEND, more).is_some()
}

#[test]
fn each_agent_is_stopped_in_its_own_words_and_asked_only_if_it_can_ask() {
    let (sandbox, id) = guarded("deny");
    let answer = call(&sandbox, "codex", AMEND, json!({})).unwrap();
    let reason = answer["hookSpecificOutput"]["permissionDecisionReason"].as_str().unwrap();
    for words in ["Don't amend commits.", "stop amending", "2026-03-01", "ask the person"] {
        assert!(reason.contains(words) && !reason.contains("heeded guard"), "{reason}");
    }
    let flat = json!({"permissionDecision": "deny", "permissionDecisionReason": reason});
    let nested =
        json!({"hookSpecificOutput": with(flat.clone(), json!({"hookEventName": "PreToolUse"}))});
    let denials = [
        ("claude", &nested, true),
        ("codex", &nested, false),
        ("gemini", &json!({"decision": "deny", "reason": reason}), false),
        ("copilot", &flat, true),
        ("opencode", &nested, false),
        ("pi", &nested, true),
    ];
    for (agent, denial, _) in denials {
        assert_eq!(call(&sandbox, agent, AMEND, json!({})).as_ref(), Some(denial));
        assert_eq!(call(&sandbox, agent, "git commit -m 'no --amend'", json!({})), None);
    }
    sandbox.ok(&["guard", &id, "ask"]);
    for (agent, denial, asks) in denials {
        let answer = call(&sandbox, agent, AMEND, json!({})).unwrap();
        assert_eq!((answer.to_string().contains(r#":"ask""#), answer == *denial), (asks, !asks));
    }
    assert_eq!(call(&sandbox, "pi", AMEND, json!({"headless": true})), Some(nested));
    sandbox.ok(&["guard", &id, "watch"]);
    assert!(!is_stopped(&sandbox, json!({})));
}

#[test]
fn a_reminder_stops_a_call_once_for_each_turn_conversation_and_subagent() {
    let (sandbox, _) = guarded("remind");
    for more in [
        json!({"prompt_id": "1"}),
        json!({"prompt_id": "1", "agent_id": "helper"}),
        json!({"prompt_id": "1", "session_id": "other"}),
        json!({"prompt_id": "2"}),
        json!({"turn_id": "3"}),
    ] {
        assert_eq!(
            [(); 3].map(|()| is_stopped(&sandbox, more.clone())),
            [true, false, false],
            "{more}"
        );
    }
    for _ in 0..2 {
        let tries = [(); 2].map(|()| call(&sandbox, "gemini", AMEND, json!({})).is_some());
        assert_eq!(tries, [true, false]);
        call(&sandbox, "gemini", "", json!({"hook_event_name": "BeforeAgent"}));
    }
}

#[test]
fn a_reminder_that_cannot_be_noted_is_not_given() {
    let (sandbox, _) = guarded("remind");
    sandbox.write("home/.local/state", "not a folder");
    assert!(!is_stopped(&sandbox, json!({})));
}

#[test]
fn a_guard_holds_only_in_its_project_and_ends_with_its_rule() {
    let (sandbox, id) = guarded("deny");
    assert!(!is_stopped(&sandbox, json!({"cwd": "/code/blog"})));
    sandbox.ok(&["retract", &id]);
    assert!(!is_stopped(&sandbox, json!({})));
    sandbox.ok(&["undo"]);
    assert!(is_stopped(&sandbox, json!({})));
}

#[test]
fn any_trouble_lets_the_call_through() {
    type Damage = fn(&Sandbox);
    let damages: [Damage; 5] = [
        |s| std::fs::remove_dir_all(&s.ledger).unwrap(),
        |s| drop(s.write("ledger/.git/HEAD", "\0garbage")),
        |s| drop(s.write("home/.config/heeded/guards.json", "[{")),
        |s| {
            s.write("ledger/ledger/changes/torn.yaml", "why: \"never closed\n");
            s.git(&["add", "."]);
            s.git(&["commit", "-m", "Edit by hand"]);
            s.run(&["status"]);
        },
        |s| {
            s.git(&["revert", "--no-edit", "HEAD"]);
            drop(s.write("ledger/.heeded/index.sqlite", "garbage"));
        },
    ];
    for damage in damages {
        let (sandbox, _) = guarded("deny");
        assert!(is_stopped(&sandbox, json!({})));
        damage(&sandbox);
        assert!(!is_stopped(&sandbox, json!({})));
    }
    let (sandbox, _) = guarded("deny");
    for input in
        [json!(null), json!([1]), json!({"command": 7}), json!({"command": "git commit --amend '"})]
    {
        assert!(!is_stopped(&sandbox, json!({"tool_input": input})), "{input}");
    }
}

#[test]
fn capture_audits_and_the_rule_that_was_broken_leads_the_briefing() {
    let (sandbox, _) = guarded("watch");
    let conversation = Conversation::new(&sandbox, "new", &["Mend the cart."]);
    let first_rule = || conversation.start().lines().nth(2).unwrap().to_owned();
    assert!(first_rule().contains("Use tabs."));

    record(&conversation, "toolu_1", AMEND);
    conversation.fire("SessionEnd");
    eventually(|| sandbox.column("SELECT tool FROM breaches") == ["Bash"]);
    let first = first_rule();
    assert!(first.contains("Don't amend") && first.contains("Broken 1 time"), "{first}");
}

fn pushing_only_after_tests() -> Sandbox {
    let (sandbox, id) = guarded("watch");
    let patterns =
        json!([{"command": "git push", "unless_after": ["cargo test"], "example": "git push"}]);
    sandbox.ok(&["guard", &id, "deny", "--broken-by", &patterns.to_string()]);
    sandbox
}

#[test]
fn a_check_counts_only_once_it_has_run_and_a_transcript_that_is_behind_proves_nothing() {
    let sandbox = pushing_only_after_tests();
    let conversation = Conversation::new(&sandbox, "new", &["Ship it."]);
    let stops = |id: &str, line: &str| {
        let more = json!({"tool_use_id": id, "transcript_path": conversation.path});
        call(&sandbox, "claude", line, more).is_some()
    };
    assert!(!stops("toolu_1", "git push"));
    record(&conversation, "toolu_1", "git push; cargo test");
    assert!(stops("toolu_1", "git push; cargo test"));
    record(&conversation, "toolu_2", "cargo test");
    record(&conversation, "toolu_3", "git push");
    assert!(!stops("toolu_3", "git push"));
}

#[test]
fn copilots_transcript_is_behind_until_it_is_written_after_the_call() {
    let sandbox = pushing_only_after_tests();
    let start = json!({"type": "session.start", "id": "1", "data": {"context": {"cwd": SHOP}}});
    sandbox.write("home/.copilot/session-state/s/events.jsonl", format!("{start}\n"));
    let stops = |at| call(&sandbox, "copilot", "git push", json!({"timestamp": at})).is_some();
    assert!(stops("2020-01-01T00:00:00.000Z"));
    assert!(!stops("2999-01-01T00:00:00.000Z"));
}
