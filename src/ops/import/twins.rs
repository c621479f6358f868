//! Keeps the prompt history from storing again what a transcript already holds.
//!
//! The index would fold the two records anyway. Leaving one out only keeps the ledger small, so it
//! is done just where it cannot change what the index makes of the others.

use std::collections::{HashMap, HashSet};

use crate::error::Result;
use crate::index::{Index, fold};
use crate::record::{Prompt, PromptId};

/// The times of the transcripts' prompts that one import adds, by their words.
#[derive(Default)]
pub(super) struct HistoryDuplicates(HashMap<i64, Vec<i64>>);

impl HistoryDuplicates {
    pub fn add(&mut self, prompt: &Prompt) {
        if prompt.source == fold::CLAUDE_CODE {
            self.0.entry(fold::words(&prompt.text_raw)).or_default().push(prompt.at.as_second());
        }
    }

    /// The entries of a history for whose words every entry has a twin. Were one left over, the
    /// index could take it for the twin of a prompt whose real twin is not there to claim it.
    pub fn of(&self, prompts: &[Prompt], index: &Index) -> Result<HashSet<PromptId>> {
        let mut by_words: HashMap<i64, Vec<&Prompt>> = HashMap::new();
        for entry in prompts.iter().filter(|prompt| prompt.source == fold::HISTORY) {
            by_words.entry(fold::words(&entry.text_raw)).or_default().push(entry);
        }
        let mut twins = HashSet::new();
        for (words, mut entries) in by_words {
            let mut times = index.times_of_words(words, fold::CLAUDE_CODE)?;
            times.extend(self.0.get(&words).into_iter().flatten());
            times.sort_unstable();
            entries.sort_by_key(|entry| entry.at);
            let mut times = times.into_iter();
            let has_twin = |entry: &&Prompt| {
                times.any(|at| at.abs_diff(entry.at.as_second()) <= fold::AT_ONCE)
            };
            if entries.iter().all(has_twin) {
                twins.extend(entries.into_iter().map(|entry| entry.id.clone()));
            }
        }
        Ok(twins)
    }
}
