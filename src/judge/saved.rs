//! Replies that wait on disk between the call that paid for them and the commit.

use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::model::Reply;
use crate::record::{PromptId, digest};
use crate::store::{JsonDir, Store};

/// What every commit of one run has in common.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Origin {
    pub run: String,
    /// As `backend/name`.
    pub model: String,
    pub prompt_version: String,
    /// The run whose judgements this one replaces.
    pub redoes: Option<String>,
    pub branch: Option<String>,
}

/// All that a later run needs to commit a reply, with or without a model.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct SavedReply {
    pub origin: Origin,
    pub prompts: Vec<PromptId>,
    pub reply: Reply,
}

impl SavedReply {
    pub fn shelf(store: &Store) -> JsonDir<Self> {
        JsonDir::at(store.waiting_dir().join("judge"))
    }

    /// Shelves the reply, and returns its name there.
    pub fn put_on(&self, shelf: &JsonDir<Self>) -> Result<String> {
        let ids: Vec<&str> = self.prompts.iter().map(PromptId::as_str).collect();
        let content = digest(&[&ids.join(","), &self.reply.text]);
        let name = format!("{}-{content}", self.origin.run);
        shelf.put(&name, self).map(|()| name)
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
