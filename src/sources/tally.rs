//! Counts by name.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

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
