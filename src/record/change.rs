//! What someone decided later. Links and changes fold in the order of (`seq`, `at`, `id`).

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{
    ItemId, JudgementId, Pattern, PromptId, Record, RecordId, Relation, Scope, Status, Weight,
    is_default,
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Link {
    pub id: RecordId,
    pub item: ItemId,
    /// An excerpt of `item`.
    #[serde(default)]
    pub about: String,
    pub relation: Relation,
    pub other: ItemId,
    #[serde(default)]
    pub other_about: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub why: Option<String>,
    pub by: String,
    pub at: Timestamp,
    pub seq: u32,
}

impl Record for Link {
    const FOLDER: &'static str = "links";
    const HEADER: &'static str = "Relations between items.";
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Change {
    pub id: RecordId,
    #[serde(flatten, deserialize_with = "in_any_case")]
    pub decision: Decision,
    /// An excerpt of the words that the decision is about.
    #[serde(default)]
    pub about: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub why: Option<String>,
    pub by: String,
    pub at: Timestamp,
    /// One above the highest that the writer could see, so a wrong clock cannot reorder decisions.
    pub seq: u32,
}

impl Change {
    /// The kind of a change as heeded spells it, however it was typed.
    pub fn kind_as_written(kind: &str) -> String {
        kind.trim().to_lowercase().replace([' ', '-'], "_")
    }
}

impl Record for Change {
    const FOLDER: &'static str = "changes";
    const HEADER: &'static str = "Later decisions. They apply in the order of seq, at and id.";
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "change", rename_all = "snake_case")]
pub enum Decision {
    Status {
        item: ItemId,
        status: Status,
    },
    Weight {
        item: ItemId,
        weight: Weight,
    },
    Scope {
        item: ItemId,
        scope: Scope,
    },
    Wording {
        item: ItemId,
        body: String,
    },
    /// These replace the patterns that the judge drafted.
    Patterns {
        item: ItemId,
        broken_by: Vec<Pattern>,
    },
    /// The breach is a false alarm. Its rule and turn are named so that a purge of either finds this.
    Dismiss {
        breach: RecordId,
        item: ItemId,
        #[serde(default, skip_serializing_if = "is_default")]
        prompt: Option<PromptId>,
    },
    /// An import found a statement gone from its instruction file. A record of the prompt with more
    /// `steps` brings it back.
    Vanished {
        prompt: PromptId,
        #[serde(default, skip_serializing_if = "is_default")]
        steps: u32,
        /// The commit, or the folder on one machine, that lacked it.
        seen_at: String,
    },
    Unlink {
        item: ItemId,
        relation: Relation,
        other: ItemId,
    },
    /// Two rules that look at odds are both meant.
    BothStand {
        item: ItemId,
        other: ItemId,
    },
    /// The person read a flagged item and keeps it as it is.
    Confirm {
        item: ItemId,
    },
    /// The prompt is never noise again, is no longer set aside, and `vetoes` no longer exclude it.
    Exempt {
        prompt: PromptId,
        #[serde(default, skip_serializing_if = "is_default")]
        vetoes: Vec<JudgementId>,
    },
    /// The judge keeps failing on this prompt, so it leaves the queue.
    SetAside {
        prompt: PromptId,
    },
    /// Prompts that had no speaker were found in this person's own transcripts.
    Speaker {
        speaker: String,
        prompts: Vec<PromptId>,
    },
    /// These records count as absent wherever they turn up, and are not made again.
    Undone {
        records: Vec<RecordId>,
    },
    /// The prompt's words were removed for good, and no import brings them back.
    Purged {
        prompt: PromptId,
        /// When it was said and a few bits of a hash, which know it under another source's id.
        #[serde(default, skip_serializing_if = "is_default")]
        trace: Option<String>,
    },
    /// A later release's, which is kept and has no effect here.
    #[serde(other)]
    Unknown,
}

fn in_any_case<'de, D: serde::Deserializer<'de>>(from: D) -> Result<Decision, D::Error> {
    let mut fields = serde_json::Map::deserialize(from)?;
    if let Some(serde_json::Value::String(change)) = fields.get_mut("change") {
        *change = Change::kind_as_written(change);
    }
    Decision::deserialize(fields).map_err(serde::de::Error::custom)
}
