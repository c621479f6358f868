//! Throwaway copies of a repository.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::error::{At, Result};
use crate::store::{disk, git};

pub struct Original {
    root: PathBuf,
    /// Where the commands run, below the root.
    inside: PathBuf,
    is_git: bool,
    with_ignored: bool,
}

impl Original {
    pub fn at(folder: &Path, with_ignored: bool) -> io::Result<Self> {
        let folder = disk::canonical(folder)?;
        let root = folder.ancestors().find(|above| above.join(".git").exists());
        let is_git = root.is_some();
        let root = root.unwrap_or(&folder).to_owned();
        Ok(Self {
            inside: folder.strip_prefix(&root).unwrap_or(Path::new("")).to_owned(),
            root,
            is_git,
            with_ignored,
        })
    }

    /// Copies the files as they are now, uncommitted work included, and returns where to run.
    ///
    /// The copy has the history in a repository of its own with no remote, so an agent that
    /// commits or pushes reaches nothing real.
    pub fn copy_to(&self, copy: &Path) -> Result<PathBuf> {
        if self.is_git {
            let clone = ["clone", "-q", "--shared", "--no-checkout", "."];
            git::output(git::command(&self.root).args(clone).arg(copy))?;
            let remotes = git::run(copy, ["remote"])?;
            for remote in remotes.lines() {
                git::run(copy, ["remote", "remove", remote])?;
            }
            git::run(copy, ["reset", "-q"])?;
        }
        if self.is_git && !self.with_ignored {
            let listing = ["ls-files", "-z", "--cached", "--others", "--exclude-standard"];
            for file in git::run(&self.root, listing)?.split_terminator('\0') {
                if self.root.join(file).symlink_metadata().is_ok() {
                    self.copy_tree(&self.root.join(file), copy).at(file)?;
                }
            }
        } else {
            self.copy_tree(&self.root, copy).at(&self.root)?;
        }
        fs::create_dir_all(copy.join(&self.inside)).at(copy)?;
        Ok(copy.join(&self.inside))
    }

    fn copy_tree(&self, from: &Path, copy: &Path) -> io::Result<()> {
        // The temporary folder may itself lie inside the original.
        let wanted = |entry: &walkdir::DirEntry| {
            entry.file_name() != ".git" && Some(entry.path()) != copy.parent()
        };
        for entry in WalkDir::new(from).follow_root_links(false).into_iter().filter_entry(wanted) {
            let entry = entry?;
            let to = copy.join(entry.path().strip_prefix(&self.root).map_err(io::Error::other)?);
            fs::create_dir_all(to.parent().unwrap_or(copy))?;
            if entry.file_type().is_dir() {
                fs::create_dir_all(&to)?;
            } else if entry.file_type().is_file() {
                fs::copy(entry.path(), &to)?;
            } else if entry.file_type().is_symlink() && to.symlink_metadata().is_err() {
                let target = fs::read_link(entry.path())?;
                let moved = target.strip_prefix(&self.root).map(|inside| copy.join(inside));
                link(&moved.unwrap_or(target), &to)?;
            }
        }
        Ok(())
    }
}

/// Clears `folder/relative` for writing. A link on the way may lead out of the copy, so it is
/// replaced by a copy of what it led to.
pub fn clear(folder: &Path, relative: &Path) -> io::Result<PathBuf> {
    let mut path = folder.to_owned();
    for part in relative.parent().unwrap_or(relative) {
        path.push(part);
        if path.is_symlink() {
            let target = path.canonicalize();
            fs::remove_file(&path)?;
            fs::create_dir(&path)?;
            for entry in target.and_then(fs::read_dir).into_iter().flatten() {
                let entry = entry?;
                link(&entry.path(), &path.join(entry.file_name()))?;
            }
        }
    }
    let path = folder.join(relative);
    if path.symlink_metadata().is_ok() {
        fs::remove_dir_all(&path)?;
    }
    Ok(path)
}

#[cfg(unix)]
fn link(target: &Path, at: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(target, at)
}

#[cfg(windows)]
fn link(target: &Path, at: &Path) -> io::Result<()> {
    if at.with_file_name(target).is_dir() {
        std::os::windows::fs::symlink_dir(target, at)
    } else {
        std::os::windows::fs::symlink_file(target, at)
    }
}
