use std::collections::BTreeMap;
use std::fs;

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;
use serde_json::{Map, Value, json};

use crate::sandbox::{Sandbox, transcript};

/// More cases than the default: `PROPTEST_CASES=200 cargo test properties`.
fn config(cases: u32, seed: u64) -> ProptestConfig {
    let cases = std::env::var("PROPTEST_CASES").map_or(cases, |cases| cases.parse().unwrap());
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(seed),
        max_shrink_iters: 200,
        failure_persistence: None,
        ..Default::default()
    }
}

#[derive(Clone, Copy, Debug)]
enum Operation {
    Import,
    Load,
    DropNoise,
    Remember,
    Mark,
    Weigh,
    Scope,
    Reword,
    Link,
    Unlink,
    Restore,
    Alias,
    Skill,
    Undo,
    Revert,
    Merge,
}

/// An operation, two choices that it makes, and whether it goes to a branch.
type Step = (Operation, Index, Index, bool);

/// Every sequence has a revert and a merge, with other steps before and after them.
fn sequences() -> impl Strategy<Value = Vec<Step>> {
    use Operation::*;
    let step = |operations: &'static [Operation]| {
        let parts = (prop::sample::select(operations), any::<Index>(), any::<Index>());
        (parts, prop::bool::weighted(0.3))
            .prop_map(|((kind, a, b), on_branch)| (kind, a, b, on_branch))
    };
    let some = || {
        let operations = &[
            Import, Load, Load, Load, DropNoise, Remember, Mark, Weigh, Scope, Reword, Link, Link,
            Unlink, Restore, Alias, Skill, Undo, Revert,
        ];
        prop::collection::vec(step(operations), 1..7)
    };
    let on_branch = step(&[Load, Mark, Remember]).prop_map(|(kind, a, b, _)| (kind, a, b, true));
    (some(), on_branch, step(&[Revert]), some(), step(&[Merge]), some()).prop_map(
        |(a, branch, revert, b, merge, c)| [a, vec![branch, revert], b, vec![merge], c].concat(),
    )
}

fn rows(sandbox: &Sandbox, sql: &str) -> Vec<Map<String, Value>> {
    heeded::Ledger::open(&sandbox.ledger).unwrap().query(sql).unwrap()
}

/// Every row of every public table and view.
fn answers(sandbox: &Sandbox) -> BTreeMap<String, Vec<String>> {
    let mut ledger = heeded::Ledger::open(&sandbox.ledger).unwrap();
    let names = "SELECT name FROM sqlite_schema WHERE type IN ('table', 'view') AND name NOT GLOB '_*' AND name NOT GLOB 'sqlite_*'";
    let answer = |table: Value| {
        let name = table["name"].as_str().unwrap().to_owned();
        let rows: Vec<Value> = ledger.query(&format!("SELECT * FROM {name}")).unwrap();
        let mut rows: Vec<String> = rows.iter().map(Value::to_string).collect();
        rows.sort();
        (name, rows)
    };
    rows(sandbox, names).into_iter().map(Value::Object).map(answer).collect()
}

/// Many operations are refused or change nothing, which is part of the test.
fn operate(sandbox: &Sandbox, (operation, a, b, on_branch): &Step) {
    let pick = |sql: &str, n: &Index| match rows(sandbox, &format!("{sql} ORDER BY 1")) {
        found if found.is_empty() => "none".to_owned(),
        found => n.get(&found).values().next().unwrap().as_str().unwrap().to_owned(),
    };
    let item = |n| pick("SELECT id FROM items", n);
    let prompt = |n| pick("SELECT id FROM prompts", n);
    let commit = |n: &Index| {
        let commits = sandbox.git(&["rev-list", "--no-merges", "--min-parents=1", "HEAD"]);
        (*n.get(&Vec::from_iter(commits.lines()))).to_owned()
    };
    let branch: &[&str] = if *on_branch { &["--branch", "side"] } else { &[] };
    let run = |args: &[&str]| {
        let output = sandbox.run(&[args, branch].concat());
        assert!(output.code < 2, "{args:?}: {output}");
    };
    match operation {
        Operation::Import => {
            let (session, folder) = a.get(&[
                ("a", "/srv/shop"),
                ("b", "/srv/shop/web"),
                ("c", "/srv/blog"),
                ("d", "/code/shop"),
            ]);
            let text = transcript(session, folder, &["Tabs.", "Supervisor loop tick", "Spaces."]);
            let lines: String = text.split_inclusive('\n').take(1 + b.index(6)).collect();
            run(&["import", &sandbox.write(&format!("{session}.jsonl"), lines)]);
        }
        Operation::Load => {
            let rule = |body, to| json!({"kind": "parameter", "body": body, "weight": "hard", "resolved_to": to});
            let task = |class| json!({"kind": "directive", "body": "Do.", "weight": "hard", "class": class, "topic": "t"});
            let drop = json!({"kind": "thought", "body": "x", "weight": "retracted", "status": "dropped", "status_reason": "x"});
            let open = pick("SELECT id FROM items WHERE kind = 'directive'", a);
            let entries = [
                json!({"items": [rule("A", "k=a")], "text_clean": "Cleaned."}),
                json!({"items": [rule("A", "k = a"), rule("B", "k=b")]}),
                json!({"items": [drop]}),
                json!({"items": [task(None), task(Some("habit"))]}),
                json!({"items": [task(Some("exception"))]}),
                json!({"items": [task(None)], "closes": [{"item_id": open, "status": "acted", "evidence": "x"}]}),
            ];
            let mut entry = b.get(&entries).clone();
            entry["prompt_id"] = prompt(a).into();
            sandbox.load(&json!([entry]), &[&["--replace"], branch].concat());
        }
        Operation::DropNoise => run(&["drop-noise"]),
        Operation::Remember => run(&["remember", a.get::<&str>(&["A", "One."]), "--global"]),
        Operation::Mark => {
            run(&["mark", &item(a), b.get::<&str>(&["acted", "dropped", "open"]), "--reason", "x"])
        }
        Operation::Weigh => {
            run(&["weigh", &item(a), b.get::<&str>(&["retracted", "preference", "hard"])])
        }
        Operation::Scope => run(&["scope", &item(a), b.get::<&str>(&["global", "project"])]),
        Operation::Reword => run(&["reword", &item(a), b.get::<&str>(&["A", "Two."])]),
        Operation::Link => run(&["link", &item(a), "supersedes", &item(b)]),
        Operation::Unlink => run(&[
            "unlink",
            &pick("SELECT item_id FROM links", a),
            "supersedes",
            &pick("SELECT other_item_id FROM links", a),
        ]),
        Operation::Restore => run(&["restore", &prompt(a)]),
        Operation::Alias => {
            run(&["projects", "--alias", "store", a.get::<&str>(&["/code/shop", "/srv/blog"])])
        }
        Operation::Skill => {
            let file = sandbox
                .write("ports/SKILL.md", "---\nname: ports\ndescription: Ports.\n---\nUse port 0.");
            run(&["skill", "import", &file]);
            run(b.get::<&[&str]>(&[
                &["skill", "record", "ports", "win"],
                &["skill", "quarantine", "ports", "--reason", "x"],
            ]));
        }
        Operation::Undo => run(&["undo", &commit(a), "--yes"]),
        Operation::Revert => {
            if sandbox.try_git(&["revert", "--no-edit", &commit(a)]).code != 0 {
                sandbox.try_git(&["revert", "--abort"]);
            }
        }
        Operation::Merge => match sandbox.try_git(&["merge", "--no-edit", "side"]).code {
            0 => drop(sandbox.git(&["branch", "-d", "side"])),
            _ => drop(sandbox.try_git(&["merge", "--abort"])),
        },
    }
}

/// Four tests of 25 sequences each, so that they run side by side.
fn the_incremental_index_equals_a_rebuilt_one(seed: u64) {
    proptest!(config(25, seed), |(steps in sequences())| {
        let sandbox = Sandbox::new();
        sandbox.rules("first", &["One.", "Two.", "One."]);
        steps.iter().for_each(|step| operate(&sandbox, step));
        let incremental = answers(&sandbox);
        // A date makes it group the sayings afresh, where it otherwise goes by what the index noted.
        prop_assert_eq!(sandbox.json(&["rules"]), sandbox.json(&["rules", "--since", "1971-01-01"]));
        fs::remove_dir_all(sandbox.ledger.join(".heeded")).unwrap();
        prop_assert_eq!(answers(&sandbox), incremental);
        sandbox.assert_sound();
    });
}

#[test]
fn incremental_equals_rebuilt_1() {
    the_incremental_index_equals_a_rebuilt_one(1);
}

#[test]
fn incremental_equals_rebuilt_2() {
    the_incremental_index_equals_a_rebuilt_one(2);
}

#[test]
fn incremental_equals_rebuilt_3() {
    the_incremental_index_equals_a_rebuilt_one(3);
}

#[test]
fn incremental_equals_rebuilt_4() {
    the_incremental_index_equals_a_rebuilt_one(4);
}

proptest! {
    #![proptest_config(config(4, 7))]

    #[test]
    fn any_words_come_back_exactly(texts in prop::collection::vec("(\\PC|[\\x00-\\x20:#'\"*&!|>-]|yes|~){0,12}[a-z][ \n]{0,2}", 100)) {
        let sandbox = Sandbox::new();
        sandbox.rules("s", &texts.iter().map(String::as_str).collect::<Vec<_>>());
        fs::remove_dir_all(sandbox.ledger.join(".heeded")).unwrap();
        prop_assert_eq!(&sandbox.column("SELECT text_raw FROM prompts ORDER BY turn"), &texts);
        prop_assert_eq!(&sandbox.column("SELECT body FROM live_parameters ORDER BY at"), &texts);
    }
}
