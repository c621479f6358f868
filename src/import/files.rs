//! Finds the files to import, and hands each to the importer that recognises it.

use std::fs;
use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

use walkdir::WalkDir;

use super::{IMPORTERS, Input, Problem, Reading, Settings};
use crate::error::{At, Result};
use crate::format::text;
use crate::store::disk;

/// How much of a file is looked at to tell its source.
const HEAD: u64 = 64 << 10;

pub(super) struct Found {
    pub path: PathBuf,
    pub size: u64,
    /// Changes whenever the file does.
    pub stamp: String,
    /// Whether the user named this file itself, rather than a folder above it.
    pub is_named: bool,
}

/// The agents' own folders that exist on this machine.
pub fn usual_folders() -> Vec<PathBuf> {
    let folders = IMPORTERS.iter().flat_map(|importer| importer.usual_folders());
    folders.filter(|folder| folder.exists()).collect()
}

/// Every file at or under `paths`, once and in order. A path that is missing is an error.
pub(super) fn find(paths: &[PathBuf], problems: &mut Vec<Problem>) -> Result<Vec<Found>> {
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
                    let modified = metadata
                        .modified()
                        .ok()
                        .and_then(|time| time.duration_since(UNIX_EPOCH).ok());
                    files.push(Found {
                        size: metadata.len(),
                        stamp: format!(
                            "{}@{}",
                            metadata.len(),
                            modified.unwrap_or_default().as_nanos()
                        ),
                        is_named: entry.depth() == 0,
                        path: entry.into_path(),
                    });
                }
                Ok(_) => {}
                Err(error) => {
                    let cause =
                        error.io_error().map_or_else(|| error.to_string(), ToString::to_string);
                    problems.push(Problem::new(error.path().unwrap_or(path), None, cause));
                }
            }
        }
    }
    files.sort_by(|a, b| (a.path.as_os_str(), b.is_named).cmp(&(b.path.as_os_str(), a.is_named)));
    files.dedup_by(|a, b| a.path == b.path);
    Ok(files)
}

/// What the file holds, or None if it is of no known source.
pub(super) fn read(path: &Path, settings: &Settings) -> io::Result<Option<Reading>> {
    let (head, mut text) = open(path)?;
    let mut reading = Reading::default();
    if head.trim().is_empty() {
        return Ok(Some(reading));
    }
    let Some(importer) = IMPORTERS.iter().find(|importer| importer.recognises(path, &head)) else {
        return Ok(None);
    };
    let fault = importer.read(Input { path, text: &mut text, settings }, &mut reading).err();
    reading.problems.extend(fault);
    Ok(Some(reading))
}

fn open(path: &Path) -> io::Result<(String, Box<dyn BufRead>)> {
    let mut file = fs::File::open(path)?;
    let mut head = Vec::new();
    file.by_ref().take(HEAD).read_to_end(&mut head)?;
    if text::utf16_order(&head).is_some() {
        file.read_to_end(&mut head)?;
        let text = text::decode(&head).map_err(io::Error::other)?.into_owned();
        let head = text[..text.floor_char_boundary(HEAD as usize)].to_owned();
        return Ok((head, Box::new(Cursor::new(text))));
    }
    if head.starts_with("\u{feff}".as_bytes()) {
        head.drain(..3);
    }
    let start = String::from_utf8_lossy(&head).into_owned();
    Ok((start, Box::new(BufReader::with_capacity(1 << 16, Cursor::new(head).chain(file)))))
}

/// The last two names of `path`: they tell the file apart, and are the same on every machine.
pub(super) fn short_name(path: &Path) -> String {
    let mut names: Vec<_> = path.iter().rev().take(2).map(|name| name.to_string_lossy()).collect();
    names.reverse();
    names.join("/")
}
