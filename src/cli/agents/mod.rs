//! The commands that put heeded in an agent's loop.

mod capture;
pub mod hook;
mod install;
mod recall;

use super::{Context, Result, ui};
use crate::agents::Agent;
use crate::ops::health;

#[derive(clap::Subcommand)]
#[command(defer = true)]
pub enum Command {
    /// Add heeded's hooks, MCP server and skill to an agent's settings
    Install(install::Args),
    /// Take out of an agent's settings what `install` put there
    Uninstall(install::Args),
    Recall(recall::Args),
    Hook(hook::Args),
    Capture(capture::Args),
    /// Serve the ledger to an agent, by MCP on standard input and output
    Mcp,
}

impl Command {
    pub fn run(&self, context: &Context) -> Result {
        match self {
            Self::Install(args) => install::install(context, args),
            Self::Uninstall(args) => install::uninstall(context, args),
            Self::Recall(args) => recall::run(context, args),
            Self::Hook(args) => hook::run(context, args),
            Self::Capture(args) => capture::run(context, args),
            Self::Mcp => Ok(crate::mcp::serve(&context.dir()?)?),
        }
    }
}

fn with_hooks(name: &str) -> Result<Agent, Box<dyn std::error::Error + Send + Sync>> {
    match name.parse::<Agent>()? {
        agent if agent.has_hooks() => Ok(agent),
        agent => Err(format!("heeded only imports from {}", agent.title()).into()),
    }
}

/// Nobody runs `status` while all seems well, so the everyday commands say it too.
pub fn warn_of_dead_capture(context: &Context) {
    let alarms = context.dir().map(|dir| health::alarms(&dir)).unwrap_or_default();
    if let Some(alarm) = alarms.first() {
        ui::warn(format!("CAPTURE IS NOT WORKING: {}; see `heeded status`", alarm.message));
    }
}
