//! Rules, decisions, habits and open work, as the lists give them.

use serde_json::{Value, json};

use crate::sandbox::Sandbox;

fn asked(sandbox: &Sandbox, session: &str) -> String {
    let habit = json!({"kind": "directive", "class": "habit", "topic": "Draft-PR", "body": "Open pull requests as drafts."});
    sandbox.meant(session, &[("Fix it and open a draft.", habit)]).remove(0)
}

fn decided(setting: &str) -> Value {
    json!({"class": "decision", "resolved_to": setting})
}

fn field(rows: &Value, name: &str) -> Vec<Value> {
    rows.as_array().unwrap().iter().map(|row| row[name].clone()).collect()
}

#[test]
fn three_conversations_make_a_habit_which_binds_nothing_until_it_is_made_a_rule() {
    let sandbox = Sandbox::new();
    let again = json!({"kind": "directive", "class": "habit", "topic": "draft-pr"});
    sandbox.meant("a", &[("As a draft.", again.clone()), ("Draft again.", again)]);
    asked(&sandbox, "b");
    assert_eq!(sandbox.json(&["habits"]), json!([]));
    let id = asked(&sandbox, "c");
    assert_eq!(field(&sandbox.json(&["habits"]), "conversations"), [3]);
    sandbox.ok(&["habits"]).says("asked for in 3 conversations");
    for list in [&["rules"][..], &["todo"], &["todo", "--all"], &["habits", "-p", "blog"]] {
        assert_eq!(sandbox.json(list), json!([]), "{list:?}");
    }
    let rule = sandbox.json(&["remember", "--from-item", &id])["id"].clone();
    let made = sandbox.column("SELECT body || weight || project FROM live_parameters");
    assert_eq!(made, ["Open pull requests as drafts.hard/code/shop"]);
    assert_eq!(sandbox.json(&["habits"]), json!([]));
    sandbox.ok(&["retract", rule.as_str().unwrap()]);
    assert_eq!(sandbox.rows_in("habits"), 1);
}

#[test]
fn a_dropped_habit_stays_dropped_until_it_is_restored() {
    let sandbox = Sandbox::new();
    let ids = ["a", "b", "c", "d"].map(|session| asked(&sandbox, session));
    sandbox.ok(&["mark", &ids[0], "dropped", "--only", "-r", "misread"]);
    assert_eq!(sandbox.column("SELECT conversations FROM habits"), ["3"]);
    sandbox.ok(&["mark", &ids[3], "dropped", "-r", "no longer"]);
    let _ = ["e", "f", "g"].map(|session| asked(&sandbox, session));
    assert_eq!(sandbox.rows_in("habits"), 0);
    sandbox.ok(&["restore", &ids[3]]);
    assert_eq!(sandbox.column("SELECT conversations FROM habits"), ["6"]);
}

#[test]
fn an_exception_is_no_work_and_ends_no_rule() {
    let sandbox = Sandbox::new();
    let once = json!({"kind": "directive", "class": "exception", "topic": "main"});
    let ids = sandbox.meant(
        "a",
        &[("Never push to main.", json!({"topic": "main"})), ("Push this one to main.", once)],
    );
    sandbox.fails(&["link", &ids[1], "supersedes", &ids[0]]).says("exception");
    sandbox.fails(&["remember", "--from-item", &ids[1]]).says("exception");
    assert_eq!(
        (sandbox.rows_in("live_parameters"), sandbox.json(&["status"])["todo"].clone()),
        (1, json!(0))
    );
}

#[test]
fn a_reversed_decision_never_looks_current() {
    let sandbox = Sandbox::new();
    let ids = sandbox.meant(
        "a",
        &[
            ("Preview live.", decided("preview=live")),
            ("Preview on save.", decided("Preview = save")),
        ],
    );
    let pairs = || sandbox.column("SELECT item_id || later_item_id FROM later_differs");
    assert_eq!(pairs(), [ids.concat()]);
    for command in [&["rules"][..], &["search", "live"], &["show", &ids[0]]] {
        sandbox.ok(command).says("differs").says(&ids[1][..11]);
    }
    sandbox.ok(&["status"]).says("1 differs from a later one");
    assert_eq!(field(&sandbox.json(&["rules"]), "later_differs")[1]["id"], ids[1]);

    for settle in [
        &["triage", "--both-stand", &ids[0], &ids[1]][..],
        &["link", &ids[1], "supersedes", &ids[0]],
        &["retract", &ids[1]],
    ] {
        sandbox.ok(settle);
        assert_eq!(pairs(), [""; 0], "{settle:?}");
        sandbox.ok(&["undo"]);
    }
    let again = sandbox.json(&[
        "remember",
        "Live after all.",
        "-p",
        "shop",
        "--resolved-to",
        "preview=live",
    ]);
    assert_eq!(pairs(), [format!("{}{}", ids[1], again["id"].as_str().unwrap())]);
}

#[test]
fn rules_come_first_and_decisions_by_subject() {
    let sandbox = Sandbox::new();
    let about = |topic: &str| json!({"class": "decision", "topic": topic});
    sandbox.meant(
        "a",
        &[
            ("Never amend.", json!({})),
            ("Dark by default.", about("theme")),
            ("Live.", decided("preview=live")),
            ("Blue accents.", about("Theme")),
        ],
    );
    let ids = regex::Regex::new("it-[0-9a-f]{8}").unwrap();
    insta::assert_snapshot!(ids.replace_all(&sandbox.ok(&["rules"]).stdout, "ID"), @r"
    ID  hard  Never amend.
                       2026-03-01 · shop · “Never amend.”

    Decisions
    ID  theme    Blue accents.
                          2026-03-01 · shop · “Blue accents.”
    ID           Dark by default.
                          2026-03-01 · shop · “Dark by default.”
    ID  preview  Live.
                          2026-03-01 · shop · “Live.”
    ");
    assert_eq!(field(&sandbox.json(&["rules", "--class", "rule"]), "body"), ["Never amend."]);
    assert_eq!(field(&sandbox.json(&["rules", "--topic", "theme"]), "class"), ["decision"; 2]);
}

#[test]
fn search_puts_what_is_live_first_and_says_what_became_of_the_rest() {
    let sandbox = Sandbox::new();
    let junk = json!({"kind": "thought", "weight": "retracted", "status": "dropped", "status_reason": "junk"});
    let ids = sandbox.meant(
        "a",
        &[
            ("Cache junk.", junk),
            ("Cache.", json!({})),
            ("Cache it.", json!({})),
            ("Clear the cache.", json!({"kind": "directive", "status": "acted"})),
            ("Never cache what a signed-in user sees.", json!({})),
            ("Never cache what a signed-in user sees.", json!({})),
        ],
    );
    sandbox.ok(&["retract", &ids[1]]);
    sandbox.ok(&["link", &ids[4], "supersedes", &ids[2]]);
    let fates = field(&sandbox.json(&["search", "cache"]), "fate");
    assert_eq!(fates, ["live", "live", "acted", "superseded", "retracted", "dropped"]);
    let shown = sandbox
        .ok(&["search", "cache"])
        .says("rule, retracted")
        .says(&format!("superseded by {}", &ids[4][..11]));
    assert!(
        shown.stdout.matches("live rule").count() == 1 && !shown.stdout.contains("junk"),
        "{shown}"
    );
    sandbox.ok(&["search", "junk"]).says("--dropped");
    sandbox.ok(&["search", "junk", "--dropped"]).says("prompt, dropped");
}

#[test]
fn old_work_fades_from_the_list_and_stays_in_the_data() {
    let sandbox = Sandbox::new();
    let said = json!([
        {"text": "Old work.", "at": "2025-11-01T09:00:00Z"},
        {"text": "New work.", "at": "2026-03-05T09:00:00Z"},
    ]);
    sandbox.ok(&["import", &sandbox.write("said.json", said.to_string())]);
    let entry = |prompt: &Value| {
        let item = |kind| json!({"kind": kind, "body": prompt["text_raw"], "weight": "hard"});
        json!({"prompt_id": prompt["id"], "items": [item("directive"), item("question")]})
    };
    sandbox
        .load(&sandbox.query("SELECT * FROM prompts").iter().map(entry).collect(), &[])
        .expect(0);
    for (list, days_later) in [("todo", 0), ("questions", 400)] {
        sandbox.clock.set(sandbox.clock.get() + days_later * 86_400);
        assert!(!sandbox.ok(&[list]).says("New work").says("1 older").stdout.contains("Old work"));
        sandbox.ok(&[list, "--older"]).says("Old work");
        assert_eq!(field(&sandbox.json(&[list]), "body"), ["New work.", "Old work."]);
    }
}
