//! Lets a `git pull` or `git merge` that is under way finish first.
//!
//! A merge holds no lock between its steps. If a commit lands among them, git fails and leaves its
//! index on the wrong side of that commit. Its only traces are `FETCH_HEAD` and `ORIG_HEAD`, which
//! other commands write too, so they count for a moment only.

use std::fs;
use std::time::{Duration, Instant};

use super::{ObjectId, Store};

const MOMENT: Duration = Duration::from_secs(1);

impl Store {
    /// False if git still seems to be merging after a moment.
    pub(super) fn give_way_to_git(&self) -> bool {
        let started = Instant::now();
        while self.is_git_merging() {
            if started.elapsed() > MOMENT {
                return false;
            }
            std::thread::sleep(Duration::from_millis(3));
        }
        true
    }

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
        let age = path.metadata().ok()?.modified().ok()?.elapsed().ok()?;
        (age < MOMENT).then(|| fs::read_to_string(path).ok())?
    }
}

fn leading_id(line: &str) -> Option<ObjectId> {
    line.split_whitespace().next()?.parse().ok()
}
