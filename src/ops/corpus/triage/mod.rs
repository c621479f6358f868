//! What the person should look at: live rules that give one key different values, and flagged items.
//!
//! This only proposes. Nothing is linked or changed until the person picks a [`Choice`].

mod choice;
mod pairs;

use serde::Serialize;

pub use choice::{Choice, Offer, settle};
pub use pairs::Pair;

pub use crate::index::query::items::count_flagged;

use crate::error::Result;
use crate::index::Index;
use crate::index::query::items;
use crate::ops::corpus::{ItemRow, views};

/// Each list is newest first.
#[derive(Debug, Default, Serialize)]
pub struct Triage {
    pub pairs: Vec<Pair>,
    pub flagged: Vec<Flagged>,
}

/// A row of `needs_review`.
#[derive(Clone, Debug, Serialize)]
pub struct Flagged {
    #[serde(flatten)]
    pub item: ItemRow,
    pub reasons: String,
}

/// What is global counts in every `project`.
pub fn list(index: &Index, project: Option<&str>) -> Result<Triage> {
    index.consistently(|| {
        let flagged = (items::flagged(index, project)?.into_iter())
            .map(|(id, reasons)| Ok(Flagged { item: views::item(index, &id)?, reasons }))
            .collect::<Result<_>>()?;
        Ok(Triage { pairs: pairs::unsettled(index, project)?, flagged })
    })
}

/// How many pairs [`list`] has for every project.
pub fn count_pairs(index: &Index) -> Result<usize> {
    index.consistently(|| pairs::count(index))
}
