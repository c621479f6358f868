use std::os::unix::fs::{PermissionsExt, symlink};

use insta::assert_snapshot;

use super::*;
use crate::sandbox::shared;

/// What follows the frontmatter, byte for byte.
fn body(text: &str) -> &str {
    let frontmatter = regex::Regex::new(r"(?s)\A---\r?\n.*?\n---\r?\n").unwrap();
    &text[frontmatter.find(text).map_or(0, |found| found.end())..]
}

#[test]
fn every_published_skill_comes_out_with_its_body_unchanged() {
    let Some(folder) = shared("data/skills") else { return };
    let sandbox = Sandbox::new();
    let import = || sandbox.json(&["skill", "import", folder.to_str().unwrap()]);
    let bodies = |folder: &Path| {
        let skills = contents(folder).into_iter().filter(|(path, _)| path.ends_with("SKILL.md"));
        let mut bodies =
            Vec::from_iter(skills.map(|(_, file)| body(str::from_utf8(&file).unwrap()).to_owned()));
        bodies.sort();
        bodies
    };
    assert_eq!(import()["written"], bodies(&folder).len());
    assert_eq!(import()["commit"], Value::Null);
    sandbox.ok(&["skill", "export"]);
    for agents in [".claude/skills", ".agents/skills"] {
        assert!(bodies(&sandbox.root.join(agents)) == bodies(&folder));
        assert_eq!(sandbox.json(&["skill", "import", agents])["commit"], Value::Null);
    }
    sandbox.assert_sound();
}

#[test]
fn a_skill_that_breaks_the_rules_is_read_leniently_and_written_strictly() {
    let sandbox = Sandbox::new();
    let frontmatter = "Name: My_Skill\ndescription: Use when: it --- breaks\nversion: 1.2.0\n\
                       allowed-tools: [Read, Grep]\nargument-hint: [a] [b]\nsource: community";
    sandbox.write(
        "in/odd/skill.md",
        format!("\u{feff}---\n{frontmatter}\n---\nBody\n").replace('\n', "\r\n"),
    );
    sandbox.ok(&["skill", "import", "in"]).says("not valid YAML");
    assert_eq!(
        sandbox.column("SELECT concat_ws(' ', name, version, source) FROM skills"),
        ["my-skill 1 imported"]
    );
    sandbox.ok(&["skill", "export", "--to", "out"]);
    assert_snapshot!(fs::read_to_string(sandbox.root.join("out/my-skill/SKILL.md")).unwrap(), @r#"
    ---
    name: my-skill
    description: "Use when: it --\u002d breaks"
    allowed-tools: "Read Grep"
    metadata:
      heeded-version: "1"
      version: "1.2.0"
      source: community
      argument-hint: "[a] [b]"
    ---
    Body
    "#);
}

#[test]
fn the_files_beside_a_skill_travel_with_it() {
    let sandbox = Sandbox::new();
    sandbox.write("in/tool/SKILL.md", "Run scripts/go.sh.\n");
    let script = sandbox.write("in/tool/scripts/go.sh", "echo go\n");
    fs::set_permissions(script, fs::Permissions::from_mode(0o755)).unwrap();
    sandbox.write("in/tool/logo.png", b"\x89PNG\r\n\0\xff");
    sandbox.write("in/tool/.env", "KEY=1");
    symlink(sandbox.write("private", "Words."), sandbox.root.join("in/tool/link")).unwrap();
    sandbox
        .ok(&["skill", "import", "in"])
        .says(".env is hidden")
        .says("link is hidden or not a plain file");
    sandbox.ok(&["skill", "quarantine", "tool"]);
    sandbox.ok(&["skill", "restore", "tool"]);
    sandbox.assert_sound();
    sandbox.ok(&["skill", "export", "--to", "out"]);
    let exported = contents(&sandbox.root.join("out/tool"));
    assert_eq!(Vec::from_iter(exported.keys()), ["SKILL.md", "logo.png", "scripts/go.sh"]);
    assert_eq!(exported["logo.png"], b"\x89PNG\r\n\0\xff");
    assert_eq!(
        sandbox.root.join("out/tool/scripts/go.sh").metadata().unwrap().permissions().mode()
            & 0o111,
        0o111
    );

    fs::remove_file(sandbox.root.join("in/tool/logo.png")).unwrap();
    sandbox.write("in/other/SKILL.md", "Another.\n");
    sandbox
        .fails(&["skill", "import", "in"])
        .says("--replace")
        .says("Imported 1 skill, 1 refused.");
    sandbox.ok(&["skill", "import", "in", "--replace"]);
    sandbox.ok(&["skill", "export", "--to", "out"]);
    assert!(!sandbox.root.join("out/tool/logo.png").exists());
    assert_eq!(sandbox.column("SELECT version FROM skills ORDER BY name"), ["1", "2"]);
}

#[test]
fn an_export_touches_only_what_it_wrote() {
    let names = ["edited", "gone", "linked", "shared", "taken"];
    let sandbox = Sandbox::with_library(&names, &[]);
    sandbox.write("out/taken/SKILL.md", "Mine.");
    sandbox.write("out/mine/SKILL.md", "Mine too.");
    sandbox.write("elsewhere/notes.md", "Far away.");
    symlink(sandbox.root.join("elsewhere"), sandbox.root.join("out/linked")).unwrap();
    let export =
        |flags: &[&str]| sandbox.ok(&[&["skill", "export", "--to", "out"], flags].concat());
    export(&["--dry-run"]).says("3 written");
    assert!(!sandbox.root.join("out/gone").exists());
    export(&[]).says("3 written").says("out/taken was left alone");
    export(&[]).says("0 written, 3 unchanged");

    sandbox.write("out/edited/SKILL.md", "Improved.");
    sandbox.write("out/shared/notes.md", "Added.");
    names.iter().for_each(|name| _ = sandbox.ok(&["skill", "quarantine", name]));
    export(&[]).says("2 removed").says("out/edited was left alone");
    let left = [
        ".heeded-export.json",
        "edited/SKILL.md",
        "mine/SKILL.md",
        "shared/notes.md",
        "taken/SKILL.md",
    ];
    assert_eq!(Vec::from_iter(contents(&sandbox.root.join("out")).into_keys()), left);
    assert!(!sandbox.root.join("out/gone").exists());
    assert_eq!(contents(&sandbox.root.join("elsewhere")).len(), 1);
}

#[test]
fn an_export_leaves_another_ledgers_skills_and_drops_a_reverted_one() {
    let (ours, theirs) =
        (Sandbox::with_library(&["ours"], &[]), Sandbox::with_library(&["theirs"], &[]));
    let out = ours.root.join("out");
    let export =
        |sandbox: &Sandbox| sandbox.ok(&["skill", "export", "--to", out.to_str().unwrap()]);
    export(&ours);
    export(&theirs).says("0 removed");
    ours.git(&["revert", "--no-edit", "HEAD"]);
    export(&ours).says("1 removed");
    assert!(out.join("theirs/SKILL.md").exists() && !out.join("ours").exists());
}
