//! Ways of using git that are not the default. heeded serves each, or refuses it by name.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::Stdio;

use crate::sandbox::Sandbox;

#[test]
fn another_object_or_ref_format_is_refused_by_name() {
    for (flag, name) in
        [("--object-format=sha256", "sha256"), ("--ref-format=reftable", "reftable")]
    {
        let sandbox = Sandbox::empty();
        fs::create_dir(&sandbox.ledger).unwrap();
        if sandbox.try_git(&["init", flag]).code != 0 {
            println!("skipped {flag}, which this git lacks");
            continue;
        }
        let refused = sandbox.fails(&["init"]).says(&format!("format is {name}"));
        assert!(!refused.stderr.contains("fsck"), "{refused}");
        sandbox.assert_sound();
    }
}

#[test]
fn a_filter_is_refused_before_any_word_reaches_git() {
    for attributes in [".gitattributes", "ledger/prompts/.gitattributes", ".git/info/attributes"] {
        let sandbox = Sandbox::new();
        if attributes.starts_with(".git/") {
            sandbox.git(&["config", "filter.crypt.clean", "cat"]);
        }
        sandbox.write(&format!("ledger/{attributes}"), "*.yaml filter=crypt\n");
        let before = sandbox.git(&["count-objects"]);
        sandbox.fails(&["remember", "The merger is secret.", "--global"]).says("filter \"crypt\"");
        assert_eq!(sandbox.git(&["count-objects"]), before);

        sandbox.write(&format!("ledger/{attributes}"), "*.png filter=crypt\n");
        sandbox.ok(&["remember", "Use tabs.", "--global"]);
    }
}

#[test]
fn an_ignored_folder_gets_a_repository_of_its_own() {
    let mut sandbox = Sandbox::empty();
    sandbox.write("ledger/.gitignore", "/private/\n");
    sandbox.git(&["init", "-q"]);
    sandbox.ledger.push("private/notes");
    sandbox.ok(&["init"]);
    assert_eq!(sandbox.git(&["rev-parse", "--show-prefix"]), "");
}

#[test]
fn what_a_sparse_checkout_leaves_out_is_no_edit() {
    for (index, can_write) in [("--no-sparse-index", true), ("--sparse-index", false)] {
        let sandbox = Sandbox::new();
        sandbox.rules("s", &["Use tabs."]);
        if sandbox.try_git(&["sparse-checkout", "set", "--cone", index, "canon"]).code != 0 {
            println!("skipped {index}, which this git lacks");
            continue;
        }
        sandbox.ok(&["check"]).says("0 errors, 0 warnings");
        match can_write {
            true => sandbox.ok(&["remember", "Use pnpm.", "--global"]),
            false => sandbox.fails(&["remember", "Use pnpm.", "--global"]).says("sparse index"),
        };
        sandbox.assert_sound();
    }
}

#[test]
fn a_write_says_that_it_waits_for_another() {
    let sandbox = Sandbox::new();
    let lock = fs::File::open(sandbox.ledger.join(".git/heeded/lock")).unwrap();
    lock.lock().unwrap();
    let mut write = sandbox.command(&["remember", "Use tabs.", "--global"]);
    let mut write = write.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    let mut said = BufReader::new(write.stderr.take().unwrap()).lines();
    assert!(said.next().unwrap().unwrap().starts_with("Waiting for another heeded"));
    drop(lock);
    assert!(write.wait().unwrap().success());
}
