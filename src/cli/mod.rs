//! The command line. A command parses its arguments, calls the library, and prints.

mod agents;
mod args;
mod context;
mod corpus;
mod demo;
mod error;
mod export;
mod guard;
mod help;
mod history;
mod import;
mod init;
mod judging;
mod manual;
mod model_args;
mod overview;
mod query;
mod reindex;
mod serve;
mod setup;
mod skills;
mod status;
mod table;
mod ui;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::error::ErrorKind;
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use context::Context;
use error::{CliError, Result};

use crate::{ledger, notice};

#[derive(Parser)]
#[command(name = "heeded", version, max_term_width = 100)]
#[command(
    about = "What you told your coding agents: what still binds, what nobody acted on, what was never answered"
)]
#[command(
    after_help = "New here? `heeded demo` shows a sample ledger, and `heeded setup` starts your own."
)]
struct Cli {
    /// The ledger's folder [default: `ledger` in your config, else your data folder]
    #[arg(
        long,
        global = true,
        env = "HEEDED_LEDGER",
        value_name = "DIR",
        hide_env_values = true,
        help_heading = "Global options"
    )]
    ledger: Option<std::ffi::OsString>,

    /// Print JSON
    #[arg(long, global = true, help_heading = "Global options")]
    json: bool,

    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
#[command(defer = true)]
enum Command {
    Setup(setup::Args),
    Demo(demo::Args),
    Init(init::Args),
    Import(import::Args),
    #[command(flatten)]
    Judging(judging::Command),
    #[command(flatten)]
    Corpus(corpus::Command),
    #[command(flatten)]
    Guard(guard::Command),
    #[command(flatten)]
    Skills(skills::Command),
    #[command(flatten)]
    History(history::Command),
    Query(query::Args),
    #[command(flatten)]
    Agents(agents::Command),
    Export(export::Args),
    Serve(serve::Args),
    Status(status::Args),
    Reindex(reindex::Args),
    Completions(manual::CompletionsArgs),
    Man(manual::ManArgs),
}

impl Command {
    fn run(&self, context: &Context) -> Result {
        match self {
            Self::Setup(args) => setup::run(context, args),
            Self::Demo(args) => demo::run(context, args),
            Self::Init(args) => init::run(context, args),
            Self::Import(args) => import::run(context, args),
            Self::Judging(command) => command.run(context),
            Self::Corpus(command) => command.run(context),
            Self::Guard(command) => command.run(context),
            Self::Skills(command) => command.run(context),
            Self::History(command) => command.run(context),
            Self::Query(args) => query::run(context, args),
            Self::Agents(command) => command.run(context),
            Self::Export(args) => export::run(context, args),
            Self::Serve(args) => serve::run(context, args),
            Self::Status(args) => status::run(context, args),
            Self::Reindex(args) => reindex::run(context, args),
            Self::Completions(args) => manual::completions(args),
            Self::Man(args) => manual::man(args),
        }
    }
}

/// Only the chosen command is built, which saves a millisecond. Help needs them all.
fn arguments() -> std::result::Result<Cli, clap::Error> {
    Cli::try_parse().or_else(|error| {
        let mut command = Cli::command();
        if error.kind() == ErrorKind::MissingSubcommand {
            // clap shows help only when it has no argument, and counts HEEDED_LEDGER as one.
            command = command.mut_arg("ledger", |ledger| ledger.env(None));
        }
        command.build();
        if error.kind() == ErrorKind::DisplayHelp {
            command = help::grouped(command);
        }
        Cli::from_arg_matches(&command.try_get_matches()?)
    })
}

pub fn main() -> ExitCode {
    if agents::hook::run_if_plain().is_some() {
        return ExitCode::SUCCESS;
    }
    let cli = match arguments() {
        Ok(cli) => cli,
        Err(error) if agents::hook::is_meant() => {
            _ = error.print();
            return ExitCode::SUCCESS;
        }
        Err(error) => error.exit(),
    };
    notice::listen(ui::notice);
    let context =
        Context::new(cli.ledger.filter(|dir| !dir.is_empty()).map(PathBuf::from), cli.json);
    let outcome = ledger::mending(|| match &cli.command {
        Some(command) => command.run(&context),
        None => overview::run(&context),
    });
    if matches!(cli.command, Some(Command::Corpus(_))) && !context.json {
        agents::warn_of_dead_capture(&context);
    }
    outcome.map_or_else(CliError::report, |()| ExitCode::SUCCESS)
}
