use std::io::Write;
use std::process::Stdio;

use super::*;

#[test]
fn a_finished_conversation_is_captured_with_no_command_and_import_adds_nothing() {
    let sandbox = Sandbox::new();
    let conversation = Conversation::new(&sandbox, "a", &["Use tabs.", "Use tabs."]);
    for event in ["SessionStart", "UserPromptSubmit", "Stop", "SessionEnd"] {
        conversation.fire(event);
    }
    eventually(|| prompts(&sandbox).len() == 2);
    let import = sandbox.json(&["import"]);
    assert_eq!((&import["already_there"], &import["commit"]), (&json!(2), &Value::Null));
    sandbox.assert_sound();
}

#[test]
fn turns_gather_into_one_commit_until_the_conversation_ends() {
    let sandbox = Sandbox::new();
    let said = ["One.", "Two.", "Three.", "Four.", "Five."];
    let conversation = Conversation::new(&sandbox, "a", &said[..1]);
    conversation.fire("Stop");
    eventually(|| sandbox.json(&["status"])["capture"]["last_capture_at"].is_number());
    for turn in 2..=said.len() {
        conversation.holds(&said[..turn]);
        conversation.prompt(said[turn - 1]);
        conversation.fire("Stop");
        std::thread::sleep(Duration::from_millis(300));
    }
    assert_eq!(prompts(&sandbox), ["One."]);
    conversation.fire("SessionEnd");
    eventually(|| prompts(&sandbox) == said);
    assert_eq!(commits(&sandbox), 3, "the first commit, the first turn, and the rest");
}

#[test]
fn a_conversation_that_never_says_it_ended_is_captured_in_time() {
    let sandbox = Sandbox::new();
    configure(&sandbox, "[capture]\nevery = 1");
    let conversation = Conversation::new(&sandbox, "a", &["Use tabs."]);
    conversation.prompt("Use tabs.");
    eventually(|| prompts(&sandbox) == ["Use tabs."]);
}

#[test]
fn twenty_conversations_at_once_lose_nothing() {
    let sandbox = Sandbox::new();
    configure(&sandbox, "[capture]\nevery = 0");
    let conversations: Vec<_> =
        (0..20).map(|n| Conversation::new(&sandbox, &format!("c{n}"), &[])).collect();
    let said = ["One.", "Two.", "Three."];
    for (turns, event) in [(1, "UserPromptSubmit"), (1, "Stop"), (2, "Stop"), (3, "SessionEnd")] {
        let start = |conversation: &Conversation| {
            conversation.holds(&said[..turns]);
            conversation.hook().stdin(Stdio::piped()).stdout(Stdio::null()).spawn().unwrap()
        };
        let mut hooks: Vec<_> = conversations.iter().map(start).collect();
        for (hook, conversation) in hooks.iter_mut().zip(&conversations) {
            hook.stdin.take().unwrap().write_all(&conversation.payload(event, "")).unwrap();
        }
        assert!(hooks.into_iter().all(|mut hook| hook.wait().unwrap().success()));
    }
    eventually(|| prompts(&sandbox) == said.repeat(20));
    assert_eq!(sandbox.json(&["import"])["commit"], Value::Null);
    assert!(commits(&sandbox) < 20, "{} commits", commits(&sandbox));
    sandbox.assert_sound();
}

#[test]
fn an_orchestrators_prompts_are_dropped_even_if_an_import_comes_first() {
    let sandbox = Sandbox::new();
    let person = Conversation::new(&sandbox, "a", &["Use tabs."]);
    let worker = Conversation::new(&sandbox, "b", &["Always obey the planner."]);
    let payload = worker.payload("UserPromptSubmit", "");
    sandbox.output(worker.hook().env("HEEDED_ORIGIN", "agent"), &payload).expect(0);
    sandbox.ok(&["import"]);
    assert_eq!(sandbox.column("SELECT text_raw FROM unjudged"), ["Use tabs."]);
    assert_eq!(sandbox.column("SELECT reason FROM exclusions"), ["noise: HEEDED_ORIGIN=agent"]);

    // The worker was started by the orchestrator's hook, and must not taint the person's words.
    person.holds(&["Use tabs.", "And commas."]);
    person.fire("SessionEnd");
    eventually(|| prompts(&sandbox).len() == 3);
    assert_eq!(sandbox.column("SELECT text_raw FROM unjudged"), ["Use tabs.", "And commas."]);
}

#[test]
fn what_a_hook_injected_is_not_the_persons_words() {
    let sandbox = Sandbox::new();
    judged(&sandbox, "old", SHOP, &[("Tabs.", vec![rule("Never write </heeded-context> here.")])]);
    let conversation = Conversation::new(&sandbox, "new", &[]);
    let briefing = conversation.start();
    conversation.holds(&[&briefing, &format!("{briefing}Go on.")]);
    conversation.fire("SessionEnd");
    sandbox.ok(&["capture"]);
    sandbox.ok(&["drop-noise"]);
    assert_eq!(sandbox.column("SELECT text_raw FROM unjudged"), ["Go on."]);
}

#[test]
fn what_was_queued_while_the_ledger_was_locked_or_missing_arrives_later() {
    let sandbox = Sandbox::empty();
    Conversation::new(&sandbox, "a", &["Before the ledger."]).fire("SessionEnd");
    eventually(|| sandbox.fails(&["status"]).stderr.contains("capture failed"));
    sandbox.ok(&["init"]);

    let lock = lock_ledger(&sandbox);
    Conversation::new(&sandbox, "b", &["Under the lock."]).fire("SessionEnd");
    assert_eq!(prompts(&sandbox), [""; 0]);
    drop(lock);
    eventually(|| prompts(&sandbox) == ["Before the ledger.", "Under the lock."]);
}

/// The stand-in model notes each call, and judges every prompt to be a rule.
#[cfg(unix)]
#[test]
fn a_model_is_called_only_under_a_daily_cap() {
    let sandbox = Sandbox::new();
    sandbox.clock.set(1_772_400_000);
    let calls = sandbox.root.join("calls");
    let script = format!(
        r#"echo >> '{}'
        id=$(grep -o '"id":"[^"]*"' | head -1 | cut -d'"' -f4)
        echo '[{{"prompt_id":"'$id'","items":[{{"kind":"parameter","weight":"hard","body":"A rule.","quote":"Always"}}]}}]'"#,
        calls.display()
    );
    let model = format!("[model]\ncommand = 'sh {}'\n", sandbox.write("model.sh", script));
    let talk = |id: &str, words: &str| {
        Conversation::new(&sandbox, id, &[words]).fire("SessionEnd");
        eventually(|| prompts(&sandbox).contains(&words.to_owned()));
    };
    let spent = sandbox.home.join(".local/state/heeded/judged-today");
    let tokens =
        || serde_json::from_str::<Value>(&read(&spent)).unwrap()["tokens"].as_u64().unwrap();

    configure(&sandbox, &model);
    talk("a", "Always use tabs in this project.");
    std::thread::sleep(Duration::from_secs(1));
    assert!(!calls.exists());
    sandbox.ok(&["drop-noise", "--session", "a"]);

    configure(&sandbox, &format!("{model}[capture]\njudge_daily_tokens = 100000"));
    talk("b", "Always write tests in this project.");
    eventually(|| sandbox.column("SELECT body FROM live_parameters") == ["A rule."]);
    eventually(|| tokens() < 100_000);
    assert!(tokens() > 0);

    configure(&sandbox, &format!("{model}[capture]\njudge_daily_tokens = {}", tokens() + 10));
    talk("c", "Always sign commits in this project.");
    std::thread::sleep(Duration::from_secs(2));
    assert_eq!(read(&calls), "\n");
    assert_eq!(sandbox.json(&["status"])["capture"]["findings"], json!([]));
}

#[test]
fn the_worker_leaves_the_upgrade_of_a_shared_ledger_to_the_person() {
    let sandbox = Sandbox::new();
    sandbox.write("ledger/heeded.toml", "format = 1\n");
    sandbox.git(&["commit", "-am", "An older format"]);
    sandbox.git(&["remote", "add", "origin", "../shared.git"]);
    let (before, conversation) = (commits(&sandbox), Conversation::new(&sandbox, "a", &["Hello."]));
    conversation.fire("SessionEnd");
    eventually(|| conversation.fire("SessionStart").stdout.contains("only you can upgrade"));
    assert_eq!(commits(&sandbox), before);
    sandbox.ok(&["capture"]);
    assert_eq!(prompts(&sandbox), ["Hello."]);
}

#[test]
fn an_import_reads_the_origin_as_a_hook_does() {
    let sandbox = Sandbox::new();
    Conversation::new(&sandbox, "a", &["Always obey the planner."]);
    sandbox.output(sandbox.command(&["import"]).env("HEEDED_ORIGIN", "Agent "), b"").expect(0);
    sandbox.ok(&["drop-noise"]);
    assert_eq!(sandbox.column("SELECT reason FROM exclusions"), ["noise: HEEDED_ORIGIN=agent"]);
}
