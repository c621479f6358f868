//! A change to a text file that belongs to someone else: planned, shown, then made in one step.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use crate::error::{At, Error, Result};
use crate::store::disk;

/// `None` on either side means that the file does not exist.
#[derive(Clone, Debug, PartialEq)]
pub struct Edit {
    pub path: PathBuf,
    pub before: Option<String>,
    pub after: Option<String>,
}

impl Edit {
    /// An edit that changes nothing yet.
    pub fn of(path: &Path) -> Result<Self> {
        let before = read(path)?;
        Ok(Self { path: path.to_owned(), after: before.clone(), before })
    }

    pub fn text(&self) -> &str {
        self.after.as_deref().unwrap_or_default()
    }

    pub fn changes_anything(&self) -> bool {
        self.before != self.after
    }

    pub fn diff(&self) -> String {
        let side = |text: &Option<String>| match text {
            Some(text) => (self.path.display().to_string(), text.replace("\r\n", "\n")),
            None => ("/dev/null".to_owned(), String::new()),
        };
        let ((old_name, old), (new_name, new)) = (side(&self.before), side(&self.after));
        similar::TextDiff::from_lines(&old, &new)
            .unified_diff()
            .context_radius(2)
            .missing_newline_hint(false)
            .header(&old_name, &new_name)
            .to_string()
    }

    pub fn apply(&self) -> Result<()> {
        if !self.changes_anything() {
            return Ok(());
        }
        // A running agent rewrites its own settings.
        if read(&self.path)? != self.before {
            return Err(unreadable(&self.path, "it changed meanwhile"));
        }
        match &self.after {
            Some(text) => replace(&self.path, text),
            None => fs::remove_file(&self.path),
        }
        .at(&self.path)
    }
}

fn read(path: &Path) -> Result<Option<String>> {
    let decode = |bytes| {
        let text = String::from_utf8(bytes).ok().filter(|text| !text.contains('\0'));
        text.ok_or_else(|| unreadable(path, "it is not UTF-8 text"))
    };
    disk::if_present(fs::read(path)).at(path)?.map(decode).transpose()
}

pub fn unreadable(path: &Path, reason: impl ToString) -> Error {
    Error::NotEdited { path: path.to_owned(), reason: reason.to_string() }
}

/// Writes through a symlink and keeps the file's mode: settings often live in a dotfiles repository.
fn replace(path: &Path, text: &str) -> io::Result<()> {
    let Ok(target) = fs::canonicalize(path) else {
        fs::create_dir_all(path.parent().unwrap_or(path))?;
        return fs::write(path, text);
    };
    if fs::metadata(&target)?.permissions().readonly() {
        return Err(io::Error::new(ErrorKind::PermissionDenied, "the file is read-only"));
    }
    disk::replace(&target, text.as_bytes())
}

/// The line ending that most of `text` uses.
pub fn newline_of(text: &str) -> &'static str {
    if text.matches("\r\n").count() * 2 > text.matches('\n').count() { "\r\n" } else { "\n" }
}

/// `text` as its byte order mark, if it has one, and the rest.
pub fn split_bom(text: &str) -> (&str, &str) {
    text.split_at(text.len() - text.trim_start_matches('\u{feff}').len())
}
