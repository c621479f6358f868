//! Brings the index to a snapshot by applying the difference between two trees.

use std::path::PathBuf;
use std::sync::mpsc::sync_channel;

use rusqlite::{Connection, TransactionBehavior};

use super::file::{self, Content};
use super::{Index, derive, row};
use crate::error::{At, Error, Result};
use crate::format::{Fault, layout};
use crate::store::{Blobs, Difference, ObjectId, Snapshot, Store};

/// Where the new content of a path is.
enum Source {
    Removed,
    Symlink,
    Blob(ObjectId),
    Staged(PathBuf),
}

impl Index {
    /// The tree of the ledger's folder that the index mirrors.
    pub fn tree(&self) -> Result<Option<ObjectId>> {
        indexed_tree(&self.db)
    }

    /// `target` is asked again once the index is locked, so that a slow process never takes it back.
    pub fn catch_up(
        &mut self,
        store: &Store,
        target: impl Fn() -> Result<Snapshot>,
    ) -> Result<Snapshot> {
        let snapshot = target()?;
        if self.tree()? == snapshot.tree {
            return Ok(snapshot);
        }
        if let Some(tree) = self.tree()?
            && !store.has_object(tree)
        {
            self.reset()?;
        }
        // A log would have every page of a first build written twice, and nobody can want to read an
        // empty index meanwhile. SQLite refuses the switch while another process has the file open.
        let is_empty = self.count("SELECT EXISTS (SELECT 1 FROM _prompts)", ())? == 0;
        let set_journal = |db: &Connection, mode| _ = db.pragma_update(None, "journal_mode", mode);
        if is_empty {
            set_journal(&self.db, "DELETE");
        }
        let caught_up = self.apply_difference(store, target);
        set_journal(&self.db, "WAL");
        caught_up
    }

    fn apply_difference(
        &mut self,
        store: &Store,
        target: impl Fn() -> Result<Snapshot>,
    ) -> Result<Snapshot> {
        let diff = |from, to: &Snapshot| store.diff(from, to.tree, &layout::TOP_LEVEL);
        let tx = self.db.transaction_with_behavior(TransactionBehavior::Immediate)?;
        let snapshot = target()?;
        let files = diff(indexed_tree(&tx)?, &snapshot)?.into_iter().map(
            |Difference { path, after, is_symlink, .. }| {
                let source = after.map_or(Source::Removed, |id| {
                    if is_symlink { Source::Symlink } else { Source::Blob(id) }
                });
                (path, source)
            },
        );
        apply(&tx, &store.blobs(), files.collect())?;
        let tree = snapshot.tree.map(|tree| tree.to_string());
        tx.execute("INSERT OR REPLACE INTO _meta VALUES ('tree', ?1)", [tree])?;
        tx.commit()?;
        Ok(snapshot)
    }

    /// Applies a transaction that is not committed. Only a scratch index may be given one.
    pub fn apply_staged(
        &mut self,
        store: &Store,
        base: &Snapshot,
        edits: Vec<(String, Option<PathBuf>)>,
    ) -> Result<()> {
        debug_assert!(self.path.is_none());
        self.catch_up(store, || Ok(*base))?;
        let tx = self.db.transaction()?;
        let files = edits
            .into_iter()
            .map(|(path, file)| (path, file.map_or(Source::Removed, Source::Staged)));
        apply(&tx, &store.blobs(), files.collect())?;
        Ok(tx.commit()?)
    }
}

fn indexed_tree(db: &Connection) -> Result<Option<ObjectId>> {
    let trees: Vec<Option<String>> =
        row::all(db, "SELECT value FROM _meta WHERE key = 'tree'", ())?;
    Ok(trees.into_iter().flatten().find_map(|tree| tree.parse().ok()))
}

fn apply(db: &Connection, blobs: &Blobs, mut files: Vec<(String, Source)>) -> Result<()> {
    files.retain(|(path, _)| file::is_indexed(path));
    let mut work = derive::begin(db)?;
    for (path, _) in &files {
        file::remove(db, path, &mut work)?;
    }
    files.retain(|(_, source)| !matches!(source, Source::Removed));

    let parse = |(path, source): &(String, Source)| -> Result<Result<Content, Fault>> {
        match source {
            Source::Blob(id) => file::parse(path, &blobs.read(*id)?),
            Source::Staged(staged) => file::parse(path, &std::fs::read(staged).at(staged)?),
            _ => Ok(Err(Fault::new(1, "a symbolic link is never followed"))),
        }
    };
    if files.len() < 3 {
        files.iter().try_for_each(|file| file::insert(db, &file.0, parse(file)?, &mut work))?;
    } else {
        // Each worker takes every nth file, so that rows arrive in order and few wait in memory.
        let workers = std::thread::available_parallelism().map_or(1, usize::from).min(8);
        std::thread::scope(|scope| {
            let (files, parse) = (&files, &parse);
            let spawn = |first| {
                let (sender, receiver) = sync_channel(2);
                scope.spawn(move || {
                    files
                        .iter()
                        .skip(first)
                        .step_by(workers)
                        .all(|file| sender.send(parse(file)).is_ok())
                });
                receiver
            };
            let receivers: Vec<_> = (0..workers).map(spawn).collect();
            files.iter().zip(receivers.iter().cycle()).try_for_each(|((path, _), receiver)| {
                let content = receiver
                    .recv()
                    .map_err(|_| Error::Invalid(format!("{path} could not be read")))?;
                file::insert(db, path, content?, &mut work)
            })
        })?;
    }
    derive::finish(db, &work)
}
