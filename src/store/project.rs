//! Reads a project's own repository. It may be of any kind that git knows, so `git` does the reading.

use std::collections::HashMap;
use std::io::{BufRead, Read, Seek, Write};
use std::path::Path;
use std::process::Command;

use jiff::Timestamp;

use super::git;
use crate::error::{At, Result};

/// Of a project's instruction files together. What entered before them is dated by the oldest.
const VERSIONS: usize = 1000;

pub struct ProjectRepo<'a>(pub &'a Path);

/// How one commit stands to another.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Descent {
    Same,
    Later,
    /// The other is a descendant, or is not in this clone.
    Behind,
    Diverged,
}

pub struct TreeEntry {
    pub blob: String,
    pub is_symlink: bool,
}

impl ProjectRepo<'_> {
    fn git(&self, args: &[&str]) -> Command {
        let mut git = git::command(self.0);
        // A partial clone would fetch what it lacks.
        git.env("GIT_NO_LAZY_FETCH", "1").arg("--literal-pathspecs").args(args);
        git
    }

    fn run(&self, args: &[&str]) -> Result<String> {
        git::output(&mut self.git(args))
    }

    /// None before the first commit.
    pub fn head(&self) -> Result<Option<String>> {
        let head = self.run(&["rev-list", "-n1", "--ignore-missing", "HEAD", "--"])?;
        Ok(Some(head).filter(|head| !head.is_empty()))
    }

    /// The tip of the default branch: here, or as last fetched if that is further.
    pub fn default_tip(&self) -> Result<Option<String>> {
        let named =
            self.run(&["symbolic-ref", "-q", "refs/remotes/origin/HEAD"]).unwrap_or_default();
        for name in named
            .strip_prefix("refs/remotes/origin/")
            .into_iter()
            .chain(["main", "master", "trunk"])
        {
            let tip = |folder| {
                self.run(&["rev-parse", "-q", "--verify", &format!("refs/{folder}/{name}")]).ok()
            };
            match (tip("heads"), tip("remotes/origin")) {
                (Some(here), Some(fetched)) if self.descent(&fetched, &here) == Descent::Later => {
                    return Ok(Some(fetched));
                }
                (None, None) => {}
                (here, fetched) => return Ok(here.or(fetched)),
            }
        }
        self.head()
    }

    pub fn descent(&self, commit: &str, other: &str) -> Descent {
        // `other` comes from a ledger, which may be someone else's.
        let is_id = other.bytes().all(|byte| byte.is_ascii_hexdigit());
        if commit == other {
            return Descent::Same;
        }
        match is_id.then(|| self.run(&["merge-base", commit, other]).ok()).flatten() {
            Some(base) if base == other => Descent::Later,
            Some(base) if base != commit => Descent::Diverged,
            _ => Descent::Behind,
        }
    }

    pub fn tree(&self, commit: &str) -> Result<HashMap<String, TreeEntry>> {
        let entry = |line: &str| {
            let (about, path) = line.split_once('\t')?;
            let blob = about.split_once(" blob ")?.1.to_owned();
            Some((path.to_owned(), TreeEntry { blob, is_symlink: about.starts_with("12") }))
        };
        Ok(self.run(&["ls-tree", "-r", "-z", commit])?.split('\0').filter_map(entry).collect())
    }

    /// The blobs that `paths` have had up to `commit`, each with when it was written.
    pub fn versions(&self, commit: &str, paths: &[&str]) -> Result<Vec<(Timestamp, String)>> {
        let limit = format!("-n{VERSIONS}");
        let flags = [
            "--format=%at",
            "--raw",
            "--root",
            "--no-abbrev",
            "--no-renames",
            "--no-show-signature",
        ];
        let log = self.run(&[&["log", &limit], &flags[..], &[commit, "--"], paths].concat())?;
        let (mut versions, mut at) = (Vec::new(), Timestamp::UNIX_EPOCH);
        for line in log.lines() {
            match (line.parse().map(Timestamp::from_second), line.split(' ').nth(3)) {
                (Ok(Ok(time)), _) => at = time,
                (_, Some(blob)) => versions.push((at, blob.to_owned())),
                _ => {}
            }
        }
        Ok(versions)
    }

    /// The content of each blob, or None if this clone lacks it.
    pub fn blobs(&self, ids: &[&str]) -> Result<Vec<Option<Vec<u8>>>> {
        let read = || {
            let mut request = tempfile::tempfile()?;
            ids.iter().try_for_each(|id| writeln!(request, "{id}"))?;
            request.rewind()?;
            let output = self.git(&["cat-file", "--batch"]).stdin(request).output()?.stdout;
            let (mut rest, mut blobs) = (output.as_slice(), Vec::new());
            for _ in ids {
                let mut header = String::new();
                rest.read_line(&mut header)?;
                let size = header.trim_end().rsplit(' ').next().and_then(|size| size.parse().ok());
                let mut blob = size.map(|size: usize| vec![0; size]);
                if let Some(blob) = &mut blob {
                    rest.read_exact(blob)?;
                    rest.skip_until(b'\n')?;
                }
                blobs.push(blob);
            }
            std::io::Result::Ok(blobs)
        };
        read().at(self.0)
    }
}
