//! What a librarian run did, and what it left for a person to decide.

use std::fmt;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{Origin, Record, SkillName};

/// A record in `ledger/runs/`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "lowercase")]
pub enum RunRecord {
    Run(Run),
    Ruling(Ruling),
}

impl Record for RunRecord {
    const FOLDER: &'static str = "runs";
    const HEADER: &'static str =
        "What the librarian did or a person ruled on. LIBRARIAN.md is rendered from these files.";
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Run {
    pub id: String,
    /// The caller's label, which several runs may share.
    pub run_id: String,
    pub wave: u32,
    /// One above the highest that the run could see, so that a wrong clock cannot reorder the log.
    pub seq: u32,
    pub at: Timestamp,
    pub model: String,
    pub lines: Vec<Line>,
    /// Candidates still in the queue afterwards.
    pub waiting: usize,
    pub calls: usize,
    pub input_tokens: u64,
    pub output_tokens: u64,
    pub cost_usd: Option<f64>,
    /// Candidates that stayed queued because their call failed or an action was refused.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub failed: Vec<String>,
    /// Skills whose bad numbers the model was asked about.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub reviewed: Vec<SkillName>,
    /// The events that made up the model's `ab_outcomes`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub seen: Vec<String>,
}

/// One thing that happened.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Line {
    pub verb: Verb,
    /// A skill's name or a candidate's file, or whatever the model gave in their place.
    pub subject: String,
    pub note: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub candidates: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub proposal: Option<Proposal>,
    /// A body that was written and replaced within the run, and so is in no commit.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub replaced: Option<String>,
}

impl Line {
    pub fn new(verb: Verb, subject: impl ToString, note: impl ToString) -> Self {
        Self {
            verb,
            subject: subject.to_string(),
            note: note.to_string(),
            candidates: Vec::new(),
            proposal: None,
            replaced: None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Verb {
    Promote,
    Patch,
    Quarantine,
    Reject,
    /// Kept for a person to accept.
    Held,
    /// Bad numbers that the model saw and let stand.
    Kept,
    PassedOver,
    Refused,
    Failed,
    /// A file in `candidates/` that could not be sent.
    Skipped,
}

impl fmt::Display for Verb {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Promote => "promote",
            Self::Patch => "patch",
            Self::Quarantine => "quarantine",
            Self::Reject => "reject",
            Self::Held => "held",
            Self::Kept => "kept",
            Self::PassedOver => "passed over",
            Self::Refused => "refused",
            Self::Failed => "failed",
            Self::Skipped => "skipped",
        })
    }
}

/// An edit that the librarian may not make alone.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Proposal {
    pub id: String,
    pub name: SkillName,
    pub edit: Edit,
    #[serde(default, skip_serializing_if = "super::is_default")]
    pub origin: Origin,
}

/// A new skill, or a change to a live one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "action", rename_all = "lowercase")]
pub enum Edit {
    /// `text` is the whole file.
    Create {
        text: String,
    },
    Patch(Patch),
    Quarantine {
        reason: String,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Patch {
    pub mode: PatchMode,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
    pub patch_body: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum PatchMode {
    Append,
    Replace,
}

/// A person's answer to a proposal.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ruling {
    pub proposal: String,
    pub name: SkillName,
    pub accepted: bool,
    /// The proposal's line in the log.
    pub excerpt: String,
    pub by: String,
    pub at: Timestamp,
}
