//! The upgrade from format 1, and what a later release may add to format 2.

use std::fs;

use crate::sandbox::Sandbox;

const WORKFLOW: &str = ".github/workflows/heeded.yml";

fn format_1() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("ledger/heeded.toml", "# Ours.\nformat = 1 # so far\n");
    sandbox.write(&format!("ledger/{WORKFLOW}"), "env:\n  VERSION: \"0.1.0\"\n  OURS: 1\n");
    sandbox.git(&["add", "."]);
    sandbox.git(&["commit", "-m", "Stand for an earlier release"]);
    sandbox
}

/// Rewrites the newest file of `folder`, and commits that.
fn edit(sandbox: &Sandbox, folder: &str, from: &str, to: &str) {
    let file =
        sandbox.ledger.join(sandbox.git(&["log", "-1", "--format=", "--name-only", "--", folder]));
    let text = fs::read_to_string(&file).unwrap();
    assert!(text.contains(from), "{text}");
    fs::write(&file, text.replacen(from, to, 1)).unwrap();
    sandbox.git(&["commit", "-am", "Edit"]);
}

#[test]
fn the_first_real_write_is_preceded_by_one_commit_that_undo_skips() {
    let sandbox = format_1();
    let start = sandbox.git(&["rev-parse", "HEAD"]);
    sandbox.ok(&["remember", "Use tabs.", "--global", "--dry-run"]);
    sandbox.ok(&["drop-noise"]);
    sandbox.ok(&["rules"]);
    assert_eq!(sandbox.git(&["rev-parse", "HEAD"]), start);

    sandbox.ok(&["remember", "Use tabs.", "--global"]).says("other clones");
    assert_eq!(sandbox.git(&["rev-parse", "HEAD~2"]), start);
    let changed = sandbox.git(&["show", "--format=", "--numstat", "HEAD~"]);
    assert_eq!(changed, format!("1\t1\t{WORKFLOW}\n1\t1\theeded.toml"));
    assert_eq!(sandbox.git(&["show", "HEAD:heeded.toml"]), "# Ours.\nformat = 2 # so far");
    assert!(
        sandbox.git(&["show", &format!("HEAD:{WORKFLOW}")]).contains(env!("CARGO_PKG_VERSION"))
    );
    sandbox.assert_sound();

    sandbox.fails(&["undo", "HEAD~", "--yes"]).says("upgrade");
    sandbox.ok(&["undo", "--yes"]);
    sandbox.ok(&["undo", "--yes"]);
    assert!(sandbox.git(&["show", "HEAD:heeded.toml"]).contains("format = 2"));
}

#[test]
fn a_branch_is_upgraded_alone_and_may_edit_the_config_at_once() {
    let sandbox = format_1();
    sandbox.ok(&["projects", "--exclude", "/srv/private", "--branch", "side"]);
    assert!(sandbox.git(&["show", "HEAD:heeded.toml"]).contains("format = 1"));
    let config = sandbox.git(&["show", "side:heeded.toml"]);
    assert!(config.contains("format = 2") && config.contains("/srv/private"), "{config}");
    assert_eq!(sandbox.git(&["rev-list", "--count", "HEAD..side"]), "2");
    sandbox.assert_sound();
}

#[test]
fn an_uncommitted_edit_of_the_config_neither_blocks_the_upgrade_nor_joins_it() {
    let sandbox = format_1();
    sandbox.write("ledger/heeded.toml", "format = 1\n# Staged.\n");
    sandbox.git(&["add", "."]);
    let path = sandbox.write("ledger/heeded.toml", "format = 1\n# Saved.\n");
    sandbox.ok(&["remember", "Use tabs.", "--global"]);
    assert_eq!(sandbox.git(&["show", "HEAD:heeded.toml"]), "# Ours.\nformat = 2 # so far");
    assert_eq!(sandbox.git(&["show", ":heeded.toml"]), "format = 2\n# Staged.");
    assert_eq!(fs::read_to_string(path).unwrap(), "format = 2\n# Saved.\n");
    assert_eq!(sandbox.git(&["status", "--porcelain"]), "MM heeded.toml");
}

#[test]
fn what_a_later_release_adds_is_kept_and_ignored_with_a_warning() {
    let sandbox = Sandbox::new();
    let rule = &sandbox.rules("s", &["Use tabs."])[0];
    sandbox.ok(&["weigh", rule, "preference"]);
    edit(&sandbox, "ledger/changes", "change: weight", "change: snooze");
    edit(
        &sandbox,
        "ledger/items",
        "      weight:",
        "      mood: calm\n      status: open\n      weight:",
    );
    edit(&sandbox, "ledger/prompts", "  session:", "  voice: true\n  session:");
    sandbox.write("ledger/ledger/moods/2026/a.yaml", "- id: m-1\n");
    sandbox.git(&["add", "."]);
    sandbox.git(&["commit", "-m", "Add moods"]);

    assert_eq!(sandbox.column("SELECT weight FROM live_parameters"), ["hard"]);
    let checked = sandbox.ok(&["check"]).says("0 errors, 4 warnings");
    checked.says("`snooze`").says("`mood`").says("`voice`").says("ledger/moods");
    sandbox.ok(&["mark", rule, "acted"]);
    assert_eq!(
        sandbox.git(&["grep", "-lE", "mood: calm|voice: true|snooze", "HEAD"]).lines().count(),
        3
    );

    edit(&sandbox, "heeded.toml", "format = 2", "format = 1");
    sandbox.fails(&["check"]).says("3 errors").says("format 1");
}

#[test]
fn a_newer_format_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.write("ledger/heeded.toml", "format = 3\n[something_new]\n");
    sandbox.git(&["commit", "-am", "Upgrade"]);
    sandbox.fails(&["rules"]).says("format 3").says("Upgrade heeded");
    sandbox.fails(&["remember", "Use tabs."]).says("format 3");
}
