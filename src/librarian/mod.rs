//! The librarian: a model decides what becomes of candidates and of skills with bad numbers.
//!
//! A run has three steps. [`PendingWork::read`] looks at the ledger. [`PendingWork::consult`] asks the model,
//! with no lock held. [`commit`] plays the replies again on the newest state and writes the result.

pub mod action;
mod commit;
mod draft;
mod evidence;
mod pending;
mod plan;
mod prepare;
mod related;
mod waiting;

pub use commit::{Label, commit};
pub use pending::{MOST_CANDIDATES, PendingWork};
pub use prepare::prepare;
pub use waiting::LibrarianLock;
