//! The skill library: reading it, changing it by hand, and gathering evidence about it.

pub mod ab;
pub mod candidates;
pub mod exchange;
mod library;
pub mod loads;
pub mod log;
pub mod patch;
pub mod proposals;
mod runs;
pub mod shelve;
mod stub;
pub mod uses;
pub mod versions;

pub use library::{Entry, entries, entry, live, read, search};
pub use runs::{rulings, runs};
pub use stub::{STUB_TOKENS, stub};
