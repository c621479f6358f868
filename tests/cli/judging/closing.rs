//! Classes, patterns and closings, from `load` and from a model.

use serde_json::{Value, json};

use super::server::{Server, answers};
use crate::sandbox::{Sandbox, transcript};

/// A ledger with one open directive, then two unjudged prompts: the item's id, and theirs.
fn asked() -> (Sandbox, String, Vec<String>) {
    let sandbox = Sandbox::new();
    let mut prompts = sandbox.say("a", &["Fix the cart.", "That works now.", "Thanks."]);
    sandbox.load(&json!([entry(&prompts.remove(0), "directive", json!([]))]), &[]).expect(0);
    let item = sandbox.column("SELECT id FROM items").remove(0);
    (sandbox, item, prompts)
}

fn entry(prompt: &str, kind: &str, closes: Value) -> Value {
    let item = json!({"kind": kind, "body": "Something.", "weight": "hard"});
    json!({"prompt_id": prompt, "items": [item], "closes": closes})
}

fn closer(prompt: &str, item: &str) -> Value {
    entry(prompt, "thought", json!([{"item_id": item, "status": "Acted", "evidence": "it works"}]))
}

/// The item's status and reason, which a rebuilt index must agree with.
#[track_caller]
fn state(sandbox: &Sandbox, item: &str) -> String {
    let sql = format!(
        "SELECT status || coalesce(': ' || status_reason, '') FROM items WHERE id = '{item}'"
    );
    let (state, tables) = (sandbox.column(&sql).remove(0), sandbox.tables());
    sandbox.ok(&["reindex"]);
    assert_eq!(sandbox.tables(), tables);
    state
}

#[test]
fn a_closing_lasts_as_long_as_its_judgement() {
    let (sandbox, item, prompts) = asked();
    let closing = json!([closer(&prompts[0], &item)]);
    assert_eq!(sandbox.load(&closing, &[]).expect(0).json()["closed"], 1);
    assert_eq!(state(&sandbox, &item), "acted: it works");
    assert_eq!(sandbox.load(&closing, &[]).expect(0).json()["written"], 0);
    sandbox.git(&["revert", "--no-edit", "HEAD"]);
    assert_eq!(state(&sandbox, &item), "open");

    sandbox.load(&closing, &[]).expect(0);
    let without = json!([entry(&prompts[0], "thought", json!(null))]);
    sandbox.load(&without, &[]).expect(1).says("--replace");
    sandbox.load(&without, &["--replace"]).expect(0);
    assert_eq!(state(&sandbox, &item), "open");
    sandbox.ok(&["undo"]);
    assert_eq!(state(&sandbox, &item), "acted: it works");
    sandbox.ok(&["check"]);
}

#[test]
fn the_persons_mark_wins_before_and_after() {
    let (sandbox, item, prompts) = asked();
    sandbox.ok(&["mark", &item, "acknowledged"]);
    sandbox.load(&json!([closer(&prompts[0], &item)]), &[]).expect(0);
    assert_eq!(state(&sandbox, &item), "acknowledged");

    let (sandbox, item, prompts) = asked();
    sandbox.load(&json!([closer(&prompts[0], &item)]), &[]).expect(0);
    sandbox.ok(&["mark", &item, "open"]);
    sandbox.load(&json!([closer(&prompts[1], &item)]), &[]).expect(0);
    assert_eq!(state(&sandbox, &item), "open");
}

#[test]
fn a_reviewer_vetoes_a_closing_with_keep() {
    let (sandbox, item, prompts) = asked();
    let closing = json!([closer(&prompts[0], &item)]);
    sandbox.load(&closing, &[]).expect(0);
    let path = format!("ledger/{}", sandbox.git(&["show", "--name-only", "--format="]).trim());
    let file = std::fs::read_to_string(sandbox.root.join(&path)).unwrap();
    let about = file.lines().find(|line| line.contains("about: Something.")).unwrap();
    let keep = about.replace("about: Something.", "keep: true");
    sandbox.write(&path, file.replace(about, &format!("{about}\n{keep}")));
    sandbox.git(&["commit", "-am", "Keep it open"]);
    assert_eq!(sandbox.load(&closing, &[]).expect(0).json()["written"], 0);
    assert_eq!(state(&sandbox, &item), "open");
}

#[test]
fn an_entry_may_close_an_item_of_the_same_load() {
    let (first, item, _) = asked();
    let sandbox = Sandbox::new();
    let prompts = sandbox.say("a", &["Fix the cart.", "That works now."]);
    let entries = json!([closer(&prompts[1], &item), entry(&prompts[0], "directive", json!([]))]);
    sandbox.load(&entries, &[]).expect(0);
    assert_eq!([state(&first, &item), state(&sandbox, &item)], ["open", "acted: it works"]);
}

#[test]
fn an_entry_may_close_an_item_that_a_large_load_has_put_in_a_file_already() {
    let (_, item, _) = asked();
    let (sandbox, said) = (Sandbox::new(), Vec::from_iter((0..4000).map(|n| format!("Step {n}."))));
    let said = Vec::from_iter(["Fix the cart."].into_iter().chain(said.iter().map(String::as_str)));
    let mut prompts = sandbox.say("a", &said);
    let last = closer(&prompts.pop().unwrap(), &item);
    let entries = prompts.iter().map(|prompt| entry(prompt, "directive", json!([]))).chain([last]);
    assert_eq!(sandbox.load(&entries.collect(), &[]).expect(0).json()["closed"], 1);
}

#[test]
fn classes_and_patterns_reach_the_index() {
    let sandbox = Sandbox::new();
    let amend =
        json!([{"command": "git commit", "with": ["--amend"], "example": "git commit --amend"}]);
    sandbox.meant(
        "a",
        &[
            ("Don't amend.", json!({"broken_by": amend})),
            ("Live.", json!({"class": "Decision"})),
            ("As a draft.", json!({"kind": "directive", "class": "habit"})),
            ("Fix it.", json!({"kind": "directive"})),
        ],
    );
    let rows = sandbox.query("SELECT class, broken_by FROM items_said ORDER BY at");
    let classes = Value::from_iter(rows.iter().map(|row| row["class"].clone()));
    assert_eq!(classes, json!(["rule", "decision", "habit", null]));
    assert_eq!(rows[0]["broken_by"].as_str().unwrap().parse::<Value>().unwrap(), amend);
}

#[test]
fn every_wrong_class_pattern_and_closing_is_named_and_nothing_is_written() {
    let sandbox = Sandbox::new();
    let p = sandbox.say("a", &["Use tabs.", "Two.", "Three.", "Fix it."]);
    sandbox.ok(&["import", &sandbox.write("b.jsonl", transcript("b", "/code/blog", &["Post."]))]);
    let blog = sandbox.column("SELECT id FROM prompts WHERE session = 'b'").remove(0);
    let known = [(&p[0], "parameter"), (&p[3], "directive"), (&blog, "directive")];
    sandbox
        .load(&known.iter().map(|(id, kind)| entry(id, kind, json!([]))).collect(), &[])
        .expect(0);
    let mut closes: Vec<Value> = (known.iter())
        .map(|(id, _)| {
            sandbox.column(&format!("SELECT id FROM items WHERE prompt_id = '{id}'")).remove(0)
        })
        .chain(["it-none".to_owned()])
        .map(|id| json!({"item_id": id, "status": "acted", "evidence": "done"}))
        .collect();
    closes.push(json!({"item_id": "it-none", "status": "dropped"}));
    let item = |kind, field: &str, value: Value| json!({"kind": kind, "body": "B.", "weight": "hard", field: value});
    let items = json!([
        item("parameter", "class", json!("habit")),
        item("directive", "class", json!("decision")),
        item("question", "class", json!("rule")),
        item("directive", "broken_by", json!([{"tool": "x"}])),
        item(
            "parameter",
            "broken_by",
            json!([{}, {"command": "rm"}, {"command": "rm", "example": "ls"}, {"regex": "."}])
        ),
    ]);
    let head = sandbox.git(&["rev-parse", "HEAD"]);
    let entries =
        json!([{"prompt_id": p[1], "items": items}, entry(&p[2], "thought", closes.into())]);
    let faults = sandbox.load(&entries, &[]).expect(1).stderr;
    insta::assert_snapshot!(faults.replace(&p[1], "two").replace(&p[2], "three"), @r#"
    two: items[0].class: habit is only for a directive, and this is a parameter
    two: items[1].class: decision is only for a parameter, and this is a directive
    two: items[2].class: rule is only for a parameter, and this is a question
    two: items[3].broken_by: is only for a parameter, and this is a directive
    two: items[4].broken_by[3]: unknown field `regex`, expected one of `command`, `with`, `without`, `branch`, `unless_after`, `path`, `adds`, `tool`, `example`
    two: items[4].broken_by[0]: the pattern is empty: it needs `command`, `path`, `adds` or `tool`
    two: items[4].broken_by[1]: `command` needs an `example`: a shell line that the pattern matches
    two: items[4].broken_by[2]: the pattern does not match its example, "ls"
    three: closes[4].status: "dropped" is not one of acted, resolved
    three: closes[4].evidence: is missing or blank
    three: closes[0].item_id: it-4dac448e8f47896b is a parameter, which stands until the person retracts it
    three: closes[1].item_id: it-bfaa193984249e8b was not said before this prompt, and only an earlier item can be closed
    three: closes[2].item_id: it-c044ae87cb3b51d8 belongs to another project
    three: closes[3].item_id: it-none is unknown: no item in the ledger has it
    error: 14 faults; nothing was written
    hint: Mend them, and load the file again.
    "#);
    assert_eq!(sandbox.git(&["rev-parse", "HEAD"]), head);
}

#[test]
fn each_call_may_close_what_the_ledger_and_the_calls_before_it_left_open() {
    let (sandbox, item, _) = asked();
    sandbox.ok(&[
        "import",
        &sandbox.write("b.jsonl", transcript("b", "/code/blog", &["Post.", "Posted."])),
    ]);
    let server = Server::new(|call| {
        let (id, open) =
            (call.prompts[0]["id"].as_str().unwrap(), call.prompts[0]["open"].as_array());
        let closes = (open
            .into_iter()
            .flatten()
            .map(|item| &item["item_id"])
            .chain([&json!("it-invented")]))
        .map(|id| json!({"item_id": id, "status": "acted", "evidence": "done"}))
        .collect();
        answers(vec![entry(id, "directive", closes)])
    });
    let report = sandbox.judged(&server, &["--jobs", "2", "--batch-size", "1"]);
    assert_eq!((&report["calls"], &report["closed"]), (&json!(4), &json!(3)));
    assert_eq!(state(&sandbox, &item), "acted: done");
    assert_eq!(
        sandbox.column("SELECT text_raw FROM unacknowledged ORDER BY 1"),
        ["Posted.", "Thanks."]
    );
}

#[test]
fn where_a_project_is_cut_for_the_jobs_the_call_before_the_cut_sees_how_it_went_on() {
    let sandbox = Sandbox::new();
    sandbox.say_many(2);
    let server = Server::obliging();
    sandbox.judged(&server, &["--jobs", "2", "--batch-size", "1"]);
    let first = server.calls().into_iter().find(|call| call.words() == ["Rule 0."]).unwrap();
    assert_eq!(first.prompts[0]["afterwards"], json!(["Rule 1. → Reply 1."]));
}

#[test]
fn a_faulty_pattern_from_a_model_costs_neither_the_rule_nor_a_call() {
    let sandbox = Sandbox::new();
    sandbox.say_many(1);
    let server = Server::new(|call| {
        let mut entries = call.rules();
        entries[0]["items"][0]["broken_by"] =
            json!([{"regex": "."}, {"command": "rm", "example": "ls"}, {"tool": ["merge"]}]);
        answers(entries)
    });
    assert_eq!(sandbox.judged(&server, &[])["calls"], 1);
    assert_eq!(
        sandbox.column("SELECT broken_by FROM live_parameters"),
        [r#"[{"tool":["merge"]}]"#]
    );
}

#[test]
fn review_lists_what_is_closed_and_what_is_open_again() {
    let (sandbox, item, prompts) = asked();
    sandbox.load(&json!([closer(&prompts[0], &item)]), &[]).expect(0);
    let review = || sandbox.ok(&["review", "HEAD~1..HEAD"]).stdout;
    assert!(
        review().contains("Closed by a judge") && review().contains("it works"),
        "{}",
        review()
    );
    sandbox.git(&["revert", "--no-edit", "HEAD"]);
    assert!(review().contains("Closings taken back"), "{}", review());
}

#[test]
fn a_purge_takes_the_items_words_out_of_its_closing() {
    let (sandbox, item, _) = asked();
    sandbox.ok(&["reword", &item, "Mend the zebra."]);
    let later = transcript("b", "/code/shop", &["Works."]).replace("2026-03", "2026-04");
    sandbox.ok(&["import", &sandbox.write("b.jsonl", later)]);
    let prompt = sandbox.column("SELECT id FROM prompts WHERE session = 'b'").remove(0);
    sandbox.load(&json!([closer(&prompt, &item)]), &[]).expect(0);
    let first =
        sandbox.column(&format!("SELECT prompt_id FROM items WHERE id = '{item}'")).remove(0);
    sandbox.ok(&["purge", &first, "--yes"]);
    assert!(!sandbox.git(&["cat-file", "--batch-all-objects", "--batch"]).contains("zebra"));
    assert_eq!(sandbox.column("SELECT prompt_id FROM items"), [prompt]);
    sandbox.ok(&["check"]);
}
