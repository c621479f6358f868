//! Why a decision about items, rules or projects is refused.

use crate::record::{ItemId, Status};

#[derive(Debug, thiserror::Error)]
pub enum ItemError {
    #[error(transparent)]
    Guard(super::GuardError),
    #[error("the {0} is blank")]
    Blank(&'static str),
    #[error("the new rule says the same as {0}")]
    SameRule(ItemId),
    #[error("a pair is two different items, and both are {0}")]
    NoPair(ItemId),
    #[error("two of the choices about {0} cancel each other, so none was saved")]
    Cancelling(ItemId),
    #[error("{given:?} could be more than one project: {}", matches.join(", "))]
    AmbiguousProject { given: String, matches: Vec<String> },
    #[error("{item} was not marked: {reason}")]
    NotMarked { item: ItemId, reason: NotForAgents },
    #[error("{0} is an exception: it holds once, so it neither ends a rule nor becomes one")]
    Exception(ItemId),
    #[error("only the person can {0}")]
    PersonOnly(&'static str),
}

#[derive(Debug, thiserror::Error)]
pub enum NotForAgents {
    #[error("it is a rule, and only the person can change one")]
    Rule,
    #[error("the person took it back")]
    Retracted,
    #[error("it is {0}, and only the person can change that")]
    Closed(Status),
    #[error("the evidence is blank")]
    NoEvidence,
    #[error("the evidence is over the limit of {0} characters")]
    LongEvidence(usize),
}
