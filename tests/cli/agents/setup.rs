//! `setup`, `heeded` alone and the help. The model is a stand-in.

use std::fs;

use super::*;

pub const MODEL: &str =
    concat!("python3 '", env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/stand_in_model.py'");
pub const RULE: &str = "Never run npm in this repository.";
const CONFIG: &str = "home/.config/heeded/config.toml";

impl Conversation<'_> {
    /// Has the agent run `command` in its last turn, a day after the first prompt.
    pub fn runs(&self, command: &str) {
        let text = fs::read_to_string(&self.path).unwrap();
        let mut record: Value = serde_json::from_str(text.lines().last().unwrap()).unwrap();
        let id = format!("{}-{}", self.id, text.len());
        record["parentUuid"] = std::mem::replace(&mut record["uuid"], json!(id));
        record["timestamp"] = json!("2026-03-02T09:00:00Z");
        record["message"]["content"] =
            json!([{"type": "tool_use", "id": id, "name": "Bash", "input": {"command": command}}]);
        fs::write(&self.path, format!("{text}{record}\n")).unwrap();
    }
}

fn with_a_history() -> Sandbox {
    let sandbox = Sandbox::empty();
    Conversation::new(&sandbox, "a", &[RULE, "Check the changelog before the release."]);
    Conversation::new(&sandbox, "b", &["Add a cart.", "Check the changelog before the release"])
        .runs("npm install");
    sandbox
}

fn setup(sandbox: &Sandbox, flags: &[&str]) -> Output {
    sandbox.run(&[&["setup", "--model-command", MODEL], flags].concat())
}

#[test]
fn one_command_ends_in_findings_and_hooks_and_a_second_changes_nothing() {
    let sandbox = with_a_history();
    sandbox.write(CONFIG, "# Mine.\n[Capture]\nevery = 7\n");
    (setup(&sandbox, &["--yes"]).expect(0))
        .says("Found Claude Code.")
        .says("Your agents broke these rules")
        .says("“Never run npm in this repository”")
        .says("since then broken once")
        .says("Set a cap of 200,000 tokens a day");
    let status = sandbox.json(&["status"]);
    assert_eq!(status["unjudged"], 0);
    assert_eq!(status["capture"]["agents"][0]["installed"], true);
    assert_eq!(status["capture"]["judges_in_background"], true);
    let config = fs::read_to_string(sandbox.root.join(CONFIG)).unwrap();
    assert!(config.starts_with("# Mine.\n[Capture]\nevery = 7\n") && config.contains("stand_in"));
    assert_eq!(sandbox.json(&["digest"])["rules"]["total"], 0);

    let again = sandbox.json(&["setup", "--yes"]);
    assert_eq!((&again["commit"], &again["judge"]), (&Value::Null, &Value::Null));
    assert_eq!(again["hooks"][0]["changed"], false);
    assert_eq!(again["findings"]["broken"][0]["record"]["breaches"], 1);
    assert_eq!(fs::read_to_string(sandbox.root.join(CONFIG)).unwrap(), config);
    sandbox.assert_sound();
}

#[test]
fn without_a_yes_nothing_is_sent_installed_or_configured() {
    let sandbox = with_a_history();
    setup(&sandbox, &[]).expect(0).says("Estimate:").says("4 prompts left to judge");
    assert!(!sandbox.home.join(".claude/settings.json").exists());
    assert!(!sandbox.root.join(CONFIG).exists());
}

#[test]
fn with_no_model_it_shows_what_the_words_alone_tell() {
    let sandbox = with_a_history();
    let output = sandbox.output(sandbox.command(&["setup", "--yes"]).env("PATH", ""), b"");
    (output.expect(0).says("said in 2 conversations"))
        .says(&format!("“{RULE}”"))
        .says("heeded remember TEXT")
        .says("Installed in Claude Code");
    assert!(!sandbox.root.join(CONFIG).exists());
}

#[test]
fn a_cap_takes_the_newest_first_and_the_next_run_goes_on() {
    let sandbox = Sandbox::empty();
    let notes = Vec::from_iter((0..300).map(|n| format!("Look at page {n}.")));
    Conversation::new(&sandbox, "old", &Vec::from_iter(notes.iter().map(String::as_str)));
    let newest = transcript("new", SHOP, &[RULE]).replace("2026-03-01", "2026-03-05");
    sandbox.write("home/.claude/projects/shop/new.jsonl", newest);
    let priced = ["--json", "--model-price", "1,1", "--yes", "--max-cost"];
    let first = setup(&sandbox, &[&priced[..], &["0.03"]].concat()).expect(0).json();
    assert_eq!(first["judge"]["capped"], true, "{first}");
    assert_eq!(sandbox.column("SELECT body FROM live_parameters"), [RULE]);
    assert!(fs::read_to_string(sandbox.root.join(CONFIG)).unwrap().contains("usd = 0.03"));
    let second = sandbox.json(&["setup", "--yes"]);
    let judged = |run: &Value| run["judge"]["judged"].as_u64().unwrap();
    assert_eq!((judged(&first) + judged(&second), &second["judge"]["remaining"]), (301, &json!(0)));
}

#[test]
fn a_model_that_fails_is_not_left_running() {
    let sandbox = with_a_history();
    let output = sandbox.fails(&["setup", "--yes", "--model-command", "no-such-model"]);
    output.says("Installed in Claude Code").says("goes on where it stopped");
    assert!(!sandbox.root.join(CONFIG).exists());
}

#[test]
fn alone_it_says_where_things_stand_and_what_to_do_next() {
    let sandbox = with_a_history();
    sandbox.ok(&[]).says("There is no ledger").says("heeded setup");
    sandbox.ok(&["init"]);
    sandbox.ok(&["update", "--yes", "--model-command", MODEL]);
    sandbox.ok(&[]).says("1 rule, ").says("No agent has").says("1 call broke a rule");
    setup(&sandbox, &["--yes"]).expect(0);
    assert!(!sandbox.ok(&[]).says("captured and judged by itself").stdout.contains("setup"));
}

#[test]
fn help_leads_with_the_daily_commands_and_lists_each_once() {
    let help = Sandbox::empty().ok(&["--help"]).stdout;
    let list = help.split_once("Commands:\n").unwrap().1.split("\n\n").next().unwrap();
    let names = list.lines().filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
    let mut names = Vec::from_iter(names.filter(|name| !name.is_empty()));
    assert_eq!(names[..7], ["digest", "rules", "todo", "search", "remember", "triage", "setup"]);
    let listed = names.len();
    names.sort();
    names.dedup();
    assert!(names.len() == listed && names.contains(&"mcp"), "{help}");
    assert!(list.contains("Take back a relation"), "{help}");
    assert!(list.find("\n  written ") < list.find("For agents and shells"), "{help}");
}

#[test]
fn status_names_a_folder_whose_conversations_went_to_another_project() {
    let sandbox = Sandbox::new();
    let folder = sandbox.root.join("shop").display().to_string();
    sandbox.git(&["init", &folder]);
    sandbox.git(&["-C", &folder, "remote", "add", "origin", "https://host.test/acme/old"]);
    sandbox.ok(&["import", &sandbox.write("a.jsonl", transcript("a", &folder, &[RULE]))]);
    assert_eq!(sandbox.json(&["status"])["split_folders"], json!([]));
    sandbox.git(&["-C", &folder, "remote", "set-url", "origin", "https://host.test/acme/new"]);
    assert_eq!(sandbox.json(&["status"])["split_folders"][0]["went_to"], "host.test/acme/old");
    sandbox.ok(&["status"]).says("is briefed as");
    sandbox.ok(&["projects", "--alias", "host.test/acme/new", "host.test/acme/old"]);
    assert_eq!(sandbox.json(&["status"])["split_folders"], json!([]));
}

#[test]
fn a_cap_of_nothing_ends_judging_in_the_background() {
    let sandbox = with_a_history();
    setup(&sandbox, &["--yes"]).expect(0);
    for flags in [&["--yes", "--daily-cost", "0"][..], &["--yes"]] {
        setup(&sandbox, flags).expect(0).says("heeded update");
        assert_eq!(sandbox.json(&["status"])["capture"]["judges_in_background"], false);
        assert!(!sandbox.ok(&[]).says("waits to be judged").stdout.contains("setup"));
    }
}

#[test]
fn it_says_why_nothing_was_judged_or_found() {
    let output = setup(&with_a_history(), &["--yes", "--max-cost", "5"]).expect(1);
    output.says("left to judge, given --model-price");

    let sandbox = with_a_history();
    sandbox.ok(&["init"]);
    sandbox.ok(&["projects", "--exclude", "**"]);
    for _ in 0..2 {
        setup(&sandbox, &[]).expect(0).says("in an excluded project");
    }
}

#[test]
fn the_first_hints_lead_to_setup_and_to_every_agent() {
    Sandbox::empty().fails(&["rules"]).says("`heeded setup` starts one");
    Sandbox::new().ok(&["status"]).says("claude, codex, gemini, copilot, opencode, pi");
}
