//! Putting heeded into an agent.

use std::path::Path;

use crate::agents::Agent;
use crate::error::Result;
use crate::install::{Launcher, Plan};

/// An agent that judges is given what heeded gives its own model, word for word.
const SKILL: &str = concat!(include_str!("install.md"), "\n", include_str!("../judge/prompt.md"));

/// What it takes for `agent` to use the ledger at `dir`. Nothing is written until it is applied.
pub fn plan(agent: Agent, dir: &Path) -> Result<Plan> {
    Plan::install(agent, &Launcher::for_ledger(dir)?, SKILL)
}
