//! Notices a git command that is under way, where git's locks do not keep a write out of it.
//!
//! The only traces are files that other commands write too, so they count for a moment only.

use std::fs;
use std::time::{Duration, Instant};

use gix::refs::FullName;

use super::disk::modified_within;
use super::{ObjectId, Store};

const MOMENT: Duration = Duration::from_secs(1);
/// How long to keep `index.lock` after a write, so that a `git commit` that is starting meets it.
pub(super) const LINGER: Duration = Duration::from_millis(50);

impl Store {
    /// `git commit` reads the index before it locks it. If a write ends between the two, git puts
    /// the old index back, where the write's files are staged for deletion.
    pub(super) fn is_git_committing(&self, index: &gix::index::File, branch: &FullName) -> bool {
        let has_staged_work = || {
            let committed = self.repo.index_from_tree(&self.repo.head_tree_id().ok()?).ok()?;
            let blobs = |index: &gix::index::File| -> Vec<_> {
                index.entries().iter().map(|entry| entry.id).collect()
            };
            Some(blobs(index) != blobs(&committed))
        };
        modified_within(index.path(), MOMENT)
            > modified_within(&self.ref_path(branch.as_bstr()), MOMENT)
            && has_staged_work().unwrap_or(false)
    }

    /// False if git still seems to be merging after a moment.
    pub(super) fn wait_for_merge(&self) -> bool {
        let started = Instant::now();
        while self.is_git_merging() {
            if started.elapsed() > MOMENT {
                return false;
            }
            std::thread::sleep(Duration::from_millis(3));
        }
        true
    }

    /// A merge holds no lock between its steps. If a write lands among them, git fails and leaves
    /// its index on the wrong side of that write.
    pub(super) fn is_git_merging(&self) -> bool {
        let head = || self.repo.head_id().ok().map(|id| id.detach());
        let is_merged = |id| {
            let base = head().and_then(|head| self.repo.merge_base(head, id).ok().flatten());
            base.is_some_and(|base| base == id)
        };
        match (self.just_written("FETCH_HEAD"), self.just_written("ORIG_HEAD")) {
            (None, None) => false,
            _ if self.in_progress().is_some() => true,
            // A fetch empties the file when it starts, and lists first what a pull will merge.
            (Some(fetched), _) => fetched.lines().next().is_none_or(|line| {
                !line.contains("\tnot-for-merge\t") && !leading_id(line).is_some_and(is_merged)
            }),
            (None, Some(start)) => leading_id(&start) == head(),
        }
    }

    fn just_written(&self, name: &str) -> Option<String> {
        let path = self.git_dir().join(name);
        modified_within(&path, MOMENT).and_then(|_| fs::read_to_string(&path).ok())
    }
}

fn leading_id(line: &str) -> Option<ObjectId> {
    line.split_whitespace().next()?.parse().ok()
}
