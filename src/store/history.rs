//! The graph of commits. Its order comes from parents, never from clocks, which differ between clones.

use std::collections::{BinaryHeap, HashMap, HashSet};

use super::{ObjectId, Snapshot, Store};
use crate::error::Result;

#[derive(Clone, Debug)]
pub struct Commit {
    pub id: ObjectId,
    pub parents: Vec<ObjectId>,
    /// Whether it has parents that a shallow clone left out.
    pub is_cut: bool,
    /// When it was committed, in Unix seconds.
    pub at: i64,
    pub author: String,
    pub message: String,
}

impl Commit {
    pub fn subject(&self) -> &str {
        self.message.lines().next().unwrap_or_default()
    }

    /// The distinct values of `Heeded-KEY`. A squash merge repeats its commits' messages, indented.
    pub fn trailers(&self, key: &str) -> Vec<&str> {
        let lines = self.message.lines().skip(1);
        let values = lines.filter_map(|line| {
            line.trim().strip_prefix("Heeded-")?.strip_prefix(key)?.strip_prefix(": ")
        });
        let mut seen = HashSet::new();
        values.filter(|value| seen.insert(*value)).collect()
    }

    /// The value of `Heeded-KEY`, if it has just one.
    pub fn trailer(&self, key: &str) -> Option<&str> {
        match self.trailers(key)[..] {
            [value] => Some(value),
            _ => None,
        }
    }

    /// The commits that it says it takes back, by `undo` or by `git revert`.
    pub fn takes_back(&self) -> Vec<ObjectId> {
        let lines = self.message.lines();
        let reverted =
            lines.filter_map(|line| line.strip_prefix("This reverts commit ")?.get(..40));
        reverted.chain(self.trailers("Undoes")).filter_map(|id| id.parse().ok()).collect()
    }
}

/// The first eight digits of a commit's id.
pub fn abbreviated(id: impl ToString) -> String {
    id.to_string().chars().take(8).collect()
}

/// Every commit that some tips reach.
pub struct History(HashMap<ObjectId, Commit>);

impl std::ops::Index<ObjectId> for History {
    type Output = Commit;

    fn index(&self, id: ObjectId) -> &Commit {
        &self.0[&id]
    }
}

impl History {
    /// `tips` and their ancestors.
    pub fn reach(&self, tips: impl IntoIterator<Item = ObjectId>) -> HashSet<ObjectId> {
        let (mut reached, mut ahead) = (HashSet::new(), Vec::from_iter(tips));
        while let Some(id) = ahead.pop() {
            if reached.insert(id) {
                ahead.extend(&self[id].parents);
            }
        }
        reached
    }

    /// What `tip` reaches and `except` does not: newest first, and no commit before its child.
    pub fn range(&self, except: Option<ObjectId>, tip: Option<ObjectId>) -> Vec<&Commit> {
        self.ordered(&(&self.reach(tip) - &self.reach(except)))
    }

    /// Every commit, in the order of [`Self::range`].
    pub fn all(&self) -> Vec<&Commit> {
        self.ordered(&self.0.keys().copied().collect())
    }

    /// The newest commits that both reach. There are several after merges that crossed.
    pub fn bases(&self, one: ObjectId, other: ObjectId) -> Vec<ObjectId> {
        self.tips(&self.reach([one]) & &self.reach([other]))
    }

    /// Those of `commits` that no other of them descends from, oldest first.
    pub fn tips(&self, commits: HashSet<ObjectId>) -> Vec<ObjectId> {
        let below = self.reach(commits.iter().flat_map(|&id| self[id].parents.clone()));
        let mut tips = Vec::from_iter(&commits - &below);
        tips.sort_by_key(|&id| (self[id].at, id));
        tips
    }

    fn ordered(&self, commits: &HashSet<ObjectId>) -> Vec<&Commit> {
        let mut children: HashMap<ObjectId, usize> = commits.iter().map(|&id| (id, 0)).collect();
        for parent in commits.iter().flat_map(|&id| &self[id].parents) {
            children.entry(*parent).and_modify(|count| *count += 1);
        }
        let dated = |id: ObjectId| (self[id].at, id);
        let mut ready: BinaryHeap<_> =
            commits.iter().filter(|id| children[*id] == 0).map(|&id| dated(id)).collect();
        let mut ordered = Vec::with_capacity(commits.len());
        while let Some((_, id)) = ready.pop() {
            ordered.push(&self[id]);
            for parent in &self[id].parents {
                let Some(count) = children.get_mut(parent) else { continue };
                *count -= 1;
                ready.extend((*count == 0).then(|| dated(*parent)));
            }
        }
        ordered
    }
}

impl Store {
    pub fn history(&self, tips: impl IntoIterator<Item = ObjectId>) -> Result<History> {
        let shallow = self.repo.shallow_commits()?;
        let (mut commits, mut ahead) = (HashMap::new(), Vec::from_iter(tips));
        while let Some(id) = ahead.pop() {
            if commits.contains_key(&id) {
                continue;
            }
            let found = self.repo.find_commit(id)?;
            let mut parents: Vec<ObjectId> = found.parent_ids().map(|id| id.detach()).collect();
            let is_cut =
                !parents.is_empty() && shallow.as_ref().is_some_and(|edge| edge.contains(&id));
            parents.retain(|_| !is_cut);
            ahead.extend(&parents);
            let at = found.time().map_or(0, |time| time.seconds);
            let author = found.author().map(|author| author.name.to_string()).unwrap_or_default();
            let message = found.message_raw_sloppy().to_string();
            commits.insert(id, Commit { id, parents, is_cut, at, author, message });
        }
        Ok(History(commits))
    }

    /// The ledger before `commit`, by its first parent, and after it.
    pub fn around(&self, commit: &Commit) -> Result<(Snapshot, Snapshot)> {
        Ok((self.snapshot(commit.parents.first().copied())?, self.snapshot(Some(commit.id))?))
    }

    /// The id of what `snapshot` has at `path`.
    pub fn id_at(&self, snapshot: &Snapshot, path: &str) -> Result<Option<ObjectId>> {
        Ok(self.entry(snapshot.tree, path)?.map(|(_, id)| id))
    }

    /// Each local branch, with its tip.
    pub fn local_branches(&self) -> Result<Vec<(String, ObjectId)>> {
        let refs = self.repo.references()?;
        let branches = refs.local_branches()?.flatten();
        Ok(branches
            .filter_map(|branch| {
                Some((branch.name().shorten().to_string(), branch.try_id()?.detach()))
            })
            .collect())
    }

    /// Whether `name` is a local or a remote-tracking branch. `main~1` is not.
    pub fn is_branch(&self, name: &str) -> bool {
        let exists = |full: String| self.repo.find_reference(full.as_str()).is_ok();
        ["heads", "remotes"].iter().any(|kind| exists(format!("refs/{kind}/{name}")))
    }

    pub fn is_shallow(&self) -> bool {
        self.repo.is_shallow().unwrap_or(false)
    }

    /// `path` as the repository spells it, which differs where the ledger is a folder of one.
    pub fn path_in_repository(&self, path: &str) -> String {
        format!("{}{path}", self.prefix)
    }
}
