//! The librarian: a model decides what becomes of candidates and of skills with bad numbers.
//!
//! A run has three steps. [`Agenda::read`] looks at the ledger. [`Agenda::consult`] asks the model,
//! with no lock held. [`commit`] plays the replies again on the newest state and writes the result.

pub mod action;
mod agenda;
mod commit;
mod desk;
mod evidence;
mod plan;
mod prepare;
mod related;
mod waiting;

pub use agenda::{Agenda, MOST_CANDIDATES};
pub use commit::{Label, commit};
pub use prepare::prepare;
pub use waiting::Turn;
