//! The commands of the skill library.

mod ab;
mod candidate;
mod change;
mod exchange;
mod librarian;
mod proposals;
mod read;
mod record;

use super::{Context, Result};

#[derive(clap::Subcommand)]
#[command(defer = true)]
pub enum Command {
    /// Propose skills to the librarian
    #[command(subcommand)]
    Candidate(candidate::Command),
    Librarian(Box<librarian::Args>),
    /// Read, measure, import and export skills
    #[command(subcommand)]
    Skill(Skill),
}

#[derive(clap::Subcommand)]
pub enum Skill {
    List(read::ListArgs),
    Show(read::ShowArgs),
    Search(read::SearchArgs),
    Stub(read::StubArgs),
    Import(exchange::ImportArgs),
    Export(exchange::ExportArgs),
    /// Keep the librarian from changing a skill. It can still propose changes
    Pin(change::Args),
    /// Let the librarian change a pinned skill again
    Unpin(change::Args),
    Quarantine(change::QuarantineArgs),
    /// Bring a skill back from quarantine
    Restore(change::Args),
    Proposals(proposals::ListArgs),
    /// Apply a change that the librarian held for you
    Accept(proposals::Args),
    /// Turn down a change that the librarian held for you
    Decline(proposals::Args),
    Record(record::Args),
    Ab(ab::Args),
}

impl Command {
    pub fn run(&self, context: &Context) -> Result {
        match self {
            Self::Candidate(command) => command.run(context),
            Self::Librarian(args) => librarian::run(context, args),
            Self::Skill(command) => command.run(context),
        }
    }
}

impl Skill {
    fn run(&self, context: &Context) -> Result {
        match self {
            Self::List(args) => read::list(context, args),
            Self::Show(args) => read::show(context, args),
            Self::Search(args) => read::search(context, args),
            Self::Stub(args) => read::stub(context, args),
            Self::Import(args) => exchange::import(context, args),
            Self::Export(args) => exchange::export(context, args),
            Self::Pin(args) => change::pin(context, args, true),
            Self::Unpin(args) => change::pin(context, args, false),
            Self::Quarantine(args) => change::quarantine(context, args),
            Self::Restore(args) => change::restore(context, args),
            Self::Proposals(args) => proposals::list(context, args),
            Self::Accept(args) => proposals::rule(context, args, true),
            Self::Decline(args) => proposals::rule(context, args, false),
            Self::Record(args) => record::run(context, args),
            Self::Ab(args) => ab::run(context, args),
        }
    }
}
