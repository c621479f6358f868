//! Why an action is not carried out, in the words that the log gives.

use super::action::{LARGEST_BODY, LARGEST_LIST, LONGEST_DESCRIPTION};
use crate::record::SkillName;
use crate::record::text::number;

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum Refusal {
    #[error("it names no action")]
    NoAction,
    #[error("there is no such action")]
    UnknownAction,
    #[error("it has no {0}")]
    Missing(&'static str),
    #[error("its {0} is not text")]
    NotText(&'static str),
    #[error(transparent)]
    Name(#[from] <SkillName as std::str::FromStr>::Err),
    #[error("its mode is neither append nor replace")]
    Mode,
    #[error("it needs 3 to 10 triggers, and has {0}")]
    Triggers(usize),
    #[error("its description has {0} characters, over the cap of {LONGEST_DESCRIPTION}")]
    LongDescription(usize),
    #[error("its {field} are {bytes} bytes, over the cap of {LARGEST_LIST}")]
    LongList { field: &'static str, bytes: usize },
    #[error("the body would be {} bytes, over the cap of {}", number(*.0), number(LARGEST_BODY))]
    LongBody(usize),

    #[error("a skill of that name exists")]
    NameTaken,
    #[error("that name is in quarantine")]
    NameQuarantined,
    #[error("there is no such skill")]
    UnknownSkill,
    #[error("it is in quarantine")]
    Quarantined,
    #[error("its files have uncommitted edits")]
    Edited,
    #[error("it changes nothing")]
    NoChange,
    #[error("the model was shown no such candidate")]
    UnknownCandidate,
    #[error("it was rejected already")]
    RejectedTwice,
}
