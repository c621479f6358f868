//! The command lines that an agent's settings hold.

use std::path::{Path, PathBuf};

use crate::agents::Agent;
use crate::error::{At, Error, Result};
use crate::install::edit::unreadable;

/// Those of npx, pnpm dlx, bunx, uvx and pipx run.
const CACHES: [&str; 7] = [
    "/_npx/",
    "/dlx/",
    "/bunx-",
    "/archive-v0/",
    "/environments-v2/",
    "/.cache/pipx/",
    "/Caches/pipx/",
];
const VERSIONED: [&str; 2] = ["/Cellar/", "/nix/store/"];

/// It means the same to a POSIX shell and to PowerShell.
const NEVER_FAIL: &str = "; exit 0";

/// Both paths are absolute: an agent started from a desktop has another `PATH`, and Codex clears
/// the environment of an MCP server.
#[derive(Clone, Debug, PartialEq)]
pub struct Launcher {
    pub program: String,
    pub ledger: Option<String>,
}

impl Launcher {
    pub fn for_ledger(ledger: &Path) -> Result<Self> {
        let running = std::env::current_exe().at("heeded")?;
        let folders = std::env::var_os("PATH").unwrap_or_default();
        let program = lasting(&running, std::env::split_paths(&folders));
        let program = program.ok_or(Error::PassingProgram(running))?;
        Ok(Self { program: portable(&program)?, ledger: Some(portable(ledger)?) })
    }

    /// Reads a hook's command, if it is one that runs `heeded hook AGENT` and nothing else.
    pub fn of_hook(command: &str, agent: Agent) -> Option<Self> {
        Self::of_words(shlex::split(command.trim_end_matches(NEVER_FAIL))?, agent)
    }

    pub fn of_words(mut words: Vec<String>, agent: Agent) -> Option<Self> {
        let flag = words.iter().position(|word| word == "--ledger");
        let ledger = (flag.filter(|at| at + 1 < words.len()))
            .and_then(|at| words.drain(at..at + 2).next_back());
        let [program, hook, name] = <[String; 3]>::try_from(words).ok()?;
        let running = std::env::current_exe().unwrap_or_default();
        let file = Path::new(&program).file_stem()?;
        let is_heeded = file == "heeded" || Some(file) == running.file_stem();
        (is_heeded && hook == "hook" && name.parse() == Ok(agent))
            .then_some(Self { program, ledger })
    }

    pub fn hook_words(&self, agent: Agent) -> Vec<&str> {
        [&self.program, "hook", agent.as_str()].into_iter().chain(self.ledger_flag()).collect()
    }

    pub fn hook_command(&self, agent: Agent) -> String {
        let words: Vec<_> = self.hook_words(agent).into_iter().map(quoted).collect();
        words.join(" ") + if agent.facts().fails_closed { NEVER_FAIL } else { "" }
    }

    pub fn server_args(&self) -> Vec<&str> {
        ["mcp"].into_iter().chain(self.ledger_flag()).collect()
    }

    fn ledger_flag(&self) -> impl Iterator<Item = &str> {
        self.ledger.iter().flat_map(|ledger| ["--ledger", ledger])
    }
}

/// A path to `program` that outlives an upgrade and a clean-up: a package manager's link, in one of
/// `folders` or in Homebrew's own, else the program's own path.
fn lasting(program: &Path, folders: impl Iterator<Item = PathBuf>) -> Option<PathBuf> {
    let (name, real) = (program.file_name()?, program.canonicalize().ok()?);
    let homebrew = real.ancestors().find(|folder| folder.ends_with("Cellar"));
    let folders = folders.chain(homebrew.map(|cellar| cellar.with_file_name("bin")));
    let links = folders.map(|folder| folder.join(name)).filter(|link| link.is_absolute());
    // A link into a cache dies with it. One into a versioned folder is moved on by its owner.
    let links = links.filter(|link| link.canonicalize().is_ok_and(|path| path == real));
    let mut paths = links.chain([program.to_owned()]).filter(|_| !is_in(&real, &CACHES));
    paths.find(|path| !is_in(path, &CACHES) && !is_in(path, &VERSIONED))
}

fn is_in(path: &Path, folders: &[&str]) -> bool {
    let path = path.to_string_lossy().replace('\\', "/");
    folders.iter().any(|folder| path.contains(folder))
}

/// Every shell on Windows takes forward slashes, and some would swallow backslashes.
fn portable(path: &Path) -> Result<String> {
    let absolute = std::path::absolute(path).at(path)?;
    match absolute.to_str() {
        Some(text) if cfg!(windows) => Ok(text.replace('\\', "/")),
        Some(text) => Ok(text.to_owned()),
        None => Err(unreadable(path, "its name is not UTF-8")),
    }
}

fn quoted(word: &str) -> String {
    match shlex::try_quote(word) {
        Ok(safe) if safe == word || !cfg!(windows) => safe.into_owned(),
        _ => format!("\"{word}\""),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_command_is_read_back_whatever_its_paths_hold() {
        let launcher = Launcher {
            program: "/my tools/heeded".to_owned(),
            ledger: Some("/data/it's $HOME; é".to_owned()),
        };
        for agent in [Agent::Codex, Agent::Gemini] {
            let command = launcher.hook_command(agent);
            assert_eq!(Launcher::of_hook(&command, agent).as_ref(), Some(&launcher));
        }
    }

    #[cfg(unix)]
    #[test]
    fn only_a_path_that_lasts_is_stored() {
        let root = tempfile::tempdir().unwrap();
        let root = root.path().canonicalize().unwrap();
        let make = |path: &str, link_to: Option<&Path>| {
            let path = root.join(path).join("heeded");
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            link_to
                .map_or_else(
                    || std::fs::write(&path, ""),
                    |to| std::os::unix::fs::symlink(to, &path),
                )
                .unwrap();
            path
        };
        let on_path = |link: &Path| [link.with_file_name("")].into_iter();

        let plain = make("cargo/bin", None);
        assert_eq!(lasting(&plain, std::iter::empty()), Some(plain));
        let cached = make(".npm/_npx/1f/node_modules/heeded", None);
        let link = make(".npm/_npx/1f/node_modules/.bin", Some(&cached));
        assert_eq!(lasting(&cached, on_path(&link)), None);
        assert_eq!(lasting(&cached, on_path(&make("bin", Some(&cached)))), None);
        let brewed = make("brew/Cellar/heeded/0.2.0/bin", None);
        assert_eq!(lasting(&brewed, on_path(&brewed)), None);
        let link = make("brew/bin", Some(&brewed));
        assert_eq!(lasting(&brewed, std::iter::empty()), Some(link));
    }

    #[test]
    fn a_command_that_does_anything_else_is_not_ours() {
        for command in [
            "heeded hook claude && notify-send done",
            "heeded hook codex",
            "heeded status",
            "unheeded hook claude",
            "echo 'heeded hook claude",
        ] {
            assert_eq!(Launcher::of_hook(command, Agent::Claude), None, "{command}");
        }
        assert!(Launcher::of_hook("heeded --ledger x hook claude", Agent::Claude).is_some());
    }
}
