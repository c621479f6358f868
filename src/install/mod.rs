//! Putting heeded's hooks, MCP server and skill into an agent's settings, and taking them out.

pub mod edit;
mod hooks;
mod installed;
mod jsonc;
mod launcher;
mod own;
mod receipt;
mod server;

use std::path::{Path, PathBuf};

pub use self::edit::Edit;
pub use self::installed::Installed;
use self::jsonc::Document;
pub use self::launcher::Launcher;
use self::receipt::Receipt;
use crate::agents::{Agent, Files, HookFormat};
use crate::capture::state::State;
use crate::error::Result;
use crate::install::edit::unreadable;
use crate::record::digest;

/// The line of the skill's frontmatter that tells it from one that the person wrote.
const SKILL_MARK: &str = "installed-by: heeded";

/// Why an agent's file is left as it is.
#[derive(Debug, thiserror::Error)]
enum Refusal {
    #[error(transparent)]
    Json(#[from] jsonc_parser::errors::ParseError),
    #[error("it is not a JSON object")]
    NotJsonObject,
    #[error("`{0}` is not an object")]
    NotObject(String),
    #[error("`{0}` is not an array")]
    NotArray(String),
    #[error("{message} on line {line}")]
    Toml { line: usize, message: String },
    #[error("`mcp_servers` does not hold tables")]
    NotTables,
    #[error("heeded did not write it")]
    NotOurs,
}

/// Every file is read and parsed before any is written, so a refusal changes nothing.
pub struct Plan {
    pub edits: Vec<Edit>,
    /// What to keep for each edit that is the first to put heeded in its file.
    receipts: Vec<(PathBuf, Receipt)>,
    agent: Agent,
    installing: bool,
}

impl Plan {
    pub fn install(agent: Agent, launcher: &Launcher, skill: &str) -> Result<Self> {
        let files = agent.files()?;
        let (mut edits, mut receipts) = (Vec::new(), Vec::new());
        for path in paths(&files) {
            let mut edit = Edit::of(path)?;
            let refuse = |reason| unreadable(path, reason);
            let strip = |text: &str| without(text, path, agent, &files).map_err(refuse);
            let untouched = strip(edit.text())? == edit.text();
            edit.after =
                Some(with(edit.text(), path, agent, &files, launcher, skill).map_err(refuse)?);
            if untouched {
                receipts.push((path.to_owned(), Receipt::new(&edit, &strip(edit.text())?)));
            }
            edits.push(edit);
        }
        edits.retain(Edit::changes_anything);
        Ok(Self { edits, receipts, agent, installing: true })
    }

    pub fn uninstall(agent: Agent) -> Result<Self> {
        let (files, state) = (agent.files()?, State::of_user()?);
        let (mut edits, mut receipts) = (Vec::new(), Vec::new());
        for path in paths(&files) {
            let mut edit = Edit::of(path)?;
            let stripped = without(edit.text(), path, agent, &files)
                .map_err(|reason| unreadable(path, reason))?;
            if stripped == edit.text() {
                continue;
            }
            edit.after = match state.read::<Receipt>(&receipt_name(path)) {
                Some(receipt) => {
                    let original = receipt.restore(stripped);
                    receipts.push((path.to_owned(), receipt));
                    original
                }
                None => Some(stripped).filter(|_| !is_own(path, agent, &files)),
            };
            edits.push(edit);
        }
        Ok(Self { edits, receipts, agent, installing: false })
    }

    pub fn apply(&self) -> Result<()> {
        let state = State::of_user()?;
        if self.installing {
            for (path, receipt) in &self.receipts {
                state.write(&receipt_name(path), receipt)?;
            }
            self.edits.iter().try_for_each(Edit::apply)?;
            let name = installed_name(self.agent);
            let is_new = !self.edits.is_empty() || state.written_at(&name).is_none();
            return if is_new { state.touch(&name) } else { Ok(()) };
        }
        self.edits.iter().try_for_each(Edit::apply)?;
        for (path, receipt) in &self.receipts {
            state.remove(&receipt_name(path))?;
            for folder in &receipt.folders {
                // This fails, rightly, for a folder that has gained other files.
                let _ = std::fs::remove_dir(folder);
            }
        }
        state.remove(&installed_name(self.agent))
    }
}

fn paths(files: &Files) -> Vec<&Path> {
    let paths = [Some(&files.hooks), files.servers.as_ref(), Some(&files.skill)];
    let mut paths: Vec<_> = paths.into_iter().flatten().map(PathBuf::as_path).collect();
    paths.dedup();
    paths
}

/// Whether `path` is a file that heeded writes whole.
fn is_own(path: &Path, agent: Agent, files: &Files) -> bool {
    let is_shared = matches!(agent.facts().hook_format, HookFormat::Settings { .. });
    path == files.skill || (path == files.hooks && !is_shared)
}

fn with(
    text: &str,
    path: &Path,
    agent: Agent,
    files: &Files,
    launcher: &Launcher,
    skill: &str,
) -> Result<String, Refusal> {
    if is_own(path, agent, files) {
        if !without(text, path, agent, files)?.is_empty() {
            return Err(Refusal::NotOurs);
        }
        return Ok(if path == files.skill { skill.to_owned() } else { own::text(agent, launcher) });
    }
    let mut text = text.to_owned();
    if path == files.hooks {
        let mut document = Document::parse(&text)?;
        hooks::add(&mut document, agent, launcher)?;
        text = document.finish();
    }
    if Some(path) == files.servers.as_deref() {
        text = server::add(&text, agent, launcher)?;
    }
    Ok(text)
}

fn without(text: &str, path: &Path, agent: Agent, files: &Files) -> Result<String, Refusal> {
    if is_own(path, agent, files) {
        let is_ours = text.contains(SKILL_MARK) || own::launcher(text, agent).is_some();
        return Ok(if is_ours { "" } else { text }.to_owned());
    }
    let mut text = text.to_owned();
    if Some(path) == files.servers.as_deref() {
        text = server::remove(&text, agent)?;
    }
    if path == files.hooks {
        let mut document = Document::parse(&text)?;
        if hooks::remove(&mut document, agent) {
            text = document.finish();
        }
    }
    Ok(text)
}

fn receipt_name(path: &Path) -> String {
    format!("receipts/{}", digest(&[&path.to_string_lossy()]))
}

fn installed_name(agent: Agent) -> String {
    format!("installed/{agent}")
}
