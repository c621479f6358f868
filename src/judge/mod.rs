//! Turns prompts into calls of a model, and its replies into entries that can be loaded.
//!
//! `ops::judge` makes a [`Plan`] of the queue, and commits what running it gives.

mod answer;
mod batch;
mod brief;
mod cut;
mod input;
mod jobs;
mod memory;
mod plan;
mod quote;
mod retry;
mod saved;
mod schedule;
mod vocabulary;

pub use batch::Limits;
pub use input::prompt_version;
pub use jobs::{Pause, SetAside};
pub use memory::Memory;
pub use plan::Plan;
pub use saved::{Origin, SavedReply};
