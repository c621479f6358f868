//! What waits in `candidates/`, committed or only saved there.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::{DROPPED, PROCESSED, WAITING};
use crate::clock;
use crate::error::{BadCandidate, Error, Result};
use crate::format::skill::Queued;
use crate::format::{secret, skill, text};
use crate::ledger::{Ledger, View};
use crate::store::Transaction;

#[derive(Clone, Debug, Serialize)]
pub struct Skipped {
    pub file: String,
    pub reason: String,
}

impl Skipped {
    pub fn new(file: impl ToString, reason: impl ToString) -> Self {
        Self { file: file.to_string(), reason: reason.to_string() }
    }
}

#[derive(Debug, Default)]
pub struct Queue {
    /// Oldest first.
    pub waiting: Vec<Queued>,
    /// Files that cannot go to the librarian. They stay where they are.
    pub skipped: Vec<Skipped>,
    /// The paths and bytes of those in `waiting` that are not committed yet.
    saved: BTreeMap<String, Vec<u8>>,
}

impl Queue {
    /// Adds the files that were saved into `candidates/` to `tx`, and returns how many.
    pub fn collect_saved(&mut self, tx: &Transaction) -> Result<usize> {
        let collected = self.saved.len();
        for (path, bytes) in std::mem::take(&mut self.saved) {
            tx.write(&path, &without_secrets(&bytes))?;
            tx.adopt(&path, bytes);
        }
        tx.count(collected);
        Ok(collected)
    }

    pub fn is_committed(&self, file: &str) -> bool {
        !self.saved.contains_key(&format!("{WAITING}/{file}"))
    }
}

pub fn queue(ledger: &Ledger) -> Result<Queue> {
    let store = ledger.store();
    let committed = BTreeSet::from_iter(store.list(ledger.snapshot(), WAITING)?);
    let mut on_disk = match ledger.view() {
        View::At(_) => BTreeSet::new(),
        _ => BTreeSet::from_iter(store.uncommitted(&[WAITING])?),
    };
    if ledger.branch().is_some() {
        // A branch takes new files from the checkout, and is not held up by edits there.
        let at_head = store.list(&store.head()?, WAITING)?;
        on_disk.retain(|path| !at_head.contains(path) && !committed.contains(path));
    }
    let filed = match on_disk.is_empty() {
        true => Vec::new(),
        false => store.diff(None, ledger.snapshot().tree, &[PROCESSED, DROPPED])?,
    };
    let now = clock::now();
    let mut queue = Queue::default();
    for path in committed.union(&on_disk) {
        let file = path.strip_prefix("candidates/").unwrap_or(path).to_owned();
        if file.split('/').any(|name| name.starts_with('.')) || file == "README.md" {
            continue;
        }
        let on_disk_only = !committed.contains(path);
        let found = store.dir().join(path).symlink_metadata().ok();
        let saved_at = found.as_ref().and_then(|found| found.modified().ok()?.try_into().ok());
        let bytes = if !is_markdown(&file) {
            Err(BadCandidate::NotMarkdown)
        } else if on_disk_only
            && found.is_some_and(|f| {
                !f.is_symlink() && (!f.is_file() || f.len() > skill::LARGEST_CANDIDATE_FILE)
            })
        {
            Err(BadCandidate::FileTooLarge)
        } else if on_disk_only {
            readable(store.read_uncommitted(path))
        } else if on_disk.contains(path) {
            Err(BadCandidate::Edited)
        } else {
            readable(ledger.read(path))
        };
        let read = bytes.and_then(|bytes| {
            Ok((skill::decode_candidate(&bytes, saved_at.unwrap_or(now))?, bytes))
        });
        let (candidate, bytes) = match read {
            Ok(read) => read,
            Err(reason) => {
                queue.skipped.push(Skipped::new(file, reason));
                continue;
            }
        };
        if on_disk_only {
            let mut namesakes =
                filed.iter().filter(|other| other.path.ends_with(&format!("/{file}")));
            let clean = without_secrets(&bytes);
            // A run on a branch decides a saved file and must leave it in the checkout.
            if let Some(other) = namesakes.find(|other| {
                other.after.is_some_and(|id| store.blob(id).is_ok_and(|b| b == clean))
            }) {
                if ledger.branch().is_none() {
                    queue
                        .skipped
                        .push(Skipped::new(file, BadCandidate::CopyOf(other.path.clone())));
                }
                continue;
            }
            queue.saved.insert(path.clone(), bytes);
        }
        queue.waiting.push(Queued { file, candidate });
    }
    queue.waiting.sort_by_key(|queued| queued.candidate.created_at);
    Ok(queue)
}

fn without_secrets(bytes: &[u8]) -> Vec<u8> {
    match text::decode(bytes) {
        Ok(text) if !secret::find(&text).is_empty() => secret::redact(&text).into_owned().into(),
        _ => bytes.to_vec(),
    }
}

fn readable(read: Result<Option<Vec<u8>>>) -> Result<Vec<u8>, BadCandidate> {
    match read {
        Ok(bytes) => bytes.ok_or_else(|| BadCandidate::Unreadable("it is gone".to_owned())),
        Err(Error::UnsafePath(_)) => Err(BadCandidate::Symlink),
        Err(Error::Io { source, .. }) => Err(BadCandidate::Unreadable(source.to_string())),
        Err(other) => Err(BadCandidate::Unreadable(other.to_string())),
    }
}

fn is_markdown(file: &str) -> bool {
    let extension = file.rsplit_once('.').map_or("", |(_, extension)| extension);
    ["md", "markdown"].iter().any(|known| extension.eq_ignore_ascii_case(known))
}
