//! Taking candidates from what agents wrote.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::bytes::Regex;
use serde::Serialize;
use walkdir::WalkDir;

use super::add::Adder;
use super::blocks::blocks;
use super::queue::Skipped;
use super::transcript::{self, Piece};
use crate::error::{At, Result};
use crate::ledger::{Ledger, Written};
use crate::ops::import::is_excluded;
use crate::record::Candidate;
use crate::record::text::{count, excerpt};
use crate::store::{Message, Transaction};

#[derive(Debug, Default, Serialize)]
pub struct Harvest {
    /// The paths of the new candidates.
    pub added: Vec<String>,
    /// Blocks that had been taken before.
    pub known: usize,
    /// Blocks from projects that the ledger excludes.
    pub excluded: usize,
    pub skipped: Vec<Skipped>,
    #[serde(skip)]
    found: Vec<Found>,
}

#[derive(Debug)]
struct Found {
    source: String,
    /// Where the agent was working, if its transcript says.
    cwd: Option<String>,
    candidate: Candidate,
}

/// Takes the blocks in files, folders and `-`. Each starts out as a copy of `template`.
pub fn harvest(
    ledger: &mut Ledger,
    paths: &[PathBuf],
    template: &Candidate,
) -> Result<Written<Harvest>> {
    let found = read_all(paths, template)?;
    ledger.write(|ledger, tx| add_all(ledger, tx, found))
}

fn read_all(paths: &[PathBuf], template: &Candidate) -> Result<Harvest> {
    let mut harvest = Harvest::default();
    for path in paths {
        if path == Path::new("-") {
            harvest.read("standard input", std::io::stdin().lock(), template);
            continue;
        }
        let is_folder = path.metadata().at(path)?.is_dir();
        let walk = WalkDir::new(path).sort_by_file_name().into_iter();
        for entry in walk.filter_entry(|entry| entry.file_name() != ".git") {
            let file = match entry {
                Ok(entry) if is_folder && !could_be_output(entry.path()) => continue,
                Ok(entry) => entry.into_path(),
                Err(error) => {
                    harvest.skip(&path.display().to_string(), error);
                    continue;
                }
            };
            let name = file.display().to_string();
            match File::open(&file) {
                Ok(open) => harvest.read(&name, BufReader::new(open), template),
                Err(error) => harvest.skip(&name, error),
            }
        }
    }
    Ok(harvest)
}

/// Adds what was found, each block once however often it is seen.
fn add_all(ledger: &Ledger, tx: &Transaction, mut harvest: Harvest) -> Result<Harvest> {
    let mut adder = Adder::new(ledger)?;
    for Found { source, cwd, candidate } in std::mem::take(&mut harvest.found) {
        if cwd.as_deref().map_or(Ok(false), |cwd| is_excluded(ledger, cwd))? {
            harvest.excluded += 1;
            continue;
        }
        let trigger = excerpt(&candidate.trigger, 60);
        match Adder::prepare(candidate) {
            Ok(candidate) => match adder.add(tx, &candidate)? {
                added if added.is_new => harvest.added.push(added.path),
                _ => harvest.known += 1,
            },
            Err(why) => harvest.skip(&source, format!("the block {trigger:?}: {why}")),
        }
    }
    let subject = format!("Harvest {}", count(harvest.added.len(), "candidate"));
    tx.describe(Message::new("candidate harvest", subject));
    Ok(harvest)
}

impl Harvest {
    fn read(&mut self, source: &str, reader: impl BufRead, template: &Candidate) {
        static HINT: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new("(?i-u)skill([ _-]|\\xC2\\xA0)candidate").expect("a valid regex")
        });
        let mut cwd = None;
        let read = transcript::scan(reader, &HINT, |piece| {
            let (messages, at) = match piece {
                Piece::Broken => {
                    return self.skip(source, "a record with a block is not valid JSON");
                }
                Piece::Text(text) => (vec![text], None),
                Piece::Record(record) => {
                    let named = record["cwd"].as_str().or(record["payload"]["cwd"].as_str());
                    cwd = named.map(str::to_owned).or(cwd.take());
                    (transcript::agent_words(record), transcript::time(record))
                }
            };
            for block in messages.into_iter().flat_map(blocks) {
                let candidate = Candidate {
                    kind: block.kind,
                    trigger: block.trigger,
                    body: block.body,
                    created_at: at.unwrap_or(template.created_at),
                    ..template.clone()
                };
                self.found.push(Found { source: source.to_owned(), cwd: cwd.clone(), candidate });
            }
        });
        if let Err(error) = read {
            self.skip(source, error);
        }
    }

    fn skip(&mut self, file: &str, reason: impl ToString) {
        self.skipped.push(Skipped::new(file, reason));
    }
}

fn could_be_output(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
    path.is_file()
        && ["jsonl", "json", "md", "txt", "log", "out"].iter().any(|known| extension == *known)
}
