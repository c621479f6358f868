//! Commits what the sources read.

mod batches;
mod filter;
mod instructions;
mod intake;
mod legacy;
mod legacy_views;
mod mend;
mod report;
mod run;
mod speaker;
mod twins;

pub use crate::sources::{DateOrder, Tally, usual_folders};
pub use filter::ImportFilter;
pub use legacy::Carried;
pub use report::Report;
pub use run::{Options, import, unknown_shapes, unread};
