//! What a prompt meant.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{ItemId, JudgementId, Kind, PromptId, Record, Scope, Status, Weight, is_default};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Judgement {
    pub id: JudgementId,
    pub prompt: PromptId,
    /// An excerpt of the prompt, so that a diff explains itself.
    #[serde(default)]
    pub said: String,
    /// A reviewer's veto of an exclusion.
    #[serde(default, skip_serializing_if = "is_default")]
    pub keep: bool,
    pub items: Vec<Item>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub text_clean: Option<String>,
    /// Made by the noise pass, so any real judgement beats it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub noise: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub replaces: Vec<JudgementId>,
    pub at: Timestamp,
    pub by: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub run: Option<String>,
}

impl Record for Judgement {
    const FOLDER: &'static str = "items";
    const HEADER: &'static str =
        "What prompts meant. To veto an exclusion, add `keep: true` under its `prompt:` line.";
}

impl Judgement {
    /// Whether it drops the whole prompt.
    pub fn excludes(&self) -> bool {
        self.items.iter().all(|item| item.status == Status::Dropped)
    }

    pub fn is_vetoed(&self) -> bool {
        self.excludes() && (self.keep || self.items.iter().any(|item| item.keep))
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Item {
    pub id: ItemId,
    pub kind: Kind,
    pub body: String,
    pub weight: Weight,
    #[serde(default, skip_serializing_if = "is_default")]
    pub status: Status,
    #[serde(default, skip_serializing_if = "is_default")]
    pub status_reason: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub resolved_to: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub topic: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub quote: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub scope: Scope,
    /// A model thinks this holds in every project. Only the person makes it so.
    #[serde(default, skip_serializing_if = "is_default")]
    pub suggested_global: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub acked_at: Option<Timestamp>,
    /// The same veto as [`Judgement::keep`], which reviewers also write here.
    #[serde(default, skip_serializing_if = "is_default")]
    pub keep: bool,
}

impl Item {
    /// An open item of one project.
    pub fn new(prompt: &PromptId, index: usize, kind: Kind, body: String, weight: Weight) -> Self {
        Self {
            id: ItemId::new(prompt, index, &body),
            kind,
            body,
            weight,
            status: Status::Open,
            status_reason: None,
            resolved_to: None,
            topic: None,
            quote: None,
            scope: Scope::Project,
            suggested_global: false,
            acked_at: None,
            keep: false,
        }
    }
}
