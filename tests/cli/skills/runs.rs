use insta::assert_snapshot;

use super::*;

const CANDIDATES: [&str; 6] = ["a.md", "b.md", "c.md", "ports.md", "readme.md", "weak.md"];

fn all_four() -> Value {
    let retry =
        with(patch("flaky-port-tests", "append", "Retry once."), "reason", "adds the retry note");
    json!([
        create("pin-toolchain", &["a.md", "b.md", "c.md"]),
        with(retry, "candidate_files", ["ports.md"]),
        quarantine("old-deploy-steps"),
        reject("readme.md"),
    ])
}

fn before_a_run() -> Sandbox {
    Sandbox::with_library(&["flaky-port-tests", "old-deploy-steps", "other"], &CANDIDATES)
}

#[test]
fn all_four_actions_make_one_commit() {
    let sandbox = before_a_run();
    sandbox.record_skill("old-deploy-steps", "loss", 2);
    let before = sandbox.tip();
    let flags = ["--run-id", "run-nightly", "--wave", "2", "--model-price", "2,10"];
    sandbox.librarian(&[all_four()], &flags).expect(0);
    assert_eq!(sandbox.git(&["rev-parse", "HEAD~"]), before);
    sandbox.assert_sound();

    let cost = (r"\$0\.\d+ \(1 call, [\d,]+ tokens\)", "$$USD (1 call, N tokens)");
    insta::with_settings!({filters => vec![cost, (r"T\d\d:\d\d", "THH:MM")]}, {
        assert_snapshot!(sandbox.ledger_text("LIBRARIAN.md"), @r"
        # Librarian

        ### 2026-03-10THH:MM:00Z · run-nightly · wave 2
        - promote    pin-toolchain        — merges 3 candidates: About pin-toolchain
        - patch      flaky-port-tests     — adds the retry note (1 line added)
        - quarantine old-deploy-steps     — it loses (0 uses; 0 won, 2 lost, 0 tied)
        - reject     readme.md            — says only what the README says
        - passed over weak.md              — no action named it

        0 candidates still wait · cost $USD (1 call, N tokens)
        ");
        assert_snapshot!(sandbox.ledger_text("canon/pin-toolchain.md"), @r"
        ---
        name: pin-toolchain
        description: About pin-toolchain
        version: 1
        triggers:
          - one
          - two
          - three
        requires_tools:
          - bash
        applies_to:
          languages:
            - rust
          toolsets: []
        created_at: '2026-03-10THH:MM:00Z'
        patched_at: null
        source: librarian
        ---
        Body of pin-toolchain.
        ");
        assert_snapshot!(sandbox.ledger_text("canon/flaky-port-tests.md"), @r"
        ---
        name: flaky-port-tests
        description: About flaky-port-tests
        version: 2
        triggers: [one, two, three]
        created_at: '2026-03-01THH:MM:00Z'
        source: librarian
        patched_at: '2026-03-10THH:MM:00Z'
        ---
        First of flaky-port-tests.
        Second of flaky-port-tests.

        Retry once.
        ");
    });
    assert_eq!(sandbox.filed("quarantine"), ["old-deploy-steps.md"]);
    assert_eq!(sandbox.filed("dropped"), ["2026-03-10/readme.md"]);
    assert_eq!(
        sandbox.filed("processed/2026-03-10"),
        ["a.md", "b.md", "c.md", "ports.md", "weak.md"]
    );
    assert!(sandbox.filed("candidates").is_empty());
    assert_eq!(
        sandbox.column(
            "SELECT concat_ws(' ', name, version, losses, quarantined) FROM skills ORDER BY name"
        ),
        ["flaky-port-tests 2 0 0", "old-deploy-steps 1 2 1", "other 1 0 0", "pin-toolchain 1 0 0"]
    );
    let report = sandbox.ok(&["librarian", "report"]).stdout;
    assert!(sandbox.ledger_text("LIBRARIAN.md").ends_with(&report[..report.len() - 1]));
}

#[test]
fn the_days_first_run_reverts_after_a_later_one() {
    let sandbox = before_a_run();
    let folders = ["canon", "quarantine", "candidates"];
    let mut expected = folders.map(|folder| contents(&sandbox.ledger.join(folder)));
    sandbox.librarian(&[all_four()], &["--run-id", "first"]).expect(0);
    let first = sandbox.tip();
    ["d.md", "e.md"].iter().for_each(|file| sandbox.save_candidate(file, file));
    let later =
        json!([create("later", &["d.md"]), patch("other", "append", "More."), reject("e.md")]);
    sandbox.librarian(&[later], &["--run-id", "second"]).expect(0);
    for file in ["later.md", "other.md"] {
        expected[0].insert(file.to_owned(), sandbox.ledger_text(&format!("canon/{file}")).into());
    }

    sandbox.git(&["revert", "--no-edit", &first]);
    sandbox.assert_sound();
    assert_eq!(folders.map(|folder| contents(&sandbox.ledger.join(folder))), expected);
    assert_eq!(sandbox.filed("processed"), ["2026-03-10/d.md"]);
    assert_eq!(sandbox.filed("dropped"), ["2026-03-10/e.md"]);
    let incremental = sandbox.tables();
    sandbox.ok(&["reindex"]);
    assert_eq!(sandbox.tables(), incremental);

    // The union merge kept the reverted block, and the next run renders it away.
    sandbox.librarian(&[], &["--run-id", "third"]).expect(0);
    assert_eq!(sandbox.shown("candidates", "candidate_file"), [CANDIDATES]);
    let log = sandbox.ledger_text("LIBRARIAN.md");
    let runs: Vec<&str> =
        log.lines().filter_map(|line| line.strip_prefix("### ")?.split(" · ").nth(1)).collect();
    assert_eq!(runs, ["second", "third"]);
}

#[test]
fn saved_candidates_are_committed_first_so_that_a_revert_keeps_them() {
    let sandbox = Sandbox::with_library(&["used"], &[]);
    sandbox.write("ledger/candidates/bare.md", "No frontmatter at all.\n");
    sandbox.ok(&["skill", "show", "used"]);
    sandbox.librarian(&[json!([reject("bare.md")])], &[]).expect(0);
    sandbox.git(&["revert", "--no-edit", "HEAD"]);
    assert_eq!(sandbox.ledger_text("candidates/bare.md"), "No frontmatter at all.\n");
    assert_eq!(sandbox.column("SELECT uses FROM skills"), ["1"]);
}

#[test]
fn a_name_used_twice_in_a_day_overwrites_nothing() {
    let sandbox = Sandbox::new();
    for body in ["Morning.", "Evening."] {
        sandbox.save_candidate("note.md", body);
        sandbox.librarian(&[], &[]).expect(0);
    }
    assert!(sandbox.ledger_text("processed/2026-03-10/note.md").ends_with("Morning.\n"));
    assert!(sandbox.ledger_text("processed/2026-03-10/2/note.md").ends_with("Evening.\n"));
}

#[test]
fn a_run_on_a_branch_leaves_the_checkout_alone() {
    let sandbox = before_a_run();
    sandbox.save_candidate("saved.md", "Only on disk.");
    let (tip, files) = (sandbox.tip(), contents(&sandbox.ledger));
    sandbox.librarian(&[all_four()], &["--branch", "nightly"]).expect(0).says("saved.md");
    sandbox.librarian(&[], &["--branch", "nightly"]).expect(0).says("no call was made");
    assert_eq!((sandbox.tip(), contents(&sandbox.ledger)), (tip, files));
    sandbox.ok(&["skill", "stub", "--branch", "nightly"]).says("pin-toolchain");

    sandbox.git(&["merge", "nightly"]);
    sandbox.librarian(&[], &[]).expect(0).says("a copy of processed/2026-03-10/saved.md");
    assert!(sandbox.raw_calls().is_empty());
}

#[test]
fn nothing_is_sent_or_written_without_consent_or_past_a_cap() {
    let sandbox = before_a_run();
    let tip = sandbox.tip();
    sandbox.fails(&["librarian", "--model-command", "touch called"]).says("--yes");
    sandbox.ok(&["librarian", "--dry-run", "--model-command", "touch called"]).says("6 candidates");
    assert!(!sandbox.root.join("called").exists());
    sandbox.librarian(&[], &["--max-tokens", "100"]).expect(1).says("cap of 100 tokens");
    assert!(sandbox.raw_calls().is_empty());
    assert_eq!(sandbox.tip(), tip);
}

#[test]
fn a_reply_that_could_not_be_committed_is_not_paid_for_again() {
    let sandbox = Sandbox::with_library(&[], &["a.md"]);
    sandbox.write("reply", json!([create("new", &["a.md"])]).to_string());
    let model = "echo >> calls; echo mine >> ledger/LIBRARIAN.md; cat reply";
    let run = || sandbox.run(&["librarian", "--yes", "--model-command", model]);
    run().expect(1).says("LIBRARIAN.md has uncommitted edits");
    sandbox.git(&["restore", "LIBRARIAN.md"]);
    run().expect(0).says("promote    new");
    assert_eq!(fs::read_to_string(sandbox.root.join("calls")).unwrap(), "\n");
}

#[test]
fn a_saved_reply_outlasts_uses_days_and_new_candidates_but_not_an_edit() {
    let sandbox = Sandbox::with_library(&["ports"], &["a.md"]);
    let model = "cat >> calls; [ -e done ] || echo mine >> ledger/LIBRARIAN.md; echo '[]'";
    let run = || sandbox.run(&["librarian", "--yes", "--model-command", model]);
    let interrupted = || {
        run().expect(1);
        sandbox.git(&["restore", "LIBRARIAN.md"]);
    };
    let asked =
        |words| fs::read_to_string(sandbox.root.join("calls")).unwrap().matches(words).count();
    interrupted();
    sandbox.ok(&["skill", "show", "ports"]);
    sandbox.clock.set(sandbox.clock.get() + 86_400);
    sandbox.save_candidate("b.md", "Another.");
    interrupted();
    sandbox.save_candidate("b.md", "Reworded.");
    sandbox.commit_library();
    sandbox.write("done", "");
    run().expect(0).says("passed over a.md").says("passed over b.md");
    assert_eq!(["Lesson of a.md", "Another.", "Reworded."].map(asked), [1, 1, 1]);
}

#[test]
fn a_skill_pinned_while_the_model_works_is_not_changed() {
    let sandbox = Sandbox::with_library(&["kept"], &["a.md"]);
    sandbox.write("reply", json!([quarantine("kept")]).to_string());
    let model = format!("'{}' skill pin kept; cat reply", env!("CARGO_BIN_EXE_heeded"));
    sandbox.ok(&["librarian", "--yes", "--model-command", &model]).says("held       kept");
    assert_eq!(sandbox.filed("canon"), ["kept.md"]);
}

#[test]
fn the_days_first_run_reverts_in_someone_elses_repository_too() {
    let mut sandbox = Sandbox::empty();
    fs::create_dir(&sandbox.ledger).unwrap();
    sandbox.git(&["init"]);
    sandbox.ledger.push("notes");
    sandbox.ok(&["init"]);
    let run = |file: &str| {
        sandbox.write(&format!("ledger/notes/candidates/{file}"), file);
        sandbox.librarian(&[], &[]).expect(0);
        sandbox.tip()
    };
    let (first, _) = (run("a.md"), run("b.md"));
    assert!(!sandbox.git(&["config", "--list"]).contains("directoryrenames"));
    sandbox.git(&["revert", "--no-edit", &first]);
    assert_eq!(sandbox.filed("candidates"), ["a.md"]);
    assert_eq!(sandbox.filed("processed/2026-03-10"), ["b.md"]);
}

#[test]
fn the_demo_has_a_library_with_a_history() {
    let sandbox = Sandbox::empty();
    sandbox.ok(&["demo", "ledger"]);
    assert_eq!(sandbox.filed("canon"), ["flaky-port-tests.md", "match-the-lockfile.md"]);
    assert_eq!(sandbox.filed("quarantine"), ["nearest-tests-only.md"]);
    assert_eq!(sandbox.filed("candidates").len(), 2);
    let log = lines(&sandbox.ledger_text("LIBRARIAN.md"));
    let verbs = Vec::from_iter(log.lines().filter_map(|line| line.split(' ').nth(1)));
    assert_eq!(verbs, ["promote", "promote", "promote", "reject", "patch", "quarantine", "reject"]);
}
