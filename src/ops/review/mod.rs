//! The ledger's history: reading it, reviewing and checking a branch, undoing, sharing and purging.

mod branches;
pub mod check;
mod dates;
mod error;
mod files;
mod log;
mod logged;
mod meaning;
pub mod purge;
mod range;
mod reversal;
pub mod sync;
mod touched;
mod trace;
mod undo;
pub mod workflow;

pub use branches::{Branch, branches};
pub use dates::{Recorded, recorded_by};
pub use error::Error;
pub use files::FileDiff;
pub use log::{Entry, log};
pub use logged::logged;
pub use meaning::Shift;
pub use range::{Review, review};
pub use touched::is_touched_since;
pub use trace::add_commits;
pub use undo::{Target, Undone, preview_undo, undo};

pub use crate::index::query::history::state::{Decided, Exclusion, Flagged, Rule, Said};
