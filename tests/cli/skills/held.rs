use super::*;

fn lossy() -> Value {
    json!([with(patch("ports", "replace", "Second of ports.\nNew."), "candidate_files", ["a.md"])])
}

#[test]
fn a_replacement_says_how_many_lines_it_lost() {
    let sandbox = Sandbox::with_library(&["ports"], &["a.md"]);
    sandbox.librarian(&[lossy()], &[]).expect(0).says("— 1 line added, 1 line lost");
    assert_eq!(sandbox.ok(&["skill", "show", "ports"]).stdout, "Second of ports.\nNew.\n");
}

#[test]
fn a_lossy_patch_can_be_held_and_then_accepted() {
    let sandbox = Sandbox::with_library(&["ports", "other"], &["a.md"]);
    sandbox.write("ledger/heeded.toml", "format = 1\nlibrarian.lossy_patch = \"hold\"\n");
    sandbox.commit_library();
    let before = sandbox.ledger_text("canon/ports.md");
    let superset = patch("other", "replace", "First of other.\nBetween.\nSecond of other.");
    let run = sandbox.librarian(&[json!([lossy()[0], superset])], &[]).expect(0);
    run.says("held       ports").says("1 line lost").says("patch      other");
    assert_eq!(sandbox.ledger_text("canon/ports.md"), before);

    sandbox.ok(&["digest"]).says("heeded skill proposals");
    sandbox.ok(&["skill", "proposals"]).says("-First of ports.\n Second of ports.\n+New.");
    sandbox.ok(&["skill", "accept", "ports"]).says("Patched ports: 1 line added, 1 line lost.");
    assert_eq!(sandbox.column("SELECT version FROM skills WHERE name = 'ports'"), ["2"]);
    sandbox.fails(&["skill", "accept", "ports"]).says("no proposal waits");
    sandbox.git(&["revert", "--no-edit", "HEAD"]);
    assert_eq!(sandbox.json(&["skill", "proposals"])[0]["name"], "ports");
}

#[test]
fn pinned_and_imported_skills_change_only_when_a_person_accepts() {
    let sandbox = Sandbox::with_library(&["pinned"], &["a.md"]);
    sandbox.ok(&["skill", "pin", "pinned"]);
    sandbox.write("theirs/scripts/run.sh", "echo hi\n");
    sandbox.ok(&["skill", "import", &sandbox.write("theirs/SKILL.md", "Their words.\n")]);
    let before = contents(&sandbox.ledger.join("canon"));
    let reply =
        json!([patch("pinned", "append", "Mine."), quarantine("pinned"), quarantine("theirs")]);
    sandbox.librarian(&[reply], &[]).expect(0).says("it is pinned").says("it was imported");
    assert_eq!(contents(&sandbox.ledger.join("canon")), before);

    let proposals = sandbox.json(&["skill", "proposals"]);
    sandbox.ok(&["skill", "decline", &proposals[1]["id"].as_str().unwrap()[..8]]);
    sandbox.ok(&["skill", "accept", "pinned"]);
    sandbox.ok(&["skill", "accept", "theirs"]);
    assert!(sandbox.ledger_text("canon/pinned.md").ends_with("Second of pinned.\n\nMine.\n"));
    assert_eq!(sandbox.filed("quarantine"), ["theirs.md", "theirs/scripts/run.sh"]);
    sandbox.ok(&["skill", "restore", "theirs"]);
    assert_eq!(sandbox.json(&["skill", "proposals"]), json!([]));

    sandbox.ok(&["skill", "unpin", "pinned"]);
    assert_eq!(sandbox.json(&["skill", "unpin", "pinned"])["commit"], Value::Null);
    sandbox.save_candidate("b.md", "Again.");
    sandbox.librarian(&[json!([quarantine("pinned")])], &[]).expect(0).says("- quarantine pinned");
    sandbox.assert_sound();
}
