//! `sync` and `init --from`.

use super::*;

#[test]
fn two_machines_share_a_ledger() {
    let a = Sandbox::new();
    a.fails(&["sync"]).says("no remote");
    a.rules("a", &["From a."]);
    let remote = a.root.join("remote.git").to_str().unwrap().to_owned();
    a.git(&["init", "--quiet", "--bare", &remote]);
    a.git(&["remote", "add", "origin", &remote]);
    a.ok(&["sync", "--dry-run"]).says("push 3 commits");
    assert_eq!(a.git(&["ls-remote", "origin"]), "");
    a.ok(&["sync"]).says("private words");

    let b = clone_of(&remote);
    b.rules("b", &["From b."]);
    b.ok(&["sync"]).says("private words");
    a.rules("c", &["From a again."]);
    insta::assert_snapshot!(a.ok(&["sync"]), @r"
    Pulled 2 commits from origin/main, and pushed 3 commits.
    The ledger is now at COMMIT.
    ");
    b.ok(&["sync"]);
    assert_eq!((a.tables(), a.live().len()), (b.tables(), 3));
    assert_eq!(b.json(&["sync"])["commit"], Value::Null);
    assert_eq!(b.json(&["status"])["last_sync"]["remote"], "origin");
    assert_eq!(b.git(&["config", "merge.directoryRenames"]), "false");
    [a, b].iter().for_each(Sandbox::assert_sound);
}

#[test]
fn init_from_refuses_what_is_no_ledger_and_leaves_nothing() {
    let (code, s) = (Sandbox::empty(), Sandbox::empty());
    code.write("ledger/main.c", "int main;");
    code.git(&["init", "--quiet", "-b", "main"]);
    code.commit_all("Start");
    let url = code.ledger.to_str().unwrap();
    s.fails(&["init", "--from", url]).says("no ledger");
    s.fails(&["init", "--from", "absent"]).says("could not clone");
    assert!(!s.ledger.exists());
    s.ok(&["init"]);
    s.fails(&["init", "--from", url]).says("not empty");
    s.git(&["remote", "add", "origin", url]);
    s.fails(&["sync"]).says("no commit in common");
}

#[test]
fn ledgers_that_were_started_apart_join() {
    let (a, b) = (Sandbox::new(), Sandbox::empty());
    b.clock.set(b.clock.get() + 999);
    b.ok(&["init"]);
    a.rules("a", &["From a."]);
    b.rules("b", &["From b."]);
    b.git(&["remote", "add", "origin", &a.publish()]);
    b.ok(&["sync"]);
    assert_eq!(b.live(), ["From a.", "From b."]);
}

#[cfg(unix)]
fn script(path: &str) {
    fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(0o755)).unwrap();
}

#[cfg(unix)]
#[test]
fn a_remote_that_moves_during_the_push_is_merged_again() {
    let a = Sandbox::new();
    let b = clone_of(&a.publish());
    a.rules("a", &["From a."]);
    b.rules("b", &["From b."]);
    let race = format!(
        "#!/bin/sh\nunset GIT_DIR\ngit -C '{}' push --quiet\nrm \"$0\"\n",
        b.ledger.display()
    );
    script(&a.write("ledger/.git/hooks/pre-push", race));
    assert_eq!(a.json(&["sync"])["attempts"], 2);
    b.ok(&["sync"]);
    assert_eq!(b.live(), ["From a.", "From b."]);

    a.ok(&["remember", "Refused."]);
    script(&a.write("remote.git/hooks/pre-receive", "#!/bin/sh\necho protected branch\nexit 1\n"));
    a.fails(&["sync"]).says("could not push").says("protected branch");
}

#[cfg(unix)]
#[test]
fn a_skill_patched_on_both_sides_is_explained_and_nothing_changes() {
    let a = Sandbox::new();
    a.librarian_says(&create("pin-it"), &[]);
    let b = clone_of(&a.publish());
    a.librarian_says(&patch("pin-it", "From a."), &[]);
    b.librarian_says(&patch("pin-it", "From b."), &[]);
    a.ok(&["sync"]);
    let (tip, tables) = (b.tip(), b.tables());
    b.fails(&["sync"])
        .says("canon/pin-it.md\n  here:  changed by")
        .says(&tip[..8])
        .says(&a.tip()[..8]);
    assert_eq!((b.tip(), b.tables()), (tip, tables));
    b.assert_sound();
    b.ok(&["undo"]);
    b.ok(&["sync"]);
    b.ok(&["skill", "show", "pin-it"]).says("From a.");
}

#[cfg(unix)]
#[test]
fn the_librarians_log_is_rendered_in_the_merge() {
    let a = Sandbox::new();
    let b = clone_of(&a.publish());
    b.clock.set(a.clock.get() + 999);
    a.librarian_says(&create("one"), &[]);
    b.librarian_says(&create("two"), &[]);
    a.ok(&["sync"]);
    b.ok(&["sync"]);
    assert_eq!(b.git(&["show", "HEAD:LIBRARIAN.md"]).matches("- promote").count(), 2);
    assert!(b.git(&["log", "-1", "--format=%s"]).starts_with("Merge"));
    b.ok(&["check"]).says("0 errors, 0 warnings");
}

#[test]
fn a_secret_anywhere_in_what_would_be_pushed_stops_the_push() {
    let s = Sandbox::new();
    s.publish();
    let published = s.git(&["ls-remote", "origin"]);
    s.write("ledger/canon/deploy.md", skill("deploy", &format!("Use {}.", token())));
    s.commit_all("Add a skill");
    s.replace("canon/deploy.md", &token(), "your token");
    s.commit_all("Take the token out");
    s.fails(&["sync"]).says("canon/deploy.md:7: this line holds a secret");
    assert_eq!(s.git(&["ls-remote", "origin"]), published);
    s.ok(&["purge", "--words", &token(), "--yes"]);
    s.ok(&["sync"]).says("pushed 2 commits");
}

#[test]
fn a_squash_or_a_rebase_on_the_forge_changes_no_answer() {
    for land in
        [&["merge", "--squash", "origin/review"][..], &["cherry-pick", "-n", "..origin/review"]]
    {
        let a = Sandbox::new();
        let ids = a.say("a", &["Use pnpm.", NOISE]);
        let forge = clone_of(&a.publish());
        a.load(&json!([judgement(&ids[0], "Use pnpm.")]), &["--branch", "review"]).expect(0);
        a.ok(&["drop-noise", "--branch", "review"]);
        a.ok(&["sync", "--branch", "review"]);
        forge.git(&["fetch", "--quiet"]);
        forge.git(land);
        forge.commit_all("Review (#1)");
        forge.git(&["push", "--quiet"]);

        a.ok(&["sync"]);
        assert!(!a.ok(&["review"]).stderr.contains("A branch waits"));
        let landed = a.tables();
        a.git(&["switch", "--quiet", "review"]);
        assert_eq!(a.tables(), landed);
        a.git(&["merge", "--quiet", "main"]);
        assert_eq!(a.tables(), landed);
    }
}

#[test]
fn a_veto_outlives_a_revert_of_its_file() {
    let a = Sandbox::new();
    let ids = a.say("a", &[NOISE]);
    a.ok(&["drop-noise"]);
    let b = clone_of(&a.publish());
    a.git(&["revert", "--no-edit", "HEAD"]);
    b.replace(&b.file_with("ledger/items", &ids[0]), "  noise:", "  keep: true\n  noise:");
    b.commit_all("Keep it");
    b.ok(&["sync"]);
    a.ok(&["sync"]);
    a.ok(&["drop-noise"]);
    assert_eq!(a.queue(), ids);
}

#[cfg(unix)]
#[test]
fn merges_undos_and_purges_are_signed_if_the_user_signs() {
    let a = Sandbox::new();
    let b = clone_of(&a.publish());
    let stand_in = "#!/bin/sh\ncat >/dev/null\nprintf '\\n[GNUPG:] SIG_CREATED \\n' >&2\n\
                    printf -- '-----BEGIN PGP SIGNATURE-----\\n\\nx\\n-----END PGP SIGNATURE-----\\n'\n";
    let signer = b.write("signer", stand_in);
    script(&signer);
    b.git(&["config", "gpg.program", &signer]);
    b.git(&["config", "commit.gpgsign", "true"]);
    a.rules("a", &["From a."]);
    a.ok(&["sync"]);
    let item = &b.rules("b", &["From b."])[0];
    for command in [&["sync"][..], &["purge", item, "--yes"], &["undo"]] {
        assert_eq!(b.json(command)["commit"], b.tip());
        assert!(b.git(&["cat-file", "commit", "HEAD"]).contains("\ngpgsig "), "{command:?}");
    }
}

#[test]
fn what_both_clones_added_by_command_merges() {
    let a = Sandbox::new();
    let b = clone_of(&a.publish());
    for (s, day) in [(&a, "01"), (&b, "02")] {
        let arrived = format!("created_at: 2026-05-{day}\n");
        s.write(
            "ledger/candidates/ports.md",
            format!("---\ntrigger: ports\n{arrived}---\nBind port 0.\n"),
        );
        s.write(
            "ledger/canon/ports.md",
            skill("ports", "Bind port 0.").replace("version", &(arrived + "version")),
        );
        s.commit_all("Learn about ports");
        s.ok(&["projects", "--exclude", &format!("/private/{day}")]);
    }
    for s in [&a, &b, &a] {
        s.ok(&["sync"]);
    }
    assert_eq!(a.tip(), b.tip());
    assert!(
        a.git(&["show", "HEAD:heeded.toml"])
            .contains(r#"exclude = ["/private/02", "/private/01"]"#)
    );
    assert!(a.git(&["show", "HEAD:canon/ports.md"]).contains("2026-05-01"));
    a.assert_sound();
}
