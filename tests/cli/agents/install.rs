use std::collections::BTreeMap;

use super::*;

const CLAUDE: &str = r#"{
    "permissions": {"allow": ["Bash(git status:*)"], "deny": []},
    "hooks": {
        "Stop": [
            {
                "matcher": "",
                "hooks": [{"type": "command", "command": "notify-send \"done\" \u00e9"}]
            }
        ],
        "SessionEnd": []
    },
    "cleanupPeriodDays": 90.0
}"#;
const GEMINI: &str = "\u{feff}// mine\r\n{\r\n\t\"mcpServers\": { },\r\n\t\"ui\": {\"theme\": \"GitHub\"} // light\r\n}\r\n";
const CODEX: &str =
    "# mine\r\nmodel = 'o'  # fast\r\n\r\n[mcp_servers.docs]\r\ncommand = \"docs\"\r\n# args = []";

/// Every file and folder of the agents.
fn settings(sandbox: &Sandbox) -> BTreeMap<PathBuf, Option<Vec<u8>>> {
    let entries = walkdir::WalkDir::new(&sandbox.home).into_iter();
    let entries = entries.filter_entry(|entry| entry.file_name() != ".local").flatten();
    entries.map(|entry| (entry.path().to_owned(), std::fs::read(entry.path()).ok())).collect()
}

fn furnished() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("home/.claude/settings.json", CLAUDE);
    sandbox.write("home/.claude.json", r#"{"numStartups":7,"mcpServers":{},"cut":"\ud83d"}"#);
    sandbox.write("home/.gemini/settings.json", GEMINI);
    sandbox.write("home/.codex/config.toml", CODEX);
    sandbox.write("home/.codex/hooks.json", "");
    sandbox
}

#[test]
fn install_is_idempotent_and_uninstall_gives_back_every_byte() {
    for sandbox in [Sandbox::new(), furnished()] {
        for agent in ["claude", "codex", "gemini", "copilot", "opencode", "pi"] {
            let before = settings(&sandbox);
            sandbox.ok(&["install", agent, "--dry-run"]).says("dry run");
            assert_eq!(settings(&sandbox), before);

            sandbox.ok(&["install", agent]);
            let installed = settings(&sandbox);
            sandbox.ok(&["install", agent]).says("already");
            assert_eq!(settings(&sandbox), installed);
            let status = sandbox.json(&["status"]);
            let agents = status["capture"]["agents"].as_array().unwrap();
            let health = agents.iter().find(|health| health["agent"] == agent).unwrap();
            assert_eq!(
                [&health["installed"], &health["mcp_server"], &health["skill"]],
                [true, agent != "opencode", true]
            );
            assert_eq!(status["capture"]["findings"], json!([]));

            sandbox.ok(&["uninstall", agent]);
            assert_eq!(settings(&sandbox), before);
            sandbox.ok(&["uninstall", agent]).says("is not in");
        }
    }
}

#[test]
fn install_shows_its_change_which_keeps_comments_and_layout() {
    let sandbox = furnished();
    let shown = sandbox.ok(&["install", "codex"]).to_string();
    let shown = shown.replace(env!("CARGO_BIN_EXE_heeded"), "heeded");
    insta::assert_snapshot!(shown[shown.find("--- $ROOT/home/.codex/config").unwrap()..], @r#"
    --- $ROOT/home/.codex/config.toml
    +++ $ROOT/home/.codex/config.toml
    @@ -4,3 +4,6 @@
     [mcp_servers.docs]
     command = "docs"
    -# args = []
    +# args = []
    +[mcp_servers.heeded]
    +command = "heeded"
    +args = ["mcp", "--ledger", "$ROOT/ledger"]

    write $ROOT/home/.codex/skills/heeded/SKILL.md
    Installed in Codex: changed 3 files.
    hint: Start Codex, type /hooks, and trust heeded's hooks.
    hint: `heeded import` brings in what you said before today.
    hint: What you say becomes a rule once it is judged. Run `heeded judge`, or have it done for you: `heeded setup` sets `judge_daily_usd` or `judge_daily_tokens` in your config.
    "#);

    sandbox.ok(&["install", "gemini"]);
    let text = read(sandbox.home.join(".gemini/settings.json"));
    assert!(
        text.starts_with("\u{feff}// mine\r\n")
            && text.contains("}, // light\r\n\t\"hooks\": {\r\n")
    );
    assert_eq!(text.matches('\n').count(), text.matches("\r\n").count());
}

#[test]
fn what_the_person_changed_after_install_survives_a_move_and_an_uninstall() {
    let sandbox = furnished();
    sandbox.ok(&["install", "claude"]);
    let path = sandbox.home.join(".claude/settings.json");
    let mut edited: Value = serde_json::from_str(&read(&path)).unwrap();
    let hooks = read(&path).matches("hook claude").count();
    let theirs = json!({"type": "command", "command": "echo hello"});
    edited["hooks"]["SessionStart"][0]["hooks"].as_array_mut().unwrap().push(theirs.clone());
    edited["model"] = json!("opus");
    sandbox.write(path.to_str().unwrap(), format!("{edited:#}"));

    sandbox.ok(&["init", "--ledger", "other"]);
    sandbox.ok(&["install", "claude", "--ledger", "other"]);
    assert_eq!(read(&path).matches("hook claude").count(), hooks);
    assert_eq!(read(&path).matches("/other\"").count(), hooks);

    sandbox.ok(&["uninstall", "claude"]);
    let mut expected: Value = serde_json::from_str(CLAUDE).unwrap();
    expected["hooks"].as_object_mut().unwrap().remove("SessionEnd");
    expected["hooks"]["SessionStart"] = json!([{"hooks": [theirs]}]);
    expected["model"] = json!("opus");
    assert_eq!(serde_json::from_str::<Value>(&read(&path)).unwrap(), expected);
}

#[test]
fn a_file_that_cannot_be_understood_is_refused_and_no_file_changes() {
    for (agent, file, text, cause) in [
        ("claude", ".claude/settings.json", &b"{\n\"a\": 1,\n}"[..], "line 2"),
        (
            "claude",
            ".claude/settings.json",
            b"{\"hooks\": {\"Stop\": {}}}",
            "`hooks.Stop` is not an array",
        ),
        ("claude", ".claude.json", b"{\"a\": ", ".claude.json"),
        ("claude", ".claude/skills/heeded/SKILL.md", b"Mine.", "heeded did not write"),
        ("pi", ".pi/agent/extensions/heeded.js", b"// Mine.", "heeded did not write"),
        ("codex", ".codex/config.toml", b"a = 1\n[b\n", "line 2"),
        ("gemini", ".gemini/settings.json", b"\xff\xfe{\0}\0", "not UTF-8"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write(&format!("home/{file}"), text);
        let before = settings(&sandbox);
        sandbox.fails(&["install", agent]).says(cause);
        assert_eq!(settings(&sandbox), before);
    }
}

#[test]
fn one_command_is_enough_for_a_new_user_with_a_moved_agent_folder() {
    let sandbox = Sandbox::empty();
    let mut install = sandbox.command(&["install", "claude"]);
    install.env_remove("HEEDED_LEDGER").env("CLAUDE_CONFIG_DIR", sandbox.root.join("moved"));
    sandbox.output(&mut install, b"").expect(0).says("Started a ledger");
    assert!(read(sandbox.root.join("moved/.claude.json")).contains("heeded"));
    assert!(!sandbox.home.join(".claude").exists());
}

#[cfg(unix)]
#[test]
fn a_linked_private_file_stays_linked_and_private_and_its_command_runs_in_a_shell() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let mut sandbox = Sandbox::empty();
    sandbox.ledger = sandbox.root.join("it's $my ledger");
    sandbox.ok(&["init"]);
    judged(&sandbox, "a", SHOP, &[("Tabs.", vec![rule("Indent with tabs.")])]);
    let conversation = Conversation::new(&sandbox, "b", &[]);
    let real = sandbox.write("dotfiles/claude.json", "{}\n");
    std::fs::set_permissions(&real, PermissionsExt::from_mode(0o640)).unwrap();
    symlink(&real, sandbox.home.join(".claude/settings.json")).unwrap();

    sandbox.ok(&["install", "claude"]);
    assert_eq!(std::fs::metadata(&real).unwrap().permissions().mode() & 0o777, 0o640);
    let settings: Value = serde_json::from_str(&read(&real)).unwrap();
    let command = settings["hooks"]["SessionStart"][0]["hooks"][0]["command"].as_str().unwrap();
    let mut shell = sandbox.sealed("sh");
    shell.args(["-c", command]).env_remove("HEEDED_LEDGER");
    sandbox.output(&mut shell, &conversation.payload("SessionStart", "")).says("Indent with tabs.");
}

#[test]
fn the_skill_holds_the_judges_instructions_and_its_commands_run() {
    let sandbox = Sandbox::new();
    sandbox.ok(&["install", "claude"]);
    let skill = read(sandbox.home.join(".claude/skills/heeded/SKILL.md"));
    let (own, rest) = skill.split_once("## How to judge\n\n").unwrap();
    assert_eq!(rest, include_str!("../../../src/judge/prompt.md"));

    let id = sandbox.rules("old", &["Use tabs."]).remove(0);
    let tip = "---\nname: tip\ndescription: A tip.\n---\nPin it.\n";
    sandbox.ok(&["skill", "import", &sandbox.write("tip/SKILL.md", tip)]);
    Conversation::new(&sandbox, "new", &["Live."]);
    let example = own.split("```").nth(1).unwrap().strip_prefix("json").unwrap();
    let commands = own.split('`').filter(|span| span.starts_with("heeded "));
    for command in commands.map(|command| command.replace("ID", &id).replace("NAME", "tip")) {
        let (command, file) = command.split_once(" > ").unwrap_or((&command, ""));
        let words = shlex::split(command).unwrap();
        let output = sandbox.ok(&words[1..].iter().map(String::as_str).collect::<Vec<_>>());
        if !file.is_empty() {
            sandbox.write(file, &output.stdout);
            sandbox.write(
                "judged.json",
                example.replace("...", output.json()[0]["id"].as_str().unwrap()),
            );
        }
    }
    assert!(sandbox.ok(&["rules"]).stdout.contains("Render previews live."));
}

#[test]
fn an_earlier_install_is_pointed_out_and_upgraded_in_place() {
    let sandbox = Sandbox::new();
    for (agent, file, events) in [
        ("codex", ".codex/hooks.json", ["SessionStart", "UserPromptSubmit", "Stop", "SessionEnd"]),
        (
            "gemini",
            ".gemini/settings.json",
            ["SessionStart", "BeforeAgent", "AfterAgent", "SessionEnd"],
        ),
    ] {
        let command = format!(
            "{} hook {agent} --ledger {}",
            env!("CARGO_BIN_EXE_heeded"),
            sandbox.ledger.display()
        );
        let entry = json!([{"hooks": [{"type": "command", "command": command}]}]);
        let hooks: serde_json::Map<_, _> =
            events.map(|event| (event.to_owned(), entry.clone())).into_iter().collect();
        let path = sandbox.write(&format!("home/{file}"), json!({"hooks": hooks}).to_string());
        sandbox.ok(&["status", "--check"]).says("lacks some of heeded's hooks");

        sandbox.ok(&["install", agent]);
        let after = serde_json::from_str::<Value>(&read(&path)).unwrap()["hooks"].take();
        assert!(after.get("PreToolUse").or(after.get("BeforeTool")).is_some());
        assert!(
            after.as_object().unwrap().values().all(|groups| groups.as_array().unwrap().len() == 1)
        );
        // Codex would ask for trust again if an entry changed.
        assert_eq!(after["SessionEnd"] == entry, agent == "codex");
        assert_eq!(sandbox.json(&["status"])["capture"]["findings"], json!([]));
    }
}

#[cfg(unix)]
#[test]
fn where_a_failing_hook_is_a_refusal_it_succeeds_with_the_program_gone() {
    let sandbox = Sandbox::new();
    for (agent, file, pointer) in [
        ("gemini", ".gemini/settings.json", "/hooks/BeforeTool/0/hooks/0/command"),
        ("copilot", ".copilot/hooks/heeded.json", "/hooks/PreToolUse/0/bash"),
    ] {
        sandbox.ok(&["install", agent]);
        let settings: Value = serde_json::from_str(&read(sandbox.home.join(file))).unwrap();
        let command = settings.pointer(pointer).unwrap().as_str().unwrap();
        let mut shell = sandbox.sealed("sh");
        shell.args(["-c", &format!("/gone{command}")]);
        assert_eq!(sandbox.output(&mut shell, b"").expect(0).stdout, "");
    }
    sandbox.run(&["install", "cursor"]).expect(2).says("only imports from Cursor");
}
