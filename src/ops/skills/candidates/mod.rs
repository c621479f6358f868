//! Proposals for the librarian: how they arrive, and the queue that they wait in.

mod add;
pub mod blocks;
mod corrections;
mod find;
mod harvest;
mod queue;
mod recurring;
mod scan;

pub use add::{Added, Gathered, add, id_of, project_here};
pub use corrections::from_item;
pub use find::find;
pub use harvest::harvest;
pub use queue::{Skipped, queue};

pub const WAITING: &str = "candidates";
pub const PROCESSED: &str = "processed";
pub const DROPPED: &str = "dropped";

/// The folder that takes the candidates decided on the day of `now`, in UTC.
pub fn dated(folder: &str, now: jiff::Timestamp) -> String {
    format!("{folder}/{}", now.strftime("%Y-%m-%d"))
}
