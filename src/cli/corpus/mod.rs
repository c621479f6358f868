//! The commands that read and correct what was said.

pub mod conflicts;
mod correct;
mod drop_noise;
mod extract;
pub mod habits;
mod link;
mod load;
mod projects;
mod remember;
mod restore;
mod search;
mod show;
pub mod views;
mod written;

use super::{Context, Result};

#[derive(clap::Subcommand)]
#[command(defer = true)]
pub enum Command {
    /// List what is still binding, with your own words: rules, then decisions by subject
    Rules(views::RulesArgs),
    Habits(habits::Args),
    Written(written::Args),
    /// List the directives and corrections that nobody acted on
    Todo(views::TodoArgs),
    /// List the questions that were never answered
    Questions(views::OpenArgs),
    /// List the recorded conflicts, the unsettled first
    Conflicts(views::Args),
    Projects(projects::Args),
    Search(search::Args),
    Show(show::Args),
    Remember(remember::Args),
    Mark(correct::MarkArgs),
    Retract(correct::RetractArgs),
    Weigh(correct::WeighArgs),
    Scope(correct::ScopeArgs),
    Reword(correct::RewordArgs),
    /// Record a relation between two items. `A supersedes B` retires B
    Link(link::Args),
    /// Take back a relation between two items
    Unlink(link::Args),
    Restore(restore::Args),
    DropNoise(drop_noise::Args),
    Extract(extract::Args),
    Load(load::Args),
}

impl Command {
    pub fn run(&self, context: &Context) -> Result {
        match self {
            Self::Rules(args) => views::rules(context, args),
            Self::Habits(args) => habits::run(context, args),
            Self::Written(args) => written::run(context, args),
            Self::Todo(args) => views::todo(context, args),
            Self::Questions(args) => views::questions(context, args),
            Self::Conflicts(args) => conflicts::run(context, args),
            Self::Projects(args) => projects::run(context, args),
            Self::Search(args) => search::run(context, args),
            Self::Show(args) => show::run(context, args),
            Self::Remember(args) => remember::run(context, args),
            Self::Mark(args) => correct::mark(context, args),
            Self::Retract(args) => correct::retract(context, args),
            Self::Weigh(args) => correct::weigh(context, args),
            Self::Scope(args) => correct::scope(context, args),
            Self::Reword(args) => correct::reword(context, args),
            Self::Link(args) => link::run(context, args, true),
            Self::Unlink(args) => link::run(context, args, false),
            Self::Restore(args) => restore::run(context, args),
            Self::DropNoise(args) => drop_noise::run(context, args),
            Self::Extract(args) => extract::run(context, args),
            Self::Load(args) => load::run(context, args),
        }
    }
}
