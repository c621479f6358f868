//! A ledger in each state that git can leave it in: every command works, or refuses with the cause.

use super::*;

const READS: [&[&str]; 5] =
    [&["log"], &["review"], &["check"], &["rules"], &["rules", "--at", "today"]];

/// A published ledger with one rule, and that rule's id.
fn published() -> (Sandbox, String, String) {
    let s = Sandbox::new();
    let item = s.rules("a", &["Use pnpm."]).remove(0);
    let remote = s.publish();
    (s, item, remote)
}

#[track_caller]
fn assert_writes_are_refused(s: &Sandbox, item: &str, cause: &str) {
    let state = || (s.tip(), s.git(&["status", "--porcelain"]), s.git(&["diff"]), s.tables());
    let before = state();
    for read in READS {
        s.ok(read);
    }
    for write in [&["undo"][..], &["sync"], &["purge", item, "--yes"], &["mark", item, "acted"]] {
        s.fails(write).says(cause);
    }
    s.ok(&["mark", item, "acted", "--branch", "aside"]);
    assert_eq!(state(), before);
}

#[test]
fn in_the_middle_of_a_merge_or_a_rebase() {
    for operation in ["merge", "rebase"] {
        let (s, item, _) = published();
        s.git(&["branch", "other"]);
        for branch in ["other", "main"] {
            s.git(&["switch", "--quiet", branch]);
            s.write("ledger/canon/both.md", skill("both", branch));
            s.commit_all(branch);
        }
        s.try_git(&[operation, "other"]).expect(1);
        assert_writes_are_refused(&s, &item, &format!("middle of a git {operation}"));
        s.ok(&["check"])
            .says(&format!("canon/both.md:1: warning: is part of an unfinished git {operation}"));
        s.git(&[operation, "--abort"]);
        s.ok(&["sync"]);
        s.assert_sound();
    }
}

#[test]
fn on_a_detached_head() {
    let (s, item, _) = published();
    s.git(&["switch", "--quiet", "--detach"]);
    assert_writes_are_refused(&s, &item, "detached HEAD");
    s.ok(&["check", "--base", "HEAD~2"]);
}

#[test]
fn in_a_shallow_clone() {
    let (a, item, remote) = published();
    let s = Sandbox::empty();
    a.git(&[
        "clone",
        "--quiet",
        "--depth=1",
        "-b",
        "main",
        &format!("file://{remote}"),
        s.ledger.to_str().unwrap(),
    ]);
    assert_eq!(s.tables(), a.tables());
    for needs_history in
        [&["undo"][..], &["review"], &["purge", &item, "--yes"], &["rules", "--at", "2026-03-01"]]
    {
        s.fails(needs_history).says("shallow clone").says("--unshallow");
    }
    for works in [
        &["log"][..],
        &["check"],
        &["show", &item],
        &["mark", &item, "acted"],
        &["review"],
        &["undo"],
    ] {
        s.ok(works);
    }
    a.rules("b", &["Keep cents."]);
    for clone in [&a, &s, &a] {
        clone.ok(&["sync"]);
    }
    assert_eq!((s.tables(), s.live().len()), (a.tables(), 2));
    s.assert_sound();
}

#[test]
fn checked_out_with_autocrlf() {
    let (a, item, remote) = published();
    a.rules("lines", &["One\r\ntwo\nthree"]);
    a.ok(&["sync"]);
    let s = Sandbox::empty();
    s.write("home/.gitconfig", "[core]\nautocrlf = true\n");
    s.ok(&["init", "--from", &remote]);
    assert!(fs::read_to_string(s.ledger.join("heeded.toml")).unwrap().contains("\r\n"));
    s.ok(&["check"]).says("0 errors, 0 warnings");
    a.replace("heeded.toml", "markers = []", "markers = ['beep']");
    a.commit_all("Add a marker");
    s.replace("heeded.toml", "exclude = []", "exclude = ['/secret']");
    let edit = s.commit_all("Exclude a folder");
    s.ok(&["mark", &item, "acted"]);
    for clone in [&a, &s, &a] {
        clone.ok(&["sync"]);
    }
    assert_eq!(s.tables(), a.tables());
    s.ok(&["undo", &edit]);
    s.ok(&["purge", &item, "--yes"]);
    assert_eq!(s.column("SELECT text_raw FROM prompts"), ["One\r\ntwo\nthree"]);
    s.assert_sound();
}

#[test]
fn with_hand_edits_pending() {
    let (a, item, remote) = published();
    let s = clone_of(&remote);
    let file = s.file_with("ledger/items", "Use pnpm.");
    s.replace(&file, "body: Use pnpm.", "body: Use pnpm, always.");
    s.write("ledger/canon/draft.md", skill("draft", "Not done."));
    s.git(&["add", "canon"]);
    let pending = || (s.git(&["status", "--porcelain"]), s.git(&["diff", "HEAD"]));
    let before = pending();

    s.ok(&["check"]).says(&format!("{file}:1: warning: has uncommitted edits"));
    s.fails(&["undo"]).says(&format!("{file} has uncommitted edits"));
    s.fails(&["purge", &item, "--yes"]).says("uncommitted edits");
    a.ok(&["remember", "Keep cents."]);
    s.ok(&["mark", &item, "acted"]);
    for clone in [&a, &s, &a] {
        clone.ok(&["sync"]);
    }
    assert_eq!(s.live(), ["Keep cents.", "Use pnpm."]);
    a.ok(&["undo", &a.git(&["log", "-1", "--format=%H", "--", &file])]);
    a.ok(&["sync"]);
    s.fails(&["sync"]).says(&format!("{file} has uncommitted edits"));
    assert_eq!(pending(), before);
}

#[test]
fn as_a_folder_of_a_larger_repository() {
    let mut a = Sandbox::empty();
    a.write("ledger/main.c", "int main;\n");
    a.git(&["init", "--quiet", "-b", "main"]);
    a.commit_all("Start the project");
    a.ledger.push("notes");
    a.ok(&["init", "--workflow"]).says("for you to commit");
    a.commit_all("Check the notes");
    assert!(a.git(&["show", "HEAD:.github/workflows/heeded.yml"]).contains("\"./notes/\""));
    let item = &a.rules("a", &["Use pnpm."])[0];
    let mut b = Sandbox::empty();
    a.git(&["clone", "--quiet", "-b", "main", &a.publish(), b.ledger.to_str().unwrap()]);
    b.write("ledger/main.c", "int main();\n");
    b.commit_all("Edit the code");
    b.ledger.push("notes");
    a.ok(&["undo"]);
    for clone in [&a, &b, &a] {
        clone.ok(&["sync"]);
    }
    assert_eq!(
        (a.tables(), a.git(&["show", "HEAD:main.c"])),
        (b.tables(), "int main();".to_owned())
    );
    b.fails(&["purge", item, "--yes"]).says("larger repository");
    b.write("ledger/notes/canon/bad.md", skill("other", "Body."));
    b.commit_all("Add a skill");
    b.fails(&["check", "--github"]).says("::error file=notes/canon/bad.md,line=2");
}
