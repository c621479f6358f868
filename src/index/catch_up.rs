//! Brings the index to a snapshot by applying the difference between two trees.

use std::path::PathBuf;
use std::sync::mpsc::sync_channel;

use rusqlite::Connection;

use super::file::{self, Content};
use super::open::{BUILDING_CACHE, READING_CACHE, set_cache};
use super::{Index, derive};
use crate::error::{At, Error, Result};
use crate::format::{Diagnostic, layout};
use crate::store::{Blobs, Difference, ObjectId, Snapshot, Store};

/// Where the new content of a path is.
enum Source {
    Removed,
    Symlink,
    Blob(ObjectId),
    Staged(PathBuf),
}

/// The files that lead from one tree to another. It needs no [`Store`], so any thread can take it.
pub struct Step {
    from: Option<ObjectId>,
    to: Option<ObjectId>,
    blobs: Blobs,
    files: Vec<(String, Source)>,
}

impl Step {
    pub fn new(store: &Store, from: Option<ObjectId>, to: &Snapshot) -> Result<Self> {
        let file = |Difference { path, after, is_symlink, .. }| match after {
            None => (path, Source::Removed),
            Some(_) if is_symlink => (path, Source::Symlink),
            Some(id) => (path, Source::Blob(id)),
        };
        let files = store.diff(from, to.tree, &layout::TOP_LEVEL)?.into_iter().map(file).collect();
        Ok(Self { from, to: to.tree, blobs: store.blobs(), files })
    }
}

impl Index {
    /// The tree of the ledger's folder that the index mirrors.
    pub fn tree(&self) -> Result<Option<ObjectId>> {
        let tree: Option<Option<String>> =
            self.row("SELECT value FROM _meta WHERE key = 'tree'", ())?;
        Ok(tree.flatten().and_then(|tree| tree.parse().ok()))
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
        let caught_up = self.begin_step().and_then(|()| {
            let snapshot = target()?;
            self.apply_step(Step::new(store, self.tree()?, &snapshot)?)?;
            Ok(snapshot)
        });
        self.end_step(caught_up.is_ok())?;
        caught_up
    }

    /// Takes `step` on another thread while `publish` runs, and keeps it if that says true.
    /// A step that fails is left for the next catch-up.
    pub fn step_beside<T>(&mut self, step: Step, publish: impl FnOnce() -> (T, bool)) -> T {
        let (is_applied, (outcome, is_published)) = std::thread::scope(|scope| {
            let index = &mut *self;
            let applied =
                scope.spawn(move || index.begin_step().and_then(|()| index.apply_step(step)));
            let published = publish();
            (matches!(applied.join(), Ok(Ok(()))), published)
        });
        _ = self.end_step(is_applied && is_published);
        outcome
    }

    fn begin_step(&self) -> Result<()> {
        // A log would have every page of a first build written twice, and nobody can want to read an
        // empty index meanwhile. SQLite refuses the switch while another process has the file open.
        if self.count("SELECT EXISTS (SELECT 1 FROM _prompts)", ())? == 0 {
            _ = self.db.pragma_update(None, "journal_mode", "DELETE");
        }
        if self.path.is_some() {
            set_cache(&self.db, BUILDING_CACHE);
        }
        Ok(self.db.execute_batch("BEGIN IMMEDIATE")?)
    }

    fn apply_step(&self, Step { from, to, blobs, files }: Step) -> Result<()> {
        if self.tree()? != from {
            return Err(Error::IndexBehind);
        }
        apply(&self.db, &blobs, files, false)?;
        let tree = to.map(|tree| tree.to_string());
        self.db.execute("INSERT OR REPLACE INTO _meta VALUES ('tree', ?1)", [tree])?;
        Ok(())
    }

    fn end_step(&self, keep: bool) -> Result<()> {
        let kept = if keep { self.db.execute_batch("COMMIT") } else { Ok(()) };
        if !self.db.is_autocommit() {
            _ = self.db.execute_batch("ROLLBACK");
        }
        _ = self.db.pragma_update(None, "journal_mode", "WAL");
        set_cache(&self.db, READING_CACHE);
        Ok(kept?)
    }

    /// Lets `read` see the index with the `edits` of a transaction on `base`, and then takes them back.
    pub fn suppose<T>(
        &self,
        store: &Store,
        base: &Snapshot,
        edits: Vec<(String, Option<PathBuf>)>,
        read: impl FnOnce(&Self) -> Result<T>,
    ) -> Result<T> {
        let files = edits
            .into_iter()
            .map(|(path, file)| (path, file.map_or(Source::Removed, Source::Staged)));
        let seen = self.begin_step().and_then(|()| {
            if self.tree()? != base.tree {
                self.apply_step(Step::new(store, self.tree()?, base)?)?;
            }
            apply(&self.db, &store.blobs(), files.collect(), true)?;
            read(self)
        });
        self.end_step(false)?;
        seen
    }
}

fn apply(
    db: &Connection,
    blobs: &Blobs,
    mut files: Vec<(String, Source)>,
    is_supposed: bool,
) -> Result<()> {
    files.retain(|(path, _)| file::is_indexed(path));
    let mut work = derive::begin(db, is_supposed)?;
    for (path, _) in &files {
        file::remove(db, path, &mut work)?;
    }
    files.retain(|(_, source)| !matches!(source, Source::Removed));

    let parse = |(path, source): &(String, Source)| -> Result<Result<Content, Diagnostic>> {
        match source {
            Source::Blob(id) => file::parse(path, &blobs.read(*id)?),
            Source::Staged(staged) => file::parse(path, &std::fs::read(staged).at(staged)?),
            _ => Ok(Err(Diagnostic::new(1, "a symbolic link is never followed"))),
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
                let content = receiver.recv().expect("a worker ends early only by a panic");
                file::insert(db, path, content?, &mut work)
            })
        })?;
    }
    derive::finish(db, &work)
}
