//! heeded inside an agent's loop: installing it, capturing what is said, and handing rules back.

mod block;
pub mod capture;
mod client;
mod edit;
mod fault;
pub mod health;
pub mod hook;
pub mod install;
pub mod recall;
mod state;

pub use block::export;
pub use client::{Agent, Event};
pub use edit::Edit;
