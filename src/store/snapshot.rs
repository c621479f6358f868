//! The ledger as one commit has it.

use std::collections::BTreeMap;

use gix::objs::tree::EntryKind;
use gix::objs::{FindExt, TreeRefIter};

use super::{ObjectId, Store};
use crate::error::{Error, Result};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Snapshot {
    /// None before the first commit.
    pub commit: Option<ObjectId>,
    /// The tree of the ledger's folder, if the commit has that folder.
    pub tree: Option<ObjectId>,
}

/// One file that two snapshots disagree on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Difference {
    pub path: String,
    pub before: Option<ObjectId>,
    pub after: Option<ObjectId>,
    /// Whether `after` is a symbolic link. Its blob is then the link's target, not content.
    pub is_symlink: bool,
    pub is_executable: bool,
}

/// Reads blobs on any thread.
pub struct Blobs(gix::ThreadSafeRepository);

impl Blobs {
    pub fn read(&self, id: ObjectId) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.0.objects.to_handle().find_blob(&id, &mut bytes)?;
        Ok(bytes)
    }
}

type Entry = (EntryKind, ObjectId);

impl Store {
    pub fn head(&self) -> Result<Snapshot> {
        self.snapshot(self.repo.head()?.id().map(|id| id.detach()))
    }

    /// The tip of a local branch, or HEAD if there is no such branch yet.
    pub fn branch(&self, name: &str) -> Result<Snapshot> {
        match self.tip(&branch_ref(name)?)? {
            Some(tip) => self.snapshot(Some(tip)),
            None => self.head(),
        }
    }

    /// The commit that `revision` names, in git's syntax.
    pub fn revision(&self, revision: &str) -> Result<Snapshot> {
        let commit = self.repo.rev_parse_single(format!("{revision}^{{commit}}").as_str());
        let commit = commit.map_err(|_| Error::UnknownRevision(revision.to_owned()))?;
        self.snapshot(Some(commit.detach()))
    }

    pub fn snapshot(&self, commit: Option<ObjectId>) -> Result<Snapshot> {
        let root = self.root_tree(commit)?;
        let folder = self.entry(root, &self.prefix)?;
        let tree = folder.filter(|(kind, _)| *kind == EntryKind::Tree).map(|(_, id)| id);
        Ok(Snapshot { commit, tree })
    }

    pub fn read(&self, snapshot: &Snapshot, path: &str) -> Result<Option<Vec<u8>>> {
        match self.entry(snapshot.tree, path)? {
            None | Some((EntryKind::Tree | EntryKind::Commit, _)) => Ok(None),
            Some((EntryKind::Link, _)) => Err(Error::UnsafePath(path.to_owned())),
            Some((_, id)) => self.blob(id).map(Some),
        }
    }

    pub fn blob(&self, id: ObjectId) -> Result<Vec<u8>> {
        Ok(self.repo.find_blob(id)?.take_data())
    }

    /// False once git has collected an object that nothing points at any more.
    pub fn has_object(&self, id: ObjectId) -> bool {
        self.repo.has_object(id)
    }

    pub fn blobs(&self) -> Blobs {
        Blobs(self.repo.clone().into_sync())
    }

    /// The paths of the files at any depth under `folder`, in order.
    pub fn list(&self, snapshot: &Snapshot, folder: &str) -> Result<Vec<String>> {
        let files = self.diff(None, snapshot.tree, &[folder])?;
        Ok(files.into_iter().map(|file| file.path).collect())
    }

    /// The files at or under `paths` that differ between two trees. Renames are never paired.
    pub fn diff(
        &self,
        before: Option<ObjectId>,
        after: Option<ObjectId>,
        paths: &[&str],
    ) -> Result<Vec<Difference>> {
        let mut found = Vec::new();
        for path in paths {
            let sides = [self.entry(before, path)?, self.entry(after, path)?];
            self.compare(path.trim_end_matches('/'), sides, &mut found)?;
        }
        Ok(found)
    }

    fn compare(
        &self,
        path: &str,
        sides: [Option<Entry>; 2],
        found: &mut Vec<Difference>,
    ) -> Result<()> {
        if sides[0] == sides[1] {
            return Ok(());
        }
        let is_file = |(kind, _): &Entry| !matches!(kind, EntryKind::Tree | EntryKind::Commit);
        let [before, after] = sides.map(|side| side.filter(is_file));
        if before != after {
            found.push(Difference {
                path: path.to_owned(),
                before: before.map(|(_, id)| id),
                after: after.map(|(_, id)| id),
                is_symlink: matches!(after, Some((EntryKind::Link, _))),
                is_executable: matches!(after, Some((EntryKind::BlobExecutable, _))),
            });
        }
        let read = |side| match side {
            Some((EntryKind::Tree, id)) => self.repo.find_tree(id).map(|mut tree| tree.take_data()),
            _ => Ok(Vec::new()),
        };
        let trees = [read(sides[0])?, read(sides[1])?];
        let entries = |tree| TreeRefIter::from_bytes(tree, self.repo.object_hash()).entries();
        let [before, after] = [entries(&trees[0])?, entries(&trees[1])?];
        // A folder can hold thousands of files, and a commit changes few: skip the ends that agree.
        let start = before.iter().zip(&after).take_while(|(a, b)| a == b).count();
        let [before, after] = [&before[start..], &after[start..]];
        let end = before.iter().rev().zip(after.iter().rev()).take_while(|(a, b)| a == b).count();
        let mut children: BTreeMap<String, [Option<Entry>; 2]> = BTreeMap::new();
        for (n, entries) in [before, after].into_iter().enumerate() {
            for entry in &entries[..entries.len() - end] {
                let child = children.entry(entry.filename.to_string()).or_default();
                child[n] = Some((entry.mode.kind(), entry.oid.to_owned()));
            }
        }
        for (name, sides) in children.into_iter().filter(|(_, sides)| sides[0] != sides[1]) {
            self.compare(&format!("{path}/{name}"), sides, found)?;
        }
        Ok(())
    }

    /// What `tree` has at `path`.
    pub(super) fn entry(&self, tree: Option<ObjectId>, path: &str) -> Result<Option<Entry>> {
        let mut entry = tree.map(|id| (EntryKind::Tree, id));
        for name in path.split('/').filter(|name| !name.is_empty()) {
            let Some((EntryKind::Tree, id)) = entry else { return Ok(None) };
            let tree = self.repo.find_tree(id)?;
            let mut entries = TreeRefIter::from_bytes(&tree.data, id.kind()).flatten();
            let child = entries.find(|child| child.filename == name);
            entry = child.map(|child| (child.mode.kind(), child.oid.to_owned()));
        }
        Ok(entry)
    }

    pub(super) fn root_tree(&self, commit: Option<ObjectId>) -> Result<Option<ObjectId>> {
        let tree = commit.map(|commit| Ok(self.repo.find_commit(commit)?.tree_id()?.detach()));
        tree.transpose()
    }

    pub(super) fn tip(&self, name: &gix::refs::FullName) -> Result<Option<ObjectId>> {
        let tip = self.repo.try_find_reference(name.as_ref())?.map(|mut tip| tip.peel_to_id());
        Ok(tip.transpose()?.map(|id| id.detach()))
    }
}

pub(super) fn branch_ref(name: &str) -> Result<gix::refs::FullName> {
    let full = format!("refs/heads/{name}").try_into().ok();
    let is_allowed = !name.starts_with('-') && name != "HEAD";
    full.filter(|_| is_allowed).ok_or_else(|| Error::BadBranch(name.to_owned()))
}
