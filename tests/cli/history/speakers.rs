//! Two people, two clones, one remote.

use super::*;
use crate::sandbox::transcript;

fn call(sandbox: &Sandbox, speaker: &str) {
    sandbox.write("home/.config/heeded/config.toml", format!("speaker = '{speaker}'"));
}

/// Ann is named in her config, and Bob by git.
fn ann_and_bob() -> (Sandbox, Sandbox) {
    let ann = Sandbox::new();
    call(&ann, "ann@example.com");
    let bob = clone_of(&ann.publish());
    bob.git(&["config", "user.email", "Bob@Example.com"]);
    (ann, bob)
}

fn exchange(ann: &Sandbox, bob: &Sandbox) {
    [ann, bob, ann].iter().for_each(|clone| _ = clone.ok(&["sync"]));
}

fn bodies(sandbox: &Sandbox, command: &[&str]) -> Vec<String> {
    let rows = sandbox.json(command);
    let mut bodies = Vec::from_iter(
        rows.as_array().unwrap().iter().map(|row| row["body"].as_str().unwrap().to_owned()),
    );
    bodies.sort();
    bodies
}

#[test]
fn each_gets_the_projects_rules_and_only_their_own_global_ones_and_habits() {
    let (ann, bob) = ann_and_bob();
    let sets = |setting: &str| json!({"resolved_to": setting});
    let tabs = ann.meant("a", &[("Use tabs.", sets("indent=tabs"))]).remove(0);
    bob.meant("b", &[("Test first.", json!({})), ("Use spaces.", sets("indent=spaces"))]);
    ann.ok(&["remember", "--global", "Be terse.", "--resolved-to", "tone=terse"]);
    bob.ok(&["remember", "--global", "Explain fully.", "--resolved-to", "tone=full"]);
    for (clone, session) in [(&ann, "h1"), (&ann, "h2"), (&ann, "h3"), (&bob, "h4"), (&bob, "h5")] {
        clone.meant(
            session,
            &[("Open drafts.", json!({"kind": "directive", "class": "habit", "topic": "drafts"}))],
        );
    }
    let before = ann.git(&["rev-parse", "HEAD"]);
    exchange(&ann, &bob);
    ann.ok(&["review", &format!("{before}..HEAD")]).says("by bob@example.com");

    assert_eq!(bodies(&ann, &["rules"]), ["Be terse.", "Test first.", "Use spaces.", "Use tabs."]);
    assert_eq!(
        bodies(&bob, &["rules", "-p", "shop"]),
        ["Explain fully.", "Test first.", "Use spaces.", "Use tabs."]
    );
    assert_eq!(bodies(&bob, &["rules", "--everyone"]).len(), 5);
    assert_eq!(ann.json(&["habits"])[0]["conversations"], 3);
    assert_eq!(bob.json(&["habits"]), json!([]));
    assert_eq!(ann.column("SELECT item_id FROM later_differs"), [tabs.as_str()]);
    for (clone, own, foreign) in
        [(&ann, "Open drafts", "Explain fully"), (&bob, "Explain fully", "Open drafts")]
    {
        let told = clone
            .ok(&["recall", "-p", "shop"])
            .says(own)
            .says("A later rule differs")
            .says("Differs from an earlier");
        assert!(
            !told
                .says("said by ann@example.com")
                .says("said by bob@example.com")
                .stdout
                .contains(foreign)
        );
        clone
            .ok(&["rules"])
            .says("by ann@example.com")
            .says("by bob@example.com")
            .says("A later one differs");
    }
    assert!(!bob.ok(&["recall", "-p", "shop"]).stdout.contains("terse"));
    assert_eq!(bob.json(&["search", "terse"]), json!([]));
    bob.ok(&["status"]).says("1 global rule of another speaker");
    assert!(!bob.ok(&["show", &tabs]).says("ann@example.com").stdout.contains("you said"));
}

#[test]
fn retracting_a_global_rule_leaves_another_persons_that_says_the_same() {
    let (ann, bob) = ann_and_bob();
    let remember = ["remember", "--global", "Be terse."];
    ann.ok(&remember);
    exchange(&ann, &bob);
    let id = bob.json(&remember)["id"].clone();
    assert_eq!(bob.json(&["retract", id.as_str().unwrap()])["written"], 1);
    exchange(&ann, &bob);
    assert_eq!((bodies(&ann, &["rules"]).len(), bodies(&bob, &["rules"]).len()), (1, 0));
}

#[test]
fn a_rule_that_everyone_has_is_one_rule_for_the_person_who_says_it_again() {
    let sandbox = Sandbox::new();
    let remember = ["remember", "--global", "Be terse."];
    sandbox.git(&["config", "user.email", ""]);
    let everyones = sandbox.json(&[&remember[..], &["-w", "preference"]].concat())["id"].clone();
    assert_eq!(
        sandbox.query("SELECT speaker FROM prompts"),
        json!([{"speaker": null}]).as_array().unwrap()[..]
    );
    call(&sandbox, "ann@example.com");
    let anns = sandbox.json(&remember)["id"].clone();
    for (reader, expected) in [("ann@example.com", anns), ("bob@example.com", everyones)] {
        call(&sandbox, reader);
        assert_eq!(sandbox.json(&["recall"])["items"], json!([expected]), "{reader}");
        assert_eq!(sandbox.json(&["status"])["rules"], 1, "{reader}");
    }
}

#[test]
fn the_mailmap_joins_addresses_for_as_long_as_it_is_committed() {
    let sandbox = Sandbox::new();
    call(&sandbox, "ann@home.example");
    sandbox.ok(&["remember", "--global", "Be terse."]);
    assert!(!sandbox.ok(&["rules"]).stdout.contains("ann@"), "one person is not named");
    let at_work = || {
        sandbox
            .output(sandbox.command(&["rules"]).env("HEEDED_SPEAKER", "ann@work.example"), b"")
            .stdout
    };
    assert_eq!(at_work(), "");
    sandbox.write("ledger/.mailmap", "\u{feff}Ann <ann@work.example> <Ann@Home.example>\r\n");
    sandbox.commit_all("Join Ann's addresses");
    assert!(at_work().contains("Be terse."));
    sandbox.ok(&["rules"]).says("Be terse.");
    sandbox.say("later", &["Hi."]);
    assert_eq!(sandbox.column("SELECT DISTINCT speaker FROM prompts"), ["ann@work.example"]);
    sandbox.git(&["revert", "--no-edit", "HEAD~"]);
    assert_eq!(sandbox.column("SELECT DISTINCT speaker FROM prompts"), ["ann@home.example"]);
}

#[test]
fn a_prompt_with_no_speaker_is_claimed_once_it_is_found_in_this_machines_transcripts() {
    const SPEAKERS: &str = "SELECT speaker FROM prompts ORDER BY session";
    let sandbox = Sandbox::new();
    let own = sandbox
        .write("home/.claude/projects/shop/a.jsonl", transcript("a", "/code/shop", &["Mine."]));
    let copied = sandbox.write("mail/b.jsonl", transcript("b", "/code/shop", &["Anybody's."]));
    let import = ["import", &own, &copied];
    sandbox.ok(&import);
    call(&sandbox, "ann");
    assert_eq!(sandbox.json(&import)["claimed"], 1);
    assert_eq!(sandbox.column(SPEAKERS), ["ann", "null"]);
    let tables = sandbox.tables();
    sandbox.ok(&["reindex"]);
    assert_eq!((sandbox.tables(), sandbox.json(&import)["written"].clone()), (tables, json!(0)));
    sandbox.ok(&["check"]);
    sandbox.ok(&["undo"]);
    sandbox.ok(&import);
    assert_eq!(sandbox.column(SPEAKERS), ["null"; 2]);
}

#[test]
fn a_guard_is_its_owners_and_no_pulled_commit_raises_or_widens_it() {
    let (ann, bob) = ann_and_bob();
    let pattern = |command: &str| json!({"command": command, "example": command}).to_string();
    let remember = |flag: &str, command: &str| {
        let rule = ann.json(&[
            "remember",
            flag,
            &format!("No {command}."),
            "--broken-by",
            &pattern(command),
        ]);
        rule["id"].as_str().unwrap().to_owned()
    };
    let shared = remember("--project=/code/shop", "git stash");
    for rule in [&shared, &remember("--global", "git rebase")] {
        ann.ok(&["guard", rule, "deny"]);
    }
    exchange(&ann, &bob);
    bob.ok(&["guard", &shared, "--broken-by", &pattern("git")]);
    exchange(&ann, &bob);
    assert_eq!(bodies(&bob, &["guard"]), ["No git stash."]);

    let is_stopped = |clone: &Sandbox, command: &str| {
        let call = json!({
            "hook_event_name": "PreToolUse", "session_id": "s", "cwd": "/code/shop",
            "tool_name": "Bash", "tool_input": {"command": command},
        });
        let answer =
            clone.output(&mut clone.command(&["hook", "claude"]), call.to_string().as_bytes());
        answer.stdout.contains(r#""deny""#)
    };
    let commands = ["git stash", "git rebase", "git status"];
    assert_eq!(commands.map(|command| is_stopped(&ann, command)), [true, true, false]);
    assert_eq!(commands.map(|command| is_stopped(&bob, command)), [false; 3]);
}
