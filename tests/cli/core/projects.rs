//! Naming a project, in the ways that people do.

use crate::sandbox::{Sandbox, transcript};

#[test]
fn remembering_for_a_project_that_does_not_exist_warns() {
    let sandbox = Sandbox::new();
    sandbox.rules("s", &["Use tabs."]);
    assert!(!sandbox.ok(&["remember", "-p", "shop", "Use pnpm."]).stderr.contains("warning"));
    sandbox
        .ok(&["remember", "-p", "shpo", "Never push."])
        .says("no project is called shpo; did you mean shop?");
    sandbox.ok(&["export", "--to", "AGENTS.md", "-p", "blgo"]).says("no project is called blgo");
}

#[test]
fn every_way_of_naming_a_project_excludes_it() {
    for (folder, given) in [
        ("clients/acme", "."),
        ("clients/acme", ".."),
        ("", "./clients/acme"),
        ("", "clients/acme/"),
        ("", "clients/*"),
        ("", "~/clients"),
        ("", "git@example.com:acme/shop.git"),
        ("", "https://example.com/acme/shop"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write(
            "home/clients/acme/.git/config",
            "[remote \"origin\"]\nurl = git@example.com:acme/shop.git",
        );
        let mut exclude = sandbox.command(&["projects", "--exclude", given]);
        sandbox.output(exclude.current_dir(sandbox.home.join(folder)), b"").expect(0);
        let project = sandbox.home.join("clients/acme");
        sandbox.write("t/a.jsonl", transcript("a", project.to_str().unwrap(), &["Private."]));
        sandbox.write("t/b.jsonl", transcript("b", "/code/shop", &["Public."]));
        sandbox.ok(&["import", "t"]);
        assert_eq!(sandbox.column("SELECT text_raw FROM prompts"), ["Public."], "{given}");
    }
}

#[test]
fn a_glob_that_matches_nothing_is_kept_with_a_warning() {
    let sandbox = Sandbox::new();
    sandbox.say("s", &["Hi."]);
    sandbox.ok(&["projects", "--exclude", "code/shop"]).says("code/shop matches no folder");
    assert!(!sandbox.ok(&["projects", "--exclude", "shop"]).stderr.contains("warning"));
}
