//! Refusing a pattern that could match too much, or not what its author meant.

use serde::Deserialize;

use super::{Call, Checkout, Matcher, Surroundings};
use crate::record::{Action, Pattern};

/// Of one field. With the length of an entry, this bounds what a pattern costs the hook.
const ENTRIES: usize = 64;
const ENTRY_BYTES: usize = 512;

#[derive(Debug, thiserror::Error)]
pub enum PatternError {
    #[error("{0}")]
    Shape(#[from] serde_json::Error),
    #[error("a pattern is an object, such as {{\"command\": …, \"example\": …}}")]
    NotAnObject,
    #[error("the pattern is empty: it needs `command`, `path`, `adds` or `tool`")]
    Empty,
    #[error("`{field}` has a blank entry")]
    Blank { field: &'static str },
    #[error("`{field}` is over the limit of {ENTRIES} entries of {ENTRY_BYTES} bytes")]
    TooLarge { field: &'static str },
    #[error("`{field}` needs `command`")]
    NeedsCommand { field: &'static str },
    #[error("`adds` is about edits, so it cannot hold together with `command`")]
    AddsWithCommand,
    #[error("`{field}`: {error}")]
    Glob { field: &'static str, error: globset::Error },
    #[error("`command` needs an `example`: a shell line that the pattern matches")]
    NoExample,
    #[error("the pattern does not match its example, {0:?}")]
    ExampleMisses(String),
}

/// One pattern as a person or a model wrote it, validated.
pub fn read_pattern(value: &serde_json::Value) -> Result<Pattern, PatternError> {
    if !value.is_object() {
        return Err(PatternError::NotAnObject);
    }
    let pattern = Pattern::deserialize(value)?;
    validate(&pattern)?;
    Ok(pattern)
}

pub fn validate(pattern: &Pattern) -> Result<(), PatternError> {
    Matcher::new(pattern)?;
    if pattern.command.is_none() {
        return Ok(());
    }
    let example = pattern.example.clone().ok_or(PatternError::NoExample)?;
    // A line alone cannot show these.
    let (branch, unless_after, tool) = Default::default();
    let matcher = Matcher::new(&Pattern { branch, unless_after, tool, ..pattern.clone() })?;
    let action = Action { command: Some(example.clone()), ..Action::default() };
    let found = matcher.find(&Call::new(&action, AnyProject::TOP), &AnyProject);
    found.map(drop).ok_or(PatternError::ExampleMisses(example))
}

pub(super) fn shape(pattern: &Pattern) -> Result<(), PatternError> {
    for (field, entries) in pattern.conditions() {
        if entries.iter().any(|entry| entry.trim().is_empty()) {
            return Err(PatternError::Blank { field });
        } else if entries.len() > ENTRIES || entries.iter().any(|entry| entry.len() > ENTRY_BYTES) {
            return Err(PatternError::TooLarge { field });
        } else if field.starts_with("with") && !entries.is_empty() && pattern.command.is_none() {
            return Err(PatternError::NeedsCommand { field });
        }
    }
    match (&pattern.command, pattern.adds.is_empty()) {
        (None, true) if pattern.path.is_empty() && pattern.tool.is_empty() => {
            Err(PatternError::Empty)
        }
        (Some(_), false) => Err(PatternError::AddsWithCommand),
        _ => Ok(()),
    }
}

/// Where an example is taken to run.
struct AnyProject;

impl AnyProject {
    const TOP: &str = "/home/user/project";
}

impl Surroundings for AnyProject {
    fn checkout(&self, _: &str) -> Option<Checkout> {
        Some(Checkout { top: Self::TOP.to_owned(), branch: None, is_own: true })
    }

    fn lines_since_edit(&self) -> Option<&[String]> {
        None
    }
}
