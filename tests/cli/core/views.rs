use serde_json::Value;

use crate::sandbox::Sandbox;

fn demo() -> Sandbox {
    let sandbox = Sandbox::empty();
    sandbox.ok(&["demo", "ledger"]);
    sandbox
}

fn bodies(rows: &Value) -> Vec<&str> {
    rows.as_array().unwrap().iter().map(|row| row["body"].as_str().unwrap_or("")).collect()
}

#[test]
fn filters_narrow_a_view_and_global_rules_count_everywhere() {
    let sandbox = demo();
    let pnpm = "Use pnpm; never run npm.";
    assert_eq!(
        bodies(&sandbox.json(&["rules", "--project", "lantern", "--until", "2026-10-06"])),
        ["Don't commit unless asked.", pnpm]
    );
    assert_eq!(bodies(&sandbox.json(&["rules", "--weight", "preference"])).len(), 1);
    assert_eq!(
        bodies(&sandbox.json(&["todo", "--since", "2026-11-01"])),
        ["The dark theme still has white scrollbars."]
    );
    assert_eq!(
        bodies(&sandbox.json(&["todo", "--all"])).len(),
        sandbox.query("SELECT id FROM unacknowledged WHERE class IS NOT 'habit' AND class IS NOT 'exception'").len()
    );
    sandbox
        .ok(&["rules", "--project", "nowhere", "--weight", "preference"])
        .says("heeded projects");
    insta::assert_snapshot!(sandbox.ok(&["projects"]), @r"
    last said   prompts  unjudged  rules  todo  questions  project
    2026-12-08        6         0      4     1          1  /home/dev/billing
    2026-12-01        8         0      4     1          1  /home/dev/lantern
    ");
}

#[test]
fn a_screen_of_rules_is_the_start_of_the_whole_list() {
    let sandbox = demo();
    sandbox.rules("at once", &["One.", "Two.", "One."]);
    let ids = |limit: usize| {
        let shown = sandbox.ok(&["rules", "--limit", &limit.to_string()]).stdout;
        Vec::from_iter(
            shown.lines().filter(|it| it.starts_with("it-")).map(|it| it[..11].to_owned()),
        )
    };
    let all = ids(100);
    assert_eq!(sandbox.json(&["status"])["rules"], all.len());
    (1..all.len()).for_each(|limit| assert_eq!(ids(limit), all[..limit]));
}

#[test]
fn tables_fit_a_narrow_terminal() {
    let sandbox = demo();
    for command in ["rules", "todo", "questions", "conflicts"] {
        let shown = sandbox.output(sandbox.command(&[command]).env("COLUMNS", "50"), b"").stdout;
        assert!(
            shown.lines().count() > 3 && shown.lines().all(|line| line.chars().count() <= 50),
            "{shown}"
        );
    }
}

#[test]
fn an_empty_view_says_what_to_type_next() {
    let sandbox = Sandbox::new();
    for command in ["rules", "todo", "questions", "conflicts", "projects", "extract", "status"] {
        sandbox.ok(&[command]).says("hint: ");
    }
    sandbox.say("s", &["Hi."]);
    sandbox.ok(&["rules"]).says("`heeded judge` reads the 1 unjudged prompt");
}

#[test]
fn search_takes_any_words() {
    let sandbox = Sandbox::new();
    sandbox.say(
        "s",
        &[
            "Never force-push to \"main\" OR release*",
            "预览请实时渲染",
            "テストを先に書いてください",
            "Café tests aren't NEAR(done)",
        ],
    );
    for (words, turn) in [
        ("force-push", 0),
        ("\"main", 0),
        ("OR", 0),
        ("release*", 0),
        ("实时", 1),
        ("テスト", 2),
        ("書いて", 2),
        ("cafe test", 3),
        ("aren't NEAR(", 3),
    ] {
        let hits = sandbox.json(&["search", words]);
        let ids: Vec<&str> =
            hits.as_array().unwrap().iter().map(|hit| hit["prompt_id"].as_str().unwrap()).collect();
        assert_eq!(
            ids,
            sandbox.column(&format!("SELECT id FROM prompts WHERE turn = {turn}")),
            "{words}"
        );
    }
    for words in ["时实", "*", "\"push force\""] {
        sandbox.ok(&["search", words]).says("Nothing has");
    }
}

#[test]
fn a_command_claims_no_more_than_it_does() {
    let sandbox = Sandbox::empty();
    sandbox.ok(&["init", "--dry-run"]).says("would start a ledger");
    sandbox.ok(&["init"]);
    sandbox.ok(&["init", "--dry-run", "--workflow"]).says("already").says("would be added");
    sandbox.ok(&["remember", "-w", "retracted", "Use tabs."]).says("binds nothing");
}
