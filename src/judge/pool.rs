//! Where a run's prompts come from.

use crate::error::Result;
use crate::index::Index;
use crate::ops::corpus::{self, PromptRow, Selection};

pub enum Pool {
    Unjudged,
    SetAside,
    /// The prompts whose judgement this run made.
    Run(String),
}

impl Pool {
    pub(super) fn redoes(&self) -> Option<&str> {
        match self {
            Self::Run(run) => Some(run),
            _ => None,
        }
    }

    /// Hands `visit` each prompt that `selection` matches, whatever its limit.
    pub(super) fn each(
        &self,
        index: &Index,
        selection: &Selection,
        visit: impl FnMut(PromptRow) -> Result<()>,
    ) -> Result<()> {
        let ids = match self {
            Self::Unjudged => {
                return corpus::extract(
                    index,
                    &Selection { limit: None, ..selection.clone() },
                    visit,
                );
            }
            Self::SetAside => "SELECT prompt_id FROM _queue WHERE set_aside IS NOT NULL",
            Self::Run(_) => "SELECT prompt_id FROM judgements WHERE run_id = ?1",
        };
        let order = if selection.newest_first { "DESC" } else { "ASC" };
        let sql = format!(
            "SELECT * FROM prompts WHERE id IN ({ids}) AND (?2 IS NULL OR at >= ?2) AND (?3 IS NULL OR project = ?3)
             ORDER BY at {order}, session {order}, turn {order}"
        );
        index.each(&sql, (self.redoes(), selection.since, &selection.project), visit)
    }
}
