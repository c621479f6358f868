use super::*;

fn recall(sandbox: &Sandbox, flags: &[&str]) -> String {
    sandbox.ok(&[&["recall", "--project", SHOP], flags].concat()).stdout
}

/// One old rule about quokkas, under 1,200 newer ones.
fn crowded() -> Sandbox {
    let sandbox = Sandbox::new();
    let many = (0..1200).map(|n| rule(&format!("Module m{n} keeps its own changelog.")));
    let quokka = rule("Quokka migrations need a rollback script.");
    judged(&sandbox, "a", SHOP, &[("Careful.", vec![quokka]), ("The guide.", many.collect())]);
    judged(&sandbox, "b", "/code/blog", &[("Blog.", vec![rule("Quokka photos need a caption.")])]);
    sandbox
}

#[test]
fn rules_come_first_then_preferences_then_what_is_open_then_skills() {
    let sandbox = Sandbox::new();
    let open = |kind, body| json!({"kind": kind, "weight": "hard", "body": body});
    let set = |body, setting| with(rule(body), json!({"resolved_to": setting}));
    judged(
        &sandbox,
        "a",
        SHOP,
        &[
            ("tabs, always", vec![set("Indent with tabs.", "indent=tabs")]),
            (
                "I like short names",
                vec![with(rule("Keep names short."), json!({"weight": "preference"}))],
            ),
            (
                "why is CI slow? and fix the cart",
                vec![open("question", "Why is CI slow?"), open("directive", "Fix the cart.")],
            ),
            ("ship it", vec![with(open("directive", "Ship it."), json!({"status": "acted"}))]),
            (
                "Hmm. Make it spaces.",
                vec![with(
                    set("Indent with spaces.", "Indent = spaces"),
                    json!({"quote": "Make it spaces."}),
                )],
            ),
        ],
    );
    judged(
        &sandbox,
        "b",
        "/code/blog",
        &[(
            "never force-push anywhere, and post on Fridays",
            vec![
                with(rule("Never force-push."), json!({"scope": "global"})),
                rule("Post on Fridays."),
                open("question", "Which theme?"),
            ],
        )],
    );
    let skill = "---\nname: pin-toolchain\ndescription: Pin the compiler.\n---\nPin it.\n";
    sandbox.ok(&["skill", "import", &sandbox.write("pin-toolchain/SKILL.md", skill)]);
    insta::assert_snapshot!(recall(&sandbox, &[]), @"
    <heeded-context>
    Hard rules that the person has set, newest first. They bind you:
    - it-313377b874c2d572 (2026-03-01): Indent with spaces. Their words: “Make it spaces.” [Differs from an earlier rule: it-b79d2fba37eaf17b, indent=tabs]
    - it-4405c8e4b5d7b3bd (2026-03-01, every project): Never force-push.
    - it-b79d2fba37eaf17b (2026-03-01): Indent with tabs. Their words: “tabs, always” [A later rule differs: it-313377b874c2d572, Indent = spaces]

    Preferences. The person leans this way, but these do not bind:
    - it-f704798880708463 (2026-03-01): Keep names short. Their words: “I like short names”

    Open questions of the last two weeks. Unconfirmed, and not orders:
    - it-529a984862976737 (2026-03-01): Why is CI slow?

    Work of the last two weeks not seen to be done. Unconfirmed, and not orders; ask before you take any of it up:
    - it-a6614bec0054e055 (2026-03-01): Fix the cart.

    Skills. Read one with `heeded skill show NAME`:
    - pin-toolchain: Pin the compiler.

    When you learn something the hard way that a different task would need, propose it: `echo LESSON | heeded candidate add --trigger WHEN`.
    </heeded-context>
    ");

    sandbox.clock.set(sandbox.clock.get() + 6 * 86_400);
    let later = recall(&sandbox, &[]);
    assert!(
        later.contains("Indent with tabs.") && !later.contains("CI") && !later.contains("cart")
    );
}

#[test]
fn a_dead_rule_does_not_come_back_in_the_words_of_its_neighbour() {
    let sandbox = Sandbox::new();
    judged(
        &sandbox,
        "a",
        SHOP,
        &[
            ("use tabs and sign commits", vec![rule("Use tabs."), rule("Sign commits.")]),
            ("spaces", vec![rule("Use four spaces.")]),
        ],
    );
    assert!(
        recall(&sandbox, &[]).contains("Sign commits. Their words: “use tabs and sign commits”")
    );
    sandbox.ok(&[
        "link",
        &id_of(&sandbox, "Use four spaces."),
        "supersedes",
        &id_of(&sandbox, "Use tabs."),
    ]);
    let text = recall(&sandbox, &[]);
    assert!(text.contains("Sign commits.") && !text.contains("tabs"), "{text}");
}

#[test]
fn the_budget_is_kept_the_rest_is_counted_and_a_rebuild_changes_nothing() {
    let sandbox = crowded();
    for budget in [300, 2000, 7000] {
        let text = recall(&sandbox, &["--budget", &budget.to_string()]);
        let left_out = 1201 - text.matches("\n- it-").count();
        assert!(text.len() <= budget && text.len() + 200 > budget, "{}", text.len());
        assert!(
            text.contains(&format!("Left out: 1,{:03} hard rules (`heeded rules", left_out - 1000))
        );
    }
    assert_eq!(sandbox.json(&["recall", "-p", SHOP, "--budget", "1000000"])["left_out"], 0);
    let before = recall(&sandbox, &[]);
    sandbox.ok(&["reindex"]);
    assert_eq!(recall(&sandbox, &[]), before);
    assert_eq!(Conversation::new(&sandbox, "c", &[]).start(), before);
}

#[test]
fn a_prompt_brings_the_rules_that_match_it_once_and_again_after_compaction() {
    let sandbox = crowded();
    let conversation = Conversation::new(&sandbox, "c", &[]);
    assert!(!conversation.start().contains("Quokka"));
    assert_eq!(conversation.prompt("Update the module's changelog, and do it now."), "");
    let told = conversation.prompt("Migrate the quokkas.");
    assert!(told.contains("Quokka migrations") && !told.contains("photos"), "{told}");
    assert_eq!(conversation.prompt("Migrate the quokkas."), "");
    assert_eq!(conversation.prompt("What about m0?"), "", "the briefing held that one");

    let modules: Vec<_> = (900..950).map(|n| format!("m{n}")).collect();
    assert_eq!(conversation.prompt(&modules.join(" ")).matches("\n- it-").count(), 5);

    conversation.start();
    assert_eq!(conversation.prompt("Migrate the quokkas."), told);
}

#[test]
fn gemini_is_briefed_again_when_its_transcript_shows_a_compaction() {
    let sandbox = Sandbox::new();
    judged(&sandbox, "a", SHOP, &[("Tabs.", vec![rule("Indent with tabs.")])]);
    let conversation = Conversation::new(&sandbox, "c", &[]);
    let fire = |event| {
        let mut hook = sandbox.command(&["hook", "gemini"]);
        injected(&sandbox.output(&mut hook, &conversation.payload(event, "Go on.")).expect(0))
    };
    assert_eq!(fire("SessionStart"), "", "a resume would drop the prompt behind it");
    let briefing = fire("BeforeAgent");
    assert!(briefing.contains("Indent with tabs."));
    assert_eq!(fire("BeforeAgent"), "");
    conversation.holds(&["<state_snapshot>Nothing.</state_snapshot>"]);
    assert_eq!([fire("BeforeAgent"), fire("BeforeAgent")], [briefing, String::new()]);
}

#[test]
fn a_conversation_keeps_its_project_in_a_subfolder_and_is_briefed_afresh_in_another() {
    let sandbox = Sandbox::new();
    judged(&sandbox, "a", SHOP, &[("Tabs.", vec![rule("Indent with tabs.")])]);
    judged(&sandbox, "b", "/code/blog", &[("Blog.", vec![rule("Post on Fridays.")])]);
    let fire = |event: &str, cwd: &str| {
        let payload = json!({"hook_event_name": event, "session_id": "c", "cwd": cwd});
        let mut hook = sandbox.command(&["hook", "codex"]);
        injected(&sandbox.output(&mut hook, payload.to_string().as_bytes()))
    };
    let briefing = fire("SessionStart", SHOP);
    assert_eq!(fire("UserPromptSubmit", "/code/shop/src"), "");
    assert_eq!(fire("SessionStart", "/code/shop/src"), briefing);
    let moved = fire("UserPromptSubmit", "/code/blog");
    assert!(moved.contains("Fridays") && !moved.contains("tabs"), "{moved}");
}

#[test]
fn a_rule_said_many_times_takes_one_line() {
    let sandbox = Sandbox::new();
    let again = (0..120).map(|n| ("Lint.", vec![rule(&format!("Lint package {}.", n % 10))]));
    let first = ("Careful.", vec![rule("Never drop the database.")]);
    judged(&sandbox, "a", SHOP, &[first].into_iter().chain(again).collect::<Vec<_>>());
    let text = recall(&sandbox, &[]);
    assert!(text.matches("\n- it-").count() == 11 && text.contains("Never drop"), "{text}");
}

#[test]
fn a_committed_file_that_does_not_parse_is_named_wherever_rules_reach_an_agent() {
    let sandbox = Sandbox::new();
    sandbox.ok(&["projects", "--alias", "shop", SHOP]);
    judged(&sandbox, "a", SHOP, &[("Fridays.", vec![rule("Deploy on Fridays.")])]);
    sandbox.ok(&["weigh", &id_of(&sandbox, "Deploy on Fridays."), "retracted"]);
    let conversation = Conversation::new(&sandbox, "c", &[]);
    assert_eq!(conversation.start(), "");

    let change = sandbox.git(&["ls-files", "ledger/changes/*.yaml"]);
    for file in [change.trim(), "heeded.toml"] {
        let path = sandbox.ledger.join(file);
        std::fs::write(&path, read(&path) + "  why: \"never closed\n").unwrap();
        sandbox.git(&["commit", "-am", "Edit by hand"]);
        let agents = sandbox.write("AGENTS.md", "");
        sandbox.ok(&["export", "--to", &agents, "--project", SHOP]);
        for told in [conversation.prompt("Go on."), recall(&sandbox, &[]), read(agents)] {
            assert!(told.contains("may be out of date") && told.contains(file), "{told}");
        }
        assert_eq!(conversation.prompt("Go on."), "", "once is enough");
        sandbox.git(&["revert", "--no-edit", "HEAD"]);
        assert_eq!(recall(&sandbox, &[]), "");
    }
}

#[test]
fn a_subagent_is_briefed_and_what_it_hears_is_not_withheld_from_its_parent() {
    let sandbox = crowded();
    let fire = |event: &str, subagent: Option<&str>| {
        let payload = json!({
            "hook_event_name": event, "session_id": "c", "agent_id": subagent, "cwd": SHOP,
            "prompt": "Migrate the quokkas.",
        });
        let mut hook = sandbox.command(&["hook", "codex"]);
        injected(&sandbox.output(&mut hook, payload.to_string().as_bytes()))
    };
    let briefing = fire("SessionStart", None);
    assert_eq!(fire("SubagentStart", Some("helper")), briefing);
    let reminder = fire("UserPromptSubmit", Some("helper"));
    assert!(reminder.contains("Quokka") && !reminder.contains("changelog"), "{reminder}");
    assert_eq!(fire("UserPromptSubmit", None), reminder);
}

#[test]
fn rules_then_habits_then_the_newest_decisions_and_an_older_one_comes_when_touched() {
    let sandbox = Sandbox::new();
    let decided = |body: &str| with(rule(body), json!({"class": "decision"}));
    let mut turns = vec![
        ("Never amend.", vec![rule("Never amend.")]),
        ("Live.", vec![decided("Previews render live.")]),
    ];
    turns.extend((0..300).map(|n| ("Blue.", vec![decided(&format!("Button b{n} is blue."))])));
    turns.push((
        "Fix it.",
        vec![json!({"kind": "directive", "weight": "hard", "body": "Fix the cart."})],
    ));
    judged(&sandbox, "a", SHOP, &turns);
    for session in ["b", "c", "d"] {
        let habit = json!({
            "kind": "directive", "class": "habit", "weight": "hard", "topic": "draft",
            "body": "Open pull requests as drafts.",
        });
        judged(&sandbox, session, SHOP, &[("As a draft.", vec![habit])]);
    }
    let conversation = Conversation::new(&sandbox, "e", &[]);
    let text = conversation.start();
    let order = [
        "Never amend",
        "asked for in 3 conversations",
        "b299 ",
        "b280 ",
        "the cart",
        " decisions (`",
    ];
    assert!(order.map(|words| text.find(words).expect(words)).is_sorted(), "{text}");
    assert!(!text.contains("Button b9 ") && !text.contains("Previews"), "{text}");
    let reminder = conversation.prompt("Speed up the preview.");
    assert!(
        reminder.contains("decided") && reminder.contains("Previews render live."),
        "{reminder}"
    );
}
