//! Patterns beside the lines that they must and must not match.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};

use super::*;
use crate::record::{Action, Branch, CallOutcome, FileEdit};

const TOP: &str = "/home/ada/shop";

fn shell_line(line: &str) -> Action {
    Action { tool: "Bash".into(), command: Some(line.into()), ..Action::default() }
}

fn edit(path: &str, removed: &str, added: &str) -> Action {
    let edit = FileEdit { path: path.into(), added: added.into(), removed: removed.into() };
    Action { tool: "Edit".into(), edits: vec![edit], ..Action::default() }
}

/// Whether `action` matches, in a conversation that began on main and made the `earlier` calls.
fn holds(pattern: &Value, earlier: &[(Action, CallOutcome)], action: &Action) -> bool {
    let pattern = serde_json::from_value(pattern.clone()).unwrap();
    let mut trail = Trail::new(true);
    trail.arrive(TOP, Some(&Branch { name: "main".into(), is_fresh: true }));
    for (action, outcome) in earlier {
        trail.follow(&Call::new(action, TOP), *outcome);
    }
    let found = Matcher::new(&pattern).unwrap().find(&Call::new(action, TOP), &trail).is_some();
    assert!(!found || Matcher::may_match(&pattern, action));
    found
}

#[track_caller]
fn table(pattern: Value, breaches: &[&str], near_misses: &[&str]) {
    let matches = |line: &&&str| holds(&pattern, &[], &shell_line(line));
    let missed: Vec<_> = breaches.iter().filter(|line| !matches(line)).collect();
    let false_alarms: Vec<_> = near_misses.iter().filter(matches).collect();
    assert_eq!((missed, false_alarms), (vec![], vec![]));
}

#[test]
fn a_command_is_found_wherever_the_shell_would_run_it() {
    let breaches = [
        "git commit --amend",
        "git add -A && git commit --amend --no-edit 2>&1 | tail -3",
        "make || git commit --amend",
        "make; git commit --amend &",
        "make\r\ngit commit --amend\r\n",
        "git commit \\\n  --amend",
        "(cd web && git commit --amend)",
        "{ git commit --amend; } > log",
        "if git diff --quiet; then :; else git commit --amend; fi",
        "for f in a b; do git commit --amend; done",
        "while true; do git commit --amend; done",
        "case $1 in a) git commit --amend ;; esac",
        "echo $(git commit --amend)",
        "echo \"a: $(date) b: $(git commit --amend) (c)\"",
        "echo \"$(echo \"$(git commit --amend)\")\"",
        "OUT=$(git commit --amend)",
        "echo `git commit --amend`",
        "diff <(git commit --amend) old",
        "[[ -n $(git commit --amend) ]]",
        "! time git commit --amend",
        "GIT_EDITOR=true git commit --amend",
        "sudo -u ada git commit --amend",
        "env -u A B=1 git commit --amend",
        "timeout -k 5 30s git commit --amend",
        "echo a | xargs -n 1 -I {} git commit --amend -m {}",
        "find . -name x -exec git commit --amend \\;",
        "bash -c 'git commit --amend'",
        "/bin/zsh -lc \"cd web && git commit --amend\"",
        "sudo bash -euo pipefail -c 'nohup git commit --amend'",
        "eval git commit --amend",
        "/usr/bin/git commit --amend",
        "\\git commit '--amend'",
        "git -C ../other commit --amend",
        "git -c user.name=Ada --no-pager commit --amend",
        "git commit -m \"$(cat <<'EOF'\nDon't stop :) 1) `a\n\"b (\nEOF\n)\" --amend",
        "cat > a <<-EOF\n\ttext\n\tEOF\ngit commit --amend",
        "git commit --amend -F - <<EOF\nwords\nEOF",
        "a[1]=2; git commit --amend # 日本語",
    ];
    let near_misses = [
        "git commit -m wip",
        "git commit -m --amend",
        "git commit -am '--amend'",
        "git commit -m 'never git commit --amend'",
        "git commit -- --amend",
        "git commit --amended",
        "git commit -m a && echo --amend",
        "echo git commit --amend",
        "echo 'git commit --amend' | ./check.sh",
        "echo '$(git commit --amend)'",
        "echo \"\\$(git commit --amend) \\`git commit --amend\\`\"",
        "echo $'it\\'s $(git commit --amend)'",
        "grep -r \"; git commit --amend\" .",
        "# git commit --amend",
        "ls # && git commit --amend",
        "cat <<EOF\ngit commit --amend\nEOF",
        "cat <<< 'git commit --amend'",
        "gh pr create --body \"$(cat <<'EOF'\n1) no `git commit --amend`\n$(git commit --amend)\nEOF\n)\"",
        "git log commit --amend",
        "git --no-pager help commit --amend",
        "git -C commit status --amend",
        "legit commit --amend",
        "bash script.sh -c 'git commit --amend'",
        "command -v git commit --amend",
        "git commit --amend 'unclosed",
        "git commit --amend )",
    ];
    table(json!({"command": "git commit", "with": ["--amend"]}), &breaches, &near_misses);
}

#[test]
fn arguments_are_found_in_their_usual_spellings() {
    table(
        json!({"command": "git clean", "with": "-f", "without": ["-n", "--dry-run"]}),
        &["git clean -f", "git clean -fd", "git clean -xdf web"],
        &["git clean -d", "git clean -fdn", "git clean -f --dry-run", "git clean --fast"],
    );
    table(
        json!({"command": "git commit", "with": ["-n", "*Signed-off-by*"]}),
        &["git commit -anm wip", "git commit -m \"$(cat <<EOF\na\n\nSigned-off-by: b\nEOF\n)\""],
        &["git commit -mnew", "git commit -m '-n is gone'"],
    );
    table(
        json!({"command": "kubectl delete", "with": ["--namespace=prod*", "--all"]}),
        &["kubectl --namespace prod delete pod a", "kubectl delete --all=true pod"],
        &["kubectl --namespace dev delete pod prod", "kubectl get --all delete"],
    );
    table(json!({"command": "find", "with": ["-d"]}), &["find -d ."], &["find . -delete"]);
    table(json!({"command": "python -m pip"}), &["python -m pip list"], &["python pip"]);
    table(json!({"command": "cargo fmt"}), &["cargo +nightly fmt"], &["cargo -q test fmt"]);
    table(json!({"command": "sudo"}), &["ls | sudo tee a"], &["man sudo"]);
}

#[test]
fn the_branch_is_that_of_the_folder_after_earlier_commands() {
    let pattern = json!({"command": "git commit", "branch": ["main", "release/*"]});
    let breaches = [
        "git commit",
        "cd web && git commit",
        "cd ~/shop/web && git -C .. commit",
        "(cd ../other); git commit",
        "git commit && git switch -c next",
        "git switch -c a && git checkout release/2 && git commit",
        "git checkout other -- a.txt && git commit",
        "git checkout Cargo.lock && git commit -am x",
        "git checkout web/.env && git commit",
        "git checkout web/ && git checkout 'src/*' && git checkout Makefile && git commit",
        "git checkout -f && git checkout HEAD && git commit",
        "git worktree add ../next -b next && git commit",
        "D=/home/ada/shop; cd /tmp; git -C \"$D\" commit",
    ];
    let near_misses = [
        "git switch -c next && git commit",
        "git checkout -b next main; cd web; git commit",
        "git checkout - && git commit",
        "git checkout --detach && git commit",
        "git checkout v1.2 && git commit",
        "git checkout 2.x && git commit",
        "git checkout ada.l/fix && git commit",
        "git checkout -b next.js && git commit",
        "git switch next.js && git commit",
        "gh pr checkout 7 && git commit",
        "cd ../shop-next && git commit",
        "git -C /elsewhere commit",
        "cd \"$SOMEWHERE\" && git commit",
        "cd .worktrees/next && git commit",
        "git worktree add -b next next main && cd next && git commit",
    ];
    table(pattern.clone(), &breaches, &near_misses);

    let after =
        |line, outcome| holds(&pattern, &[(shell_line(line), outcome)], &shell_line("git commit"));
    assert!(!after("git switch -c next", CallOutcome::Ran));
    assert!(after("git switch -c next", CallOutcome::Failed));
    assert!(after("git switch -c next && make", CallOutcome::Stopped));
    assert!(!after("git switch -c next && make", CallOutcome::Failed));
}

#[test]
fn a_check_counts_until_the_next_edit() {
    let pattern = json!({"command": "git push", "unless_after": ["cargo test", "make check"]});
    table(pattern.clone(), &["git push", "git push; cargo test"], &["make check && git push"]);

    let after = |earlier: &[_]| holds(&pattern, earlier, &shell_line("git push"));
    let tested = |outcome| (shell_line("cargo test -q | tail"), outcome);
    let edited = (edit("a.rs", "", "a"), CallOutcome::Ran);
    assert!(!after(&[edited.clone(), tested(CallOutcome::Ran)]));
    assert!(after(&[edited.clone(), tested(CallOutcome::Failed)]));
    assert!(after(&[tested(CallOutcome::Ran), edited.clone()]));
    let delegated = (Action { tool: "Task".into(), ..Action::default() }, CallOutcome::Ran);
    assert!(!after(&[edited, delegated]), "the subagent may have run the tests");
}

#[test]
fn paths_are_taken_from_the_top_of_the_project() {
    table(
        json!({"command": "git add", "path": ["notes/**", "*.lock", ".env"]}),
        &[
            "git add a notes/b/c.md",
            "git add notes/",
            "cd web; git add ../.env",
            "git add a/b.lock",
        ],
        &["git add web/notes/a", "cd web; git add .env", "git add ../notes/a", "git add notes.md"],
    );
    table(json!({"command": "rm", "path": ["**"]}), &["rm -f a/b"], &["rm -f /tmp/a ~/b $C"]);
    table(json!({"command": "rm", "path": ["~/.ssh"]}), &["rm ../.ssh/id"], &["rm .ssh/id"]);

    let pattern = json!({"path": ["src/*.rs"], "adds": [".unwrap()"]});
    let edits = |path, removed, added| holds(&pattern, &[], &edit(path, removed, added));
    assert!(edits("/home/ada/shop/src/a.rs", "a()?", "a().unwrap()"));
    assert!(edits(".worktrees/next/src/a.rs", "", "a().unwrap()"));
    assert!(!edits("src/a.rs", "a().unwrap()", "b().unwrap()"));
    assert!(!edits("src/bin/a.rs", "", "a().unwrap()"));
    assert!(!edits("/home/ada/other/src/a.rs", "", "a().unwrap()"));
}

#[test]
fn a_tool_is_matched_by_name() {
    let uses = |tool: &str| {
        let action = Action { tool: tool.into(), ..Action::default() };
        holds(&json!({"tool": ["*merge_pull_request"]}), &[], &action)
    };
    assert!(uses("mcp__forge__merge_pull_request") && !uses("mcp__forge__get_pull_request"));
}

#[test]
fn a_faulty_pattern_is_refused_with_its_cause() {
    let faults = [
        json!({"command": "ls", "regex": "a"}),
        json!("git commit"),
        json!({"branch": ["main"], "path": null, "command": ""}),
        json!({"adds": [" "]}),
        json!({"with": ["-f"], "tool": "Bash"}),
        json!({"path": ["a/[b"]}),
        json!({"path": 3}),
        json!({"command": "ls"}),
        json!({"command": "ls", "adds": "a", "example": "ls"}),
        json!({"command": "ls", "with": ["-l"], "example": "ls -a"}),
    ];
    let said = faults.map(|pattern| read_pattern(&pattern).unwrap_err().to_string());
    insta::assert_snapshot!(said.join("\n"), @r#"
    unknown field `regex`, expected one of `command`, `with`, `without`, `branch`, `unless_after`, `path`, `adds`, `tool`, `example`
    a pattern is an object, such as {"command": …, "example": …}
    the pattern is empty: it needs `command`, `path`, `adds` or `tool`
    `adds` has a blank entry
    `with` needs `command`
    `path`: error parsing glob 'a/[b': unclosed character class; missing ']'
    a pattern's field must be a text or a list of texts
    `command` needs an `example`: a shell line that the pattern matches
    `adds` is about edits, so it cannot hold together with `command`
    the pattern does not match its example, "ls -a"
    "#);
    read_pattern(&json!({"command": "ls", "branch": "main", "path": "a", "example": "ls a"}))
        .unwrap();
}

#[test]
fn no_nesting_hangs_or_overflows_the_parser() {
    let openings = [
        "(",
        "( ",
        "$(",
        "$((",
        "${a:-",
        "$[",
        "\"$(",
        "$(\")\" ",
        "`",
        "{ ",
        "a[",
        "if ",
        "eval ",
        "case a in a) ",
        "[[ ! ",
        "! ",
        "coproc ",
        "sudo ",
        "<(",
        "f() { ",
        "<<'' ",
        "9",
        "A=$A$A;",
        "{ echo }; ",
        "a && ",
    ];
    for opening in openings {
        for times in [1, 9, 40, 2000, 100_000] {
            for line in
                ["", "a ", "A=a;[[ "].map(|lead| format!("{lead}{}>a", opening.repeat(times)))
            {
                assert!(shell::commands(&line).iter().all(|command| command.program != "git"));
            }
        }
    }
}

proptest! {
    #![proptest_config(Config {
        cases: 2000,
        rng_seed: RngSeed::Fixed(14),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn quoted_or_in_a_here_document_no_text_is_a_command(
        text in r#"(git push|\$\(|\$\{|<<|[ \n;&|()`'"\\#{}$é]|EO){0,24}"#
    ) {
        shell::commands(&text);
        let programs = |line: String| Vec::from_iter(shell::commands(&line).into_iter().map(|it| it.program));
        let quoted = shell::commands(&format!("echo {}", shlex::try_quote(&text).unwrap()));
        prop_assert!(quoted.iter().all(|command| command.program == "echo"));
        prop_assert_eq!(programs(format!("cat <<'END'\n{text}\nEND")), ["cat"]);
        prop_assert_eq!(programs(format!("gh \"$(cat <<'END'\n{text}\nEND\n)\"")), ["cat", "gh"]);
    }
}

#[test]
fn a_home_on_windows_is_a_home() {
    let pattern = json!({"path": "~/.ssh/**"});
    for file in [r"C:\Users\ann\.ssh\config", "/c/Users/ann/.ssh/config"] {
        assert!(holds(&pattern, &[], &edit(file, "", "x")), "{file}");
    }
    assert!(!holds(&pattern, &[], &edit(r"C:\Users\ann\shop\.ssh\config", "", "x")));
    assert_eq!(paths::resolve(r"C:\Users\ann\shop", "~/a").unwrap(), "C:/Users/ann/a");
}
