//! The one table of what differs from one agent to the next.

use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::format::user_config;

/// Where a project keeps skills. Claude Code reads the first, and most other agents the second.
pub const SKILL_FOLDERS: [&str; 2] = [".claude/skills", ".agents/skills"];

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

pub struct Facts {
    /// As it is typed. The first is the one that is printed.
    pub names: &'static [&'static str],
    pub title: &'static str,
    /// The `source` of its prompts.
    pub source: &'static str,
    folder: Place,
    /// In its folder, like the next two. A hook's payload names a file in the first.
    transcripts: &'static [&'static str],
    hooks: &'static str,
    servers: &'static str,
    pub events: &'static [(Event, &'static str)],
    /// The others ignore the whole of a JSON file that has a comment in it.
    pub reads_json_comments: bool,
    /// Unless it keeps transcripts for ever.
    pub retention: Option<Retention>,
    /// What it writes in its transcript when it compacts, if it fires no hook afterwards.
    pub compaction_marker: Option<&'static str>,
    /// What the person must do before it runs new hooks.
    pub activation: &'static str,
}

/// `$variable/moved` where that is set, else `~/usual`.
struct Place {
    variable: &'static str,
    moved: &'static str,
    usual: &'static str,
}

/// The keys in an agent's settings that change its 30 days.
pub struct Retention {
    /// A number of days, or a span such as `2w`.
    pub age: &'static [&'static str],
    pub enabled: Option<&'static [&'static str]>,
}

const CLAUDE: Facts = Facts {
    names: &["claude", "claude-code"],
    title: "Claude Code",
    source: "claude-code",
    folder: Place { variable: "CLAUDE_CONFIG_DIR", moved: "", usual: ".claude" },
    transcripts: &["projects"],
    hooks: "settings.json",
    servers: ".claude.json",
    events: &[
        (Event::Start, "SessionStart"),
        (Event::Prompt, "UserPromptSubmit"),
        (Event::Reply, "Stop"),
        (Event::End, "SessionEnd"),
    ],
    reads_json_comments: false,
    retention: Some(Retention { age: &["cleanupPeriodDays"], enabled: None }),
    compaction_marker: None,
    activation: "Restart Claude Code.",
};

const CODEX: Facts = Facts {
    names: &["codex"],
    title: "Codex",
    source: "codex",
    folder: Place { variable: "CODEX_HOME", moved: "", usual: ".codex" },
    transcripts: &["sessions", "archived_sessions"],
    hooks: "hooks.json",
    servers: "config.toml",
    retention: None,
    activation: "Start Codex, type /hooks, and trust heeded's hooks.",
    ..CLAUDE
};

const GEMINI: Facts = Facts {
    names: &["gemini", "gemini-cli"],
    title: "Gemini CLI",
    source: "gemini",
    folder: Place { variable: "GEMINI_CLI_HOME", moved: ".gemini", usual: ".gemini" },
    transcripts: &["tmp"],
    hooks: "settings.json",
    servers: "settings.json",
    events: &[
        (Event::Start, "SessionStart"),
        (Event::Prompt, "BeforeAgent"),
        (Event::Reply, "AfterAgent"),
        (Event::End, "SessionEnd"),
    ],
    reads_json_comments: true,
    retention: Some(Retention {
        age: &["general", "sessionRetention", "maxAge"],
        enabled: Some(&["general", "sessionRetention", "enabled"]),
    }),
    compaction_marker: Some("<state_snapshot>"),
    activation: "Restart Gemini CLI, and trust the folder: in any other it runs no hooks.",
};

impl Agent {
    pub const ALL: [Self; 3] = [Self::Claude, Self::Codex, Self::Gemini];

    pub const fn facts(self) -> &'static Facts {
        match self {
            Self::Claude => &CLAUDE,
            Self::Codex => &CODEX,
            Self::Gemini => &GEMINI,
        }
    }

    pub fn as_str(self) -> &'static str {
        self.facts().names[0]
    }

    pub fn title(self) -> &'static str {
        self.facts().title
    }

    pub fn event(self, name: &str) -> Option<Event> {
        self.facts().events.iter().find(|(_, known)| *known == name).map(|&(event, _)| event)
    }

    /// Where it keeps its settings on this machine.
    pub fn folder(self) -> Result<PathBuf> {
        self.facts().folder.find()
    }

    /// The folders that its transcripts are somewhere under. None where there is no home folder.
    pub fn transcripts(self) -> Vec<PathBuf> {
        let Ok(folder) = self.folder() else { return Vec::new() };
        self.facts().transcripts.iter().map(|name| folder.join(name)).collect()
    }

    pub fn files(self) -> Result<Files> {
        let (facts, folder) = (self.facts(), self.folder()?);
        let servers = match self {
            // Beside its folder, unless that was moved.
            Self::Claude => Place { usual: "", ..facts.folder }.find()?,
            _ => folder.clone(),
        };
        Ok(Files {
            hooks: folder.join(facts.hooks),
            servers: servers.join(facts.servers),
            skill: folder.join("skills").join("heeded").join("SKILL.md"),
        })
    }
}

impl Place {
    fn find(&self) -> Result<PathBuf> {
        let (mut path, rest) = match std::env::var_os(self.variable).filter(|v| !v.is_empty()) {
            Some(folder) => (folder.into(), self.moved),
            None => (user_config::home()?, self.usual),
        };
        path.extend(rest.split_terminator('/'));
        Ok(path)
    }
}

/// The files that `install` writes to.
pub struct Files {
    pub hooks: PathBuf,
    pub servers: PathBuf,
    pub skill: PathBuf,
}

#[derive(Debug, PartialEq, thiserror::Error)]
#[error("expected one of {}", Agent::ALL.map(Agent::as_str).join(", "))]
pub struct UnknownAgent;

impl FromStr for Agent {
    type Err = UnknownAgent;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        let is_named =
            |agent: &Self| agent.facts().names.iter().any(|n| n.eq_ignore_ascii_case(name));
        Self::ALL.into_iter().find(is_named).ok_or(UnknownAgent)
    }
}

impl fmt::Display for Agent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}
