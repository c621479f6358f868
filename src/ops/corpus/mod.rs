//! Operations on what was said and what it meant.

mod amend;
mod decide;
pub mod export;
mod extract;
mod load;
mod load_files;
mod noise;
pub mod projects;
mod remember;
pub mod repeats;
pub mod resolve;
mod restore;
pub mod tombstones;
pub mod triage;
pub mod written;

pub use amend::{Actor, Amended, Amendment, Linked, Request, amend, link, unlink};
pub use decide::Decisions;
pub use extract::{PromptRow, Selection, Shard, extract};
pub use load::{Author, Loaded, Loader, is_quoted_from};
pub use load_files::{Load, load};
pub use noise::drop_noise;
pub use remember::{Remembered, Rule, remember, replace};
pub use restore::{Restored, requeue_pastes, restore};

// A read is one query, so there is nothing to put around it.
pub use crate::index::query::counts::{Counts, SetAside, counts, set_aside};
pub use crate::index::query::habits::{Habit, habits};
pub use crate::index::query::rules::{Differing, subject};
pub use crate::index::query::search::{Breadth, Hit, each_hit, search};
pub use crate::index::query::show::{
    ItemDetail, PromptDetail, Shown, Step, is_superseded, lineage, show,
};
pub use crate::index::query::views::{self, Filter, ItemRow};
pub use crate::index::query::{exclusions, trend};
