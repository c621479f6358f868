use crate::sandbox::Sandbox;

#[test]
fn writes_leave_git_clean_with_no_identity_configured() {
    let sandbox = Sandbox::new();
    let rules = sandbox.rules("s", &["Use tabs.", "Use spaces."]);
    sandbox.ok(&["link", &rules[1], "supersedes", &rules[0]]);
    sandbox.assert_sound();
    assert_eq!(sandbox.column("SELECT body FROM live_parameters"), ["Use spaces."]);
    assert_eq!(sandbox.git(&["log", "--format=%an"]), ["heeded"; 4].join("\n"));
}

#[test]
fn a_folder_of_a_larger_repository_leaves_staged_work_alone() {
    let mut sandbox = Sandbox::empty();
    sandbox.write("ledger/code.rs", "one");
    sandbox.git(&["init", "-q"]);
    sandbox.git(&["add", "."]);
    sandbox.git(&["commit", "-m", "Start"]);
    sandbox.write("ledger/code.rs", "two");
    sandbox.git(&["add", "."]);
    sandbox.write("ledger/code.rs", "six");

    sandbox.ledger.push("docs/notes");
    sandbox.ok(&["init"]).says("larger repository");
    sandbox.rules("s", &["Use tabs."]);
    assert_eq!(sandbox.git(&["status", "--porcelain"]), "MM code.rs");
    assert_eq!(
        [sandbox.git(&["show", "HEAD:code.rs"]), sandbox.git(&["show", ":code.rs"])],
        ["one", "two"]
    );
    assert_eq!(sandbox.try_git(&["config", "merge.directoryRenames"]).code, 1);
}

#[test]
fn a_commit_and_its_decision_carry_the_persons_name() {
    let sandbox = Sandbox::new();
    let ids = sandbox.rules("s", &["Use tabs."]);
    sandbox.write("home/.gitconfig", "[user]\nname = Dev <One>\nemail = dev@example.com\n");
    sandbox
        .output(sandbox.command(&["mark", &ids[0], "acted"]).env("GIT_COMMITTER_NAME", "Bot"), b"")
        .expect(0);
    assert_eq!(
        sandbox.git(&["log", "-1", "--format=%an, %ae, %cn"]),
        "Dev One, dev@example.com, Bot"
    );
    assert_eq!(sandbox.column("SELECT marked_by FROM items"), ["Dev One"]);
}

#[test]
fn a_dry_run_leaves_no_trace() {
    let sandbox = Sandbox::new();
    let before = sandbox.git(&["count-objects"]);
    let report = sandbox.json(&["remember", "Use tabs.", "--dry-run"]);
    assert!(report["written"] == 2 && report["commit"].is_null());
    assert_eq!(sandbox.git(&["count-objects"]), before);
    sandbox.assert_sound();
}

#[test]
fn a_branch_is_read_and_written_without_the_checkout() {
    let sandbox = Sandbox::new();
    let head = sandbox.git(&["rev-parse", "HEAD"]);
    let id = sandbox.json(&["remember", "Use tabs.", "--branch", "review/a"])["id"].clone();
    sandbox.ok(&["mark", id.as_str().unwrap(), "acted", "--branch", "review/a"]);
    assert_eq!(sandbox.git(&["rev-parse", "HEAD", "review/a~2"]), format!("{head}\n{head}"));
    assert_eq!(sandbox.column("SELECT count(*) FROM items"), ["0"]);
    assert_eq!(sandbox.json(&["rules", "--branch", "review/a"])[0]["status"], "acted");
    sandbox.fails(&["remember", "x", "--branch", "a..b"]).says("name of a branch");
    sandbox.assert_sound();
}

#[test]
fn an_uncommitted_edit_is_neither_overwritten_nor_committed() {
    let sandbox = Sandbox::new();
    let path = sandbox.write("ledger/heeded.toml", "format = 2 # mine\n");
    sandbox.fails(&["projects", "--exclude", "x"]).says("heeded.toml has uncommitted edits");
    sandbox.ok(&["remember", "Use tabs."]);
    assert_eq!(std::fs::read_to_string(path).unwrap(), "format = 2 # mine\n");
    assert_eq!(sandbox.git(&["status", "--porcelain"]), " M heeded.toml");
}

#[test]
fn a_read_only_ledger_refuses_writes() {
    let sandbox = Sandbox::new();
    sandbox.write("ledger/heeded.toml", "format = 1\nread_only = true\n");
    sandbox.git(&["commit", "-am", "Freeze"]);
    sandbox.fails(&["remember", "Use tabs."]).says("read-only");
    sandbox.fails(&["remember", "Use tabs.", "--branch", "side"]).says("read-only");
}
