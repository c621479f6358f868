//! What an agent's settings say about heeded now.

use jiff::{SignedDuration, Span, SpanRelativeTo, Timestamp};
use serde_json::json;

use super::jsonc::Document;
use super::{Launcher, hooks, installed_name, own, server};
use crate::agents::{Agent, Event, HookFormat};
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
        if !agent.has_hooks() {
            return Ok(Self::default());
        }
        let path = agent.files()?.hooks;
        let settings = Edit::of(&path)?;
        let HookFormat::Settings { comments } = agent.facts().hook_format else {
            let launcher = own::launcher(settings.text(), agent);
            let hook = |&(event, _): &(Event, _)| Some((event, launcher.clone()?));
            let hooks = agent.facts().events.iter().filter_map(hook).collect();
            return Ok(Self { hooks, ..Self::default() });
        };
        let document = Document::parse(settings.text()).map_err(|why| unreadable(&path, why))?;
        let is = |path: &[&str], value: bool| document.get(path) == Some(json!(value));
        let obstacle = if document.has_comments() && !comments {
            Some("has comments, so the agent ignores all of it")
        } else if is(&["disableAllHooks"], true) || is(&["hooksConfig", "enabled"], false) {
            Some("turns all hooks off")
        } else {
            None
        };
        let hook = |&(event, name)| Some((event, hooks::launcher(&document, agent, name)?));
        Ok(Self {
            hooks: agent.facts().events.iter().filter_map(hook).collect(),
            obstacle: obstacle.map(|what| format!("{} {what}", path.display())),
            retention: retention(&document, agent),
        })
    }

    /// Whether the hooks that capture needs are all there.
    pub fn captures(&self) -> bool {
        Event::CAPTURING.iter().all(|needed| self.hooks.iter().any(|(event, _)| event == needed))
    }

    /// When `install` last changed anything, unless `uninstall` has run since.
    pub fn since(agent: Agent) -> Option<Timestamp> {
        State::of_user().ok()?.written_at(&installed_name(agent))
    }

    pub fn has_server(agent: Agent) -> Result<bool> {
        let Some(path) = agent.files()?.servers else { return Ok(false) };
        server::is_in(Edit::of(&path)?.text(), agent).map_err(|why| unreadable(&path, why))
    }
}

fn retention(settings: &Document, agent: Agent) -> Option<SignedDuration> {
    let keys = agent.facts().retention.as_ref()?;
    if keys.enabled.and_then(|key| settings.get(key)) == Some(json!(false)) {
        return None;
    }
    let age = settings.get(keys.age);
    let age = age.map(|age| age.as_str().map_or(format!("{age}d"), String::from));
    let age = age.and_then(|age| age.parse::<Span>().ok());
    let age = age.and_then(|age| age.to_duration(SpanRelativeTo::days_are_24_hours()).ok());
    Some(age.unwrap_or(SignedDuration::from_hours(30 * 24)))
}
