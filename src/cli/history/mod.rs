//! The commands that work on the ledger's history.

mod at;
mod check;
mod digest;
mod error;
mod log;
mod purge;
mod review;
mod sync;
mod undo;

pub use at::at;

use super::{Context, Result};

#[derive(clap::Subcommand)]
#[command(defer = true)]
pub enum Command {
    Digest(digest::Args),
    Log(log::Args),
    Undo(undo::Args),
    Review(review::Args),
    Check(check::Args),
    Sync(sync::Args),
    Purge(purge::Args),
}

impl Command {
    pub fn run(&self, context: &Context) -> Result {
        match self {
            Self::Digest(args) => digest::run(context, args),
            Self::Log(args) => log::run(context, args),
            Self::Undo(args) => undo::run(context, args),
            Self::Review(args) => review::run(context, args),
            Self::Check(args) => check::run(context, args),
            Self::Sync(args) => sync::run(context, args),
            Self::Purge(args) => purge::run(context, args),
        }
    }
}
