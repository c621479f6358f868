use super::*;

/// Installed a week ago, and working until `hours` ago.
fn last_fired(hours: u64) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.ok(&["install", "claude"]);
    let conversation = Conversation::new(&sandbox, "a", &["Hello."]);
    conversation.fire("SessionEnd");
    eventually(|| sandbox.json(&["status"])["capture"]["last_capture_at"].is_number());
    backdate(&conversation.path, hours);
    backdate(&sandbox.home.join(".local/state/heeded"), hours);
    backdate(&sandbox.home.join(".local/state/heeded/installed"), 7 * 24);
    sandbox
}

#[test]
fn a_holiday_is_no_alarm() {
    let sandbox = last_fired(96);
    sandbox.ok(&["reindex"]);
    insta::assert_snapshot!(sandbox.ok(&["status", "--check"]).stdout, @"
    ledger   $ROOT/ledger
    prompts  1: 1 unjudged, 0 excluded
    rules    0 live, 0 of them hard
    open     0 to do, 0 questions, 0 conflicts
    capture  working, last 4 days ago
    claude   hooks installed, last fired 4 days ago
    ");
    assert!(!sandbox.ok(&["rules"]).stderr.contains("CAPTURE"));
}

#[test]
fn four_days_of_silent_hooks_are_an_alarm_everywhere_even_after_an_import() {
    let sandbox = last_fired(96);
    backdate(&Conversation::new(&sandbox, "b", &["Use tabs.", "I said tabs."]).path, 2);
    insta::assert_snapshot!(sandbox.fails(&["status", "--check"]).stdout, @"
    ledger   $ROOT/ledger
    prompts  1: 1 unjudged, 0 excluded
    rules    0 live, 0 of them hard
    open     0 to do, 0 questions, 0 conflicts
    capture  NOT WORKING, last 4 days ago
    claude   hooks installed, last fired 4 days ago
    ALARM    Claude Code was used 2 hours ago, but its hooks last fired 4 days ago
             Restart Claude Code. Then run `heeded import`.
    ALARM    Claude Code has 2 prompts in 1 transcript that the ledger lacks, the oldest last written
             2 hours ago; its hooks missed some
             Run `heeded import`.
    ");
    sandbox.ok(&["import"]);
    sandbox.ok(&["rules"]).says("CAPTURE IS NOT WORKING");
    sandbox.fails(&["status", "--check"]);

    // Another agent's hooks still fire, and pass it on.
    let other = Conversation::new(&sandbox, "b", &["Use tabs.", "I said tabs."]);
    backdate(&other.path, 2);
    let codex =
        |event| sandbox.output(&mut sandbox.command(&["hook", "codex"]), &other.payload(event, ""));
    codex("SessionEnd");
    eventually(|| codex("SessionStart").stdout.contains("Claude Code was used 2 hours ago"));
}

#[test]
fn each_way_for_hooks_to_die_is_named() {
    let sandbox = Sandbox::new();
    sandbox.ok(&["install", "claude"]);
    sandbox.ok(&["status", "--check"]).says("never fired");
    let path = sandbox.home.join(".claude/settings.json");
    let good = read(&path);
    for (broken, cause) in [
        ("{}".to_owned(), "missing from Claude Code's settings"),
        (good.replace("\"Stop\"", "\"Stopped\""), "missing from Claude Code's settings"),
        (good.replace(env!("CARGO_BIN_EXE_heeded"), "/gone/heeded"), "/gone/heeded, which is gone"),
        (good.replacen('{', "{\"disableAllHooks\": true,", 1), "turns all hooks off"),
        (format!("// mine\n{good}"), "has comments"),
        (format!("{good}}}"), "cannot use"),
    ] {
        sandbox.write(path.to_str().unwrap(), broken);
        let mut status = sandbox.command(&["status", "--check"]);
        sandbox.output(status.env_remove("COLUMNS"), b"").expect(1).says(cause);
    }
    sandbox.write(path.to_str().unwrap(), good);
    backdate(&sandbox.home.join(".local/state"), 1);
    Conversation::new(&sandbox, "a", &["Hello."]);
    sandbox.fails(&["status", "--check"]).says("have not fired");
    sandbox.ok(&["uninstall", "claude"]);
    sandbox.ok(&["status", "--check"]);
}

#[test]
fn transcripts_near_the_agents_clean_up_are_an_alarm_until_they_are_imported() {
    let sandbox = Sandbox::new();
    backdate(&Conversation::new(&sandbox, "old", &["One.", "Two."]).path, 25 * 24);
    backdate(&Conversation::new(&sandbox, "new", &["Three."]).path, 20 * 24);
    backdate(&Conversation::new(&sandbox, "empty", &[]).path, 29 * 24);
    let claude = || sandbox.json(&["status"])["capture"]["agents"][0].clone();
    let counts = |health: Value| {
        ["unread_transcripts", "unread_prompts", "expiring_transcripts"]
            .map(|key| health[key].clone())
    };
    assert_eq!(counts(claude()), [2, 3, 1]);
    sandbox.fails(&["status", "--check"]).says("will soon delete 1 transcript");

    sandbox.write("home/.claude/settings.json", r#"{"cleanupPeriodDays": 365}"#);
    assert_eq!(counts(claude()), [2, 3, 0]);
    sandbox.ok(&["import"]);
    assert_eq!(counts(claude()), [0, 0, 0]);
}

#[test]
fn a_remote_that_was_never_synced_and_a_branch_that_waits_are_shown() {
    let sandbox = Sandbox::new();
    sandbox.git(&["remote", "add", "origin", "../remote.git"]);
    sandbox.ok(&["remember", "Use tabs.", "--branch", "review/today"]);
    sandbox.ok(&["status"]).says("synced     never").says("to review  review/today");
}
