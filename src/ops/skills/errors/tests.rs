use super::*;

fn read(command: &str, output: &str) -> Option<String> {
    let Stumble { suspects, error } = stumble(command, output)?;
    let known = |program: &String| KnownError {
        program: program.clone(),
        error: error.clone(),
        since: None,
    };
    assert!(suspects.iter().all(|program| is_met(&[known(program)], command, output)), "{error}");
    Some(format!("{} | {error}", suspects.join(", ")))
}

#[test]
fn an_error_is_its_programs_and_its_line_without_particulars() {
    for (command, output, expected) in [
        (
            "kubectl -n x logs api --tail-all",
            "Exit code 1\nerror: unknown flag: --tail-all",
            "kubectl logs | error: unknown flag: --tail-all",
        ),
        (
            "cd a && git -C b push",
            "To x\n\x1b[31merror: failed to push some refs to 'h:a/b.git'",
            "git push | error: failed to push some refs to _",
        ),
        ("psql -c 'select nme'", "ERROR: no such column: nme", "psql | ERROR: no such column: _"),
        (
            "sudo docker compose up",
            "Error: bind 0.0.0.0:5432: address already in use",
            "docker compose up | Error: bind _: address already in use",
        ),
        (
            "git add . && git commit -m x",
            "a.js 1:2 error\nhusky - pre-commit script failed (code 1)",
            "git add, git commit | husky - pre-commit script failed (code _",
        ),
        (
            "pytest -x",
            "bash: line 3: pytest: command not found",
            "shell | pytest: command not found",
        ),
        ("fd x", "zsh:1: command not found: fd", "shell | command not found: fd"),
        (
            "npm run tset",
            "npm error Missing script: \"tset\"",
            "npm run tset | npm error Missing script: _",
        ),
        ("git log | grep -P x", "grep: invalid option -- P", "grep | grep: invalid option -- P"),
        (
            "terraform apply",
            "Workspace is locked by job 12",
            "terraform apply | Workspace is locked by job _",
        ),
    ] {
        assert_eq!(read(command, output).as_deref(), Some(expected));
    }
}

#[test]
fn the_ordinary_course_of_work_is_no_lesson() {
    for (command, output) in [
        ("cargo test", "error: test failed, to rerun pass `--lib`"),
        ("pnpm --filter web typecheck", "error TS2304: Cannot find name 'x'."),
        ("npm run lint:fix", "3 problems (1 error)"),
        ("python3 -c 'x'", "NameError: name 'x' is not defined"),
        ("./scripts/run-tests.sh", "2 tests failed"),
        ("git status && ls docs", "ls: cannot access 'docs': No such file or directory"),
        ("git commit -m x", "On branch main\nnothing to commit, working tree clean"),
        ("git push", "Exit code 1"),
    ] {
        assert_eq!(read(command, output), None, "{command}");
    }
}

#[test]
fn a_known_error_needs_both_its_program_and_its_line() {
    let error = "error: unknown flag: --all".to_owned();
    let known = [KnownError { program: "helm list".to_owned(), error, since: None }];
    assert!(is_met(
        &known,
        "x=1 helm list --all 2>&1 | head",
        "Exit code 1\nerror: unknown flag: --all"
    ));
    assert!(!is_met(&known, "helm list --any", "error: unknown flag: --any"));
    assert!(!is_met(&known, "echo helm list; helm get --all", "error: unknown flag: --all"));
}
