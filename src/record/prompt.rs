//! What was said.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{PromptId, Record, digest, is_default};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Prompt {
    pub id: PromptId,
    pub at: Timestamp,
    pub text_raw: String,
    /// [`text_hash`] of `text_raw`, so that an edit shows.
    pub text_hash: String,
    /// A tidied reading, where it differs from `text_raw`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub text_clean: Option<String>,
    /// The end of the agent's previous message.
    pub context: String,
    /// What the agent did and said up to the person's next words, summed up.
    #[serde(default, skip_serializing_if = "is_default")]
    pub reply: Option<String>,
    /// How many things the agent had said and done in reply: of two records, the higher read further.
    #[serde(default, skip_serializing_if = "is_default")]
    pub steps: u32,
    /// When the agent last added to `reply`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub replied_at: Option<Timestamp>,
    /// The source says that the agent has finished its reply. That counts as one of the `steps`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub ended: bool,
    /// Why the source itself says that a machine wrote this.
    #[serde(default, skip_serializing_if = "is_default")]
    pub machine: Option<String>,
    /// How the words arrived, unless as an ordinary message: `answer`, `rejection`, `queued`…
    #[serde(default, skip_serializing_if = "is_default")]
    pub channel: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub place: Place,
    /// Who said it. With none, it is everyone's.
    #[serde(default, skip_serializing_if = "is_default")]
    pub speaker: Option<String>,
    pub session: String,
    /// The position in its conversation, which orders prompts that share a time.
    #[serde(default, skip_serializing_if = "is_default")]
    pub turn: u32,
    pub source: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub source_file: String,
    /// The prompt that this one only repeats: in a fork, or as a first sending that was withdrawn.
    #[serde(default, skip_serializing_if = "is_default")]
    pub copy_of: Option<PromptId>,
    /// Which edition of the readers made it. Of two records that read as far, the later stands.
    #[serde(default, skip_serializing_if = "is_default")]
    pub edition: u32,
}

impl Record for Prompt {
    const FOLDER: &'static str = "prompts";
    const HEADER: &'static str = "What was said. Never edit text_raw: `heeded check` refuses that.";
}

/// Where something was said. The index derives a project from it.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(default)]
pub struct Place {
    #[serde(skip_serializing_if = "is_default")]
    pub cwd: Option<String>,
    /// The highest folder known to be in the same repository as `cwd`.
    #[serde(skip_serializing_if = "is_default")]
    pub root: Option<String>,
    /// The repository's remote, without credentials.
    #[serde(skip_serializing_if = "is_default")]
    pub remote: Option<String>,
    /// A project that the source names outright.
    #[serde(skip_serializing_if = "is_default")]
    pub project: Option<String>,
}

pub fn text_hash(text: &str) -> String {
    format!("sha1-{}", digest(&[text]))
}
