//! Ledgers that are already out there. A fixture and its answers never change: if a test here
//! fails, the code needs a migration.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use serde_json::{Map, Value};
use walkdir::WalkDir;

use crate::sandbox::Sandbox;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// A ledger of whatever is at `paths` in the project's `folder`, committed by plain git.
fn committed(folder: &str, paths: &[&str]) -> Sandbox {
    let (sandbox, folder) = (Sandbox::empty(), Path::new(ROOT).join(folder));
    for file in paths.iter().flat_map(|path| WalkDir::new(folder.join(path))).map(Result::unwrap) {
        if file.file_type().is_file() {
            let path = Path::new("ledger").join(file.path().strip_prefix(&folder).unwrap());
            sandbox.write(path.to_str().unwrap(), fs::read(file.path()).unwrap());
        }
    }
    sandbox.git(&["init"]);
    sandbox.git(&["add", "."]);
    sandbox.git(&["commit", "-m", "Copy"]);
    sandbox
}

#[test]
fn format_1_gives_the_answers_that_it_was_released_with() {
    let sandbox = committed("tests/fixtures/format-1", &[""]);
    let answers: BTreeMap<String, Vec<Map<String, Value>>> =
        serde_json::from_str(include_str!("../../fixtures/format-1.json")).unwrap();
    for (sql, expected) in answers {
        let rows = sandbox.query(&sql);
        assert_eq!(rows.len(), expected.len(), "{sql}");
        for wanted in expected {
            // A later release may add columns.
            let agrees = |row: &Value| wanted.iter().all(|(key, cell)| row.get(key) == Some(cell));
            assert!(rows.iter().any(agrees), "{sql} lacks {wanted:?}");
        }
    }
    sandbox.ok(&["check"]).says("0 errors");
    sandbox.ok(&["librarian", "report"]).says("- refused    match-the-lockfile");
    sandbox.fails(&["skill", "accept", "pr-0c9448a1"]);
    sandbox.ok(&["skill", "accept", "pr-4647238b"]);
    sandbox.ok(&["skill", "show", "flaky-port-tests"]).says("Close the listener first.");
    sandbox.assert_sound();
}

#[test]
fn the_sample_at_the_top_is_the_demo_and_takes_no_writes() {
    let paths = ["heeded.toml", "LIBRARIAN.md", "ledger", "canon", "quarantine", "candidates"];
    let (sample, demo) = (committed("", &paths), Sandbox::empty());
    demo.ok(&["demo", "ledger"]);
    for view in [&["rules"][..], &["todo"], &["questions"], &["conflicts"], &["skill", "stub"]] {
        assert_eq!(sample.ok(view).stdout, demo.ok(view).stdout);
    }
    sample.ok(&["check"]).says("0 errors, 0 warnings");
    sample.fails(&["remember", "Something private."]).says("read-only");
}
