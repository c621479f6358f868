//! A ledger of what a person told their coding agents.
#![allow(dead_code, unused_imports)]

mod cli;
mod clock;
mod corpus;
mod error;
mod format;
mod import;
mod index;
mod ledger;
mod librarian;
mod model;
mod process;
mod record;
mod skills;
mod store;
mod tokens;

#[doc(hidden)]
pub use cli::main as run_cli;
