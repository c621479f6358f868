//! Changes gather here, and are then published as one commit or dropped whole.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};

use jiff::Timestamp;
use rayon::prelude::*;

use super::{Lock, Snapshot, Store, disk};
use crate::error::{At, Error, Result};
use crate::format::versions::Rewrite;
use crate::format::{layout, records};
use crate::record::{Record, digest, text};

/// Bounds a file, so that a forge shows its diff and the index reads it in little memory.
const RECORDS_PER_FILE: usize = 1000;

/// Threads may add to one transaction together. Content waits on disk, not in memory, and nothing
/// enters git's objects before the commit: a dry run or a refusal leaves no words behind.
pub struct Transaction {
    pub(super) base: Snapshot,
    now: Timestamp,
    staging: PathBuf,
    staged: AtomicUsize,
    state: Mutex<State>,
}

#[derive(Default)]
pub(super) struct State {
    pub edits: BTreeMap<String, Edit>,
    pub message: Message,
    pub written: usize,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Edit {
    /// The staged file. None removes the path.
    pub content: Option<PathBuf>,
    pub executable: bool,
    /// Uncommitted bytes at the path that the operation has read, and so may replace.
    pub adopts: Option<Vec<u8>>,
    /// Makes the same change to uncommitted bytes at the path, which then stay uncommitted.
    pub carry: Option<Rewrite>,
}

/// A commit's message. Trailers are what `log` and `undo` read.
#[derive(Clone, Debug, Default)]
pub struct Message {
    subject: String,
    body: String,
    trailers: Vec<(&'static str, String)>,
}

impl Message {
    /// `operation` is the command's name. A subject holds counts and ids, never a person's words:
    /// those belong in files, where they can be reverted and purged.
    pub fn new(operation: &str, subject: impl AsRef<str>) -> Self {
        Self { subject: line(subject.as_ref()), ..Self::default() }.trailer("Operation", operation)
    }

    pub fn body(self, body: impl AsRef<str>) -> Self {
        Self { body: text::printable(body.as_ref().trim()), ..self }
    }

    /// Adds `Heeded-KEY: value`.
    pub fn trailer(mut self, key: &'static str, value: impl ToString) -> Self {
        self.trailers.push((key, line(&value.to_string())));
        self
    }

    pub(super) fn render(&self) -> String {
        let trailers: String =
            self.trailers.iter().map(|(key, value)| format!("Heeded-{key}: {value}\n")).collect();
        let parts = [&self.subject, &self.body, &trailers].map(String::as_str);
        let message = parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>();
        crate::format::secret::redact(&message.join("\n\n")).into_owned()
    }
}

fn line(text: &str) -> String {
    text::printable(&text::one_line(text))
}

impl Store {
    /// Starts a transaction on `base`.
    pub fn begin(&self, _: &Lock, base: Snapshot, now: Timestamp) -> Result<Transaction> {
        Transaction::new(self.private_dir().join("staged"), base, now)
    }
}

impl Transaction {
    fn new(staging: PathBuf, base: Snapshot, now: Timestamp) -> Result<Self> {
        disk::if_present(fs::remove_dir_all(&staging))
            .and_then(|_| fs::create_dir(&staging))
            .at(&staging)?;
        Ok(Self { base, now, staging, staged: AtomicUsize::new(0), state: Mutex::default() })
    }

    /// The time of every record and of the commit.
    pub fn now(&self) -> Timestamp {
        self.now
    }

    pub fn describe(&self, message: Message) {
        self.state().message = message;
    }

    /// Adds a write-once file of `records`, named after `slug` and its content.
    pub fn add<R: Record + Sync>(&self, slug: &str, records: &[R]) -> Result<()> {
        let add = |chunk: &[R]| {
            let text = records::encode(chunk);
            let (day, slug) = (self.now.strftime("%Y/%m/%d"), layout::slug(slug));
            let path = format!("ledger/{}/{day}/{slug}-{}.yaml", R::FOLDER, digest(&[&text]));
            self.write(&path, text.as_bytes())?;
            self.count(chunk.len());
            Ok(())
        };
        match records.len() {
            ..=RECORDS_PER_FILE => records.chunks(RECORDS_PER_FILE).try_for_each(add),
            _ => records.par_chunks(RECORDS_PER_FILE).try_for_each(add),
        }
    }

    /// Writes any other file, as it is: the caller replaces its secrets.
    pub fn write(&self, path: &str, bytes: &[u8]) -> Result<()> {
        let file = self.staging.join(self.staged.fetch_add(1, Relaxed).to_string());
        fs::write(&file, bytes).at(&file)?;
        self.edit(path, |edit| edit.content = Some(file))
    }

    pub fn write_executable(&self, path: &str, bytes: &[u8]) -> Result<()> {
        self.write(path, bytes)?;
        self.edit(path, |edit| edit.executable = true)
    }

    pub fn remove(&self, path: &str) -> Result<()> {
        self.edit(path, |edit| edit.content = None)
    }

    /// Lets an earlier write or removal of `path` replace the uncommitted bytes that were `seen` there.
    pub fn adopt(&self, path: &str, seen: Vec<u8>) {
        if let Some(edit) = self.state().edits.get_mut(path) {
            edit.adopts = Some(seen);
        }
    }

    /// Commits `rewrite` of `committed`. Uncommitted edits of `path` neither block that nor join it.
    pub fn rewrite(&self, path: &str, committed: &[u8], rewrite: Rewrite) -> Result<()> {
        let Some(bytes) = rewrite(committed) else { return Ok(()) };
        self.write(path, &bytes)?;
        self.edit(path, |edit| edit.carry = Some(rewrite))
    }

    /// The new content of `path`, if this transaction writes it.
    pub fn staged(&self, path: &str) -> Result<Option<Vec<u8>>> {
        let file = self.state().edits.get(path).and_then(|edit| edit.content.clone());
        file.map(|file| fs::read(&file).at(file)).transpose()
    }

    /// An empty transaction on the same base, for a commit that has to come first.
    pub fn prelude(&self) -> Result<Self> {
        Self::new(self.staging.join("prelude"), self.base, self.now)
    }

    /// Puts the edits on top of `base`, once a prelude is committed.
    pub fn rebase(&mut self, base: Snapshot) {
        self.base = base;
    }

    /// Counts records that were written other than by [`Self::add`].
    pub fn count(&self, records: usize) {
        self.state().written += records;
    }

    pub fn written(&self) -> usize {
        self.state().written
    }

    /// Each path that is touched, with the file that holds its new content unless it is removed.
    pub fn edits(&self) -> Vec<(String, Option<PathBuf>)> {
        self.state().edits.iter().map(|(path, edit)| (path.clone(), edit.content.clone())).collect()
    }

    fn edit(&self, path: &str, change: impl FnOnce(&mut Edit)) -> Result<()> {
        let is_safe = |name: &str| {
            let options = gix::validate::path::component::Options {
                protect_windows: cfg!(windows),
                ..Default::default()
            };
            !matches!(name, "." | "..")
                && gix::validate::path::component(name.into(), None, options).is_ok()
        };
        if !path.split('/').all(is_safe) {
            return Err(Error::UnsafePath(path.to_owned()));
        }
        change(self.state().edits.entry(path.to_owned()).or_default());
        Ok(())
    }

    pub(super) fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drop for Transaction {
    fn drop(&mut self) {
        // What this misses, the next writer clears.
        _ = fs::remove_dir_all(&self.staging);
    }
}
