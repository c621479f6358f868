//! The commits in which a few files changed.

use jiff::Timestamp;

use super::{Snapshot, Store};
use crate::error::Result;

pub struct FileChange {
    pub before: Snapshot,
    pub after: Snapshot,
    pub at: Timestamp,
    pub message: String,
}

impl Store {
    /// Follows first parents back from `from`, as far as the commit that added the first of `paths`.
    pub fn file_history(&self, from: Snapshot, paths: &[&str]) -> Result<Vec<FileChange>> {
        let state = |snapshot: &Snapshot| -> Result<Vec<_>> {
            paths.iter().map(|path| self.entry(snapshot.tree, path)).collect()
        };
        let (mut after, mut files) = (from, state(&from)?);
        let mut changes = Vec::new();
        while let Some(id) = after.commit.filter(|_| files.iter().any(Option::is_some)) {
            let commit = self.repo.find_commit(id)?;
            // A shallow clone names a parent that it does not have.
            let parent = commit.parent_ids().next().map(|id| id.detach());
            let before = self.snapshot(parent.filter(|&id| self.has_object(id)))?;
            let earlier = state(&before)?;
            if earlier != files {
                let at = Timestamp::from_second(commit.time()?.seconds).unwrap_or_default();
                changes.push(FileChange {
                    before,
                    after,
                    at,
                    message: commit.message_raw_sloppy().to_string(),
                });
            }
            (after, files) = (before, earlier);
        }
        Ok(changes)
    }
}
