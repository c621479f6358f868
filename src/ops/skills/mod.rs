//! The skill library: reading it, changing it by hand, and gathering evidence about it.

pub mod ab;
pub mod candidates;
mod errors;
pub mod exchange;
mod library;
pub mod loads;
pub mod log;
pub mod offer;
pub mod proposals;
mod reach;
pub mod shelve;
mod stub;
pub mod uses;
pub mod versions;

pub use library::{entries, entry, live, read, search};
pub use reach::offered_in;
pub use stub::{STUB_TOKENS, stub};

pub use crate::format::skill::patch;
pub use crate::index::query::skills::{Entry, runs};
