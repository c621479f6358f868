//! What a prompt meant.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{
    ItemId, JudgementId, Kind, Pattern, PromptId, Record, Scope, Status, Weight, is_default, words,
};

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
    pub closes: Vec<Closing>,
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
    /// Absent for a rule, which is what a parameter is by default.
    #[serde(default, skip_serializing_if = "is_default")]
    pub class: Option<Class>,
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
    pub broken_by: Vec<Pattern>,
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
    /// Its class, or its kind's default where it has none that fits.
    pub fn class(&self) -> Option<Class> {
        [self.class, Some(Class::Rule)]
            .into_iter()
            .flatten()
            .find(|class| class.kind() == self.kind)
    }

    /// An open item of one project.
    pub fn new(prompt: &PromptId, index: usize, kind: Kind, body: String, weight: Weight) -> Self {
        Self {
            id: ItemId::new(prompt, index, &body),
            kind,
            class: None,
            body,
            weight,
            status: Status::Open,
            status_reason: None,
            resolved_to: None,
            topic: None,
            quote: None,
            broken_by: Vec::new(),
            scope: Scope::Project,
            suggested_global: false,
            acked_at: None,
            keep: false,
        }
    }
}

words!(Class {
    Rule = "rule",
    Decision = "decision",
    Habit = "habit",
    Exception = "exception",
});

impl Class {
    /// The one kind of item that may have it.
    pub fn kind(self) -> Kind {
        match self {
            Self::Rule | Self::Decision => Kind::Parameter,
            Self::Habit | Self::Exception => Kind::Directive,
        }
    }
}

words!(ClosedAs {
    Acted = "acted",
    Resolved = "resolved",
});

/// An earlier item that this prompt's turn shows to be done or answered.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Closing {
    pub item: ItemId,
    /// An excerpt of that item, so that a diff explains itself.
    #[serde(default)]
    pub about: String,
    pub status: ClosedAs,
    pub evidence: String,
    /// A reviewer's veto: the item stays open.
    #[serde(default, skip_serializing_if = "is_default")]
    pub keep: bool,
}
