//! Merges trees path by path. Git's own merge pairs a reverted file with a similar new one, and
//! moves files along with a folder that a revert emptied. This never does.

use std::collections::BTreeMap;
use std::fs;

use gix::objs::tree::{Entry, EntryKind};

use super::{History, ObjectId, Snapshot, Store, git};
use crate::error::{At, Error, Result};

type Side = Option<(EntryKind, ObjectId)>;

/// A path that two sides changed in different ways.
pub struct Clash {
    /// From the top of the repository.
    pub path: String,
    pub base: Option<ObjectId>,
    pub ours: Option<ObjectId>,
    pub theirs: Option<ObjectId>,
    /// False if a side has a folder, a link or a submodule there.
    pub is_files: bool,
}

pub enum Choice {
    Ours,
    Theirs,
    Text(Vec<u8>),
}

pub type Settle<'a> = &'a mut dyn FnMut(Clash) -> Result<Choice>;

impl Store {
    /// The top tree that results from merging two commits. No ref and no file changes.
    pub fn merge(
        &self,
        history: &History,
        [ours, theirs]: [ObjectId; 2],
        settle: Settle<'_>,
    ) -> Result<ObjectId> {
        let base = self.combine(history, &history.bases(ours, theirs))?;
        let sides = [base, self.root_tree(Some(ours))?, self.root_tree(Some(theirs))?];
        self.merge_tops(sides, settle)
    }

    /// The ledger with the work of all `commits`. Where they disagree, the later in the list wins.
    pub fn union(&self, history: &History, commits: &[ObjectId]) -> Result<Snapshot> {
        let tree = self.combine(history, commits)?;
        Ok(Snapshot { commit: commits.last().copied(), ..self.snapshot_of_tree(tree)? })
    }

    /// The ledger in a top tree that is in no commit.
    pub fn snapshot_of_tree(&self, top: Option<ObjectId>) -> Result<Snapshot> {
        let folder = self.entry(top, &self.prefix)?.filter(|(kind, _)| *kind == EntryKind::Tree);
        Ok(Snapshot { commit: None, tree: folder.map(|(_, id)| id) })
    }

    fn combine(&self, history: &History, commits: &[ObjectId]) -> Result<Option<ObjectId>> {
        let mut tree = self.root_tree(commits.first().copied())?;
        for (n, &next) in commits.iter().enumerate().skip(1) {
            let shared = &history.reach(commits[..n].iter().copied()) & &history.reach([next]);
            let base = self.combine(history, &history.tips(shared))?;
            let sides = [base, tree, self.root_tree(Some(next))?];
            tree = Some(self.merge_tops(sides, &mut |_| Ok(Choice::Theirs))?);
        }
        Ok(tree)
    }

    fn merge_tops(&self, trees: [Option<ObjectId>; 3], settle: Settle<'_>) -> Result<ObjectId> {
        let sides = trees.map(|tree| tree.map(|id| (EntryKind::Tree, id)));
        let merged = self.merge_entry("", sides, settle)?;
        Ok(merged.map_or(ObjectId::empty_tree(self.repo.object_hash()), |(_, id)| id))
    }

    fn merge_entry(&self, path: &str, sides: [Side; 3], settle: Settle<'_>) -> Result<Side> {
        let [base, ours, theirs] = sides;
        if ours == theirs || base == theirs {
            return Ok(ours);
        } else if base == ours {
            return Ok(theirs);
        }
        let kinds = || sides.iter().flatten().map(|(kind, _)| *kind);
        if kinds().all(|kind| kind == EntryKind::Tree) {
            return self.merge_folder(path, sides, settle);
        }
        let is_files = kinds().all(|k| matches!(k, EntryKind::Blob | EntryKind::BlobExecutable));
        let clash = {
            let [base, ours, theirs] = sides.map(|side| side.map(|(_, id)| id));
            Clash { path: path.to_owned(), base, ours, theirs, is_files }
        };
        Ok(match settle(clash)? {
            Choice::Ours => ours,
            Choice::Theirs => theirs,
            Choice::Text(text) => {
                let kind = ours.map_or(EntryKind::Blob, |(kind, _)| kind);
                Some((kind, self.repo.write_blob(text)?.detach()))
            }
        })
    }

    fn merge_folder(&self, path: &str, sides: [Side; 3], settle: Settle<'_>) -> Result<Side> {
        let mut children: BTreeMap<_, [Side; 3]> = BTreeMap::new();
        for (n, side) in sides.into_iter().enumerate() {
            let Some((_, id)) = side else { continue };
            for entry in self.repo.find_tree(id)?.decode()?.entries {
                children.entry(entry.filename.to_owned()).or_default()[n] =
                    Some((entry.mode.kind(), entry.oid.to_owned()));
            }
        }
        let mut entries = Vec::new();
        for (filename, sides) in children {
            let child = format!("{path}/{filename}");
            let merged = self.merge_entry(child.trim_start_matches('/'), sides, settle)?;
            entries.extend(merged.map(|(kind, oid)| Entry { mode: kind.into(), filename, oid }));
        }
        self.write_tree(entries).map(|tree| tree.map(|id| (EntryKind::Tree, id)))
    }

    /// None if there are no entries: git keeps no empty folder.
    pub(super) fn write_tree(&self, mut entries: Vec<Entry>) -> Result<Option<ObjectId>> {
        if entries.is_empty() {
            return Ok(None);
        }
        entries.sort();
        Ok(Some(self.repo.write_object(gix::objs::Tree { entries })?.detach()))
    }

    /// Merges two edits of a text by its lines. None if they touch the same ones.
    pub fn merge_text(&self, base: &[u8], ours: &[u8], theirs: &[u8]) -> Result<Option<Vec<u8>>> {
        let dir = tempfile::tempdir_in(self.private_dir()).at(self.private_dir())?;
        for (name, text) in [("base", base), ("ours", ours), ("theirs", theirs)] {
            fs::write(dir.path().join(name), text).at(dir.path())?;
        }
        let mut git = git::command(dir.path());
        let merged = git.args(["merge-file", "--stdout", "ours", "base", "theirs"]).output();
        let merged = merged.map_err(|error| Error::git(&error))?;
        Ok(merged.status.success().then_some(merged.stdout))
    }
}
