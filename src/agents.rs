//! What differs from one agent to the next: its folders, its files and its names for events.

use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::format::user_config;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Agent {
    Claude,
    Codex,
    Gemini,
}

/// The moments of a conversation at which a hook runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    Start,
    Prompt,
    Reply,
    End,
}

impl Event {
    pub const ALL: [Self; 4] = [Self::Start, Self::Prompt, Self::Reply, Self::End];
}

impl Agent {
    pub const ALL: [Self; 3] = [Self::Claude, Self::Codex, Self::Gemini];

    pub fn as_str(self) -> &'static str {
        match self {
            Self::Claude => "claude",
            Self::Codex => "codex",
            Self::Gemini => "gemini",
        }
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::Claude => "Claude Code",
            Self::Codex => "Codex",
            Self::Gemini => "Gemini CLI",
        }
    }

    pub fn event_name(self, event: Event) -> &'static str {
        match (event, self) {
            (Event::Start, _) => "SessionStart",
            (Event::Prompt, Self::Gemini) => "BeforeAgent",
            (Event::Prompt, _) => "UserPromptSubmit",
            (Event::Reply, Self::Gemini) => "AfterAgent",
            (Event::Reply, _) => "Stop",
            (Event::End, _) => "SessionEnd",
        }
    }

    pub fn event(self, name: &str) -> Option<Event> {
        (Event::ALL.into_iter()).find(|&event| self.event_name(event) == name)
    }

    /// What the person must do before the agent runs new hooks.
    pub fn activation(self) -> &'static str {
        match self {
            Self::Claude => "Restart Claude Code.",
            Self::Codex => "Start Codex, type /hooks, and trust heeded's four hooks.",
            Self::Gemini => "Restart Gemini CLI.",
        }
    }

    /// Claude Code and Codex ignore the whole of a JSON file that has a comment in it.
    pub fn reads_json_comments(self) -> bool {
        self == Self::Gemini
    }

    /// What the agent writes in its transcript when it compacts, if it fires no hook afterwards.
    pub fn compaction_marker(self) -> Option<&'static str> {
        (self == Self::Gemini).then_some("<state_snapshot>")
    }

    pub fn files(self) -> Result<Files> {
        let moved = |name| (std::env::var_os(name).filter(|v| !v.is_empty())).map(PathBuf::from);
        let home = user_config::home()?;
        let (folder, hooks, servers, transcripts) = match self {
            Self::Claude => {
                let moved = moved("CLAUDE_CONFIG_DIR");
                let servers = moved.as_ref().unwrap_or(&home).join(".claude.json");
                let folder = moved.unwrap_or_else(|| home.join(".claude"));
                (folder, "settings.json", servers, "projects")
            }
            Self::Codex => {
                let folder = moved("CODEX_HOME").unwrap_or_else(|| home.join(".codex"));
                let servers = folder.join("config.toml");
                (folder, "hooks.json", servers, "sessions")
            }
            Self::Gemini => {
                let folder = moved("GEMINI_CLI_HOME").unwrap_or(home).join(".gemini");
                let servers = folder.join("settings.json");
                (folder, "settings.json", servers, "tmp")
            }
        };
        Ok(Files {
            hooks: folder.join(hooks),
            servers,
            skill: folder.join("skills").join("heeded").join("SKILL.md"),
            transcripts: folder.join(transcripts),
        })
    }
}

/// Where an agent keeps things on this machine.
pub struct Files {
    pub hooks: PathBuf,
    pub servers: PathBuf,
    pub skill: PathBuf,
    pub transcripts: PathBuf,
}

impl FromStr for Agent {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        match name.to_ascii_lowercase().as_str() {
            "claude" | "claude-code" => Ok(Self::Claude),
            "codex" => Ok(Self::Codex),
            "gemini" | "gemini-cli" => Ok(Self::Gemini),
            _ => Err("expected claude, codex or gemini"),
        }
    }
}

impl fmt::Display for Agent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}
