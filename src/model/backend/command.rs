//! Any program as the model: the request on stdin, the array on stdout.

use std::time::Duration;

use super::program;
use crate::model::error::excerpt;
use crate::model::{Error, Model, Reply, Request, Settings};
use crate::process;

/// `EX_TEMPFAIL`, with which a program pauses the run.
const TRY_LATER: i32 = 75;
const NOT_EXECUTABLE: i32 = 126;
const NOT_FOUND: i32 = 127;

pub(super) struct Shell {
    line: String,
    name: String,
    timeout: Duration,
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
    let first = words.iter().find(|word| !word.contains('='));
    let name = first.and_then(|path| path.rsplit('/').next());
    name.unwrap_or("shell").to_owned()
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
        let output = program::run(&mut process::shell(&self.line), &input, self.timeout)?;
        let (status, complaint) = (output.status.code(), excerpt(&output.complaint()));
        let mut reply = Reply { text: output.stdout, ..Reply::default() };
        reply.usage = reply.reported_usage().unwrap_or_default();
        match status {
            Some(0) => Ok(reply),
            Some(TRY_LATER) => Err(Error::Quota(complaint)),
            // Whatever failed after it, this answer is paid for.
            _ if reply.is_a_whole_list() => Ok(reply),
            Some(NOT_EXECUTABLE | NOT_FOUND) => Err(Error::Unreachable(complaint)),
            _ => Err(Error::Program(complaint)),
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_name_leaves_out_keys_and_folders() {
        assert_eq!(super::program_of("KEY='a b' /home/me/ask --key c"), "ask");
    }
}
