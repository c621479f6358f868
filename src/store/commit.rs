//! Turns a transaction into git objects, and flushes them before any ref points at them.

use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;

use gix::objs::tree::EntryKind;
use gix::objs::{Kind, Write};
use rayon::prelude::*;

use super::disk::Flush;
use super::transaction::Edit;
use super::{ObjectId, Store, Transaction, git};
use crate::error::{At, Error, Result};

/// One path of a commit. Paths here are relative to the top of the repository.
pub(super) struct File {
    pub path: String,
    pub before: Option<ObjectId>,
    pub after: Option<ObjectId>,
    pub edit: Edit,
}

impl Store {
    /// Writes the transaction's blobs, and returns the files that it really changes.
    pub(super) fn write_blobs(&self, tx: &Transaction) -> Result<Vec<File>> {
        let mut files = Vec::new();
        for (path, edit) in tx.state().edits.clone() {
            let before = self.entry(tx.base.tree, &path)?.map(|(_, id)| id);
            files.push(File { path: format!("{}{path}", self.prefix), before, after: None, edit });
        }
        let (objects, hash) = (self.loose_objects(), self.repo.object_hash());
        let write = |file: &mut File| -> Result<()> {
            let Some(staged) = &file.edit.content else { return Ok(()) };
            let bytes = fs::read(staged).at(staged)?;
            // Writing a blob again would put a file that nobody flushes in place of a safe one.
            let is_same = |id: &ObjectId| {
                gix::objs::compute_hash(hash, Kind::Blob, &bytes).is_ok_and(|new| new == *id)
            };
            file.after = Some(match file.before.filter(is_same) {
                Some(id) => id,
                None => objects.write_buf(Kind::Blob, &bytes)?,
            });
            Ok(())
        };
        match files.len() {
            ..4 => files.iter_mut().try_for_each(write)?,
            _ => files.par_iter_mut().try_for_each(write)?,
        }
        files.retain(|file| file.before != file.after);
        Ok(files)
    }

    /// Writes the commit of `files` on top of `parent`, which may be newer than the base.
    pub(super) fn write_commit(
        &self,
        tx: &Transaction,
        files: &[File],
        parent: Option<ObjectId>,
    ) -> Result<(ObjectId, Flush)> {
        let root = self.root_tree(parent)?;
        let mut editor =
            self.repo.edit_tree(root.unwrap_or(ObjectId::empty_tree(self.repo.object_hash())))?;
        for File { path, before, after, edit } in files {
            if parent != tx.base.commit && self.entry(root, path)?.map(|(_, id)| id) != *before {
                return Err(Error::Raced(path.clone()));
            }
            let kind = if edit.executable { EntryKind::BlobExecutable } else { EntryKind::Blob };
            match after {
                Some(id) => editor.upsert(path.as_str(), kind, *id)?,
                None => editor.remove(path.as_str())?,
            };
        }
        let objects = self.loose_objects();
        let mut written = Vec::new();
        let tree =
            editor.detach().write(|tree| objects.write(tree).inspect(|id| written.push(*id)))?;

        let (author, committer) = self.signatures(tx.now());
        let commit = gix::objs::Commit {
            tree,
            parents: parent.into_iter().collect(),
            author,
            committer,
            encoding: None,
            message: tx.state().message.render().into(),
            extra_headers: Vec::new(),
        };
        let id = match self.repo.config_snapshot().boolean("commit.gpgsign") {
            Some(true) => self.write_signed(&commit)?,
            _ => objects.write(&commit)?,
        };
        written.push(id);
        written.extend(files.iter().filter_map(|file| file.after));

        let paths: Vec<PathBuf> = written.iter().map(|id| objects.object_path(id)).collect();
        let folders = paths.iter().flat_map(|path| path.ancestors().skip(1).take(2));
        let folders: BTreeSet<PathBuf> = folders.map(PathBuf::from).collect();
        Ok((id, Flush::start(paths.into_iter().chain(folders).collect())))
    }

    /// `git` knows the user's signing program and key.
    pub(super) fn write_signed(&self, commit: &gix::objs::Commit) -> Result<ObjectId> {
        let mut git = git::command(&self.work_tree);
        git.args([
            "commit-tree",
            "-S",
            &commit.tree.to_string(),
            "-m",
            &commit.message.to_string(),
        ]);
        for parent in &commit.parents {
            git.args(["-p", &parent.to_string()]);
        }
        for (role, who) in [("AUTHOR", &commit.author), ("COMMITTER", &commit.committer)] {
            git.env(format!("GIT_{role}_NAME"), who.name.to_string());
            git.env(format!("GIT_{role}_EMAIL"), who.email.to_string());
            git.env(format!("GIT_{role}_DATE"), format!("@{}", who.time));
        }
        git::output(&mut git)?.parse().map_err(|_| Error::Git("commit-tree named no commit".into()))
    }

    fn loose_objects(&self) -> gix::odb::loose::Store {
        gix::odb::loose::Store::at(self.repo.objects.store_ref().path(), self.repo.object_hash())
    }
}
