//! The SQLite corpus of the earlier scripts.

use std::fs;

use rusqlite::Connection;
use rusqlite::types::Value as Cell;
use serde_json::{Value, json};

use crate::sandbox::{Sandbox, transcript};

const TABLES: &str = "
    CREATE TABLE prompts (id TEXT PRIMARY KEY, at, text_raw, text_clean, context, session, source_file, project);
    CREATE TABLE items (id TEXT PRIMARY KEY, prompt_id, kind, body, weight, status, status_reason, resolved_to, acked_at);
    CREATE TABLE links (item_id, other_item_id, relation);
    CREATE TABLE unrelated (x);";

/// The first two prompts are those of `transcript("s", ..)`, as the scripts stored them.
const SMALL: &str = "
    INSERT INTO prompts VALUES
        ('mp-1', 1772355600, 'Use tabs.', 'Use tabs!', '', 's', 's.jsonl', '/code/shop'),
        ('mp-2', 1772355720, '<command-name>/fix</command-name><command-args>it all</command-args>', NULL, NULL, 's', 's.jsonl', '/code/shop'),
        ('hp-3', '2026-02-01 08:00:00', 'Never judged.', NULL, 'Sure?', NULL, 'history.jsonl', NULL);
    INSERT INTO items VALUES
        ('it-tabs', 'mp-1', 'parameter', 'Use tabs.', 'hard', 'acted', NULL, 'indent=tabs', 1772355700),
        ('it-spaces', 'mp-1', 'parameter', 'Use spaces.', 'hard', 'open', NULL, NULL, NULL),
        ('it-dropped', 'mp-2', 'parameter', 'Use both.', 'hard', 'dropped', NULL, NULL, NULL),
        ('it-question', 'mp-2', 'question', '', 'hard', 'open', NULL, 'a=b', NULL),
        ('it-leaning', 'mp-2', 'preference', 'Short lines.', NULL, 'open', NULL, NULL, NULL),
        ('it-orphan', 'mp-deleted', 'thought', 'Alone.', 'retracted', 'open', NULL, NULL, NULL);
    INSERT INTO links VALUES
        ('it-tabs', 'it-spaces', 'supersedes'), ('it-tabs', 'it-spaces', 'conflicts_with'),
        ('it-spaces', 'it-tabs', 'conflicts_with'), ('it-tabs', 'it-nowhere', 'conflicts_with');
    CREATE VIEW live_parameters AS SELECT * FROM items WHERE kind = 'parameter' AND weight != 'retracted' AND status != 'acted';
    CREATE VIEW possibility_count AS SELECT count(*) FROM live_parameters WHERE weight = 'hard';";

fn database(sandbox: &Sandbox, sql: &str) -> Connection {
    let db = Connection::open(sandbox.root.join("ledger.sqlite3")).unwrap();
    db.execute_batch(&format!("{TABLES}{sql}")).unwrap();
    db
}

fn rows(db: &Connection, sql: &str) -> Vec<Vec<Value>> {
    let mut statement = db.prepare(sql).unwrap();
    let columns = statement.column_count();
    let cell = |cell| match cell {
        Cell::Integer(number) => json!(number),
        Cell::Text(text) => json!(text),
        _ => Value::Null,
    };
    let rows = statement.query_map([], |row| (0..columns).map(|n| row.get(n).map(cell)).collect());
    rows.unwrap().map(Result::unwrap).collect()
}

#[test]
fn twelve_thousand_prompts_come_across_row_for_row() {
    let sandbox = Sandbox::new();
    let db = database(&sandbox, "
        CREATE TEMP TABLE n AS WITH RECURSIVE n (i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i < 12499) SELECT i FROM n;
        CREATE TEMP TABLE odd AS SELECT key AS k, value AS text FROM json_each(
            '[\"yes\", \"1:1\", \"~\", \" lead\\n\\ttab \\r\\n\", \"日本語 🙂\", \"- [a]: #b\", \"''; DROP TABLE items; --\"]');
        INSERT INTO prompts SELECT iif(i % 9, 'mp-', 'hp-') || printf('%016x', i * 7919), 1700000000 + i * 40,
            text || iif(i % 5, ' ' || i, ''), 'Clean ' || i, 'Asked ' || i, 's' || (i / 50), (i / 50) || '.jsonl', 'project-' || (i % 7)
            FROM n JOIN odd ON k = i % 7;
        INSERT INTO items SELECT printf('it-%016x', p.rowid), p.id,
            CASE WHEN p.rowid <= 1500 THEN 'parameter' ELSE '[\"question\", \"directive\", \"thought\", \"correction\"]' ->> (p.rowid % 4) END,
            p.text_raw, iif(p.rowid <= 1200, 'hard', iif(p.rowid % 2, 'preference', 'retracted')),
            '[\"open\", \"acknowledged\", \"acted\", \"resolved\", \"dropped\", \"needs_review\"]' ->> (p.rowid % iif(p.rowid <= 1200, 4, 6)),
            iif(p.rowid % 5, NULL, 'no'), iif(p.rowid % 3, NULL, 'key=' || p.rowid), iif(p.rowid % 2, p.at + 9, NULL) FROM prompts p;
        INSERT INTO items SELECT 'it-second' || rowid, id, 'thought', 'Also.', 'preference', 'open', NULL, NULL, NULL FROM prompts WHERE rowid % 10 = 0;
        INSERT INTO links SELECT printf('it-%016x', i + 1), printf('it-%016x', i + 2001),
            '[\"conflicts_with\", \"supersedes\", \"depends_on\"]' ->> (i % 3) FROM n WHERE i < 300;");
    let report = sandbox.json(&["import", "ledger.sqlite3"]);
    assert_eq!(report["written"], 12_500 * 2 + 300);
    for (count, sql) in [
        (
            12_500,
            "SELECT id, at, text_raw, text_clean, context, session, source_file, project FROM prompts ORDER BY id",
        ),
        (
            13_750,
            "SELECT id, prompt_id, kind, body, weight, status, status_reason, resolved_to, acked_at FROM items ORDER BY id",
        ),
        (300, "SELECT item_id, other_item_id, relation FROM links ORDER BY 1"),
    ] {
        let (before, after) = (rows(&db, sql), sandbox.query(sql));
        assert_eq!((before.len(), after.len()), (count, count));
        for (before, after) in before.iter().zip(&after) {
            assert!(
                before.iter().eq(after.as_object().unwrap().values()),
                "{before:?} became {after}"
            );
        }
    }
    assert_eq!(sandbox.column("SELECT count FROM possibility_count"), ["1200"]);
    assert_eq!(sandbox.json(&["extract"]), json!([]));
}

#[test]
fn rows_that_break_todays_rules_come_across_and_the_views_are_explained() {
    let sandbox = Sandbox::new();
    drop(database(&sandbox, &format!("{SMALL} PRAGMA journal_mode = WAL;")));
    let state = || {
        (
            fs::read(sandbox.root.join("ledger.sqlite3")).unwrap(),
            fs::read_dir(&sandbox.root).unwrap().count(),
        )
    };
    let before = state();
    let dry_run = sandbox.json(&["import", "ledger.sqlite3", "--dry-run"]);
    let imported =
        sandbox.ok(&["import", "ledger.sqlite3"]).says("it-tabs conflicts_with it-nowhere");
    insta::assert_snapshot!(imported.stderr.split("Committed").next().unwrap(), @r#"
    Read 4 records in the user's role, in 1 file.
            4  imported
    Brought across 6 items and 4 links, under their own ids.
      it-leaning: kind was "preference", and is now parameter
      it-leaning: weight was missing, and is now preference
      mp-deleted: text_raw was missing, and is now a note that says so
    View                 Before      Now
    unacknowledged            4        4
    open_questions            1        1
    live_parameters           2        2
      -1: a parameter with the status dropped does not stand (it-dropped)
      -1: a standing item supersedes it (it-spaces)
      +1: a rule with the status acted still binds (it-tabs)
      +1: its kind was preference, which is read as parameter (it-leaning)
    possibility_count         2        1
      -1: a parameter with the status dropped does not stand (it-dropped)
      -1: a standing item supersedes it (it-spaces)
      +1: a rule with the status acted still binds (it-tabs)
    conflicts                 3        1
      -1: one of its items is missing (it-nowhere)
      the old view repeated 1 of its rows, which are listed once now
    "#);
    assert!(state() == before, "the database or its folder was written to");
    assert_eq!(sandbox.column("SELECT count(*) FROM items"), ["6"]);
    assert_eq!(sandbox.queue("id || ' ' || at"), ["hp-3 1769932800"]);
    let again = sandbox.json(&["import", "ledger.sqlite3"]);
    assert_eq!(
        (&again["written"], &again["legacy"][0]["views"]),
        (&json!(0), &dry_run["legacy"][0]["views"])
    );
}

#[test]
fn nothing_is_judged_again_whenever_the_transcripts_come() {
    let said = [
        "Use tabs.",
        "<command-name>/fix</command-name>\n<command-args>it all</command-args>",
        "Use tabs.",
    ];
    for order in [
        &[&["ledger.sqlite3"][..], &["s.jsonl"]][..],
        &[&["s.jsonl"], &["ledger.sqlite3"]],
        &[&["s.jsonl", "ledger.sqlite3"]],
    ] {
        let sandbox = Sandbox::new();
        database(&sandbox, SMALL);
        sandbox.write("s.jsonl", transcript("s", "/code/shop", &said));
        order.iter().for_each(|paths| drop(sandbox.ok(&[&["import"], *paths].concat())));
        assert_eq!(sandbox.queue("text_raw || ' ' || turn"), ["Never judged. 2", "Use tabs. 2"]);
        let judged = sandbox.column("SELECT id || ' ' || text_clean || ' ' || reply FROM prompts WHERE id IN ('mp-1', 'mp-2') ORDER BY id");
        assert_eq!(judged, ["mp-1 Use tabs! Reply 0.", "mp-2 it all Reply 1."]);
        assert_eq!(sandbox.column("SELECT prompt_id FROM items WHERE id = 'it-tabs'"), ["mp-1"]);
    }
}

#[test]
fn later_work_in_either_place_survives_a_second_import() {
    let sandbox = Sandbox::new();
    let db = database(&sandbox, SMALL);
    sandbox.ok(&["import", "ledger.sqlite3"]);
    sandbox.ok(&["weigh", "it-tabs", "preference"]);
    sandbox.ok(&["unlink", "it-tabs", "supersedes", "it-spaces"]);
    db.execute_batch("UPDATE items SET status = 'resolved' WHERE id = 'it-spaces'").unwrap();
    sandbox.ok(&["import", "ledger.sqlite3"]);
    let rules = sandbox.column("SELECT id || ' ' || weight || ' ' || status FROM live_parameters WHERE prompt_id = 'mp-1' ORDER BY id");
    assert_eq!(rules, ["it-spaces hard resolved", "it-tabs preference acted"]);
}

#[test]
fn an_excluded_projects_items_and_secrets_stay_out_of_git() {
    let sandbox = Sandbox::new();
    let key = "ghp_abcdefghijklmnopqrstuvwxyz0123456789";
    database(
        &sandbox,
        &format!(
            "{SMALL} UPDATE prompts SET text_raw = 'Use {key}' WHERE id = 'hp-3'; UPDATE items SET body = '{key}' WHERE id = 'it-orphan';"
        ),
    );
    sandbox.ok(&["projects", "--exclude", "/code/shop"]);
    assert_eq!(
        sandbox.json(&["import", "ledger.sqlite3"])["left_out"],
        json!({"excluded project": 2})
    );
    let everything = sandbox.git(&["log", "--patch"]);
    assert!(
        everything.contains("it-orphan")
            && !everything.contains("Use tabs")
            && !everything.contains(key)
    );
}

#[test]
fn another_database_is_named_as_such() {
    let sandbox = Sandbox::new();
    database(&sandbox, "DROP TABLE prompts");
    sandbox.fails(&["import", "ledger.sqlite3"]).says("has no table `prompts`");
    sandbox.write("cut.db", &fs::read(sandbox.root.join("ledger.sqlite3")).unwrap()[..150]);
    sandbox.fails(&["import", "cut.db"]).says("the database cannot be read");
}
