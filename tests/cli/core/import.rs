use std::fs;

use serde_json::json;

use crate::sandbox::{Sandbox, transcript};

#[test]
fn a_second_import_writes_nothing() {
    let sandbox = Sandbox::new();
    let path = sandbox.write("t/s.jsonl", transcript("s", "/srv/shop", &["yes", "yes"]));
    assert_eq!(sandbox.json(&["import", &path])["written"], 2);
    let copy = sandbox.write("elsewhere/fork.jsonl", fs::read(&path).unwrap());
    for again in [path, copy] {
        let report = sandbox.json(&["import", &again]);
        assert_eq!(
            [&report["written"], &report["commit"], &report["already_there"]],
            [&json!(0), &json!(null), &json!(2)]
        );
    }
}

#[test]
fn a_reverted_import_is_read_again() {
    let sandbox = Sandbox::new();
    sandbox.say("s", &["One."]);
    sandbox.git(&["revert", "--no-edit", "HEAD"]);
    assert_eq!(sandbox.json(&["import", "transcripts"])["written"], 1);
}

#[test]
fn a_bad_record_or_file_costs_only_itself_and_is_named() {
    let sandbox = Sandbox::new();
    let good =
        transcript("s", "/srv/shop", &["one", "lone SURROGATE", "bad BYTE", "four", "cut short"]);
    let mut lines: Vec<String> =
        good.replace("SURROGATE", "\\ud83d").lines().take(9).map(String::from).collect();
    lines[1] = json!({"type": "hologram"}).to_string();
    lines[3] = "not json".to_owned();
    lines[8].truncate(90);
    let bytes: Vec<u8> = lines
        .join("\n")
        .replace("BYTE", "\u{1}")
        .bytes()
        .map(|byte| if byte == 1 { 0xff } else { byte })
        .collect();
    sandbox.write("t/s.jsonl", bytes);
    #[cfg(unix)]
    std::os::unix::fs::symlink("nowhere", sandbox.root.join("t/gone.jsonl")).unwrap();

    let output = sandbox
        .ok(&["import", "t"])
        .says("s.jsonl:2: records of the unknown type")
        .says("s.jsonl:3: a lone surrogate");
    let output = output
        .says("s.jsonl:4: the line is not valid JSON")
        .says("s.jsonl:5: invalid UTF-8")
        .says("s.jsonl:9: the last line is cut short");
    assert!(cfg!(not(unix)) || output.stderr.contains("gone.jsonl: No such file"), "{output}");
    assert_eq!(
        sandbox.column("SELECT text_raw FROM prompts ORDER BY turn"),
        ["one", "lone \u{fffd}", "bad \u{fffd}", "four"]
    );
    sandbox.fails(&["import", "missing"]).says("missing");
}

#[test]
fn secrets_reach_no_git_object() {
    let sandbox = Sandbox::new();
    let token = format!("ghp_{}", "a1B2c3".repeat(6));
    let said =
        transcript("s", "/srv/shop", &[&format!("use {token}"), "at postgres://app:hunter22@db/x"]);
    sandbox.ok(&["import", &sandbox.write("s.jsonl", said.replace("Reply 0.", &token))]);
    let prompt = &sandbox.column("SELECT id FROM prompts ORDER BY turn")[0];
    sandbox.load(&json!([{"prompt_id": prompt, "items": [{"kind": "thought", "body": token, "weight": "hard", "quote": token}]}]), &[]).expect(0);
    sandbox.ok(&["mark", "it-", "dropped", "--reason", &token]);
    sandbox.ok(&["remember", &token]);

    let everything = sandbox.git(&["cat-file", "--batch-all-objects", "--batch"]);
    assert!(!everything.contains(&token[4..]) && !everything.contains("hunter22"));
    assert!(everything.contains("use [redacted GitHub token]"));
}

#[test]
fn clones_work_trees_and_subfolders_are_one_project() {
    let sandbox = Sandbox::new();
    let root = sandbox.root.to_str().unwrap();
    for (folder, url) in [
        ("a/shop", "https://me:hunter22@example.com/acme/shop.git"),
        ("b/copy", "git@example.com:acme/shop"),
    ] {
        sandbox.git(&["init", "-q", &format!("{root}/{folder}")]);
        sandbox.git(&["-C", &format!("{root}/{folder}"), "remote", "add", "origin", url]);
    }
    sandbox.git(&["-C", &format!("{root}/a/shop"), "commit", "--allow-empty", "-m", "start"]);
    sandbox.git(&["-C", &format!("{root}/a/shop"), "worktree", "add", &format!("{root}/tree")]);
    for (n, folder) in ["a/shop/src", "b/copy", "tree", "c/shop"].iter().enumerate() {
        sandbox.write(
            &format!("t/{n}.jsonl"),
            transcript(&n.to_string(), &format!("{root}/{folder}"), &["Hi."]),
        );
    }
    sandbox.ok(&["import", "t"]);
    let shop = "example.com/acme/shop";
    assert_eq!(
        sandbox.column("SELECT project FROM prompts ORDER BY session"),
        [shop, shop, shop, "$ROOT/c/shop"]
    );

    sandbox.ok(&["projects", "--alias", "store", "example.com/acme/*", "*/c/shop"]);
    assert_eq!(sandbox.column("SELECT DISTINCT project FROM prompts"), ["store"]);
    assert!(!sandbox.git(&["log", "-p"]).contains("hunter22"));
}

#[test]
fn an_exclusion_keeps_a_project_out_even_before_it_is_committed() {
    let sandbox = Sandbox::new();
    sandbox.write("t/a.jsonl", transcript("a", "/srv/private/diary", &["Dear diary."]));
    sandbox.write("t/b.jsonl", transcript("b", "/srv/shop", &["Hi."]));
    sandbox.write(
        "ledger/heeded.toml",
        "\u{feff}format = 1\r\n[projects]\r\nexclude = ['/srv/private']\r\n",
    );
    assert_eq!(sandbox.json(&["import", "t"])["left_out"]["excluded project"], 1);
    assert_eq!(sandbox.git(&["status", "--porcelain"]), " M heeded.toml");

    sandbox.git(&["restore", "heeded.toml"]);
    assert_eq!(sandbox.json(&["import", "t"])["written"], 1);
}

#[test]
fn with_no_path_and_no_ledger_it_starts_one_in_the_data_folder() {
    let sandbox = Sandbox::empty();
    sandbox
        .write("home/.claude/projects/-srv-shop/s.jsonl", transcript("s", "/srv/shop", &["Hi."]));
    sandbox.fails(&["import"]).says("heeded init");
    sandbox
        .output(sandbox.command(&["import"]).env_remove("HEEDED_LEDGER"), b"")
        .expect(0)
        .says("Started a ledger at $ROOT/home");

    sandbox.write("home/.config/heeded/config.toml", "ledger = '~/mine'");
    sandbox
        .output(sandbox.command(&["import"]).env_remove("HEEDED_LEDGER"), b"")
        .expect(0)
        .says("$ROOT/home/mine");
}
