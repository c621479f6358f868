//! What can go wrong with skills and candidates.

use std::path::PathBuf;

use crate::record::text::number;
use crate::record::{EventKind, SkillName};

#[derive(Debug, thiserror::Error)]
pub enum SkillError {
    #[error("another librarian is running")]
    LibrarianBusy,
    #[error("the candidate was not added: {0}")]
    NotAdded(BadCandidate),
    #[error("no proposal waits for {0}")]
    NoProposal(SkillName),
    #[error("a skill called {0} has been made since this one was proposed")]
    NameTaken(SkillName),
    #[error("{0} needs an amount")]
    NeedsAmount(EventKind),
    #[error("{path} and {other} both exist: remove one")]
    InBothFolders { path: String, other: String },
    #[error("there is no SKILL.md under {}", .0.display())]
    NoSkillFile(PathBuf),
    #[error("{}: {why}", path.display())]
    NotImported { path: PathBuf, why: BadImport },
    #[error("the {role} command could not run: {reason}")]
    TrialCommand { role: &'static str, reason: String },
}

/// Why a file cannot be a candidate.
#[derive(Debug, thiserror::Error)]
pub enum BadCandidate {
    #[error("it is over the limit of 5 KB")]
    FileTooLarge,
    #[error("its body is {} bytes, over the limit of 5 KB", number(*.0))]
    BodyTooLarge(usize),
    #[error("it has no body")]
    NoBody,
    #[error("it is not text")]
    NotText,
    #[error("line {line}: {message}")]
    Undecodable { line: usize, message: String },
    #[error("it is not a .md file")]
    NotMarkdown,
    #[error("it has uncommitted edits")]
    Edited,
    #[error("it is a symbolic link")]
    Symlink,
    #[error("it cannot be read: {0}")]
    Unreadable(String),
    #[error("it is a copy of {0}, and can be deleted")]
    CopyOf(String),
    #[error("it does not fit in a call")]
    TooManyTokens,
}

/// Why someone else's skill cannot come in.
#[derive(Debug, thiserror::Error)]
pub enum BadImport {
    #[error("it is empty or not text")]
    NotText,
    #[error("it needs a name in Latin letters or digits")]
    NoName,
    #[error("another of these skills is also called {0}")]
    Namesake(SkillName),
    #[error("{0} is in quarantine")]
    Quarantined(SkillName),
    #[error("a different {0} exists; --replace replaces it")]
    Exists(SkillName),
    #[error("{0} exists and does not parse")]
    OverBrokenFile(String),
}
