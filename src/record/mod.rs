//! What a ledger holds: ids, enums and records. Plain data, with no I/O.

mod breach;
mod call;
mod change;
mod id;
mod judgement;
pub mod overstatement;
mod pattern;
mod prompt;
mod rule_key;
mod run;
mod skill;
mod skill_event;
mod tally;
pub mod text;
mod word;

pub use breach::Breach;
pub use call::{Action, AgentText, Branch, CallOutcome, FileEdit, Step, ToolCall};
pub use change::{Change, Decision, Link};
pub use id::{ItemId, JudgementId, PromptId, RecordId, digest, hashed};
pub use judgement::{Class, ClosedAs, Closing, Item, Judgement};
pub use pattern::Pattern;
pub use prompt::{Place, Prompt, text_hash};
pub use rule_key::RuleKey;
pub use run::{Edit, Line, Patch, PatchMode, Proposal, Ruling, Run, RunRecord, Verb};
pub use skill::{
    AppliesTo, Candidate, CandidateKind, KnownError, Observation, Origin, Skill, SkillFolder,
    SkillName,
};
pub use skill_event::{EventKind, SkillEvent};
pub use tally::{Tally, Verdict, WinRate};
pub(crate) use word::words;
pub use word::{Kind, Relation, Scope, Status, UnknownWord, Weight};

use serde::Serialize;
use serde::de::DeserializeOwned;

/// The newest format of a ledger, which this release writes.
pub const FORMAT: u32 = 2;

/// A kind of record that is kept in write-once files.
pub trait Record: Serialize + DeserializeOwned {
    /// The folder under `ledger/`.
    const FOLDER: &'static str;
    /// A comment that tells a reviewer what the file is.
    const HEADER: &'static str;
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
