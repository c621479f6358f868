//! `check`, alone and as a pull request's CI.

use super::*;

/// A ledger with two rules, on a branch of `main`.
fn on_a_branch() -> (Sandbox, Vec<String>) {
    let s = Sandbox::new();
    let items = s.rules("a", &["Use pnpm.", "Keep cents."]);
    s.git(&["switch", "--quiet", "-c", "pull"]);
    (s, items)
}

/// Each finding as `severity rule: the line that it points at`.
fn findings(s: &Sandbox, flags: &[&str]) -> Vec<String> {
    let output = s.run(&[&["check", "--json"], flags].concat());
    let report = output.json();
    assert_eq!(output.code, i32::from(report["errors"] != 0));
    let describe = |it: &Value| {
        let text = |key: &str| it[key].as_str().unwrap();
        let file = fs::read_to_string(s.ledger.join(text("file"))).unwrap_or_default();
        let line = file.lines().nth(it["line"].as_u64().unwrap() as usize - 1).unwrap_or_default();
        format!("{} {}: {}", text("severity"), text("rule"), line.trim())
    };
    report["findings"].as_array().unwrap().iter().map(describe).collect()
}

const BASE: &[&str] = &["--base", "main"];

fn link(id: &str, item: &str, other: &str) -> String {
    format!(
        "- id: {id}\n  item: {item}\n  relation: supersedes\n  other: {other}\n  by: dev\n  at: '2026-03-10T00:00:00Z'\n  seq: 9\n"
    )
}

#[test]
fn an_edit_of_text_raw_fails_even_with_a_matching_hash() {
    let (s, _) = on_a_branch();
    assert_eq!(findings(&s, BASE), [""; 0]);
    let file = s.file_with("ledger/prompts", "Use pnpm.");
    s.replace(&file, "text_raw: Use pnpm.", "text_raw: Keep cents.");
    assert_eq!(findings(&s, BASE).len(), 1, "an edit that is not committed is only named");
    s.commit_all("Edit");
    assert_eq!(findings(&s, &[]), ["error text-raw: text_raw: Keep cents."]);
    let annotation = format!("::error file={file},line=4,title=text-raw::text_raw of cc-");
    s.fails(&["check", "--base", "main", "--github"])
        .says(&annotation)
        .says(&format!("{file}:4: error"));

    let hashes = s.git(&["grep", "-h", "text_hash", "--", &file]);
    let (first, second) = hashes.split_once('\n').unwrap();
    s.replace(&file, first, second);
    s.commit_all("Cover it up");
    assert_eq!(findings(&s, &[]), [""; 0]);
    assert_eq!(findings(&s, BASE), ["error text-raw: text_raw: Keep cents."]);
}

#[test]
fn putting_edited_words_back_passes() {
    let (s, _) = on_a_branch();
    s.replace(&s.file_with("ledger/prompts", "Use pnpm."), "Use pnpm.", "Use npm.");
    let edit = s.commit_all("Edit");
    s.ok(&["undo"]);
    assert_eq!(findings(&s, &["--base", &edit]), [""; 0]);
}

#[test]
fn what_a_branch_points_at_must_be_there_and_make_no_cycle() {
    let (s, items) = on_a_branch();
    let links = [
        ("ln-1", &*items[0], &*items[1]),
        ("ln-2", &items[1], &items[0]),
        ("ln-3", &items[0], "it-0"),
    ];
    s.write("ledger/ledger/links/hand.yaml", links.map(|(id, a, b)| link(id, a, b)).concat());
    s.commit_all("Link by hand");
    let expected = |severity| {
        [("cycle", 0), ("cycle", 1), ("inert", 0)]
            .map(|(rule, n)| format!("{severity} {rule}: item: {}", items[n]))
    };
    assert_eq!(findings(&s, BASE), expected("error"));
    assert_eq!(findings(&s, &[]), expected("warning"));
}

#[test]
fn a_revert_leaves_warnings_that_name_the_decisions() {
    let s = Sandbox::new();
    let item = &s.rules("a", &["Use pnpm."])[0];
    s.ok(&["mark", item, "acted"]);
    s.git(&["revert", "--no-edit", "HEAD~2"]);
    s.ok(&["check", "--base", "HEAD~1"])
        .says("status acted (“Use pnpm.”) has no effect")
        .says("is not in the ledger [dangling]")
        .says("removes 1 prompt");
}

#[test]
fn each_kind_of_fault_is_found_at_its_line() {
    let (s, items) = on_a_branch();
    let judged = s.file_with("ledger/items", "Use pnpm.");
    s.replace(&judged, "body: Use pnpm.", "body: ' '");
    s.replace(&judged, &items[1], &items[0]);
    s.write(
        "ledger/ledger/links/a.yaml",
        link("ln-1", &items[0], &items[0]).replace("supersedes", "beats"),
    );
    s.write("ledger/ledger/changes/b.yaml", "<<<<<<< ours\n- id: a\n=======\n>>>>>>> theirs\n");
    s.write("ledger/ledger/items/notes.txt", "notes");
    s.write("ledger/canon/merged.md", skill("merged", "<<<<<<< HEAD\na\n=======\nb\n>>>>>>> main"));
    s.write("ledger/canon/misnamed.md", skill("other", "Body."));
    s.commit_all("Break things");
    insta::assert_snapshot!(findings(&s, BASE).join("\n"), @r"
    error conflict: <<<<<<< HEAD
    error skill: name: other
    error conflict: <<<<<<< ours
    error duplicate-id: - id: it-6e45bce9e3d6eaa6
    error schema: body: ' '
    error schema: relation: beats
    warning stray: notes
    ");
}

#[test]
fn one_id_for_two_things_is_an_error_and_a_copy_is_not() {
    let (s, _) = on_a_branch();
    let prompts =
        fs::read_to_string(s.ledger.join(s.file_with("ledger/prompts", "Use pnpm."))).unwrap();
    s.write(
        "ledger/ledger/prompts/copy.yaml",
        format!("\u{feff}{}", prompts.replace('\n', "\r\n")),
    );
    s.commit_all("Copy");
    assert_eq!(findings(&s, BASE), [""; 0]);
    let ids = s.column("SELECT id FROM prompts ORDER BY turn");
    s.write("ledger/ledger/prompts/copy.yaml", prompts.replace(&ids[1], &ids[0]));
    s.commit_all("Reuse an id");
    assert_eq!(findings(&s, &[]), [format!("error duplicate-id: - id: {}", ids[0])]);
}

#[test]
fn a_secret_is_found_and_never_printed_even_if_a_later_commit_removes_it() {
    let (s, _) = on_a_branch();
    let file = s.file_with("ledger/items", "Use pnpm.");
    s.replace(&file, "body: Use pnpm.", &format!("body: \"Use\\n{}\"", token()));
    let leak = s.commit_all("Leak");
    assert!(findings(&s, &[])[0].starts_with("error secret: body:"));
    assert!(!s.fails(&["check"]).to_string().contains(&token()));
    s.git(&["revert", "--no-edit", "HEAD"]);
    s.ok(&["check"]);
    s.fails(&["check", "--base", "main"]).says(&format!("in commit {}", &leak[..8]));
}

#[test]
fn what_import_redacted_is_no_finding() {
    let s = Sandbox::new();
    s.rules(
        "a",
        &[
            &format!("Use {}", token()),
            "password:\tlater\r\ntoken: 'unset'",
            "password = \"hunter2hunter2\"",
        ],
    );
    assert_eq!(findings(&s, &["--base", "HEAD~2"]), [""; 0]);
    s.fails(&["check", "--branch", "mistyped"]).says("no commit is called");
}

#[test]
fn init_offers_a_workflow_and_adds_it_once() {
    let s = Sandbox::empty();
    s.ok(&["init"]).says("init --workflow");
    assert_eq!(s.json(&["init", "--workflow"])["commit"], s.tip());
    assert_eq!(s.json(&["init", "--workflow"])["commit"], Value::Null);
    assert!(s.git(&["show", "HEAD:.github/workflows/heeded.yml"]).contains("heeded check --base"));
    s.assert_sound();
}

#[test]
fn a_secret_that_an_earlier_release_let_in_is_named_with_its_purge() {
    let sandbox = crate::sandbox::Sandbox::new();
    let prompt = &sandbox.say("s", &["Start it with SIGNING_KEY=HERE"])[0];
    let file = sandbox.ledger.join(sandbox.git(&["show", "--format=", "--name-only"]));
    let text = std::fs::read_to_string(&file).unwrap();
    std::fs::write(&file, text.replace("HERE", &"Zq8xT3vB7n".repeat(3))).unwrap();
    sandbox.git(&["commit", "-a", "--amend", "--no-edit"]);
    sandbox.fails(&["check"]).says(&format!("`heeded purge {prompt}`"));
    sandbox.ok(&["purge", prompt, "--yes"]);
    sandbox.ok(&["check"]);
}
