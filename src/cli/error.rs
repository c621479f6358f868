//! An error says what happened, and a hint says what to type next.

use std::io::{self, ErrorKind};
use std::process::ExitCode;

use super::ui;
use crate::error::{Error, GitSetup, GuardError, ItemError, SkillError};
use crate::ledger::MaybeDamage;
use crate::ops::corpus::resolve::short;

pub type Result<T = (), E = CliError> = std::result::Result<T, E>;

const DAMAGE_HINT: &str = "The next command rebuilds it. What was committed or paid for is kept.";

#[derive(Debug)]
pub enum CliError {
    Refused {
        message: String,
        hint: Option<String>,
    },
    /// The command has said why already.
    Reported,
    /// Whoever read our output has stopped, which is no error.
    ClosedPipe,
    DamagedIndex(String),
}

impl CliError {
    pub fn new(message: impl ToString) -> Self {
        Self::Refused { message: message.to_string(), hint: None }
    }

    pub fn hint(self, hint: impl ToString) -> Self {
        match self {
            Self::Refused { message, .. } => {
                Self::Refused { message, hint: Some(hint.to_string()) }
            }
            other => other,
        }
    }

    pub fn report(self) -> ExitCode {
        match self {
            Self::ClosedPipe => return ExitCode::SUCCESS,
            Self::Reported => {}
            Self::DamagedIndex(message) => {
                ui::error(message);
                ui::hint(DAMAGE_HINT);
            }
            Self::Refused { message, hint } => {
                ui::error(message);
                hint.into_iter().for_each(ui::hint);
            }
        }
        ExitCode::FAILURE
    }
}

impl MaybeDamage for CliError {
    fn is_damage(&self) -> bool {
        matches!(self, Self::DamagedIndex(_))
    }
}

impl From<io::Error> for CliError {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            ErrorKind::BrokenPipe => Self::ClosedPipe,
            _ => Self::new(error),
        }
    }
}

impl From<Error> for CliError {
    fn from(error: Error) -> Self {
        if error.is_damage() {
            return Self::DamagedIndex(error.to_string());
        }
        Self::Refused { hint: hint(&error), message: error.to_string() }
    }
}

fn hint(error: &Error) -> Option<String> {
    let hint = match error {
        Error::Io { source, .. } => match source.kind() {
            ErrorKind::StorageFull | ErrorKind::QuotaExceeded => {
                "Free some space, and run the command again."
            }
            ErrorKind::NotFound => "Check the path, and run the command again.",
            _ => "Check that you may use that path, and run the command again.",
        },
        Error::File { .. } => "Mend that line, and run the command again.",
        Error::TooLarge { .. } => "Do it in smaller parts.",
        Error::PassingProgram(_) => {
            "Install heeded for good, so that it is on your PATH, and run that one."
        }
        Error::NotEdited { .. } => "It is as it was. Mend it, and run the command again.",
        Error::NoHome => "Set HOME, or name the ledger with --ledger.",
        Error::ToolArguments(_) | Error::Mcp(_) => {
            "`heeded mcp` is for an agent to start: see `heeded install`."
        }
        Error::NoLedger(_) => {
            "`heeded setup` starts one from your transcripts, and `heeded init` an empty one. `heeded demo` shows a sample, and --ledger DIR names another."
        }
        Error::NotEmpty(_) => "Name a folder that is new or empty.",
        Error::NoRepository(_) => "`heeded init` makes a repository for it.",
        Error::NewerFormat(_) => "Upgrade heeded to open it. Nothing was changed.",
        Error::AwaitsUpgrade => {
            "Give every clone this release of heeded. Then run `heeded import`, or any command that writes."
        }
        Error::Unserved(GitSetup::ObjectFormat(_) | GitSetup::RefFormat(_)) => {
            "Keep the ledger in a folder outside that repository, where `heeded init` makes one for it."
        }
        Error::Unserved(GitSetup::Filter { .. }) => {
            "Nothing was written. Take the filter off the ledger's files; to keep them from a host, encrypt the remote as a whole."
        }
        Error::Unserved(GitSetup::SparseIndex) => {
            "Run `git sparse-checkout reapply --no-sparse-index` there, or write to a branch with --branch."
        }
        Error::ReadOnly => {
            "Name a ledger of your own with --ledger, or remove `read_only` from its heeded.toml and commit that."
        }
        Error::BrokenFile { .. } => "Mend and commit that file; `heeded check` lists every fault.",
        Error::Git(_) => "`git status` and `git fsck` in the ledger may say more.",
        Error::UnknownRevision(_) => "`heeded log` lists the commits.",
        Error::BadBranch(_) => "Choose a name such as review/today.",
        Error::BranchInUse(_) => "Run the command in that work tree, or name another branch.",
        Error::InProgress("bisect") => {
            "End it with `git bisect reset` in the ledger, or write to a branch with --branch."
        }
        Error::InProgress(what) => {
            return Some(format!(
                "In the ledger, run `git {what} --continue` or `git {what} --abort`, or write to a branch with --branch."
            ));
        }
        Error::Detached => "Run `git switch -` in the ledger, or write to a branch with --branch.",
        Error::GitLocked(_) => {
            "Wait for that git command to end. If none is running, delete the file."
        }
        Error::Raced(_) => "Nothing was written. Run the command again.",
        Error::Uncommitted(_) => {
            "Commit them, or discard them with `git restore`, and run the command again."
        }
        Error::UnsafePath(_) => "Replace it with a real file or folder, and commit that.",
        Error::DamagedIndex(_) => DAMAGE_HINT,
        Error::Index(_) => "`heeded reindex` rebuilds the index.",
        Error::IndexBehind => "Run the command again.",
        Error::Sql(_) => "`heeded query --schema` lists the tables and views.",
        Error::SqlWrites => "Change the ledger with `heeded mark`, `weigh`, `reword` or `link`.",
        Error::SqlTimeout(_) => "Narrow the query, or raise --timeout.",
        Error::UnknownId { what: "conversation", .. } => {
            "`heeded show ID` names a prompt's conversation."
        }
        Error::UnknownId { .. } => "`heeded search WORDS` finds ids.",
        Error::AmbiguousId { .. } => "Type more of the id.",
        Error::Judgements(_) => "Mend them, and load the file again.",
        Error::UnknownSkill(_) => "`heeded skill search WORDS` finds skills.",
        Error::Quarantined(_) => "`heeded skill show --peek NAME` shows it all the same.",
        Error::Skill(SkillError::NeedsAmount(_)) => "Add --value USD.",
        Error::Skill(_) => return None,
        Error::Item(ItemError::Guard(GuardError::NoPatterns(id))) => {
            let id = short(id.as_str());
            return Some(format!(
                "`heeded guard {id} --broken-by JSON` says how a call breaks it."
            ));
        }
        Error::Item(ItemError::Guard(GuardError::NotJson(_) | GuardError::Pattern { .. })) => {
            r#"Patterns look like '[{"command": "git push", "with": ["-f"], "example": "git push -f"}]'."#
        }
        Error::Item(ItemError::Guard(_)) => "`heeded rules` lists the rules that bind.",
        Error::Item(_) => "Add --help to see what the command takes.",
        Error::NeedsReason => "Add --reason 'why'.",
        Error::Cycle { .. } => {
            "`heeded show ID` lists an item's links, and `heeded unlink` removes one."
        }
        Error::OnlyGlobal { item, .. } => {
            return Some(format!("Run `heeded scope {} global` first.", short(item.as_str())));
        }
    };
    Some(hint.to_owned())
}
