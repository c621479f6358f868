//! Skills that were learned in a project: where they are offered, when, and who lets them in.

use super::find::WRONG;
use super::*;

/// Makes a skill of each call's candidates: `from-history` or `from-agents`.
const MAKER: &str = r#"request=$(cat)
name=from-agents; echo "$request" | grep -q '"proposed_by":"history"' && name=from-history
files=$(echo "$request" | grep -o '"candidate_file":"[^"]*"' | cut -d: -f2 | paste -sd, -)
echo '[{"action":"create","name":"'$name'","description":"d","triggers":["a b","c d","e f"],"body":"b","candidate_files":['$files']}]'"#;

/// A ledger with the skill `helm`, learned in the folder that is returned.
fn learned() -> (Sandbox, String) {
    let sandbox = Sandbox::with_library(&["anywhere"], &[]);
    let shop = folder(&sandbox, "shop");
    sandbox.stumbles("s", &shop);
    let skill = with(
        create("helm", &[&sandbox.find()[0]]),
        "triggers",
        json!(["list releases", "c d", "e f"]),
    );
    sandbox.librarian(&[json!([skill])], &[]).expect(0).says("held       helm");
    assert_eq!(sandbox.filed("canon"), ["anywhere.md"]);
    sandbox.ok(&["skill", "proposals", "helm"]).says("Body of helm.").says("unknown flag: --every");
    sandbox.ok(&["skill", "accept", "helm"]).says("helm is now live");
    (sandbox, shop)
}

fn folder(sandbox: &Sandbox, name: &str) -> String {
    fs::create_dir_all(sandbox.root.join(name)).unwrap();
    sandbox.root.join(name).to_str().unwrap().to_owned()
}

fn hook(sandbox: &Sandbox, session: &str, cwd: &str, payload: Value) -> String {
    let payload = with(with(payload, "session_id", session), "cwd", cwd).to_string();
    sandbox.output(&mut sandbox.command(&["hook", "claude"]), payload.as_bytes()).expect(0).stdout
}

#[test]
fn a_skill_is_offered_only_where_it_was_learned_until_another_project_joins_it() {
    let (sandbox, shop) = learned();
    let blog = folder(&sandbox, "blog");
    let offered = |cwd: &str| {
        let run = |args: &[&str], input: &str| {
            sandbox
                .output(sandbox.command(args).current_dir(cwd), input.as_bytes())
                .expect(0)
                .stdout
        };
        let mcp = [
            json!({"id": 0, "method": "initialize", "params": {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "t", "version": "0"}}}),
            json!({"method": "notifications/initialized"}),
            json!({"id": 1, "method": "tools/call", "params": {"name": "skill_search", "arguments": {"words": "about"}}}),
        ];
        let mcp = mcp.map(|message| format!("{}\n", with(message, "jsonrpc", "2.0"))).concat();
        let answers = [
            run(&["skill", "stub"], ""),
            run(&["recall"], ""),
            run(&["mcp"], &mcp),
            run(&["skill", "export", "--json"], ""),
        ];
        assert!(answers.iter().all(|answer| answer.contains("anywhere")), "{answers:?}");
        answers.map(|answer| answer.contains("helm"))
    };
    assert_eq!((offered(&shop), offered(&blog)), ([true; 4], [false; 4]));
    assert!(!sandbox.ok(&["skill", "export", "--global", "--json"]).stdout.contains("helm"));

    sandbox.stumbles("b", &blog);
    let join = |name| {
        with(patch(name, "append", "Here too."), "candidate_files", sandbox.filed("candidates"))
    };
    sandbox.find();
    sandbox
        .librarian(&[json!([join("helm"), join("anywhere")])], &[])
        .expect(0)
        .says("now also in");
    assert_eq!(offered(&blog), [false; 4]);
    sandbox.ok(&["skill", "accept", "helm"]);
    sandbox.ok(&["skill", "accept", "anywhere"]);
    sandbox.ok(&["projects", "--alias", "store", &shop]);
    assert_eq!((offered(&shop), offered(&blog)), ([true; 4], [true; 4]));
    assert_eq!(offered(&folder(&sandbox, "third")), [false; 4]);
    let exported = fs::read_to_string(format!("{blog}/.claude/skills/helm/SKILL.md")).unwrap();
    assert!(!exported.contains(&shop), "{exported}");
}

#[test]
fn a_trigger_or_the_known_error_brings_the_skill_once() {
    let (sandbox, shop) = learned();
    let prompt = |words: &str| json!({"hook_event_name": "UserPromptSubmit", "prompt": words});
    let failure = |command: &str, error: &str| json!({"hook_event_name": "PostToolUseFailure", "tool_name": "Bash", "tool_input": {"command": command}, "error": error});
    let brings = |session, cwd: &str, payload| {
        hook(&sandbox, session, cwd, payload).contains("Body of helm.")
    };
    assert!(!brings("a", &shop, prompt("Release the list.")));
    assert!(brings("a", &shop, prompt("Try listing releases.")));
    assert!(!brings("a", &shop, prompt("List releases again.")));
    assert!(!brings("a", &shop, failure(WRONG.0, WRONG.1)));

    assert!(!brings("b", &shop, failure("helm list --x", "Error: unknown flag: --x")));
    assert!(brings("b", &shop, failure("helm list --every -n 2", WRONG.1)));
    assert!(!brings("b", &shop, failure(WRONG.0, WRONG.1)));
    assert!(!brings("c", &folder(&sandbox, "blog"), failure(WRONG.0, WRONG.1)));
    sandbox.ok(&["skill", "record", "helm", "tie"]);
    assert_eq!(sandbox.column("SELECT uses FROM skills WHERE name = 'helm'"), ["2"]);
    assert!(
        hook(&sandbox, "d", &shop, json!({"hook_event_name": "SessionStart"}))
            .contains("heeded candidate add")
    );
}

#[test]
fn conversations_are_counted_before_and_after_and_outlast_their_transcripts() {
    let (sandbox, shop) = learned();
    sandbox.calls("later1", &shop, 20, &[("helm list", ""), WRONG, WRONG]);
    sandbox.calls("later2", &shop, 21, &[("helm list --all", "")]);
    sandbox.calls("other-program", &shop, 22, &[("helm status", "")]);
    sandbox.calls("other-project", "/code/blog", 22, &[WRONG]);
    sandbox.find();
    assert_eq!(sandbox.json(&["candidate", "find"])["commit"], Value::Null);
    fs::remove_dir_all(sandbox.root.join("home/.claude")).unwrap();
    sandbox.find();
    sandbox.ok(&["skill", "list"]).says(
        "3 of 4 met the error before the skill, and 1 of 2 since (an observation, not a trial)",
    );
    sandbox.save_candidate("a.md", "Another.");
    sandbox.librarian(&[], &[]).expect(0);
    assert_eq!(
        sandbox.shown("canon", "observation")[0][1],
        r#"{"met_before":3,"ran_before":4,"met_after":1,"ran_after":2}"#
    );
    assert_eq!(sandbox.shown("ab_outcomes", "trials"), [[""; 0]]);
}

#[test]
fn the_night_finds_harvests_decides_and_exports_and_holds_only_what_saw_tool_output() {
    let sandbox = Sandbox::new();
    let shop = folder(&sandbox, "shop");
    sandbox.stumbles("s", &shop);
    sandbox.write(
        "home/.claude/projects/p/out.txt",
        "### SKILL CANDIDATE\ntrigger: ports\nbody: Bind 0.",
    );
    sandbox.ok(&["skill", "export", &shop]);
    let night = ["librarian", "--nightly", "--yes", "--model-command", MAKER];
    sandbox
        .fails(&[&night[..], &["--max-tokens", "10"]].concat())
        .says("Found 1 candidate. Harvested 1");
    sandbox.ok(&night).says("promote    from-agents").says("held       from-history");
    assert_eq!(
        Vec::from_iter(contents(Path::new(&format!("{shop}/.claude/skills"))).into_keys()),
        [".heeded-export.json", "from-agents/SKILL.md"]
    );
    assert_eq!(sandbox.json(&night)["commit"], Value::Null);
    sandbox.ok(&["skill", "decline", "from-history"]).says("was not made");
    sandbox.assert_sound();
}

#[test]
#[cfg(target_os = "linux")]
fn a_person_at_a_terminal_needs_to_accept_nothing() {
    let sandbox = Sandbox::new();
    sandbox.stumbles("s", "/code/shop");
    sandbox.find();
    sandbox.write("maker", MAKER);
    let line =
        format!("'{}' librarian --yes --model-command 'sh maker'", env!("CARGO_BIN_EXE_heeded"));
    sandbox.output(sandbox.sealed("script").args(["-qec", &line, "/dev/null"]), b"").expect(0);
    assert!(sandbox.ledger_text("canon/from-history.md").contains("program: helm list"));
}
