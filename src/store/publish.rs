//! Publishes a transaction: objects, journal, work tree, git's index, and last of all the ref.
//!
//! The ref is the commit point. Until it moves, [`Store::recover`] can take everything back. It moves
//! after git's index because `git commit` reads them in the other order: a racing commit then either
//! sees both changes or fails, and never commits the old index on top of the new ref.

use std::fs;
use std::time::Duration;

use gix::lock::acquire::Fail;
use gix::refs::FullName;
use gix::refs::transaction::{PreviousValue, RefEdit};

use super::commit::File;
use super::disk::Flush;
use super::snapshot::branch_ref;
use super::{Lock, ObjectId, Store, Transaction, concurrent_git, disk};
use crate::error::{At, Error, Result};

/// How long a lock of git's own may be held before it counts as left behind.
pub(super) const PATIENCE: Duration = Duration::from_secs(5);
const ATTEMPTS: usize = 20;

/// Where a commit goes.
struct Target {
    name: FullName,
    is_checked_out: bool,
}

/// A commit whose objects are written, and that no ref points at yet.
pub struct Draft {
    pub commit: ObjectId,
    files: Vec<File>,
    name: FullName,
    tip: Option<ObjectId>,
    flush: Flush,
}

impl Store {
    /// Refuses early what [`Self::publish`] would refuse after the work is done.
    pub fn ensure_writable(&self, branch: Option<&str>) -> Result<()> {
        if branch.is_none() {
            self.wait_for_merge();
        }
        self.target(branch).map(drop)
    }

    /// Writes the commit for `branch`, or for the one that is checked out. None if nothing would change.
    pub fn draft(&self, tx: &Transaction, branch: Option<&str>) -> Result<Option<Draft>> {
        let files = self.write_blobs(tx)?;
        if files.is_empty() {
            return Ok(None);
        }
        let name = self.target(branch)?.name;
        self.draft_on_tip(tx, files, name).map(Some)
    }

    /// Whether `tx` would make a commit.
    pub fn is_changed_by(&self, tx: &Transaction) -> Result<bool> {
        for (path, staged) in tx.edits() {
            let after = staged.map(|file| self.blob_id(&fs::read(&file).at(file)?)).transpose()?;
            if after != self.entry(tx.base.tree, &path)?.map(|(_, id)| id) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn draft_on_tip(&self, tx: &Transaction, files: Vec<File>, name: FullName) -> Result<Draft> {
        let tip = self.tip(&name)?;
        let (commit, flush) = self.write_commit(tx, &files, tip.or(tx.base.commit))?;
        Ok(Draft { commit, files, name, tip, flush })
    }

    /// Returns the commit, which is not the draft's if git moved the branch meanwhile.
    pub fn publish(
        &self,
        lock: &Lock,
        tx: &Transaction,
        branch: Option<&str>,
        mut draft: Draft,
    ) -> Result<ObjectId> {
        for attempt in 0..ATTEMPTS {
            let Draft { commit, files, name, tip, flush } = draft;
            let gives_way = branch.is_none() && attempt < ATTEMPTS / 2 && self.wait_for_merge();
            let published =
                self.attempt(tx, &files, branch, (&name, tip), (commit, flush), gives_way);
            // This releases git's locks, and after a failure takes back what was done.
            let settled = self.recover(lock);
            match published {
                Ok(true) => {
                    self.maintain();
                    return Ok(commit);
                }
                Ok(false) => settled?,
                Err(_) if self.tip(&name).is_ok_and(|now| now != tip && now != Some(commit)) => {
                    settled?
                }
                Err(error) => return Err(error),
            }
            draft = self.draft_on_tip(tx, files, name)?;
        }
        Err(Error::Raced(draft.name.shorten().to_string()))
    }

    /// False if the branch has moved from `tip`, or git is about to move it.
    fn attempt(
        &self,
        tx: &Transaction,
        files: &[File],
        branch: Option<&str>,
        (name, tip): (&FullName, Option<ObjectId>),
        (commit, flush): (ObjectId, Flush),
        gives_way: bool,
    ) -> Result<bool> {
        let is_checked_out = self.target(branch)?.is_checked_out;
        if is_checked_out {
            self.claim_git_index()?;
        }
        let target = self.target(branch)?;
        if target.name != *name || target.is_checked_out != is_checked_out {
            return Err(Error::Raced("HEAD".to_owned()));
        }
        if self.tip(name)? != tip {
            return Ok(false);
        }
        let mut is_contested = false;
        if is_checked_out {
            let index = self.git_index()?;
            is_contested = self.is_git_committing(&index, name, concurrent_git::MOMENT);
            let entries = self.plan_checkout(&index, files)?;
            self.write_journal(name, commit, &entries)?;
            self.check_out(index, files, &entries)?;
        } else {
            self.write_journal(name, commit, &[])?;
        }
        flush.wait().at(self.git_dir())?;
        if gives_way && self.is_git_merging(concurrent_git::MOMENT) {
            return Ok(false);
        }
        self.move_ref(tx, &target, tip, commit)?;
        if is_contested {
            std::thread::sleep(concurrent_git::LINGER);
        }
        Ok(true)
    }

    fn move_ref(
        &self,
        tx: &Transaction,
        target: &Target,
        tip: Option<ObjectId>,
        commit: ObjectId,
    ) -> Result<()> {
        let expected = tip.map_or(PreviousValue::MustNotExist, |tip| {
            PreviousValue::MustExistAndMatch(tip.into())
        });
        let message = tx.state().message.render();
        let subject = format!("heeded: {}", message.lines().next().unwrap_or_default());
        let edit = RefEdit::update(target.name.clone(), commit, expected, subject);

        let path = self.ref_path(target.name.as_bstr());
        let lock = super::recovery::lock_of(&path);
        let wait = Fail::AfterDurationWithBackoff(PATIENCE);
        let prepared = self.repo.refs.transaction().prepare([edit], wait, wait);
        let prepared = prepared.map_err(|error| match lock.exists() {
            true => Error::GitLocked(lock.clone()),
            false => error.into(),
        })?;
        disk::sync(&lock).at(&lock)?;
        let committer = self.signatures(tx.now()).1;
        prepared.commit(committer.to_ref(&mut Default::default()))?;
        let folder = path.with_file_name("");
        disk::sync(&folder).at(folder)
    }

    fn target(&self, branch: Option<&str>) -> Result<Target> {
        let head = self.repo.head_name()?;
        let name = match branch {
            Some(branch) => branch_ref(branch)?,
            None => {
                head.clone().ok_or(self.in_progress().map_or(Error::Detached, Error::InProgress))?
            }
        };
        let is_checked_out = head.as_ref() == Some(&name);
        match self.in_progress() {
            Some(operation) if is_checked_out => Err(Error::InProgress(operation)),
            _ if is_checked_out => {
                self.refuse_sparse_index().map(|()| Target { name, is_checked_out })
            }
            _ if self.is_checked_out_anywhere(&name) => {
                Err(Error::BranchInUse(name.shorten().to_string()))
            }
            _ => Ok(Target { name, is_checked_out }),
        }
    }

    fn is_checked_out_anywhere(&self, name: &FullName) -> bool {
        let common = self.repo.common_dir();
        let linked = fs::read_dir(common.join("worktrees")).into_iter().flatten().flatten();
        let mut git_dirs = linked.map(|dir| dir.path()).chain([common.to_owned()]);
        let head = format!("ref: {}", name.as_bstr());
        git_dirs
            .any(|dir| fs::read_to_string(dir.join("HEAD")).is_ok_and(|text| text.trim() == head))
    }

    pub(super) fn ref_path(&self, name: impl ToString) -> std::path::PathBuf {
        self.repo.common_dir().join(name.to_string())
    }
}
