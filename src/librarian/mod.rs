//! What the librarian's model is asked, and what its replies do to a library in memory. Reading the
//! ledger, calling the model and committing are `ops::librarian`'s.

pub mod action;
mod draft;
mod evidence;
mod pending;
mod plan;
mod refusal;
mod related;

pub use draft::{CandidateOutcome, LibraryDraft, Policy};
pub use evidence::Evidence;
pub use pending::{Asked, PendingWork};
pub use plan::fits;
