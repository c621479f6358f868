//! What an agent's settings say about heeded now.

use jiff::{SignedDuration, Span, SpanRelativeTo, Timestamp};
use serde_json::json;

use super::jsonc::Document;
use super::{Launcher, hooks, installed_name, server};
use crate::agents::Agent;
use crate::agents::Event;
use crate::capture::state::State;
use crate::error::Result;
use crate::install::Edit;
use crate::install::edit::unreadable;

#[derive(Default)]
pub struct Installed {
    pub hooks: Vec<(Event, Launcher)>,
    /// Why the agent will run none of the hooks in its settings.
    pub obstacle: Option<String>,
    /// How long the agent keeps a transcript, unless for ever.
    pub retention: Option<SignedDuration>,
}

impl Installed {
    pub fn find(agent: Agent) -> Result<Self> {
        let path = agent.files()?.hooks;
        let settings = Edit::of(&path)?;
        let document = Document::parse(settings.text()).map_err(|why| unreadable(&path, why))?;
        let is = |path: &[&str], value: bool| document.get(path) == Some(json!(value));
        let obstacle = if document.has_comments() && !agent.reads_json_comments() {
            Some("has comments, so the agent ignores all of it")
        } else if is(&["disableAllHooks"], true) || is(&["hooksConfig", "enabled"], false) {
            Some("turns all hooks off")
        } else {
            None
        };
        let hook = |event| Some((event, hooks::launcher(&document, agent, event)?));
        Ok(Self {
            hooks: Event::ALL.into_iter().filter_map(hook).collect(),
            obstacle: obstacle.map(|what| format!("{} {what}", path.display())),
            retention: retention(&document, agent),
        })
    }

    /// When `install` last changed anything, unless `uninstall` has run since.
    pub fn since(agent: Agent) -> Option<Timestamp> {
        State::of_user().ok()?.written_at(&installed_name(agent))
    }

    pub fn has_server(agent: Agent) -> Result<bool> {
        let path = agent.files()?.servers;
        server::is_in(Edit::of(&path)?.text(), agent).map_err(|why| unreadable(&path, why))
    }
}

fn retention(settings: &Document, agent: Agent) -> Option<SignedDuration> {
    let gemini = |key| settings.get(&["general", "sessionRetention", key]);
    let age = match agent {
        Agent::Claude => settings.get(&["cleanupPeriodDays"]).map(|days| format!("{days}d")),
        Agent::Codex => return None,
        Agent::Gemini if gemini("enabled") == Some(json!(false)) => return None,
        Agent::Gemini => gemini("maxAge").and_then(|age| age.as_str().map(String::from)),
    };
    let age = age.and_then(|age| age.parse::<Span>().ok());
    let age = age.and_then(|age| age.to_duration(SpanRelativeTo::days_are_24_hours()).ok());
    Some(age.unwrap_or(SignedDuration::from_hours(30 * 24)))
}
