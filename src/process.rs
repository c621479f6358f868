//! Running a program within a time limit.

use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::process::{Child, Command, ExitStatus};
use std::time::{Duration, Instant};

use sysinfo::{Pid, ProcessRefreshKind, RefreshKind, System};

use crate::format::text;

const LARGEST_OUTPUT: u64 = 256 << 20;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("it did not finish within {} s", .0.as_secs_f64())]
    Timeout(Duration),
    #[error("it printed more than 256 MiB")]
    TooLong,
    #[error(transparent)]
    Io(#[from] io::Error),
}

pub struct Output {
    pub status: ExitStatus,
    pub stdout: String,
    pub stderr: String,
}

impl Output {
    /// The exit status and the last lines that the program wrote, where its reason is.
    pub fn complaint(&self) -> String {
        let silent = self.stderr.trim().is_empty();
        let said = if silent { &self.stdout } else { &self.stderr }.trim();
        let start = said.floor_char_boundary(said.len().saturating_sub(240));
        format!("{} ({})", &said[start..], self.status).trim().to_owned()
    }
}

/// `line` as the platform's shell would run it.
#[cfg(not(windows))]
pub fn shell(line: &str) -> Command {
    let mut command = Command::new("/bin/sh");
    command.arg("-c").arg(line);
    command
}

#[cfg(windows)]
pub fn shell(line: &str) -> Command {
    use std::os::windows::process::CommandExt;
    let mut command = Command::new("cmd");
    command.raw_arg(format!("/S /C \"{line}\""));
    command
}

/// Files stand in for pipes: they cannot fill up, and a grandchild that outlives the program
/// cannot hold them open against us.
pub fn run(command: &mut Command, input: &str, timeout: Duration) -> Result<Output, Error> {
    let (mut child, stdout, stderr) = start(command, input)?;
    let started = Instant::now();
    let too_long = |file: &File| file.metadata().is_ok_and(|m| m.len() > LARGEST_OUTPUT);
    loop {
        let ended = child.try_wait()?;
        if too_long(&stdout) || too_long(&stderr) {
            if ended.is_none() {
                kill_tree(child);
            }
            return Err(Error::TooLong);
        } else if let Some(status) = ended {
            return Ok(Output { status, stdout: read(stdout)?, stderr: read(stderr)? });
        } else if started.elapsed() > timeout {
            kill_tree(child);
            return Err(Error::Timeout(timeout));
        }
        std::thread::sleep(Duration::from_millis(2));
    }
}

fn start(command: &mut Command, input: &str) -> io::Result<(Child, File, File)> {
    let mut stdin = tempfile::tempfile()?;
    stdin.write_all(input.as_bytes())?;
    stdin.rewind()?;
    let (stdout, stderr) = (tempfile::tempfile()?, tempfile::tempfile()?);
    let child =
        (command.stdin(stdin)).stdout(stdout.try_clone()?).stderr(stderr.try_clone()?).spawn()?;
    Ok((child, stdout, stderr))
}

fn read(mut file: File) -> io::Result<String> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.read_to_end(&mut bytes)?;
    // PowerShell prints UTF-16.
    Ok(text::decode(&bytes).unwrap_or_else(|_| String::from_utf8_lossy(&bytes)).into_owned())
}

/// The child stays in our process group, so that Ctrl-C reaches it. Its descendants therefore have
/// to be found by parentage.
fn kill_tree(mut child: Child) {
    let processes = ProcessRefreshKind::nothing().without_tasks();
    let system = System::new_with_specifics(RefreshKind::nothing().with_processes(processes));
    let mut parents = vec![Pid::from_u32(child.id())];
    // Each of these fails only when there is nothing left to stop.
    _ = child.kill();
    let mut others: Vec<_> = system.iter().flat_map(|all| all.processes().values()).collect();
    while let Some(parent) = parents.pop() {
        for process in others.extract_if(.., |process| process.parent() == Some(parent)) {
            process.kill();
            parents.push(process.pid());
        }
    }
    _ = child.wait();
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn a_timeout_stops_the_grandchildren_too() {
        let folder = tempfile::tempdir().unwrap();
        let mut command = Command::new("sh");
        command.args(["-c", "sh -c 'sleep 1; touch survived' & wait"]);
        let limit = Duration::from_millis(200);
        let result = run(command.current_dir(&folder), "", limit);
        assert!(matches!(result, Err(Error::Timeout(_))));
        std::thread::sleep(Duration::from_millis(1200));
        assert!(!folder.path().join("survived").exists());
    }
}
