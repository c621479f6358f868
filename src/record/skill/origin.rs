//! Where a lesson was learned, and from which error.

use std::fmt;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::Candidate;

/// An error that came again and again.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct KnownError {
    /// With its subcommands, such as `gh pr diff`.
    pub program: String,
    /// The line that says what went wrong, with `_` for each number, path and name.
    pub error: String,
    /// From when a skill has covered it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub since: Option<Timestamp>,
}

/// What a skill takes from its candidates besides their words. No model has a say in it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Origin {
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub projects: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub known_errors: Vec<KnownError>,
}

impl Origin {
    pub fn of<'a>(candidates: impl Iterator<Item = &'a Candidate>) -> Self {
        let mut origin = Self::default();
        for candidate in candidates {
            origin.projects.extend(candidate.projects.iter().cloned());
            origin.known_errors.extend(candidate.known_error.clone());
        }
        origin.projects.sort();
        origin.projects.dedup();
        origin
    }
}

/// Of the conversations that ran a known error's program, how many met the error, before a skill
/// covered it and since. Nothing was held equal, so it shows no cause.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Observation {
    pub met_before: u32,
    pub ran_before: u32,
    pub met_after: u32,
    pub ran_after: u32,
}

impl fmt::Display for Observation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { met_before, ran_before, met_after, ran_after } = self;
        write!(
            f,
            "of the conversations that ran the program, {met_before} of {ran_before} met the error \
             before the skill, and {met_after} of {ran_after} since (an observation, not a trial)"
        )
    }
}
