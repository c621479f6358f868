//! Instruction files: statements that come, move and go, and their rules among the spoken ones.

use std::path::Path;

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, shared, transcript};

const FILE: &str =
    "# Shop\n\nThe API lives in src/api.\n\n## Git\n\n- Never amend\n  a commit.\n- Use tabs.\n";

/// Runs git in `folder` of the sandbox.
fn git(sandbox: &Sandbox, folder: &str, args: &[&str]) {
    let mut git = sandbox.sealed("git");
    git.args(["-C", folder, "-c", "user.name=dev", "-c", "user.email=dev@example.com"]);
    sandbox.output(git.args(args), b"").expect(0);
}

fn commit(sandbox: &Sandbox, file: &str, text: &str) {
    sandbox.write(&format!("shop/{file}"), text);
    git(sandbox, "shop", &["add", "-A"]);
    git(sandbox, "shop", &["commit", "-m", "Write"]);
}

/// Has the ledger know `folder`, by a conversation there.
fn visit(sandbox: &Sandbox, folder: &str, words: &[&str]) {
    let text = transcript(folder, sandbox.root.join(folder).to_str().unwrap(), words);
    sandbox.write(&format!("home/.claude/projects/{folder}/{folder}.jsonl"), text);
}

/// A repository `shop` with a committed CLAUDE.md, in which something was said.
fn with_project() -> Sandbox {
    let sandbox = Sandbox::new();
    git(&sandbox, ".", &["init", "-b", "main", "shop"]);
    git(&sandbox, "shop", &["remote", "add", "origin", "https://example.com/acme/shop.git"]);
    commit(&sandbox, "CLAUDE.md", FILE);
    visit(&sandbox, "shop", &["hello"]);
    sandbox
}

/// Imports, and judges each new statement as a rule in its own words. Returns those words.
fn update(sandbox: &Sandbox, paths: &[&str]) -> Vec<String> {
    sandbox.ok(&[&["import"], paths].concat());
    let new = sandbox.query("SELECT id, text_raw FROM unjudged WHERE source = 'instructions' ORDER BY source_file, turn");
    let entry = |it: &Value| {
        let mut item = json!({"kind": "parameter", "body": it["text_raw"], "weight": "hard"});
        match it["text_raw"].as_str().unwrap() {
            "Use tabs." => item["resolved_to"] = json!("indent=tabs"),
            "Never amend\na commit." => {
                item["broken_by"] = json!([{"command": "git commit", "with": "--amend", "example": "git commit --amend"}]);
            }
            _ => {}
        }
        json!({"prompt_id": it["id"], "items": [item]})
    };
    if !new.is_empty() {
        sandbox.load(&new.iter().map(entry).collect(), &[]).expect(0);
    }
    new.iter().map(|it| it["text_raw"].as_str().unwrap().to_owned()).collect()
}

fn live(sandbox: &Sandbox) -> Vec<String> {
    sandbox.column("SELECT body FROM live_parameters ORDER BY body")
}

#[track_caller]
fn assert_rebuilds_the_same(sandbox: &Sandbox) {
    let before = sandbox.tables();
    sandbox.ok(&["reindex"]);
    assert_eq!(sandbox.tables(), before);
    sandbox.ok(&["check"]);
}

#[test]
fn a_statement_is_a_prompt_dated_by_git_with_no_speaker() {
    let sandbox = with_project();
    sandbox.clock.set(sandbox.clock.get() + 86_400);
    commit(&sandbox, "CLAUDE.md", &format!("{FILE}- Keep it small.\n"));
    sandbox
        .output(sandbox.command(&["import"]).env("HEEDED_SPEAKER", "ada"), b"")
        .expect(0)
        .says("1 instruction file");
    let sql = "SELECT printf('%s %s:%d %s | %s | %s', date(at, 'unixepoch'), source_file, turn, project, context, speaker)
        FROM prompts WHERE source = 'instructions' ORDER BY turn";
    insta::assert_snapshot!(sandbox.column(sql).iter().map(|row| row.trim_end()).collect::<Vec<_>>().join("\n"), @r#"
    2026-03-10 CLAUDE.md:3 example.com/acme/shop | Shop |
    2026-03-10 CLAUDE.md:7 example.com/acme/shop | Shop › Git |
    2026-03-10 CLAUDE.md:9 example.com/acme/shop | Shop › Git |
    2026-03-11 CLAUDE.md:10 example.com/acme/shop | Shop › Git |
    "#);
    update(&sandbox, &[]);
    sandbox.ok(&["rules"]).says("written in CLAUDE.md");
    let id = sandbox.column("SELECT id FROM items WHERE body = 'Use tabs.'").remove(0);
    let shown = sandbox.ok(&["show", &id]).says("written in");
    assert!(!shown.stdout.contains("you said"), "{shown}");
}

#[test]
fn a_statement_that_goes_drops_its_items_and_brings_them_back_unjudged_by_any_model() {
    let sandbox = with_project();
    assert_eq!(update(&sandbox, &[]).len(), 3);
    commit(&sandbox, "CLAUDE.md", &FILE.replace("- Use tabs.\n", ""));
    assert!(update(&sandbox, &[]).is_empty());
    assert_eq!(
        sandbox.column("SELECT status_reason FROM items WHERE status = 'dropped'"),
        ["no longer in CLAUDE.md"]
    );
    sandbox.ok(&["review", "HEAD~1..HEAD"]).says("No longer written").says("Use tabs.");
    assert_rebuilds_the_same(&sandbox);

    commit(&sandbox, "AGENTS.md", "Use *tabs*.\n");
    assert!(update(&sandbox, &[]).is_empty());
    assert_eq!(live(&sandbox).len(), 3);
    sandbox.ok(&["rules"]).says("written in AGENTS.md");
    assert_rebuilds_the_same(&sandbox);

    git(&sandbox, "shop", &["rm", "CLAUDE.md"]);
    git(&sandbox, "shop", &["commit", "-m", "Remove"]);
    update(&sandbox, &[]);
    assert_eq!(live(&sandbox), ["Use tabs."]);
    sandbox.ok(&["undo"]);
    update(&sandbox, &[]);
    assert_eq!(live(&sandbox).len(), 3);
}

#[test]
fn neither_a_branch_nor_an_old_clone_drops_or_restores_anything() {
    let sandbox = with_project();
    git(&sandbox, ".", &["clone", "shop", "old"]);
    git(&sandbox, "old", &["remote", "set-url", "origin", "https://example.com/acme/shop.git"]);
    update(&sandbox, &[]);
    commit(&sandbox, "CLAUDE.md", &FILE.replace("tabs", "spaces"));
    update(&sandbox, &[]);
    let rules = live(&sandbox);

    git(&sandbox, "shop", &["switch", "-c", "trial"]);
    commit(&sandbox, "CLAUDE.md", "Anything goes.\n");
    commit(&sandbox, "AGENTS.md", "Not merged yet.\n");
    visit(&sandbox, "old", &["hello again"]);
    update(&sandbox, &[]);
    update(&sandbox, &["old/CLAUDE.md"]);
    assert_eq!(live(&sandbox), rules);
    assert!(rules.contains(&"Use spaces.".to_owned()) && !rules.contains(&"Use tabs.".to_owned()));
}

#[test]
fn imports_lead_only_to_tracked_markdown_unless_the_file_is_the_users_own() {
    let sandbox = with_project();
    sandbox.write("home/notes.md", "Answer briefly.\n");
    sandbox.write("outside.md", "Outside.\n");
    sandbox.write("shop/docs/style.md", "Name things well.\n\n@../CLAUDE.md\n");
    sandbox.write("shop/key.txt", "No markdown.\n");
    sandbox.write("shop/vendor/lib/AGENTS.md", "Another project's.\n");
    commit(
        &sandbox,
        "CLAUDE.md",
        "@docs/style.md @key.txt @../outside.md @~/notes.md @ignored.md\n",
    );
    sandbox.write("shop/ignored.md", "Untracked.\n");
    assert_eq!(update(&sandbox, &[]), ["Name things well."]);
    sandbox.write("home/.claude/CLAUDE.md", "@~/notes.md\n");
    assert_eq!(update(&sandbox, &[]), ["Answer briefly."]);
    assert_eq!(
        sandbox.column("SELECT body FROM items WHERE scope = 'global'"),
        ["Answer briefly."]
    );
    assert_rebuilds_the_same(&sandbox);
}

#[test]
fn an_untracked_file_binds_its_owner_alone_until_it_is_committed() {
    let sandbox = with_project();
    let speaker = |name: &str| {
        sandbox.write("home/.config/heeded/config.toml", format!("speaker = '{name}'"))
    };
    let is_bound =
        || sandbox.ok(&["rules", "--project", "shop"]).stdout.contains("Skip the slow tests");
    speaker("ada");
    sandbox.write("shop/AGENTS.md", "Skip the slow tests.\n");
    update(&sandbox, &[]);
    assert!(is_bound());
    speaker("bob");
    assert!(!is_bound());
    commit(&sandbox, "AGENTS.md", "Skip the slow tests.\n");
    assert!(update(&sandbox, &[]).is_empty());
    assert!(is_bound());
    assert_rebuilds_the_same(&sandbox);
}

#[test]
fn one_command_tells_what_was_contradicted_what_is_lacking_and_what_is_broken() {
    let sandbox = with_project();
    update(&sandbox, &[]);
    let remember = |args: &[&str]| sandbox.ok(&[&["remember", "--project", "shop"], args].concat());
    remember(&["Indent with spaces.", "--resolved-to", "indent=spaces"]);
    remember(&["Open drafts.", "--topic", "drafts"]);
    remember(&["Pull requests start as drafts.", "--topic", "drafts"]);
    let call = json!({
        "type": "assistant", "uuid": "c", "sessionId": "late", "cwd": sandbox.root.join("shop"), "timestamp": "2026-03-12T09:00:00Z",
        "message": {"role": "assistant", "content": [{"type": "tool_use", "id": "toolu_1", "name": "Bash", "input": {"command": "git commit --amend"}}]},
    });
    sandbox.ok(&["audit", &sandbox.write("late.jsonl", format!("{call}\n"))]);
    sandbox.write("shop/CLAUDE.md", format!("\n\n{FILE}"));
    let ids = regex::Regex::new("it-[0-9a-f]{8}").unwrap();
    insta::assert_snapshot!(ids.replace_all(&sandbox.ok(&["written"]).stdout, "it-········"), @r#"
    Written, and contradicted since
    it-········  Use tabs.
                 CLAUDE.md:11 · shop
                 but on 2026-03-10: Indent with spaces. (it-········)

    Said again and again, and not written
    it-········  Pull requests start as drafts.
                 said 2 times, and not in CLAUDE.md · shop

    Written, and broken by agents
    it-········  Never amend a commit.
                 CLAUDE.md:9 · shop
                 broken once, on 2026-03-12
    "#);
    sandbox.ok(&["breaches"]).says("written in CLAUDE.md");
}

#[test]
fn neither_the_export_nor_the_briefing_repeats_what_the_file_says() {
    let sandbox = with_project();
    sandbox.write("shop/CLAUDE.local.md", "Use my fork.\n");
    commit(&sandbox, ".gitignore", "CLAUDE.local.md\n");
    commit(&sandbox, "web/CLAUDE.md", "No inline styles.\n");
    update(&sandbox, &[]);
    sandbox.ok(&["remember", "Tabs, please.", "--project", "shop", "--resolved-to", "indent=tabs"]);
    sandbox.ok(&["remember", "Open drafts.", "--project", "shop"]);
    sandbox.ok(&["remember", "Be brief.", "--global"]);

    let briefing = |agent: &str| {
        let payload = json!({"hook_event_name": "SessionStart", "session_id": agent, "cwd": sandbox.root.join("shop")});
        sandbox
            .output(&mut sandbox.command(&["hook", agent]), payload.to_string().as_bytes())
            .stdout
    };
    let told = |text: &str| {
        ["amend", "abs", "my fork", "inline styles", "drafts", "brief"].map(|it| text.contains(it))
    };
    assert_eq!(told(&briefing("claude")), [false, false, false, true, true, true]);
    assert_eq!(told(&briefing("codex")), [true; 6]);
    assert!(briefing("codex").contains("written in CLAUDE.md"));

    let exported = |flags: &[&str]| {
        sandbox.ok(&[&["export", "--to", "shop/CLAUDE.md"], flags].concat());
        std::fs::read_to_string(sandbox.root.join("shop/CLAUDE.md"))
            .unwrap()
            .strip_prefix(FILE)
            .unwrap()
            .to_owned()
    };
    assert_eq!(told(&exported(&[])), [false, false, true, false, true, true]);
    assert_eq!(told(&exported(&["--project-only"])), [false, false, false, false, true, false]);
    assert_eq!(sandbox.json(&["import", "shop/CLAUDE.md"])["written"], 0);
}

#[test]
fn a_real_file_at_three_dates_keeps_its_ids_and_no_way_of_saving_it_writes_anything() {
    let Some(folder) = shared("data/histories/code-insights/instructions") else { return };
    let sandbox = Sandbox::new();
    let read = |date: &str| {
        std::fs::read_to_string(Path::new(&folder).join(format!("{date}.CLAUDE.md.txt"))).unwrap()
    };
    let mut before = 0;
    for date in ["2026-02-28", "2026-03-10", "2026-04-06"] {
        let file = sandbox.write("app/CLAUDE.md", read(date));
        let report = sandbox.json(&["import", &file]);
        let [new, stayed, back, gone] = ["imported", "already_there", "returned", "vanished"]
            .map(|it| report[it].as_u64().unwrap());
        println!("{date}: {new} new, {stayed} stayed, {back} back, {gone} gone");
        assert!(
            new > 0 && stayed + gone == before && (before == 0 || (stayed > 0 && gone > 0)),
            "{report}"
        );
        assert_eq!(update(&sandbox, &[&file]).len() as u64, new);
        before = new + stayed + back;
        assert_eq!(live(&sandbox).len() as u64, before);
    }

    let text = read("2026-04-06");
    let (head, sections) = text.split_once("\n## ").unwrap();
    let moved = format!("{head}\n## {}", Vec::from_iter(sections.rsplit("\n## ")).join("\n\n## "));
    let wrap = |line: &str| {
        if line.starts_with("**") || line.starts_with("- ") {
            line.replace(". ", ".\n  ")
        } else {
            line.to_owned()
        }
    };
    let wrapped = Vec::from_iter(text.lines().map(wrap)).join("\n");
    for saved in [moved, wrapped, format!("\u{feff}{}", text.replace('\n', "\r\n"))] {
        assert_ne!(saved, text);
        assert_eq!(sandbox.json(&["import", &sandbox.write("app/CLAUDE.md", saved)])["written"], 0);
    }
}
