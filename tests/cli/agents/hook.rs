use std::fs;
use std::process::Stdio;

use super::*;

const EVENTS: [&str; 4] = ["SessionStart", "UserPromptSubmit", "Stop", "SessionEnd"];

/// Each event prints nothing, or one JSON object with no key that could block a prompt or keep an agent running.
#[track_caller]
fn assert_harmless(conversation: &Conversation) {
    let outputs = EVENTS.map(|event| conversation.fire(event));
    for output in outputs.iter().filter(|output| !output.stdout.is_empty()) {
        let keys = output.json().as_object().unwrap().clone();
        assert!(keys.keys().all(|key| key == "hookSpecificOutput" || key == "systemMessage"));
    }
}

fn with_tabs() -> Sandbox {
    let sandbox = Sandbox::new();
    judged(&sandbox, "old", SHOP, &[("Tabs.", vec![rule("Indent with tabs.")])]);
    sandbox
}

#[test]
fn a_broken_ledger_harms_no_event_and_the_person_is_told() {
    type Damage = fn(&Sandbox);
    let damages: [(Damage, &str); 4] = [
        (|s| fs::remove_dir_all(&s.ledger).unwrap(), "there is no ledger"),
        (|s| drop(s.write("ledger/.git/HEAD", "\0garbage")), "git"),
        (|s| fs::remove_dir_all(s.ledger.join(".git/objects")).unwrap(), "git"),
        (
            |s| {
                s.write("ledger/heeded.toml", "format = 1\nread_only = true\n");
                s.git(&["commit", "-am", "Freeze"]);
            },
            "read-only",
        ),
    ];
    for (damage, cause) in damages {
        let sandbox = with_tabs();
        damage(&sandbox);
        let conversation = Conversation::new(&sandbox, "a", &["Hello."]);
        assert_harmless(&conversation);
        eventually(|| sandbox.run(&["status"]).to_string().contains("capture failed"));
        let start = conversation.fire("SessionStart").json();
        assert!(start["systemMessage"].as_str().unwrap().contains(cause), "{start}");
    }
}

#[test]
fn rules_are_given_while_the_ledger_and_its_index_are_locked() {
    let sandbox = with_tabs();
    let _lock = lock_ledger(&sandbox);
    let index = rusqlite::Connection::open(sandbox.ledger.join(".heeded/index.sqlite")).unwrap();
    index.execute_batch("BEGIN IMMEDIATE").unwrap();
    let conversation = Conversation::new(&sandbox, "a", &["Hello."]);
    assert!(conversation.start().contains("Indent with tabs."));
    assert_harmless(&conversation);
}

#[test]
fn an_index_that_is_behind_is_never_believed_and_the_next_prompt_makes_up_for_it() {
    let sandbox = with_tabs();
    judged(&sandbox, "older", SHOP, &[("Oops.", vec![rule("Delete the tests.")])]);
    sandbox.git(&["revert", "--no-edit", "HEAD"]);
    let index = rusqlite::Connection::open(sandbox.ledger.join(".heeded/index.sqlite")).unwrap();
    index.execute_batch("BEGIN IMMEDIATE").unwrap();

    let conversation = Conversation::new(&sandbox, "a", &[]);
    let start = conversation.start();
    assert!(start.contains("could not be read") && !start.contains("Delete"), "{start}");
    drop(index);
    sandbox.ok(&["rules"]);
    let late = conversation.prompt("Hello.");
    assert!(late.contains("Indent with tabs.") && !late.contains("Delete"), "{late}");
}

#[test]
fn a_corrupt_index_is_rebuilt_with_no_command() {
    let sandbox = with_tabs();
    let path = sandbox.ledger.join(".heeded/index.sqlite");
    let whole = fs::read(&path).unwrap();
    for kept in [0, 1 << 14] {
        fs::write(&path, [&whole[..kept], &vec![0xa5; whole.len() - kept]].concat()).unwrap();
        let conversation = Conversation::new(&sandbox, "a", &[]);
        eventually(|| conversation.start().contains("Indent with tabs."));
    }
}

#[test]
fn a_bad_payload_harms_nothing_and_shows_in_status() {
    let sandbox = with_tabs();
    let deep = format!("{{\"cwd\": {}", "[".repeat(100_000));
    let junk = vec![b'x'; 20 << 20];
    let payloads: [&[u8]; 7] =
        [b"", b"\xff\xfe\0", b"[]", b"{}", b"{\"cwd\": ", deep.as_bytes(), &junk];
    for payload in payloads {
        let output = sandbox.output(&mut sandbox.command(&["hook", "codex"]), payload).expect(0);
        assert_eq!(output.to_string(), "");
    }
    sandbox.ok(&["status"]).says("hook failed 7 times");
}

#[test]
fn a_prompt_of_20_mb_is_answered_like_any_other() {
    let sandbox = with_tabs();
    let told = Conversation::new(&sandbox, "a", &[]).prompt(&"word ".repeat(4 << 20));
    assert!(told.contains("Indent with tabs."));
}

#[test]
fn input_that_never_ends_is_given_up_on() {
    let sandbox = Sandbox::new();
    let mut hook = sandbox.command(&["hook", "claude"]).stdin(Stdio::piped()).spawn().unwrap();
    let _open = hook.stdin.take();
    assert!(hook.wait().unwrap().success());
    sandbox.ok(&["status"]).says("it gave up");
}

#[test]
fn no_mistake_in_the_command_line_or_the_config_gives_a_failing_status() {
    let sandbox = with_tabs();
    for args in [&["hook"][..], &["hook", "vim"], &["--ledger", "x", "hook", "claude", "--new"]] {
        assert_eq!(sandbox.ok(args).stdout, "");
    }
    sandbox.run(&["search", "hook", "--new"]).expect(2);

    configure(&sandbox, "[capture");
    let conversation = Conversation::new(&sandbox, "a", &["Hello."]);
    assert_harmless(&conversation);
    eventually(|| prompts(&sandbox).contains(&"Hello.".to_owned()));
}

#[test]
fn with_nowhere_to_keep_its_queue_it_still_gives_the_rules_and_says_so() {
    let sandbox = with_tabs();
    sandbox.write("home/.local/state", "not a folder");
    let start = Conversation::new(&sandbox, "a", &[]).fire("SessionStart");
    assert!(injected(&start).contains("Indent with tabs."));
    start.says("heeded is not working");
}

#[test]
fn the_judges_own_model_is_neither_captured_nor_briefed() {
    let sandbox = with_tabs();
    let conversation = Conversation::new(&sandbox, "a", &["Judge these."]);
    for event in EVENTS {
        let payload = conversation.payload(event, "tabs");
        let output = sandbox.output(conversation.hook().env("HEEDED_MODEL_CALL", "1"), &payload);
        assert_eq!(output.expect(0).stdout, "");
    }
    sandbox.ok(&["capture"]).says("Nothing was waiting.");
}
