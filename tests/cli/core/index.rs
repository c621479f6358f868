use std::fs;
use std::path::PathBuf;

use crate::sandbox::Sandbox;

fn newest_file(sandbox: &Sandbox, folder: &str) -> PathBuf {
    sandbox.ledger.join(sandbox.git(&["log", "-1", "--format=", "--name-only", "--", folder]))
}

#[test]
fn reverting_an_old_load_requeues_its_prompts() {
    let sandbox = Sandbox::new();
    let old = sandbox.rules("old", &["Use tabs.", "Use npm."]);
    let load = sandbox.git(&["rev-parse", "HEAD"]);
    sandbox.clock.set(sandbox.clock.get() + 86_400);
    let new = sandbox.rules("new", &["Use spaces."]);
    sandbox.ok(&["mark", &old[1], "acted"]);
    sandbox.ok(&["link", &new[0], "supersedes", &old[0]]);

    sandbox.git(&["revert", "--no-edit", &load]);
    assert_eq!(sandbox.column("SELECT body FROM items"), ["Use spaces."]);
    assert_eq!(sandbox.json(&["extract"]).as_array().unwrap().len(), 2);
    assert_eq!(sandbox.column("SELECT change FROM inert ORDER BY 1"), ["status", "supersedes"]);

    sandbox.git(&["revert", "--no-edit", "HEAD"]);
    assert_eq!(
        sandbox.column("SELECT body || status FROM live_parameters ORDER BY 1"),
        ["Use npm.acted", "Use spaces.open"]
    );
}

#[test]
fn a_missing_or_damaged_index_changes_no_answer() {
    let sandbox = Sandbox::new();
    sandbox.rules("s", &["Use tabs."]);
    let (before, index) = (sandbox.tables(), sandbox.ledger.join(".heeded/index.sqlite"));
    let whole = fs::read(&index).unwrap();
    let scribbled =
        [&whole[..whole.len() / 3], &vec![0x55; whole.len() - whole.len() / 3]].concat();
    for damage in [&b"not a database"[..], &[], &whole[..whole.len() / 2], &scribbled] {
        fs::write(&index, damage).unwrap();
        assert_eq!(sandbox.tables(), before);
    }
    fs::remove_dir_all(sandbox.ledger.join(".heeded")).unwrap();
    assert_eq!(sandbox.tables(), before);
    sandbox.ok(&["reindex"]);
    assert_eq!(sandbox.tables(), before);
    sandbox.assert_sound();
}

#[test]
fn a_hand_edit_counts_once_it_is_committed() {
    let sandbox = Sandbox::new();
    sandbox.rules("s", &["Use tabs."]);
    let file = newest_file(&sandbox, "ledger/items");
    let edited = fs::read_to_string(&file).unwrap().replace("weight: hard", "weight: Preference");
    fs::write(&file, format!("\u{feff}{}", edited.replace('\n', "\r\n"))).unwrap();
    for command in ["status", "reindex"] {
        sandbox.ok(&[command]).says("uncommitted");
    }
    assert_eq!(sandbox.column("SELECT weight FROM items"), ["hard"]);
    sandbox.git(&["commit", "-am", "Soften a rule"]);
    assert_eq!(sandbox.column("SELECT weight FROM items"), ["preference"]);
}

#[test]
fn a_change_is_read_in_any_letter_case() {
    let sandbox = Sandbox::new();
    sandbox.ok(&["mark", &sandbox.rules("s", &["Use tabs."])[0], "acted"]);
    let file = newest_file(&sandbox, "ledger/changes");
    let text = fs::read_to_string(&file).unwrap();
    fs::write(&file, text.replace("change: status", "change: STATUS").replace("acted", "Resolved"))
        .unwrap();
    sandbox.git(&["commit", "-am", "Shout"]);
    assert_eq!(sandbox.column("SELECT status FROM items"), ["resolved"]);
}

#[test]
fn a_broken_file_is_named_on_every_read_and_the_rest_answer() {
    let sandbox = Sandbox::new();
    sandbox.rules("a", &["Use tabs."]);
    sandbox.rules("b", &["Use pnpm."]);
    let file = newest_file(&sandbox, "ledger/items");
    let text = fs::read_to_string(&file).unwrap();
    let line = text.lines().position(|line| line.contains("weight:")).unwrap() + 1;
    fs::write(&file, text.replace("weight: hard", "weight: firm")).unwrap();
    sandbox.git(&["commit", "-am", "A slip"]);
    for _ in 0..2 {
        let output = sandbox
            .ok(&["rules"])
            .says(&format!(".yaml:{line}:"))
            .says("\"firm\" is not one of")
            .says("Use tabs.");
        assert!(!output.stdout.contains("pnpm"));
    }
}

#[test]
fn an_index_that_lost_a_table_is_rebuilt() {
    let sandbox = Sandbox::new();
    sandbox.rules("s", &["Use tabs."]);
    let index = rusqlite::Connection::open(sandbox.ledger.join(".heeded/index.sqlite")).unwrap();
    index.execute_batch("DROP TABLE items").unwrap();
    drop(index);
    assert_eq!(sandbox.column("SELECT body FROM live_parameters"), ["Use tabs."]);
}

#[test]
#[cfg(unix)]
fn a_run_that_has_paid_is_not_repeated_on_a_damaged_index() {
    let sandbox = Sandbox::new();
    sandbox.say("s", &["Use tabs.", "Use pnpm."]);
    let stand_in = r#"cat >request; echo call >>calls
        for file in ledger/.heeded/index.sqlite ledger/.heeded/index.sqlite-wal; do
            tr '\000-\377' x <$file 1<>$file
        done
        id=$(grep -o '"id":"[^"]*' request | head -n 1 | cut -c7-)
        echo '[{"prompt_id": "'$id'", "items": [{"kind": "thought", "body": "x", "weight": "hard"}]}]'"#;
    sandbox.run(&["judge", "--yes", "--limit", "1", "--model-command", stand_in]);
    assert_eq!(fs::read_to_string(sandbox.root.join("calls")).unwrap(), "call\n");
    assert_eq!(sandbox.column("SELECT count(*) FROM prompts"), ["2"]);
}

#[test]
fn a_query_can_only_read() {
    let sandbox = Sandbox::new();
    sandbox.rules("s", &["=Use tabs."]);
    for sql in [
        "DELETE FROM items",
        "WITH x AS (SELECT 1) DELETE FROM items RETURNING id",
        "CREATE TEMP TABLE t (x)",
        "ATTACH 'other' AS other",
        "VACUUM INTO 'other'",
        "PRAGMA user_version = 1",
        "SELECT load_extension('x')",
        "BEGIN",
        "SELECT 1; DELETE FROM items",
        "",
    ] {
        sandbox.fails(&["query", sql]).says("hint:");
    }
    assert!(!sandbox.root.join("other").exists());
    assert_eq!(sandbox.column("SELECT value FROM items, json_each('[7]');"), ["7"]);
    assert_eq!(
        sandbox.ok(&["query", "--csv", "SELECT body, -1 AS body FROM items"]).stdout,
        "body,body_2\n'=Use tabs.,-1\n"
    );
}
