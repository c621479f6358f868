//! A ledger of what a person told their coding agents: what still binds, what nobody acted on, and
//! what was never answered. Files in git are the truth, and every read is SQL.
//!
//! ```no_run
//! # fn main() -> Result<(), Box<dyn std::error::Error>> {
//! use serde_json::{Value, json};
//!
//! let mut ledger = heeded::Ledger::init("my-ledger")?;
//! ledger.import(["transcripts"])?;
//! ledger.drop_noise()?;
//!
//! for prompt in ledger.extract::<Value>(40)? {
//!     let item = json!({"kind": "parameter", "body": prompt["text_raw"], "weight": "hard"});
//!     let judged = json!([{"prompt_id": prompt["id"], "items": [item]}]);
//!     ledger.load(&judged.to_string(), "my-judge")?;
//! }
//!
//! let rules: Vec<Value> = ledger.query("SELECT body FROM live_parameters")?;
//! # Ok(())
//! # }
//! ```

mod agents;
mod api;
mod capture;
mod cli;
mod clock;
mod demo;
mod error;
mod format;
#[cfg(any(fuzzing, test))]
#[doc(hidden)]
pub mod fuzz;
mod guard;
mod hook;
mod index;
mod install;
mod judge;
mod ledger;
mod librarian;
mod mcp;
mod model;
mod notice;
mod ops;
mod present;
mod process;
mod record;
mod sources;
mod store;
mod tokens;
mod web;

pub use api::{Error, Ledger, Outcome};
#[doc(hidden)]
pub use cli::main as run_cli;
