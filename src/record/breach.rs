//! A tool call that broke a rule.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{CallOutcome, ItemId, Pattern, PromptId, Record, RecordId, is_default};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Breach {
    pub id: RecordId,
    pub item: ItemId,
    /// An excerpt of the rule.
    #[serde(default)]
    pub about: String,
    /// Of the call. A long line is cut down to the command that matched.
    pub excerpt: String,
    pub tool: String,
    #[serde(default)]
    pub outcome: CallOutcome,
    pub at: Timestamp,
    /// The breach is inert once the rule no longer has this pattern.
    pub pattern: Pattern,
    /// The turn. None if the call came before any prompt.
    #[serde(default, skip_serializing_if = "is_default")]
    pub prompt: Option<PromptId>,
    pub call: RecordId,
    pub session: String,
    pub source: String,
}

impl Record for Breach {
    const FOLDER: &'static str = "breaches";
    const HEADER: &'static str =
        "Tool calls that broke a rule. `heeded breaches ID --dismiss` marks a false alarm.";
}

impl Breach {
    pub fn id(call: &RecordId, item: &ItemId, pattern: &Pattern) -> RecordId {
        RecordId::new("br", &[call.as_str(), item.as_str(), &pattern.key()])
    }
}
