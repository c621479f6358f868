//! The command lines that an agent's settings hold.

use std::path::{Path, PathBuf};

use crate::agents::Agent;
use crate::error::{At, Result};
use crate::install::edit::unreadable;

/// Both paths are absolute: an agent started from a desktop has another `PATH`, and Codex clears
/// the environment of an MCP server.
#[derive(Clone, Debug, PartialEq)]
pub struct Launcher {
    pub program: String,
    pub ledger: Option<String>,
}

impl Launcher {
    pub fn for_ledger(ledger: &Path) -> Result<Self> {
        let program = std::env::current_exe().at("heeded")?;
        Ok(Self {
            program: portable(&on_path(&program).unwrap_or(program))?,
            ledger: Some(portable(ledger)?),
        })
    }

    /// Reads a hook's command, if it is one that runs `heeded hook AGENT` and nothing else.
    pub fn of_hook(command: &str, agent: Agent) -> Option<Self> {
        let mut words = shlex::split(command)?;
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

    pub fn hook_command(&self, agent: Agent) -> String {
        let words = [self.program.as_str(), "hook", agent.as_str()].into_iter();
        let words: Vec<_> = words.chain(self.ledger_flag()).map(quoted).collect();
        words.join(" ")
    }

    pub fn server_args(&self) -> Vec<&str> {
        ["mcp"].into_iter().chain(self.ledger_flag()).collect()
    }

    fn ledger_flag(&self) -> impl Iterator<Item = &str> {
        self.ledger.iter().flat_map(|ledger| ["--ledger", ledger])
    }
}

/// The name by which `PATH` finds `program`. A package manager's link outlives the versioned folder
/// that it points into.
fn on_path(program: &Path) -> Option<PathBuf> {
    let (name, real) = (program.file_name()?, program.canonicalize().ok()?);
    std::env::split_paths(&std::env::var_os("PATH")?)
        .map(|folder| folder.join(name))
        .find(|link| link.is_absolute() && link.canonicalize().is_ok_and(|path| path == real))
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
        let command = launcher.hook_command(Agent::Codex);
        assert_eq!(Launcher::of_hook(&command, Agent::Codex), Some(launcher));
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
