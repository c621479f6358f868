//! The one table of what differs from one agent to the next.

mod table;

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
    Copilot,
    OpenCode,
    Pi,
    Cursor,
}

/// The moments of a conversation at which a hook runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    Start,
    Prompt,
    Reply,
    End,
    /// Before a tool call.
    Call,
    Subagent,
    /// After a tool call that failed.
    Failure,
}

impl Event {
    /// Without one of these, the person's words can be lost.
    pub const CAPTURING: [Self; 4] = [Self::Start, Self::Prompt, Self::Reply, Self::End];
}

pub struct Facts {
    /// As it is typed. The first is the one that is printed.
    pub names: &'static [&'static str],
    pub title: &'static str,
    /// The `source` of its prompts.
    pub source: &'static str,
    folder: Place,
    /// Where its transcripts are, if not in its folder.
    data: Option<Place>,
    /// Below that. It is writing to the first.
    transcripts: &'static [&'static str],
    /// Unless it keeps transcripts for ever.
    pub retention: Option<Retention>,
    pub instructions: Instructions,
    /// Empty if heeded only imports from it. The rest is about its hooks.
    pub events: &'static [(Event, &'static str)],
    /// In its folder, like `servers`.
    hooks: &'static str,
    pub hook_format: HookFormat,
    servers: Option<&'static str>,
    /// What it is told at the start reaches the model. Otherwise the first prompt brings it.
    pub listens_at_start: bool,
    /// A hook can have it ask the person about a call.
    pub can_ask: bool,
    /// It takes a hook that is missing or has crashed for a refusal.
    pub fails_closed: bool,
    /// Its transcript can be a few calls behind its hooks.
    pub writes_late: bool,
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

/// The files that an agent reads by itself when a conversation starts. Of each list of groups, it
/// loads the first group that has a file. A name that ends in `/` is a folder of rules, which are
/// loaded unless their frontmatter ties them to paths.
pub struct Instructions {
    /// In its folder.
    pub user: &'static [&'static [&'static str]],
    /// In the conversation's folder, and in each above it up to the repository's top.
    pub project: &'static [&'static [&'static str]],
    /// There too, whatever else is.
    pub rules: &'static [&'static str],
    /// How deep it follows `@path` imports.
    pub import_depth: u8,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum HookFormat {
    /// Entries under `hooks` among the person's own. Unless it takes `comments`, one makes it ignore
    /// the whole file.
    Settings { comments: bool },
    /// A JSON file that is all heeded's.
    Manifest,
    /// A JavaScript module that is all heeded's.
    Plugin,
}

impl Agent {
    pub const ALL: [Self; 7] = [
        Self::Claude,
        Self::Codex,
        Self::Gemini,
        Self::Copilot,
        Self::OpenCode,
        Self::Pi,
        Self::Cursor,
    ];

    pub const fn facts(self) -> &'static Facts {
        match self {
            Self::Claude => &table::CLAUDE,
            Self::Codex => &table::CODEX,
            Self::Gemini => &table::GEMINI,
            Self::Copilot => &table::COPILOT,
            Self::OpenCode => &table::OPENCODE,
            Self::Pi => &table::PI,
            Self::Cursor => &table::CURSOR,
        }
    }

    /// Whether heeded can be installed in it.
    pub fn has_hooks(self) -> bool {
        !self.facts().events.is_empty()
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
        let facts = self.facts();
        let Ok(folder) = facts.data.as_ref().unwrap_or(&facts.folder).find() else {
            return Vec::new();
        };
        facts.transcripts.iter().map(|name| folder.join(name)).collect()
    }

    /// The file that holds a conversation, for an agent whose payloads do not always name it.
    pub fn transcript_of(self, session: &str) -> Option<PathBuf> {
        let (folder, rest) = match self {
            Self::Copilot => (self.transcripts().pop()?, format!("{session}/events.jsonl")),
            Self::OpenCode => {
                let named = std::env::var("OPENCODE_DB").ok().filter(|name| !name.is_empty());
                (self.transcripts().pop()?, named.unwrap_or("opencode.db".to_owned()))
            }
            _ => return None,
        };
        Some(folder.join(rest))
    }

    /// Whether one file holds all its conversations.
    pub fn shares_transcript(self) -> bool {
        self == Self::OpenCode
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
            servers: facts.servers.map(|name| servers.join(name)),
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
    pub servers: Option<PathBuf>,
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
