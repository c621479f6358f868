//! What can go wrong below the commands. Only `cli` adds what to type next.

mod skill;

mod guard;
mod items;

use std::io;
use std::path::{Path, PathBuf};

pub use guard::GuardError;
pub use items::{ItemError, NotForAgents};

use serde::{Deserialize, Serialize};

use crate::record::{FORMAT, ItemId, Relation};

pub use skill::{BadCandidate, BadImport, SkillError};

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{}: {source}", path.display())]
    Io { path: PathBuf, source: io::Error },
    #[error("{}:{}: {}", path.display(), fault.line, fault.message)]
    File { path: PathBuf, fault: Diagnostic },
    #[error("{what} is over the limit of {} MiB", limit >> 20)]
    TooLarge { what: String, limit: u64 },
    #[error("cannot use {}: {reason}", path.display())]
    NotEdited { path: PathBuf, reason: String },
    #[error("{} is in a folder that an upgrade or a clean-up removes, and hooks would go with it", .0.display())]
    PassingProgram(PathBuf),
    #[error("there is no home folder")]
    NoHome,
    #[error("bad arguments: {0}")]
    ToolArguments(serde_json::Error),
    #[error("MCP: {0}")]
    Mcp(String),

    #[error("there is no ledger at {}", .0.display())]
    NoLedger(PathBuf),
    #[error("{} is not empty", .0.display())]
    NotEmpty(PathBuf),
    #[error("{} is not inside a git repository", .0.display())]
    NoRepository(PathBuf),
    #[error("this ledger has format {0}, and this heeded reads only up to format {FORMAT}")]
    NewerFormat(u32),
    #[error("this ledger has a remote and an older format, so only you can upgrade it")]
    AwaitsUpgrade,
    #[error("this ledger is read-only")]
    ReadOnly,
    #[error("{path}:{}: {}", fault.line, fault.message)]
    BrokenFile { path: String, fault: Diagnostic },

    #[error("git: {0}")]
    Git(String),
    #[error("{0}")]
    Unserved(GitSetup),
    #[error("no commit is called {0:?}")]
    UnknownRevision(String),
    #[error("{0:?} cannot be the name of a branch")]
    BadBranch(String),
    #[error("branch {0} is checked out in another work tree")]
    BranchInUse(String),
    #[error("the ledger is in the middle of a git {0}")]
    InProgress(&'static str),
    #[error("the ledger is on a detached HEAD, where a commit would be lost")]
    Detached,
    #[error("git's lock {} is held", .0.display())]
    GitLocked(PathBuf),
    #[error("{0} was changed by another commit meanwhile")]
    Raced(String),
    #[error("{0} has uncommitted edits, which this would overwrite")]
    Uncommitted(String),
    #[error("{0} is a symbolic link or leads outside the ledger, so it is not followed")]
    UnsafePath(String),

    #[error("the index: {0}")]
    Index(String),
    #[error("the index is damaged: {0}")]
    DamagedIndex(String),
    #[error("the index is being brought up to date")]
    IndexBehind,
    #[error("{0}")]
    Sql(String),
    #[error("a query can only read: it cannot write, attach, load or set anything")]
    SqlWrites,
    #[error("the query was stopped at its time limit of {0} s")]
    SqlTimeout(f64),

    #[error("no {what} has an id that starts with {given:?}")]
    UnknownId { what: &'static str, given: String },
    #[error("{given:?} starts more than one id: {}", matches.join(", "))]
    AmbiguousId { given: String, matches: Vec<String> },
    #[error("{}; nothing was written", crate::record::text::count(.0.len(), "fault"))]
    Judgements(Vec<EntryFault>),
    #[error("there is no skill called {0:?}")]
    UnknownSkill(String),
    #[error("{0} is in quarantine")]
    Quarantined(String),
    #[error(transparent)]
    Skill(#[from] SkillError),
    #[error(transparent)]
    Item(#[from] ItemError),
    #[error("dropping needs a reason")]
    NeedsReason,
    #[error("{item} {relation} {other} would make a cycle")]
    Cycle { item: ItemId, relation: Relation, other: ItemId },
    #[error("{other} is global, and only a global item can supersede it")]
    OnlyGlobal { item: ItemId, other: ItemId },
}

/// Something wrong with one entry of a judged file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, thiserror::Error)]
#[error("{prompt_id}: {field}: {message}")]
pub struct EntryFault {
    /// The id as given, or the entry's position if it has none.
    pub prompt_id: String,
    pub field: String,
    pub message: String,
}

/// A way of using git that heeded cannot serve.
#[derive(Debug, thiserror::Error)]
pub enum GitSetup {
    #[error("the repository's object format is {0}, and heeded reads only sha1")]
    ObjectFormat(String),
    #[error("the repository's ref format is {0}, and heeded reads only refs in files")]
    RefFormat(String),
    #[error("git's attributes put the filter {filter:?} on {path}, and heeded runs no filters")]
    Filter { filter: String, path: String },
    #[error("the checkout has a sparse index, which heeded cannot write")]
    SparseIndex,
}

/// Why a file could not be read, and the line, counted from 1. Work goes on with the other files.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[error("line {line}: {message}")]
pub struct Diagnostic {
    pub line: usize,
    pub message: String,
}

impl Diagnostic {
    pub fn new(line: usize, message: impl ToString) -> Self {
        let message = message.to_string();
        Self { line, message }
    }

    /// At a byte offset of `text`.
    pub fn at(text: &[u8], offset: usize, message: impl ToString) -> Self {
        let before = &text[..offset.min(text.len())];
        Self::new(1 + memchr::memchr_iter(b'\n', before).count(), message)
    }
}

impl Error {
    /// Keeps the innermost cause, which is the one that says "no space left on device".
    pub fn git(error: &(dyn std::error::Error + 'static)) -> Self {
        let causes = std::iter::successors(error.source(), |cause| cause.source());
        Self::Git(match causes.last() {
            Some(cause) => format!("{error}: {cause}"),
            None => error.to_string(),
        })
    }
}

/// Attaches the path that an error is about.
pub trait At<T> {
    fn at(self, path: impl AsRef<Path>) -> Result<T>;
}

impl<T> At<T> for io::Result<T> {
    fn at(self, path: impl AsRef<Path>) -> Result<T> {
        self.map_err(|source| Error::Io { path: path.as_ref().to_owned(), source })
    }
}

impl<T> At<T> for Result<T, Diagnostic> {
    fn at(self, path: impl AsRef<Path>) -> Result<T> {
        self.map_err(|fault| Error::File { path: path.as_ref().to_owned(), fault })
    }
}
