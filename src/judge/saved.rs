//! Replies that wait on disk between the call that paid for them and the commit.

use serde::{Deserialize, Serialize};

use crate::clock;
use crate::error::Result;
use crate::format::judged::Entry;
use crate::index::query::judging::PromptRow;
use crate::model::{Client, Reply};
use crate::record::{PromptId, digest};
use crate::store::{JsonDir, Store};

/// What every commit of one run has in common.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Origin {
    pub run: String,
    /// As `backend/name`.
    pub model: String,
    pub prompt_version: String,
    /// The run whose judgements this one replaces.
    pub redoes: Option<String>,
    pub branch: Option<String>,
}

impl Origin {
    /// A new run. Its id sorts by time, and differs between runs that start together.
    pub fn new(client: &Client, redoes: Option<&str>, branch: Option<&str>) -> Self {
        let random = getrandom::u32().unwrap_or(std::process::id()) & 0xff_ffff;
        Self {
            run: format!("run-{}-{random:06x}", clock::now().strftime("%Y%m%d-%H%M")),
            model: client.name(),
            prompt_version: super::prompt_version(),
            redoes: redoes.map(str::to_owned),
            branch: branch.map(str::to_owned),
        }
    }
}

/// All that a later run needs to commit a reply, with or without a model.
#[derive(Debug, Serialize, Deserialize)]
pub struct SavedReply {
    pub origin: Origin,
    pub prompts: Vec<PromptId>,
    pub reply: Reply,
}

impl SavedReply {
    pub fn folder(store: &Store) -> JsonDir<Self> {
        JsonDir::at(store.waiting_dir().join("judge"))
    }

    /// Saves the reply, and returns its name there.
    pub fn save_in(&self, replies: &JsonDir<Self>) -> Result<String> {
        let ids: Vec<&str> = self.prompts.iter().map(PromptId::as_str).collect();
        let content = digest(&[&ids.join(","), &self.reply.text]);
        let name = format!("{}-{content}", self.origin.run);
        replies.put(&name, self).map(|()| name)
    }

    /// The sound entries that it holds for `prompts`.
    pub fn entries(&self, prompts: &[PromptRow]) -> Vec<Entry> {
        super::answer::read(&self.reply, prompts.iter()).entries
    }

    /// The origin, naming the very model that answered where an alias such as `sonnet` was asked for.
    pub fn exact_origin(&self) -> Origin {
        let mut origin = self.origin.clone();
        if let Some(exact) = self.reply.model.as_ref().filter(|name| !name.trim().is_empty()) {
            let backend = origin.model.split('/').next().unwrap_or_default();
            origin.model = format!("{backend}/{}", crate::record::text::excerpt(exact, 80));
        }
        origin
    }
}
