//! Rewrites all of history, and makes git forget the old one. Only a purge does this.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::fs;

use gix::objs::Kind;

use super::{History, Lock, ObjectId, Store, disk, git};
use crate::error::{At, Error, Result};

/// The new content of each blob that changes. None removes its file.
pub type Replacements = HashMap<ObjectId, Option<Vec<u8>>>;

#[derive(Debug, Default)]
pub struct Rewritten {
    /// The ids that the rewritten commits had.
    pub commits: Vec<ObjectId>,
    /// The remote-tracking branches that held old history and were deleted.
    pub remote_branches: Vec<String>,
}

/// A ref, what it names, and the commit that this leads to.
type Ref = (String, ObjectId, Option<ObjectId>);

impl Store {
    /// What any ref reaches: branches, tags, remote-tracking branches and notes.
    pub fn whole_history(&self) -> Result<History> {
        self.history(self.refs()?.into_iter().filter_map(|(.., commit)| commit))
    }

    /// Each version of each file in `history`, with the first path that it was seen at.
    pub fn every_file(&self, history: &History) -> Result<Vec<(String, ObjectId)>> {
        let (mut files, mut seen) = (Vec::new(), HashSet::new());
        for commit in history.all() {
            let mut folders =
                Vec::from_iter(self.root_tree(Some(commit.id))?.map(|id| (String::new(), id)));
            while let Some((folder, tree)) = folders.pop() {
                let tree = self.repo.find_tree(tree)?;
                for entry in
                    tree.decode()?.entries.iter().filter(|it| seen.insert(it.oid.to_owned()))
                {
                    let (path, id) = (format!("{folder}{}", entry.filename), entry.oid.to_owned());
                    if entry.mode.is_tree() {
                        folders.push((path + "/", id));
                    } else if entry.mode.is_blob() {
                        files.push((path, id));
                    }
                }
            }
        }
        Ok(files)
    }

    /// What keeps old history alive out of a rewrite's reach, and what to do about it.
    pub fn obstacle_to_rewriting(&self) -> Result<Option<(String, &'static str)>> {
        let git_dir = self.repo.common_dir();
        let has_files =
            |folder| fs::read_dir(git_dir.join(folder)).is_ok_and(|mut it| it.next().is_some());
        let edited = git::run(&self.work_tree, ["diff", "--name-only", "HEAD", "--"])?
            + &git::run(&self.work_tree, ["diff", "--name-only", "--cached"])?;
        let (why, remedy) = if !self.is_own_repository() {
            (
                "the ledger is a folder of a larger repository, whose history is not heeded's to rewrite",
                "Revoke the secret. A tool such as git-filter-repo can rewrite that repository.",
            )
        } else if self.is_shallow() {
            ("this is a shallow clone", "Run `git fetch --unshallow` in the ledger first.")
        } else if has_files("worktrees") {
            ("the repository has other work trees", "Remove them with `git worktree remove`.")
        } else if git_dir.join("objects/info/alternates").exists() {
            (
                "this clone borrows objects from another",
                "Purge in a clone that was made without --shared or --reference.",
            )
        } else if self.revision("refs/stash").is_ok() {
            (
                "git's stash is not empty",
                "Commit what is stashed, or drop it with `git stash clear`.",
            )
        } else if !edited.is_empty() {
            ("the ledger has uncommitted edits", "Commit them, or discard them with `git restore`.")
        } else {
            return Ok(None);
        };
        Ok(Some((why.to_owned(), remedy)))
    }

    /// The files in the work tree that git does not track, ignored or not.
    pub fn untracked(&self) -> Result<Vec<String>> {
        let names = git::run(&self.work_tree, ["ls-files", "--others", "-z"])?;
        Ok(names.split_terminator('\0').map(String::from).collect())
    }

    /// Replaces blobs and messages in every commit. Authors and times stay, so the same purge gives
    /// the same commits on every clone. Signatures cannot stay; the user signs the new HEAD.
    pub fn rewrite(
        &self,
        _: &Lock,
        blobs: &Replacements,
        reword: &dyn Fn(&str) -> String,
    ) -> Result<Rewritten> {
        let (history, head) = (self.whole_history()?, self.head()?.commit);
        let (mut trees, mut moved) = (HashMap::new(), HashMap::new());
        for old in history.all().into_iter().rev() {
            let was = self.repo.find_commit(old.id)?.decode()?.into_owned()?;
            let mut commit = was.clone();
            let tree = self.rewrite_tree(was.tree, blobs, &mut trees)?;
            commit.tree = tree.unwrap_or(ObjectId::empty_tree(self.repo.object_hash()));
            commit.parents = was.parents.iter().map(|id| *moved.get(id).unwrap_or(id)).collect();
            let message = reword(&old.message);
            if message != old.message {
                commit.message = message.into();
            }
            if commit != was {
                commit.extra_headers.clear();
                let id = match Some(old.id) == head {
                    true => self.write_as_user(&commit)?,
                    false => self.repo.write_object(&commit)?.detach(),
                };
                moved.insert(old.id, id);
            }
        }
        let mut rewritten =
            Rewritten { commits: moved.keys().copied().collect(), ..Rewritten::default() };
        let checked_out = self.current_branch()?.map(|name| format!("refs/heads/{name}"));
        for (name, old, _) in self.refs()? {
            let new = self.retarget(old, &moved, reword)?;
            if new == old {
                continue;
            }
            let new = new.to_string();
            if let Some(branch) = name.strip_prefix("refs/remotes/") {
                git::run(&self.work_tree, ["update-ref", "-d", &name])?;
                // Left pointing at nothing, the remote's HEAD would fail `git fsck`.
                let head =
                    format!("refs/remotes/{}/HEAD", branch.split('/').next().unwrap_or_default());
                if git::run(&self.work_tree, ["symbolic-ref", &head]).is_ok_and(|it| it == name) {
                    git::run(&self.work_tree, ["symbolic-ref", "--delete", &head])?;
                }
                rewritten.remote_branches.push(branch.to_owned());
            } else if Some(&name) == checked_out.as_ref() {
                git::run(&self.work_tree, ["reset", "--quiet", "--keep", &new])?;
            } else {
                git::run(&self.work_tree, ["update-ref", &name, &new, &old.to_string()])?;
            }
        }
        Ok(rewritten)
    }

    fn rewrite_tree(
        &self,
        id: ObjectId,
        blobs: &Replacements,
        done: &mut HashMap<ObjectId, Option<ObjectId>>,
    ) -> Result<Option<ObjectId>> {
        if let Some(&new) = done.get(&id) {
            return Ok(new);
        }
        let was = self.repo.find_tree(id)?.decode()?.into_owned().entries;
        let mut entries = Vec::with_capacity(was.len());
        for entry in &was {
            let oid = match blobs.get(&entry.oid) {
                _ if entry.mode.is_tree() => self.rewrite_tree(entry.oid, blobs, done)?,
                Some(Some(bytes)) => Some(self.repo.write_blob(bytes)?.detach()),
                Some(None) => None,
                None => Some(entry.oid),
            };
            entries.extend(oid.map(|oid| gix::objs::tree::Entry { oid, ..entry.clone() }));
        }
        let new = if entries == was { Some(id) } else { self.write_tree(entries)? };
        done.insert(id, new);
        Ok(new)
    }

    /// The new id of a commit, or of an annotated tag that leads to one.
    fn retarget(
        &self,
        id: ObjectId,
        moved: &HashMap<ObjectId, ObjectId>,
        reword: &dyn Fn(&str) -> String,
    ) -> Result<ObjectId> {
        if self.repo.find_header(id)?.kind() != Kind::Tag {
            return Ok(*moved.get(&id).unwrap_or(&id));
        }
        let was = self.repo.find_tag(id)?.decode()?.into_owned()?;
        let target = self.retarget(was.target, moved, reword)?;
        let tag = gix::objs::Tag {
            target,
            message: reword(&was.message.to_string()).into(),
            ..was.clone()
        };
        match tag == was {
            true => Ok(id),
            false => {
                Ok(self.repo.write_object(gix::objs::Tag { signature: None, ..tag })?.detach())
            }
        }
    }

    /// Deletes every object that no ref reaches, and git's own notes of them. Fails if one of `old`
    /// is still there.
    pub fn forget(&self, _: &Lock, old: impl Iterator<Item = ObjectId>) -> Result<()> {
        for note in
            ["ORIG_HEAD", "FETCH_HEAD", "AUTO_MERGE", "COMMIT_EDITMSG", "MERGE_MSG", "SQUASH_MSG"]
        {
            disk::if_present(fs::remove_file(self.git_dir().join(note))).at(note)?;
        }
        let private = fs::read_dir(self.private_dir()).into_iter().flatten().flatten();
        let peeks = private.filter(|it| it.file_name().to_string_lossy().starts_with("peek"));
        let caches = ["rr-cache", "lost-found"].map(|folder| self.git_dir().join(folder));
        for folder in peeks.map(|it| it.path()).chain(caches) {
            disk::if_present(fs::remove_dir_all(&folder)).at(folder)?;
        }
        git::run(&self.work_tree, ["update-index", "--clear-resolve-undo"])?;
        git::run(&self.work_tree, ["reflog", "expire", "--expire=all", "--all"])?;
        git::run(&self.work_tree, ["-c", "gc.bigPackThreshold=0", "gc", "--quiet", "--prune=now"])?;
        // This handle still has the old packs open.
        let fresh = Self::open(&self.dir)?;
        match old.filter(|&id| fresh.has_object(id)).collect::<BTreeSet<_>>().first() {
            Some(id) => {
                Err(Error::Git(format!("object {id} holds purged words, and git keeps it")))
            }
            None => Ok(()),
        }
    }

    fn refs(&self) -> Result<Vec<Ref>> {
        let refs = self.repo.references()?;
        let all = refs.all()?.flatten();
        Ok(Vec::from_iter(all.filter_map(|mut it| {
            let (name, id) = (it.name().as_bstr().to_string(), it.try_id()?.detach());
            Some((name, id, it.peel_to_commit().ok().map(|commit| commit.id)))
        })))
    }
}
