//! What the agents of one transcript said and did, read by the same importers as its prompts.

use std::io;

use super::detect::{self, Outcome};
use super::{Found, Settings};
use crate::format::Diagnostic;
use crate::record::Step;

pub struct Activity {
    /// In the order of the file. A fork, or a subagent's own file, can repeat a call under its id.
    pub steps: Vec<Step>,
    pub problems: Vec<Diagnostic>,
}

/// None if the file is of no known source.
pub fn activity(file: &Found, settings: &Settings) -> io::Result<Option<Activity>> {
    let settings = Settings { wants_steps: true, ..settings.clone() };
    Ok(match detect::read(file, &settings)? {
        Outcome::Read(read) => Some(Activity { steps: read.steps, problems: read.problems }),
        Outcome::Unknown(_) => None,
    })
}
