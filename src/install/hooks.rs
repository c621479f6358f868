//! heeded's entries under `hooks`, which has one shape in Claude Code, Codex and Gemini CLI.

use serde_json::{Value, json};

use super::jsonc::Document;
use super::{Launcher, Refusal};
use crate::agents::Agent;

/// One of heeded's handlers, at `hooks.<event>[group].hooks[handler]`.
struct Entry {
    group: String,
    handler: String,
    alone: bool,
    launcher: Launcher,
}

pub fn add(document: &mut Document, agent: Agent, launcher: &Launcher) -> Result<(), Refusal> {
    let command = json!(launcher.hook_command(agent));
    for &(_, event) in agent.facts().events {
        if let Some(entry) = find(document, agent, event) {
            let path = ["hooks", event, &entry.group, "hooks", &entry.handler, "command"];
            document.set(&path, command.clone())?;
            continue;
        }
        let mut handler = json!({"type": "command", "command": command});
        if agent == Agent::Gemini {
            handler["name"] = json!("heeded");
        }
        document.push(&["hooks", event], json!({"hooks": [handler]}))?;
    }
    Ok(())
}

/// Whether there was anything to remove.
pub fn remove(document: &mut Document, agent: Agent) -> bool {
    let mut found = false;
    for &(_, event) in agent.facts().events {
        while let Some(entry) = find(document, agent, event) {
            let path = ["hooks", event, &entry.group, "hooks", &entry.handler];
            document.remove(if entry.alone { &path[..3] } else { &path });
            found = true;
        }
    }
    found
}

/// What runs at `event`, if heeded does.
pub fn launcher(document: &Document, agent: Agent, event: &str) -> Option<Launcher> {
    find(document, agent, event).map(|entry| entry.launcher)
}

fn find(document: &Document, agent: Agent, event: &str) -> Option<Entry> {
    let groups = document.get(&["hooks", event])?;
    (groups.as_array()?.iter().enumerate()).find_map(|(group, value)| {
        let handlers = value["hooks"].as_array()?;
        let read = |handler: &Value| Launcher::of_hook(handler["command"].as_str()?, agent);
        (handlers.iter().enumerate()).find_map(|(handler, value)| {
            Some(Entry {
                launcher: read(value)?,
                group: group.to_string(),
                handler: handler.to_string(),
                alone: handlers.len() == 1,
            })
        })
    })
}
