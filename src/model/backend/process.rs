//! Running a program as the model, within a time limit.

use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use crate::model::{Error, MODEL_CALL_ENV};

const LARGEST_OUTPUT: u64 = 256 << 20;

pub(super) struct Output {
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

/// Files stand in for pipes: they cannot fill up, and a grandchild that outlives the program
/// cannot hold them open against us.
pub(super) fn run(command: &mut Command, input: &str, timeout: Duration) -> Result<Output, Error> {
    let program = Path::new(command.get_program()).display().to_string();
    let failed = |error: io::Error| Error::Unreachable(format!("cannot run {program}: {error}"));
    let (mut child, stdout, stderr) = start(command, input).map_err(failed)?;
    let started = Instant::now();
    let too_long = |file: &File| file.metadata().is_ok_and(|m| m.len() > LARGEST_OUTPUT);
    loop {
        let ended = child.try_wait().map_err(failed)?;
        if too_long(&stdout) || too_long(&stderr) {
            if ended.is_none() {
                kill_tree(child);
            }
            return Err(Error::Program("it printed more than 256 MiB".to_owned()));
        } else if let Some(status) = ended {
            return Ok(Output {
                status,
                stdout: read(stdout).map_err(failed)?,
                stderr: read(stderr).map_err(failed)?,
            });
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
    let child = (command.env(MODEL_CALL_ENV, "1").stdin(stdin))
        .stdout(stdout.try_clone()?)
        .stderr(stderr.try_clone()?)
        .spawn()?;
    Ok((child, stdout, stderr))
}

fn read(mut file: File) -> io::Result<String> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

/// The child stays in our process group, so that Ctrl-C reaches it. Its descendants therefore have
/// to be found by parentage.
fn kill_tree(mut child: Child) {
    let mut killer = Command::new(if cfg!(windows) { "taskkill" } else { "/bin/sh" });
    if cfg!(windows) {
        killer.args(["/T", "/F", "/PID", &child.id().to_string()]);
    } else {
        let processes = parentage();
        let mut tree = vec![child.id()];
        let mut visited = 0;
        while let Some(&parent) = tree.get(visited) {
            tree.extend((processes.iter()).filter_map(|&(pid, of)| (of == parent).then_some(pid)));
            visited += 1;
        }
        killer.args(["-c", r#"kill -KILL "$@""#, "kill"]);
        killer.args(tree.iter().map(u32::to_string));
    }
    // Each step fails only when there is nothing left to stop.
    let _ = killer.stdout(Stdio::null()).stderr(Stdio::null()).status();
    let _ = child.kill();
    let _ = child.wait();
}

/// Every process with its parent: from `/proc` on Linux, where `ps` may be missing.
fn parentage() -> Vec<(u32, u32)> {
    let pair = |pid: &str, parent: &str| pid.trim().parse().ok().zip(parent.trim().parse().ok());
    if cfg!(target_os = "linux") {
        let entries = std::fs::read_dir("/proc").into_iter().flatten().flatten();
        return entries
            .filter_map(|entry| {
                let status = std::fs::read_to_string(entry.path().join("status")).ok()?;
                let parent = status.lines().find_map(|line| line.strip_prefix("PPid:"))?;
                pair(entry.file_name().to_str()?, parent)
            })
            .collect();
    }
    let listing = Command::new("ps").args(["-A", "-o", "pid=", "-o", "ppid="]).output();
    String::from_utf8_lossy(&listing.map(|ps| ps.stdout).unwrap_or_default())
        .lines()
        .filter_map(|line| line.trim().split_once(' '))
        .filter_map(|(pid, parent)| pair(pid, parent))
        .collect()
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
        assert_eq!(result.err(), Some(Error::Timeout(limit)));
        std::thread::sleep(Duration::from_millis(1200));
        assert!(!folder.path().join("survived").exists());
    }
}
