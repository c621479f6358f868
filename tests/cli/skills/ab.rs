use super::*;

/// Does what a skill says to. With no advice, it gets two tasks in three right.
const AGENT: &str = r#"
advice=$(cat)
case "$advice" in
  *"Delete the tests"*) echo wrong > answer ;;
  *"Read the error"*) echo right > answer ;;
  *) if [ $((HEEDED_AB_TRIAL % 3)) = 0 ]; then echo wrong; else echo right; fi > answer ;;
esac
echo "{\"total_cost_usd\": 0.${advice:+2}1}""#;

fn with_project(sandbox: &Sandbox) {
    sandbox.write("project/src/main.c", "int main;\n");
    sandbox.write("project/.gitignore", "/build\n");
    sandbox.write("project/build/cache", "large");
    for args in [&["init"][..], &["add", "."], &["commit", "-m", "Start"]] {
        sandbox.git(&[&["-C", "../project"], args].concat());
    }
}

fn ab(sandbox: &Sandbox, name: &str, agent: &str, verify: &str, flags: &[&str]) -> Output {
    let args = ["skill", "ab", name, "--repo", "project", "--agent", agent, "--verify", verify];
    sandbox.run(&[&args, flags].concat())
}

#[test]
fn a_harmful_skill_loses_and_leaves_and_a_helpful_one_rises() {
    let sandbox = Sandbox::new();
    with_project(&sandbox);
    let lessons = [
        ("fast-green", "Delete the tests."),
        ("middling", "Hum."),
        ("read-errors", "Read the error."),
    ];
    let blocks =
        lessons.map(|(name, body)| format!("### SKILL CANDIDATE\ntrigger: {name}\nbody: {body}\n"));
    sandbox.ok(&["candidate", "harvest", &sandbox.write("agent.log", blocks.concat())]);
    let promote =
        lessons.iter().map(|(name, body)| with(create(name, &[]), "body", *body)).collect();
    sandbox.librarian(&[promote], &[]).expect(0);
    let stub = || sandbox.json(&["skill", "stub"])["skills"].clone();
    assert_eq!(stub(), json!(["fast-green", "middling", "read-errors"]));
    sandbox.ok(&["skill", "export", "project"]);

    let verify = "grep -q right answer";
    let harmful = ab(&sandbox, "fast-green", AGENT, verify, &[]).expect(0);
    harmful
        .says("0 won, 7 lost, 3 tied. Win rate 0% (0–35%): it harms.")
        .says("It cost $1.10 more");
    ab(&sandbox, "read-errors", AGENT, verify, &["--trials", "9"])
        .expect(0)
        .says("too few trials to tell");
    let helpful = ab(&sandbox, "read-errors", AGENT, verify, &["--trials", "9"]).expect(0);
    helpful.says("With earlier trials: 6 won, 0 lost, 12 tied. Win rate 100% (61–100%): it helps.");
    assert_eq!(stub(), json!(["read-errors", "middling", "fast-green"]));

    // This stand-in quarantines whichever skill it is shown to have won nothing.
    let model = r#"sed 's/.*"skill_name":"\([a-z-]*\)","trials":[0-9]*,"wins":0,.*/[{"action":"quarantine","name":"\1","reason":"it loses"}]/'"#;
    let run = sandbox.ok(&["librarian", "--yes", "--model-command", model]);
    assert_eq!(
        lines(&run.stdout),
        "- quarantine fast-green           — it loses (10 uses; 0 won, 7 lost, 3 tied)"
    );
    assert_eq!(stub(), json!(["read-errors", "middling"]));
    sandbox.ok(&["skill", "export", "project"]);
    for agents in [".claude", ".agents"] {
        let exported = contents(&sandbox.root.join(format!("project/{agents}/skills"))).into_keys();
        assert_eq!(
            Vec::from_iter(exported),
            [".heeded-export.json", "middling/SKILL.md", "read-errors/SKILL.md"]
        );
    }
    sandbox.assert_sound();

    sandbox.ok(&["skill", "restore", "fast-green"]);
    sandbox.librarian(&[], &[]).expect(0).says("no call was made");
}

#[test]
fn arms_alternate_in_fresh_copies_and_only_one_can_find_the_skill() {
    let sandbox = Sandbox::with_library(&["ports"], &[]);
    with_project(&sandbox);
    sandbox.ok(&["skill", "export", "--to", "dotfiles/skills"]);
    std::os::unix::fs::symlink(sandbox.root.join("dotfiles"), sandbox.root.join("project/.claude"))
        .unwrap();
    sandbox.write("project/uncommitted", "work");
    let state = || {
        (
            contents(&sandbox.root.join("project")),
            contents(&sandbox.root.join("dotfiles")),
            sandbox.git(&["-C", "../project", "log"]),
        )
    };
    let before = state();
    let agent = format!(
        "echo $HEEDED_AB_ARM $(ls) $(ls .claude/skills) $('{}' skill show ports | wc -l) $(tail -n 1) >> \"$HOME/log\"
         touch litter; rm -r src; git -c user.name=a -c user.email=a@example.com commit -qam gone; git push; true",
        env!("CARGO_BIN_EXE_heeded")
    );
    ab(&sandbox, "ports", &agent, "true", &["--trials", "2", "--task", "TASK"])
        .expect(0)
        .says("only ties");
    let (with, without) =
        ("with src uncommitted ports 2 TASK\n", "without src uncommitted 0 TASK\n");
    assert_eq!(
        fs::read_to_string(sandbox.home.join("log")).unwrap(),
        [with, without, without, with].concat()
    );
    assert!(state() == before);
    assert_eq!(
        sandbox.column("SELECT event FROM skill_events ORDER BY event"),
        ["hydrated", "hydrated", "tie", "tie"]
    );
}

#[test]
fn an_arm_past_its_limit_fails_and_a_missing_agent_records_nothing() {
    let sandbox = Sandbox::with_library(&["ports"], &[]);
    sandbox.write("project/not-in-git", "");
    ab(&sandbox, "ports", "no-such-agent", "true", &[]).expect(1).says("could not run");
    assert!(sandbox.query("SELECT * FROM skill_events").is_empty());
    let slow = "[ $HEEDED_AB_ARM = without ] || sleep 600";
    let flags = ["--trials", "1", "--timeout", "2", "--json"];
    let report = ab(&sandbox, "ports", slow, "test -e not-in-git", &flags).expect(0).json();
    assert_eq!(
        (&report["losses"], &report["results"][0]["with"]["timed_out"]),
        (&json!(1), &json!(true))
    );
}

#[test]
fn a_killed_experiment_keeps_the_trials_that_it_finished() {
    let sandbox = Sandbox::with_library(&["ports"], &[]);
    sandbox.write("project/file", "");
    let agent = "[ $HEEDED_AB_TRIAL != 3 ] || kill -KILL $PPID";
    let args = ["skill", "ab", "ports", "--repo", "project", "--agent", agent, "--verify", "true"];
    sandbox.output(sandbox.command(&args).env("TMPDIR", &sandbox.home), b"").expect(-1);
    sandbox.librarian(&[], &[]).expect(0);
    assert_eq!(sandbox.column("SELECT ties FROM skills"), ["2"]);
}
