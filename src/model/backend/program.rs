//! Finding and running a program that acts as the model.

use std::io;
use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use crate::model::{Error, MODEL_CALL_ENV};
use crate::process::{self, Output};

/// On Windows npm installs a program as a `.cmd` file, which `Command` would not find by name.
pub(super) fn find(program: &'static str) -> Result<PathBuf, Error> {
    let extensions: &[&str] = if cfg!(windows) { &["exe", "cmd"] } else { &[""] };
    let path = std::env::var_os("PATH").unwrap_or_default();
    std::env::split_paths(&path)
        .filter(|folder| folder.is_absolute())
        .flat_map(|folder| (extensions.iter()).map(move |e| folder.join(program).with_extension(e)))
        .find(|file| file.is_file())
        .ok_or(Error::NotInstalled(program))
}

/// An empty folder for an agent to run in, so that it picks up no project's instructions.
pub(super) fn workspace(files: &[(&str, &str)]) -> Result<tempfile::TempDir, Error> {
    let create = || {
        let folder = tempfile::Builder::new().prefix("heeded-model-").tempdir()?;
        for (name, text) in files {
            std::fs::write(folder.path().join(name), text)?;
        }
        Ok(folder)
    };
    create().map_err(|e: io::Error| Error::Unreachable(format!("no temporary folder: {e}")))
}

pub(super) fn run(command: &mut Command, input: &str, timeout: Duration) -> Result<Output, Error> {
    process::run(command.env(MODEL_CALL_ENV, "1"), input, timeout).map_err(|error| match error {
        process::Error::Timeout(limit) => Error::Timeout(limit),
        process::Error::TooLong => Error::Program(error.to_string()),
        process::Error::Io(cause) => {
            let program = command.get_program().display();
            Error::Unreachable(format!("cannot run {program}: {cause}"))
        }
    })
}
