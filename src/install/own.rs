//! Hooks in a file of their own: Copilot CLI's manifest, and the plugins of OpenCode and Pi.

use serde_json::{Map, Value, json};

use super::Launcher;
use super::edit::split_bom;
use crate::agents::{Agent, HookFormat};

/// How the line begins that holds a plugin's command.
const COMMAND: &str = "const HEEDED = ";

pub fn text(agent: Agent, launcher: &Launcher) -> String {
    if agent.facts().hook_format == HookFormat::Manifest {
        let command = launcher.hook_command(agent);
        let handlers =
            json!([{"type": "command", "bash": command, "powershell": format!("& {command}")}]);
        let events = agent.facts().events.iter().map(|&(_, name)| (name.into(), handlers.clone()));
        return format!("{:#}\n", json!({"version": 1, "hooks": Map::from_iter(events)}));
    }
    let adapter = match agent {
        Agent::Pi => include_str!("plugins/pi.js"),
        _ => include_str!("plugins/opencode.js"),
    };
    let command = format!("{COMMAND}{};", json!(launcher.hook_words(agent)));
    include_str!("plugins/bridge.js").replace(&format!("{COMMAND}[];"), &command) + "\n" + adapter
}

/// What the file runs, if heeded wrote it.
pub fn launcher(text: &str, agent: Agent) -> Option<Launcher> {
    if let Some(words) = text.lines().find_map(|line| line.strip_prefix(COMMAND)) {
        return Launcher::of_words(serde_json::from_str(words.strip_suffix(';')?).ok()?, agent);
    }
    let manifest: Value = serde_json::from_str(split_bom(text).1).ok()?;
    Launcher::of_hook(manifest["hooks"]["SessionStart"][0]["bash"].as_str()?, agent)
}
