//! Why a rule cannot be guarded as asked.

use crate::record::ItemId;

#[derive(Debug, thiserror::Error)]
pub enum GuardError {
    #[error("the patterns are not JSON: {0}")]
    NotJson(serde_json::Error),
    #[error("pattern {nth}: {error}")]
    Pattern { nth: usize, error: Box<dyn std::error::Error + Send + Sync> },
    #[error("{0} is not a rule: only a parameter that was not dropped can be broken")]
    NotARule(ItemId),
    #[error("{0} was retracted or superseded, and a guard ends with its rule")]
    Ended(ItemId),
    #[error("{0} has no pattern, so no call can be seen to break it")]
    NoPatterns(ItemId),
}

impl From<GuardError> for super::Error {
    fn from(error: GuardError) -> Self {
        super::ItemError::Guard(error).into()
    }
}
