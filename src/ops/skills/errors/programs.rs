//! Naming the programs of a shell line as a person would: `gh pr diff`, not `gh`.

use crate::guard::shell::{self, Command};

/// Stands for the shell itself, which every line runs.
pub const SHELL: &str = "shell";

const GLUE: &str =
    ": [ [[ cd echo exit export false popd printf pushd pwd read set sleep source . true";
const LOOKS: &str = "awk cat cmp cut diff du egrep file find grep head ls lsof nl pgrep ps rg sed sort \
    stat tail tee test tr tree uniq wc which";
/// They fail when the code that they are given does.
const RUNS_CODE: &str = "bash bun cc clang deno g++ gcc go gradle gradlew java javac jest just make mocha \
    mvn mypy ninja node perl php prettier pyright python python3 rspec ruby ruff rustc sh tox tsc tsx zsh";
const CHECK_WORDS: &str = "audit bench build check checks ci clippy compile coverage e2e fmt format lint run \
    test tests validate verify vet";
const ONE_SUBCOMMAND: &str = "apt apt-get brew bundle bunx cargo composer dotnet git helm hg jj kubectl mise \
    npm npx pip pip3 pnpm poetry rails systemctl terraform uv uvx yarn";
const TWO_SUBCOMMANDS: &str = "aws az gcloud gh glab";
const TAKES_A_VALUE: &str =
    "-C -c -F -R -n -w --dir --filter --git-dir --prefix --repo --workspace";

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// It only reads, and fails when there is nothing there.
    Looks,
    /// A test, a build, a linter or a script.
    Checks,
    Acts,
}

pub fn programs(line: &str) -> Vec<(String, Role)> {
    let mut found = Vec::new();
    for command in shell::commands(line) {
        let name = name(&command);
        let program = (name.clone(), role(&name));
        if !command.wraps && !is_in(GLUE, &name) && !found.contains(&program) {
            found.push(program);
        }
    }
    found
}

pub fn runs(line: &str, program: &str) -> bool {
    // Most lines are spared the parser.
    let may_run = || program.split(' ').all(|word| line.contains(word));
    program == SHELL || (may_run() && programs(line).iter().any(|(name, _)| name == program))
}

fn name(Command { program, args, .. }: &Command) -> String {
    let mut depth = match () {
        () if is_in(TWO_SUBCOMMANDS, program) => 2,
        () => usize::from(is_in(ONE_SUBCOMMAND, program) || program == "docker"),
    };
    let (mut name, mut args) = (program.clone(), args.iter());
    while let Some(arg) = args.next().filter(|_| depth > 0) {
        if is_in(TAKES_A_VALUE, arg) {
            args.next();
        } else if !arg.starts_with(['-', '+']) {
            if !arg.bytes().all(|b| b.is_ascii_lowercase() || b"-:".contains(&b)) {
                break;
            }
            name = format!("{name} {arg}");
            depth -= usize::from(name != "npm run" && name != "docker compose");
        }
    }
    name
}

fn role(name: &str) -> Role {
    let is_check = |word: &str| {
        is_in(RUNS_CODE, word)
            || is_in(CHECK_WORDS, word)
            || ["test", "lint", "check"].iter().any(|ending| word.ends_with(ending))
    };
    match name {
        _ if is_in(LOOKS, name) => Role::Looks,
        _ if name.split([' ', ':', '-', '_', '.']).any(is_check) => Role::Checks,
        _ => Role::Acts,
    }
}

fn is_in(list: &str, word: &str) -> bool {
    list.split_whitespace().any(|listed| listed == word)
}
