//! The account of an import. Every record in the user's role is in exactly one of its counts.

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::Carried;

#[derive(Debug, Default, Serialize)]
pub struct Report {
    /// Files of a known source, changed or not.
    pub files: usize,
    /// Files that are of no known source.
    pub unrecognised: usize,
    /// Those of them that have a `text` field, and would be imported if they were named.
    pub maybe_plain: usize,
    /// Files that could not be read to their end. `problems` says why.
    pub refused: usize,
    pub imported: usize,
    /// Those of them that turned out to be a prompt which another source had given already.
    pub joined: usize,
    /// Known prompts whose reply has grown since they were imported.
    pub updated: usize,
    pub already_there: usize,
    pub left_out: Tally,
    pub secrets_replaced: usize,
    /// The prompts that were imported, by project.
    pub projects: Tally,
    pub problems: Vec<Problem>,
    /// What came across from each earlier SQLite corpus.
    pub legacy: Vec<Carried>,
    /// Skills that agents loaded, and the uses that waited for a commit.
    pub skill_events: usize,
}

#[derive(Debug, Serialize)]
pub struct Problem {
    pub file: String,
    pub line: Option<usize>,
    pub message: String,
}

impl Problem {
    pub(super) fn new(file: &Path, line: Option<usize>, message: impl ToString) -> Self {
        Self { file: file.display().to_string(), line, message: message.to_string() }
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Tally(pub BTreeMap<String, usize>);

impl Tally {
    pub fn add(&mut self, name: &str, count: usize) {
        match self.0.get_mut(name) {
            Some(total) => *total += count,
            None if count > 0 => drop(self.0.insert(name.to_owned(), count)),
            None => {}
        }
    }

    pub fn merge(&mut self, other: &Self) {
        other.0.iter().for_each(|(name, count)| self.add(name, *count));
    }

    pub fn total(&self) -> usize {
        self.0.values().sum()
    }

    pub fn largest_first(&self) -> Vec<(&str, usize)> {
        let mut counts: Vec<_> =
            self.0.iter().map(|(name, count)| (name.as_str(), *count)).collect();
        counts.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
        counts
    }
}
