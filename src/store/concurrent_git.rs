//! Notices a git command that is under way, where git's locks do not keep a write out of it.
//!
//! The only traces are files that other commands write too, so they count for a moment only.

use std::fs;
use std::time::{Duration, Instant};

use gix::refs::FullName;

use super::disk::modified_within;
use super::{ObjectId, Store};

pub(super) const MOMENT: Duration = Duration::from_secs(1);
/// How long to keep `index.lock` after a write, so that a `git commit` that is starting meets it.
pub(super) const LINGER: Duration = Duration::from_millis(50);

impl Store {
    /// `git commit` reads the index before it locks it. If a write ends between the two, git puts
    /// the old index back, where the write's files are staged for deletion.
    pub(super) fn is_git_committing(
        &self,
        index: &gix::index::File,
        branch: &FullName,
        within: Duration,
    ) -> bool {
        let has_staged_work = || {
            let committed = self.repo.index_from_tree(&self.repo.head_tree_id().ok()?).ok()?;
            let blobs = |index: &gix::index::File| -> Vec<_> {
                index.entries().iter().map(|entry| entry.id).collect()
            };
            Some(blobs(index) != blobs(&committed))
        };
        modified_within(index.path(), within)
            > modified_within(&self.ref_path(branch.as_bstr()), within)
            && has_staged_work().unwrap_or(false)
    }

    /// False if git still seems to be merging after a moment.
    pub(super) fn wait_for_merge(&self) -> bool {
        let started = Instant::now();
        while self.is_git_merging(MOMENT) {
            if started.elapsed() > MOMENT {
                return false;
            }
            std::thread::sleep(Duration::from_millis(3));
        }
        true
    }

    /// A merge holds no lock between its steps. If a write lands among them, git fails and leaves
    /// its index on the wrong side of that write.
    pub(super) fn is_git_merging(&self, within: Duration) -> bool {
        let head = || self.repo.head_id().ok().map(|id| id.detach());
        let is_merged = |id| {
            let base = head().and_then(|head| self.repo.merge_base(head, id).ok().flatten());
            base.is_some_and(|base| base == id)
        };
        match (self.just_written("FETCH_HEAD", within), self.just_written("ORIG_HEAD", within)) {
            (None, None) => false,
            _ if self.in_progress().is_some() => true,
            // A fetch empties the file when it starts, and lists first what a pull will merge.
            (Some(fetched), _) => fetched.lines().next().is_none_or(|line| {
                !line.contains("\tnot-for-merge\t") && !leading_id(line).is_some_and(is_merged)
            }),
            (None, Some(start)) => leading_id(&start) == head(),
        }
    }

    fn just_written(&self, name: &str, within: Duration) -> Option<String> {
        let path = self.git_dir().join(name);
        modified_within(&path, within).and_then(|_| fs::read_to_string(&path).ok())
    }
}

fn leading_id(line: &str) -> Option<ObjectId> {
    line.split_whitespace().next()?.parse().ok()
}

#[cfg(test)]
mod tests {
    use std::path::Path;
    use std::time::SystemTime;

    use super::super::git;
    use super::*;

    /// Far longer than a test, so that no answer depends on the machine's speed.
    const WINDOW: Duration = Duration::from_secs(3600);

    /// A repository on `main`, whose branch `ahead` has one commit more.
    struct Repository(tempfile::TempDir);

    impl Repository {
        fn new() -> Self {
            let repository = Self(tempfile::tempdir().unwrap());
            repository.git("init --initial-branch main");
            repository.git("commit --allow-empty --message first");
            repository.git("switch --create ahead");
            repository.git("commit --allow-empty --message second");
            repository.git("switch main");
            repository
        }

        fn path(&self) -> &Path {
            self.0.path()
        }

        fn git(&self, args: &str) {
            let mut git = git::command(self.path());
            git.env("HOME", self.path()).env("GIT_CONFIG_NOSYSTEM", "1");
            git.env_remove("XDG_CONFIG_HOME").env_remove("GIT_CONFIG_GLOBAL");
            git.args(["-c", "user.name=dev", "-c", "user.email=dev@example.com"]);
            git::output(git.args(args.split(' '))).unwrap();
        }

        fn age(&self, name: &str, by: Duration) {
            let file = fs::File::options().write(true).open(self.path().join(".git").join(name));
            file.unwrap().set_modified(SystemTime::now() - by).unwrap();
        }

        fn is_merging(&self) -> bool {
            Store::open(self.path()).unwrap().is_git_merging(WINDOW)
        }

        fn is_committing(&self) -> bool {
            let store = Store::open(self.path()).unwrap();
            let main = "refs/heads/main".try_into().unwrap();
            store.is_git_committing(&store.git_index().unwrap(), &main, WINDOW)
        }
    }

    #[test]
    fn a_pull_is_under_way_from_the_start_of_its_fetch_to_the_end_of_its_merge() {
        let repository = Repository::new();
        assert!(!repository.is_merging());
        fs::write(repository.path().join(".git/FETCH_HEAD"), "").unwrap();
        assert!(repository.is_merging());
        repository.git("fetch . ahead");
        assert!(repository.is_merging());
        repository.git("merge FETCH_HEAD");
        assert!(!repository.is_merging());
    }

    #[test]
    fn a_fetch_that_no_merge_follows_is_no_rival() {
        let repository = Repository::new();
        repository.git("remote add origin .");
        repository.git("fetch origin");
        assert!(!repository.is_merging());
        repository.git("fetch . ahead");
        repository.age("FETCH_HEAD", WINDOW * 2);
        assert!(!repository.is_merging());
    }

    #[test]
    fn a_merge_is_under_way_until_head_leaves_where_it_began() {
        let repository = Repository::new();
        repository.git("update-ref ORIG_HEAD HEAD");
        assert!(repository.is_merging());
        repository.git("merge ahead");
        assert!(!repository.is_merging());
    }

    #[test]
    fn only_freshly_staged_work_announces_a_commit() {
        let repository = Repository::new();
        repository.age("refs/heads/main", WINDOW / 2);
        assert!(!repository.is_committing());
        fs::write(repository.path().join("notes.md"), "mine").unwrap();
        repository.git("add notes.md");
        assert!(repository.is_committing());
        repository.age("index", WINDOW * 3 / 4);
        assert!(!repository.is_committing(), "the branch has moved since");
        repository.age("refs/heads/main", WINDOW * 3);
        repository.age("index", WINDOW * 2);
        assert!(!repository.is_committing(), "it was staged long ago");
    }
}
