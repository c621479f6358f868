//! Finds the files to import.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

use jiff::Timestamp;
use serde::Serialize;
use walkdir::WalkDir;

use super::IMPORTERS;
use crate::clock;
use crate::error::{At, Result};
use crate::store::disk;

pub struct Found {
    pub path: PathBuf,
    pub size: u64,
    /// Changes whenever the file does.
    pub stamp: String,
    /// Whether the user named this file itself, rather than a folder above it.
    pub is_named: bool,
}

/// Something that could not be read, while the rest was.
#[derive(Debug, Serialize)]
pub struct FileDiagnostic {
    pub file: String,
    pub line: Option<usize>,
    pub message: String,
}

impl FileDiagnostic {
    pub fn new(file: &Path, line: Option<usize>, message: impl ToString) -> Self {
        Self { file: file.display().to_string(), line, message: message.to_string() }
    }
}

/// The agents' own folders that exist on this machine.
pub fn usual_folders() -> Vec<PathBuf> {
    let folders = IMPORTERS.iter().flat_map(|importer| importer.usual_folders());
    folders.filter(|folder| folder.exists()).collect()
}

/// Every file at or under `paths`, once and in order. A path that is missing is an error.
pub fn find(paths: &[PathBuf], problems: &mut Vec<FileDiagnostic>) -> Result<Vec<Found>> {
    let mut files = Vec::new();
    for path in paths {
        let is_wanted = |entry: &walkdir::DirEntry| {
            entry.depth() == 0
                || !matches!(entry.file_name().to_str(), Some(".git" | ".heeded" | "node_modules"))
        };
        let walk = WalkDir::new(disk::canonical(path).at(path)?).follow_links(true);
        for entry in walk.into_iter().filter_entry(is_wanted) {
            match entry.and_then(|entry| Ok((entry.metadata()?, entry))) {
                Ok((metadata, entry)) if metadata.is_file() => {
                    // What a database's owner has just written is only in its log.
                    let name = entry.file_name().to_string_lossy();
                    let log = name
                        .ends_with("db")
                        .then(|| entry.path().with_file_name(format!("{name}-wal")));
                    let log = log.and_then(|log| log.metadata().ok());
                    files.push(Found {
                        size: metadata.len(),
                        stamp: [&metadata]
                            .into_iter()
                            .chain(&log)
                            .map(stamp)
                            .collect::<Vec<_>>()
                            .join(" "),
                        is_named: entry.depth() == 0,
                        path: entry.into_path(),
                    });
                }
                Ok(_) => {}
                Err(error) => {
                    let cause =
                        error.io_error().map_or_else(|| error.to_string(), ToString::to_string);
                    problems.push(FileDiagnostic::new(error.path().unwrap_or(path), None, cause));
                }
            }
        }
    }
    files.sort_by(|a, b| (a.path.as_os_str(), b.is_named).cmp(&(b.path.as_os_str(), a.is_named)));
    files.dedup_by(|a, b| a.path == b.path);
    // The prompt history comes after the transcripts that make most of it needless.
    files.sort_by_key(|file| file.path.ends_with("history.jsonl"));
    Ok(files)
}

fn stamp(file: &fs::Metadata) -> String {
    let modified = file.modified().ok().and_then(|time| time.duration_since(UNIX_EPOCH).ok());
    format!("{}@{}", file.len(), modified.unwrap_or_default().as_nanos())
}

/// When a file was last saved, which is the best guess at the time of undated words in it.
pub fn modified(path: &Path) -> Timestamp {
    let saved = fs::metadata(path).and_then(|metadata| metadata.modified()).ok();
    let saved = saved
        .and_then(|time| Timestamp::from_second(Timestamp::try_from(time).ok()?.as_second()).ok());
    saved.unwrap_or_else(clock::now)
}

/// A file's name up to its first extension, so that compressing it changes nothing.
pub(super) fn stem(path: &Path) -> String {
    path.file_prefix().unwrap_or_default().to_string_lossy().into_owned()
}

/// The last two names of `path`: they tell the file apart, and are the same on every machine.
pub(super) fn short_name(path: &Path) -> String {
    let mut names: Vec<_> = path.iter().rev().take(2).map(|name| name.to_string_lossy()).collect();
    names.reverse();
    names.join("/")
}
