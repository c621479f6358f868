//! Has a model judge the queue, and helps the person check what it made of their words.
//!
//! A run takes a [`Queue`], makes a [`Plan`] of it for a model, and runs that once the person agrees.

mod answer;
mod batch;
mod branches;
mod claims;
mod commit;
mod cut;
mod input;
mod jobs;
mod pool;
mod queue;
mod quote;
mod retry;
mod run;
pub mod runs;
mod saved;
mod vocabulary;

pub use batch::Limits;
pub use commit::Tally;
pub use input::prompt_version;
pub use jobs::Pause;
pub use pool::Pool;
pub use queue::{Held, Queue};
pub use run::{Plan, Ran, drop_noise};

use crate::ops::corpus::Selection;

pub struct Options {
    pub pool: Pool,
    pub selection: Selection,
    /// Seconds of silence after which a turn that has not ended is judged anyway.
    pub quiet_for: u32,
    pub limits: Limits,
    pub jobs: usize,
}
