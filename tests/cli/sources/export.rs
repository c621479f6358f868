//! `export --format`: everything out again.

use std::fs;

use rusqlite::Connection;
use serde_json::{Value, json};

use crate::sandbox::Sandbox;

const RULES: [&str; 5] = [
    "=HYPERLINK(\"http://example.com\")",
    "- a list,\nover \"two\" lines",
    "@home +1",
    "Use tabs. 🙂",
    "Use spaces.",
];

/// Five rules, of which one is superseded and one dropped, and a prompt that is not judged.
fn filled() -> Sandbox {
    let sandbox = Sandbox::new();
    let ids = sandbox.rules("a", &RULES);
    sandbox.say("b", &["Not judged."]);
    sandbox.ok(&["link", &ids[3], "supersedes", &ids[4]]);
    sandbox.ok(&["link", &ids[0], "conflicts_with", &ids[1]]);
    sandbox.ok(&["mark", &ids[2], "dropped", "--reason", "+no"]);
    sandbox
}

fn sorted(rows: &[Value]) -> Vec<String> {
    let mut rows: Vec<String> = rows.iter().map(Value::to_string).collect();
    rows.sort();
    rows
}

fn sheet(text: &[u8]) -> Vec<Vec<String>> {
    let rows = csv::ReaderBuilder::new().has_headers(false).from_reader(text).into_deserialize();
    rows.map(Result::unwrap).collect()
}

#[test]
fn json_holds_every_table_as_a_query_shows_it() {
    let sandbox = filled();
    let export = sandbox.ok(&["export", "--format", "json"]).json();
    let sizes: Vec<String> = export
        .as_object()
        .unwrap()
        .iter()
        .map(|(table, rows)| {
            let rows = rows.as_array().unwrap();
            assert_eq!(sorted(rows), sorted(&sandbox.query(&format!("SELECT * FROM {table}"))));
            format!("{table} {}", rows.len())
        })
        .collect();
    assert_eq!(
        sizes.join(", "),
        "prompts 6, prompt_ids 6, judgements 5, items 5, links 2, changes 3, skills 0, skill_events 0, breaches 0"
    );
    assert_eq!(
        sandbox.ok(&["export", "--format", "JSON", "--table", "links"]).json(),
        export["links"]
    );
    assert_eq!(
        sandbox.ok(&["export", "--format", "json", "--at", "HEAD~3"]).json()["links"],
        json!([])
    );
}

#[test]
fn no_csv_cell_is_a_formula() {
    let sandbox = filled();
    let mut sheets = vec![sheet(sandbox.ok(&["export", "--format", "csv"]).stdout.as_bytes())];
    let text = sheets[0][0].iter().position(|name| name == "text_raw").unwrap();
    let said: Vec<&str> = sheets[0][1..].iter().map(|row| row[text].as_str()).collect();
    let quoted = |n: usize| format!("'{}", RULES[n]);
    assert_eq!(said, [&quoted(0), "Not judged.", &quoted(1), &quoted(2), RULES[3], RULES[4]]);

    assert_eq!(sandbox.json(&["export", "--format", "csv", "--output", "tables"])["rows"], 27);
    let files = fs::read_dir(sandbox.root.join("tables")).unwrap();
    sheets.extend(files.map(|file| sheet(&fs::read(file.unwrap().path()).unwrap())));
    assert_eq!(sheets.iter().filter(|sheet| !sheet.is_empty()).count(), 10);
    let formulas: Vec<_> = sheets
        .iter()
        .flatten()
        .flatten()
        .filter(|cell| cell.starts_with(['=', '+', '-', '@']))
        .collect();
    assert_eq!(formulas, [""; 0]);
}

#[test]
fn the_database_answers_the_five_views_and_can_be_imported() {
    let sandbox = filled();
    sandbox.write("out.db", "an earlier export");
    sandbox.ok(&["export", "--format", "sqlite", "-o", "out.db"]);
    let (db, other) = (Connection::open(sandbox.root.join("out.db")).unwrap(), Sandbox::new());
    let report = other.json(&["import", sandbox.root.join("out.db").to_str().unwrap()]);
    for sql in [
        "SELECT id || status FROM unacknowledged ORDER BY 1",
        "SELECT count(*) || '' FROM open_questions",
        "SELECT id || text_raw || context || project FROM live_parameters ORDER BY 1",
        "SELECT count || '' FROM possibility_count",
        "SELECT item_id || other_body || settled FROM conflicts",
    ] {
        let mut statement = db.prepare(sql).unwrap();
        let rows: Vec<String> =
            statement.query_map([], |row| row.get(0)).unwrap().map(Result::unwrap).collect();
        assert!(!rows.is_empty(), "{sql}");
        assert_eq!((sandbox.column(sql), other.column(sql)), (rows.clone(), rows), "{sql}");
    }
    assert!(
        report["legacy"][0]["views"]
            .as_array()
            .unwrap()
            .iter()
            .all(|view| view["differences"] == json!([]))
    );
    let private = "SELECT count(*) FROM sqlite_schema WHERE type = 'table' AND name GLOB '_*'";
    assert_eq!(db.query_row(private, [], |row| row.get::<_, i64>(0)).unwrap(), 0);
}

#[test]
fn a_failed_export_leaves_the_earlier_file() {
    let sandbox = Sandbox::new();
    let path = sandbox.write("out.db", "earlier");
    sandbox
        .fails(&["export", "--format", "sqlite", "--table", "items", "-o", &path])
        .says("every table");
    assert_eq!(fs::read_to_string(path).unwrap(), "earlier");
    sandbox
        .fails(&["export", "--format", "json", "-o", "nowhere/out.json"])
        .says("nowhere/out.json");
    sandbox.run(&["export"]).expect(2).says("--format");
    sandbox.run(&["export", "--format", "json", "--project", "shop"]).expect(2);
}

#[test]
fn a_closed_pipe_is_no_error() {
    let sandbox = Sandbox::new();
    sandbox.say("a", &[&"A long prompt. ".repeat(5000)]);
    let export = |format| ["export", "--format", format];
    for args in [export("csv"), export("json"), ["query", "--csv", "SELECT * FROM prompts"]] {
        let (reader, closed) = std::io::pipe().unwrap();
        drop(reader);
        let output = sandbox.command(&args).stdout(closed).output().unwrap();
        assert!(output.status.success() && output.stderr.is_empty(), "{args:?}: {output:?}");
    }
}

#[test]
fn breaches_go_out_and_classes_and_patterns_come_back() {
    let (sandbox, other) = (Sandbox::empty(), Sandbox::new());
    sandbox.ok(&["demo", sandbox.ledger.to_str().unwrap()]);
    let breaches = sandbox.query("SELECT * FROM breaches ORDER BY at, id");
    assert!(!breaches.is_empty());
    assert_eq!(sandbox.ok(&["export", "--format", "json"]).json()["breaches"], json!(breaches));

    let path = sandbox.root.join("out.db").display().to_string();
    sandbox.ok(&["export", "--format", "sqlite", "-o", &path]);
    other.ok(&["import", &path]);
    let items = "SELECT id, class, broken_by FROM items ORDER BY id";
    assert_eq!(other.query(items), sandbox.query(items));
    other.ok(&["check"]);
}
