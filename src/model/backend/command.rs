//! Any program as the model: the request on stdin, the array on stdout.

use std::process::Command;
use std::time::Duration;

use serde::Deserialize;

use super::process;
use crate::model::error::excerpt;
use crate::model::{Error, Model, Reply, Request, Settings, Usage};

pub(super) struct Shell {
    line: String,
    name: String,
    timeout: Duration,
}

/// What a program may report when it wraps its array in an object.
#[derive(Default, Deserialize)]
struct Extras {
    usage: Usage,
}

impl Shell {
    pub fn new(settings: &Settings) -> Result<Self, Error> {
        let line = (settings.command.clone().filter(|line| !line.trim().is_empty()))
            .ok_or_else(|| Error::Setting("the command backend needs a command".to_owned()))?;
        Ok(Self {
            name: settings.name.clone().unwrap_or_else(|| program_of(&line)),
            timeout: settings.timeout(),
            line,
        })
    }
}

/// Only the program's name goes into the ledger: the rest of the line may hold a key.
fn program_of(line: &str) -> String {
    let words = shlex::split(&line.replace('\\', "/")).unwrap_or_default();
    let program = words.iter().find(|word| !word.contains('='));
    let name = program.and_then(|path| path.rsplit('/').next());
    name.unwrap_or("shell").to_owned()
}

#[cfg(not(windows))]
fn shell(line: &str) -> Command {
    let mut command = Command::new("/bin/sh");
    command.arg("-c").arg(line);
    command
}

#[cfg(windows)]
fn shell(line: &str) -> Command {
    use std::os::windows::process::CommandExt;
    let mut command = Command::new("cmd");
    command.raw_arg(format!("/S /C \"{line}\""));
    command
}

impl Model for Shell {
    fn name(&self) -> String {
        format!("command/{}", self.name)
    }

    fn destination(&self) -> String {
        "your model command".to_owned()
    }

    fn complete(&self, request: &Request) -> Result<Reply, Error> {
        let input = serde_json::to_string(request).expect("a request is plain JSON") + "\n";
        let output = process::run(&mut shell(&self.line), &input, self.timeout)?;
        if !output.status.success() {
            return Err(Error::Program(excerpt(&output.complaint())));
        }
        let reported = (output.stdout.trim_start().starts_with('{'))
            .then(|| serde_json::from_str::<Extras>(&output.stdout).ok());
        Ok(Reply {
            usage: reported.flatten().unwrap_or_default().usage,
            text: output.stdout,
            ..Reply::default()
        })
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_name_leaves_out_keys_and_folders() {
        assert_eq!(super::program_of("KEY='a b' /home/me/ask --key c"), "ask");
    }
}
