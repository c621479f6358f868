//! The commands that have a model judge prompts, and that check its work.

mod judge;
mod outcome;
mod repeats;
mod triage;
mod update;
mod walk;

use super::{Context, Result};

#[derive(clap::Subcommand)]
#[command(defer = true)]
pub enum Command {
    Update(update::Args),
    Judge(judge::Args),
    Triage(triage::Args),
    Repeats(repeats::Args),
}

impl Command {
    pub fn run(&self, context: &Context) -> Result {
        match self {
            Self::Update(args) => update::run(context, args),
            Self::Judge(args) => judge::run(context, args),
            Self::Triage(args) => triage::run(context, args),
            Self::Repeats(args) => repeats::run(context, args),
        }
    }
}
