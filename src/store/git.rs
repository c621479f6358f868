//! Runs the `git` program, for what needs the user's credentials or git's own housekeeping.

use std::ffi::OsStr;
use std::io::ErrorKind;
use std::path::Path;
use std::process::{Command, Stdio};

use crate::error::{Error, Result};

impl From<gix::Error> for Error {
    fn from(error: gix::Error) -> Self {
        Self::git(&error)
    }
}

/// `git`, in `dir`.
pub fn command(dir: &Path) -> Command {
    let mut git = Command::new("git");
    leave_repository(git.current_dir(dir).stdin(Stdio::null()));
    git
}

/// A git hook or alias exports variables that point at some other repository.
pub fn leave_repository(command: &mut Command) {
    for name in ["DIR", "WORK_TREE", "INDEX_FILE", "OBJECT_DIRECTORY", "COMMON_DIR", "PREFIX"] {
        command.env_remove(format!("GIT_{name}"));
    }
}

/// What `git` prints, without the last line end. A failure carries what git said.
pub fn run(dir: &Path, args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Result<String> {
    output(command(dir).args(args))
}

pub fn output(git: &mut Command) -> Result<String> {
    let output = git.output().map_err(|error| match error.kind() {
        ErrorKind::NotFound => {
            Error::Git("the git program is needed for this, and is not on PATH".into())
        }
        _ => Error::git(&error),
    })?;
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).trim_end().to_owned();
    match output.status.success() {
        true => Ok(text(&output.stdout)),
        false => Err(Error::Git(text(&output.stderr))),
    }
}
