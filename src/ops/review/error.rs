//! Why an operation on history was refused.

use super::check::Diagnostic;
use super::sync::Conflict;
use crate::store::Upstream;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Core(#[from] crate::error::Error),
    #[error("this is a shallow clone, and {0}")]
    Shallow(&'static str),
    #[error("{0} and {1} have no commit in common")]
    Unrelated(String, String),

    #[error("there is no operation to undo")]
    NothingToUndo,
    #[error("no {0} is called {1:?}")]
    UnknownAuthor(&'static str, String),
    #[error("{commit} cannot be undone: {why}")]
    CannotUndo { commit: String, why: &'static str },
    #[error("{commit} cannot be undone: {path} has changed since")]
    ChangedSince { commit: String, path: String, later: Option<String> },

    #[error("{} is not empty", .0.display())]
    Occupied(std::path::PathBuf),
    #[error("{0} has commits, and no ledger at its top")]
    NotALedger(String),
    #[error("the ledger has no remote")]
    NoRemote,
    #[error("the ledger has no remote called {0:?}")]
    UnknownRemote(String),
    #[error("git could not {action} {remote}:\n{message}")]
    Remote { action: &'static str, remote: String, message: String },
    #[error("both sides changed the same files, so nothing was merged or pushed")]
    Conflicts { upstream: Upstream, conflicts: Vec<Conflict> },
    #[error("what would be pushed holds a secret, so nothing was pushed")]
    Secrets(Vec<Diagnostic>),
    #[error("{upstream} has history from before a purge, so nothing was fetched or pushed")]
    RemoteBeforePurge { upstream: Upstream, tip: String },
    #[error("this clone has history from before a purge, so nothing was merged or pushed")]
    LocalBeforePurge(Option<String>),

    #[error("cannot purge: {why}")]
    CannotPurge { why: String, remedy: &'static str },
    #[error("cannot purge: --words needs at least {0} characters")]
    ShortWords(usize),
    #[error("cannot purge: the words are also in what is not committed: {}", .0.join(", "))]
    WordsUncommitted(Vec<String>),
}
