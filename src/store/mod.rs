//! The ledger's git repository. This is the only gix, and a [`Transaction`] is the only way in.
//!
//! Paths are relative to the ledger, with `/`, also where the ledger is a folder of a larger
//! repository.

mod checkout;
mod commit;
mod concurrent_git;
pub mod disk;
mod file_history;
pub mod git;
mod history;
mod identity;
mod init;
mod json_dir;
mod locate;
mod lock;
mod maintain;
mod merge;
mod pending;
mod project;
mod publish;
mod recovery;
mod remote;
mod rewrite;
mod setup;
mod snapshot;
mod transaction;
mod unmerged;

use std::path::{Path, PathBuf};

pub use file_history::FileChange;
pub use gix::ObjectId;
pub use history::{Commit, History, abbreviated};
pub use json_dir::JsonDir;
pub use locate::{locate, remote_name};
pub use lock::Lock;
pub use merge::{Choice, Clash};
pub use project::{Descent, ProjectRepo, TreeEntry};
pub use remote::{Upstream, clone};
pub use rewrite::Replacements;
pub use snapshot::{Blobs, Difference, Snapshot};
pub use transaction::{Message, Transaction};

use crate::error::{At, Error, Result};
use crate::record::digest;

pub struct Store {
    repo: gix::Repository,
    dir: PathBuf,
    work_tree: PathBuf,
    /// The ledger's folder in the repository, with a final `/`. Empty if it is the top.
    prefix: String,
}

impl Store {
    pub fn open(dir: &Path) -> Result<Self> {
        let dir = disk::canonical(dir).at(dir)?;
        let Some(work_tree) = dir.ancestors().find(|dir| dir.join(".git").exists()) else {
            return Err(Error::NoRepository(dir));
        };
        let inside = dir.strip_prefix(work_tree).unwrap_or(Path::new(""));
        let prefix = inside.iter().map(|part| format!("{}/", part.to_string_lossy())).collect();
        let mut repo = setup::open(work_tree)?;
        repo.object_cache_size_if_unset(4 << 20);
        Ok(Self { repo, work_tree: work_tree.to_owned(), dir, prefix })
    }

    /// The folder that holds `heeded.toml`.
    pub fn dir(&self) -> &Path {
        &self.dir
    }

    pub fn git_dir(&self) -> &Path {
        self.repo.git_dir()
    }

    /// Whether the ledger is the top of its repository.
    pub fn is_own_repository(&self) -> bool {
        self.prefix.is_empty()
    }

    /// Where this ledger keeps what is paid for or observed but not yet committed. It is inside the
    /// git directory, since `.heeded/` may be deleted at any time. The caller creates it.
    pub fn waiting_dir(&self) -> PathBuf {
        let name = match self.prefix.as_str() {
            "" => "waiting".to_owned(),
            prefix => format!("waiting-{}", digest(&[prefix])),
        };
        self.private_dir().join(name)
    }

    /// Shared by every work tree and every ledger of the repository, like the refs that it guards.
    pub fn private_dir(&self) -> PathBuf {
        self.repo.common_dir().join("heeded")
    }

    /// The branch that is checked out, unless HEAD is detached.
    pub fn current_branch(&self) -> Result<Option<String>> {
        Ok(self.repo.head_name()?.map(|name| name.shorten().to_string()))
    }

    pub fn has_remote(&self) -> bool {
        !self.repo.remote_names().is_empty()
    }

    /// The git operation that the user has begun and not finished.
    pub fn in_progress(&self) -> Option<&'static str> {
        use gix::state::InProgress::*;
        Some(match self.repo.state()? {
            Merge => "merge",
            Rebase | RebaseInteractive | ApplyMailboxRebase => "rebase",
            Revert | RevertSequence => "revert",
            CherryPick | CherryPickSequence => "cherry-pick",
            ApplyMailbox => "am",
            Bisect => "bisect",
        })
    }
}
