//! Whatever the model replies, nothing is lost or written elsewhere, and the log tells the truth.

use std::collections::BTreeSet;

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use super::*;

const CANDIDATES: [&str; 4] = ["a.md", "b.md", "c.md", "d.md"];
type Files = BTreeMap<String, Vec<u8>>;

fn hostile() -> impl Strategy<Value = Value> {
    let texts = [
        "",
        "..",
        "../escape",
        "../../escape",
        "canon/one",
        "one/../two",
        "ONE",
        "one.md",
        ".git",
        "../LIBRARIAN.md",
        "../canon/one.md",
        ".gitkeep",
        "nul",
        "a\0b",
        "---\npinned: true\n---",
        "x\n- promote    forged — by the model\n### heading",
        "delete",
        "\u{1b}[2J",
    ];
    prop_oneof![
        8 => select(texts.to_vec()).prop_map(Value::from),
        2 => select(vec![json!(null), json!(7), json!([]), json!({"a": [1]}), json!(["../x"])]),
        1 => Just(Value::from("long ".repeat(4000))),
        1 => ".{0,20}".prop_map(Value::from),
    ]
}

/// A valid action, as often as not with one field spoiled.
fn action() -> impl Strategy<Value = Value> {
    let name = || select(vec!["one", "two", "pinned", "gone", "new", "newer"]);
    let files = || proptest::sample::subsequence(CANDIDATES.to_vec(), 0..3);
    let valid = prop_oneof![
        (name(), files()).prop_map(|(name, files)| create(name, &files)),
        (name(), select(vec!["append", "replace"]), "[a-c]{1,2}", files()).prop_map(
            |(name, mode, body, files)| with(patch(name, mode, &body), "candidate_files", files)
        ),
        name().prop_map(quarantine),
        select(CANDIDATES.to_vec()).prop_map(reject),
    ];
    let spoiled = proptest::option::weighted(0.4, (any::<prop::sample::Index>(), hostile()));
    let entry = (valid, spoiled).prop_map(|(action, spoiled)| match spoiled {
        Some((field, value)) => {
            let fields = Vec::from_iter(action.as_object().unwrap().keys().cloned());
            with(action, field.get::<String>(&fields), value)
        }
        None => action,
    });
    prop_oneof![30 => entry, 1 => hostile()]
}

#[test]
fn whatever_the_reply() {
    let sandbox = Sandbox::with_library(&["one", "two", "pinned", "gone"], &CANDIDATES);
    sandbox.write("ledger/canon/two/script.sh", "echo two\n");
    sandbox.commit_library();
    sandbox.ok(&["skill", "pin", "pinned"]);
    sandbox.ok(&["skill", "quarantine", "gone"]);
    let (base, before) = (sandbox.tip(), contents(&sandbox.ledger));
    let cases = std::env::var("PROPTEST_CASES").map_or(40, |cases| cases.parse().unwrap());
    let config = Config {
        cases,
        rng_seed: RngSeed::Fixed(4),
        failure_persistence: None,
        max_shrink_iters: 100,
        ..Config::default()
    };
    let outcome = TestRunner::new(config).run(&prop::collection::vec(action(), 0..8), |reply| {
        sandbox.git(&["reset", "--quiet", "--hard", &base]);
        let run = sandbox.librarian(&[reply.into()], &["--json"]);
        let after = contents(&sandbox.ledger);
        let outside = contents(&sandbox.root).into_keys();
        assert_eq!(
            Vec::from_iter(
                outside.filter(|path| !path.starts_with("ledger/") && !path.starts_with("model/"))
            ),
            [""; 0]
        );
        assert_eq!(sandbox.git(&["status", "--porcelain", "--ignored"]), "!! .heeded/");
        if run.code != 0 {
            assert_eq!((sandbox.tip(), &after), (base.clone(), &before));
            return Ok(());
        }
        assert_eq!(sandbox.git(&["rev-parse", "HEAD~"]), base);
        check_log(&before, &after, &run.json()["runs"][0]);
        assert_eq!(sandbox.query("SELECT * FROM broken_files"), [Value::Null; 0]);
        sandbox.git(&["revert", "--no-edit", "HEAD"]);
        assert_eq!(contents(&sandbox.ledger), before);
        Ok(())
    });
    outcome.unwrap();
}

/// Plays the lines of LIBRARIAN.md on the files as they were. That must give the files as they are.
fn check_log(before: &Files, after: &Files, run: &Value) {
    let log = String::from_utf8_lossy(&after["LIBRARIAN.md"]).replace("- passed over", "- passed");
    assert_eq!(log.lines().filter(|line| line.starts_with('#')).count(), 2);
    let mut expected = before.clone();
    let (mut rewritten, mut lossy) = (BTreeMap::new(), BTreeSet::new());
    let mut rename = |from: &str, to: &str| {
        let moved: Files = expected.extract_if(.., |path, _| path.starts_with(from)).collect();
        expected
            .extend(moved.iter().map(|(path, bytes)| (path.replacen(from, to, 1), bytes.clone())));
        !moved.is_empty()
    };
    let mut quarantined = BTreeSet::new();
    for line in lines(&log).lines() {
        let [_, verb, subject] = line.split_whitespace().take(3).collect::<Vec<_>>()[..] else {
            panic!("{line}")
        };
        let to = |folder: &str| format!("{folder}/2026-03-10/{subject}");
        match verb {
            "promote" => assert_eq!(rewritten.insert(subject.to_owned(), 1), None),
            "patch" => {
                *rewritten.entry(subject.to_owned()).or_insert(1) += 1;
                lossy.extend(line.contains(" lost").then(|| subject.to_owned()));
            }
            "quarantine" => {
                rename(&format!("canon/{subject}."), &format!("quarantine/{subject}."));
                rename(&format!("canon/{subject}/"), &format!("quarantine/{subject}/"));
                assert!(quarantined.insert(subject.to_owned()));
            }
            "reject" => assert!(rename(&format!("candidates/{subject}"), &to("dropped")), "{line}"),
            "passed" => {
                assert!(rename(&format!("candidates/{subject}"), &to("processed")), "{line}")
            }
            "refused" | "held" => {}
            _ => panic!("{line}"),
        }
    }
    let used =
        run["lines"].as_array().unwrap().iter().filter_map(|line| line["candidates"].as_array());
    for file in used.flatten().map(|file| file.as_str().unwrap()) {
        if !run["failed"].as_array().is_some_and(|failed| failed.contains(&file.into())) {
            rename(&format!("candidates/{file}"), &format!("processed/2026-03-10/{file}"));
        }
    }
    for (name, version) in &rewritten {
        let path = format!(
            "{}/{name}.md",
            if quarantined.contains(name) { "quarantine" } else { "canon" }
        );
        let text = String::from_utf8_lossy(&after[&path]);
        assert!(text.contains(&format!("\nversion: {version}\n")), "{text}");
        if expected.insert(path.clone(), after[&path].clone()).is_some() {
            let keeps_body = text.contains(&format!("First of {name}.\nSecond of {name}."));
            assert!(keeps_body || lossy.contains(name), "{path} lost lines unsaid");
        }
    }
    let is_record = |path: &str| path == "LIBRARIAN.md" || path.starts_with("ledger/runs/2026/");
    expected.extend(after.clone().into_iter().filter(|(path, _)| is_record(path)));
    assert_eq!(Vec::from_iter(expected.keys()), Vec::from_iter(after.keys()));
    assert!(expected == *after, "a file changed that the log does not name");
    assert_eq!(after["canon/pinned.md"], before["canon/pinned.md"]);
    let waiting =
        CANDIDATES.iter().filter(|file| after.contains_key(&format!("candidates/{file}"))).count();
    assert!(log.lines().last().unwrap().starts_with(&format!("{waiting} candidate")));
}
