use std::fs::File;
use std::io::{Seek, SeekFrom, Write};

use crate::sandbox::{Sandbox, transcript};

#[test]
fn a_prompt_or_a_line_past_its_limit_costs_only_itself() {
    let sandbox = Sandbox::new();
    let path = sandbox
        .write("s.jsonl", transcript("a", "/srv/shop", &["before", &"x".repeat((8 << 20) + 1)]));
    let mut file = File::options().write(true).open(&path).unwrap();
    file.seek(SeekFrom::End((128 << 20) + 1)).unwrap();
    write!(file, "\n{}", transcript("b", "/srv/shop", &["after"])).unwrap();
    sandbox
        .ok(&["import", &path])
        .says("s.jsonl:3: the prompt is over the limit of 8 MiB")
        .says("s.jsonl:5: the line is over the limit of 128 MiB");
    assert_eq!(
        sandbox.column("SELECT text_raw FROM prompts ORDER BY session"),
        ["before", "after"]
    );
}

#[test]
fn a_judged_file_past_its_limits_is_refused() {
    let sandbox = Sandbox::new();
    File::create(sandbox.root.join("big.json")).unwrap().set_len((256 << 20) + 1).unwrap();
    sandbox.fails(&["load", "big.json"]).says("limit of 256 MiB");
    let deep = sandbox.write("deep.json", format!("{}{}", "[".repeat(10_000), "]".repeat(10_000)));
    sandbox.fails(&["load", &deep]).says("128 levels");
}

#[test]
fn an_alias_bomb_and_deep_nesting_are_broken_files() {
    let sandbox = Sandbox::new();
    let levels: String =
        (1..40).map(|n| format!("- &a{n} [*a{m}, *a{m}, *a{m}]\n", m = n - 1)).collect();
    sandbox.write("ledger/ledger/items/bomb.yaml", format!("- &a0 lol\n{levels}"));
    sandbox.write("ledger/ledger/changes/deep.yaml", format!("- about: {}", "[".repeat(1_000_000)));
    sandbox.git(&["add", "."]);
    sandbox.git(&["commit", "-m", "Pulled"]);
    sandbox
        .ok(&["rules"])
        .says("bomb.yaml:1: anchors, aliases and tags are not allowed")
        .says("deep.yaml:1: nesting is limited to 128 levels");
}

#[test]
fn a_query_that_never_ends_or_never_stops_growing_is_refused() {
    let sandbox = Sandbox::new();
    let endless = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n)";
    for select in ["SELECT count(*) FROM n", "SELECT i FROM n"] {
        let output = sandbox
            .fails(&["query", "--json", "--timeout", "0.2", &format!("{endless} {select}")])
            .says("time limit");
        assert_eq!(output.stdout, "");
    }
    let doubling = "WITH RECURSIVE s(t) AS (SELECT 'x' UNION ALL SELECT t || t FROM s) SELECT max(length(t)) FROM s";
    sandbox.fails(&["query", "--timeout", "60", doubling]).says("over the limit");
}

#[test]
fn terminal_escapes_never_reach_the_terminal() {
    let sandbox = Sandbox::new();
    let words = "clear \u{1b}[2J\u{1b}]0;title\u{7} \u{9b}31m \u{202e}screen\rhidden";
    let ids = sandbox.rules("s", &[words]);
    sandbox.ok(&["mark", &ids[0], "acknowledged", "--reason", words]);
    let commands: [&[&str]; 6] = [
        &["rules"],
        &["show", &ids[0]],
        &["search", "clear"],
        &["query", "SELECT text_raw FROM prompts"],
        &["--json", "rules"],
        &["show", words],
    ];
    for args in commands {
        let shown = sandbox.run(args).to_string();
        assert!(
            shown.contains("clear")
                && !shown.contains(['\u{1b}', '\u{7}', '\u{9b}', '\u{202e}', '\r']),
            "{shown:?}"
        );
    }
    assert!(!sandbox.git(&["log", "-p"]).contains('\u{1b}'));
    assert_eq!(sandbox.column("SELECT text_raw FROM prompts"), [words]);
}

#[cfg(unix)]
#[test]
fn a_symbolic_link_in_a_pulled_ledger_is_never_followed() {
    use std::os::unix::fs::symlink;
    let sandbox = Sandbox::new();
    let ids = sandbox.rules("s", &["Use tabs."]);
    let secret = sandbox.write("outside/secret.yaml", "private");
    symlink(&secret, sandbox.ledger.join("ledger/items/link.yaml")).unwrap();
    symlink(sandbox.root.join("outside"), sandbox.ledger.join("ledger/changes/2026")).unwrap();
    sandbox.git(&["add", "."]);
    sandbox.git(&["commit", "-m", "Pulled"]);
    sandbox.ok(&["rules"]).says("link.yaml:1: a symbolic link is never followed");
    sandbox.fails(&["mark", &ids[0], "acted"]).says("ledger/changes/2026 is a symbolic link");

    std::fs::remove_dir_all(sandbox.ledger.join(".heeded")).unwrap();
    symlink(sandbox.root.join("outside"), sandbox.ledger.join(".heeded")).unwrap();
    sandbox.fails(&["rules"]).says(".heeded is a symbolic link");
    assert_eq!(std::fs::read_dir(sandbox.root.join("outside")).unwrap().count(), 1);
}

#[cfg(unix)]
#[test]
fn a_new_ledger_is_readable_by_its_owner_alone() {
    use std::os::unix::fs::PermissionsExt;
    let sandbox = Sandbox::empty();
    std::fs::create_dir(&sandbox.ledger).unwrap();
    sandbox.ok(&["init"]);
    for folder in ["", ".git", ".heeded"] {
        assert_eq!(
            std::fs::metadata(sandbox.ledger.join(folder)).unwrap().permissions().mode() & 0o777,
            0o700
        );
    }
}
