//! Talks to a remote by running `git`, which knows the user's credentials.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use jiff::Timestamp;

use super::{Lock, Message, ObjectId, Store, disk, git};
use crate::error::{At, Error, Result};

/// A branch of a remote.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Upstream {
    pub remote: String,
    pub branch: String,
}

impl std::fmt::Display for Upstream {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}/{}", self.remote, self.branch)
    }
}

/// Clones `url` into `dir`, which is empty.
pub fn clone(url: &str, dir: &Path) -> Result<()> {
    let mut git = git::command(Path::new("."));
    let options = ["clone", "--quiet", "--config", "merge.directoryRenames=false", "--", url];
    git::output(git.args(options).arg(dir))?;
    // A new bare repository's HEAD often names a branch that nobody has pushed.
    if git::run(dir, ["rev-parse", "--verify", "HEAD"]).is_err() {
        let names = git::run(dir, ["for-each-ref", "--format=%(refname:strip=3)", "refs/remotes"])?;
        let main = names.lines().find(|name| ["main", "master"].contains(name));
        if let Some(name) = main.or(names.lines().next()) {
            git::run(dir, ["checkout", "--quiet", name, "--"])?;
        }
    }
    Ok(())
}

impl Store {
    pub fn remotes(&self) -> Vec<String> {
        self.repo.remote_names().iter().map(ToString::to_string).collect()
    }

    /// Where a push to `remote` goes.
    pub fn push_url(&self, remote: &str) -> Result<String> {
        git::run(&self.work_tree, ["remote", "get-url", "--push", "--", remote])
    }

    /// What the user has set `branch` to track, unless that is a local branch.
    pub fn upstream(&self, branch: &str) -> Option<Upstream> {
        let config = self.repo.config_snapshot();
        let value =
            |key| config.string(format!("branch.{branch}.{key}").as_str()).map(|it| it.to_string());
        let branch = value("merge")?.strip_prefix("refs/heads/")?.to_owned();
        Some(Upstream { remote: value("remote").filter(|remote| remote != ".")?, branch })
    }

    /// Makes plain `git pull` and `git push` go where `sync` does.
    pub fn track(&self, branch: &str, upstream: &Upstream) -> Result<()> {
        let merge = format!("refs/heads/{}", upstream.branch);
        [("remote", &upstream.remote), ("merge", &merge)].into_iter().try_for_each(
            |(key, value)| {
                git::run(&self.work_tree, ["config", &format!("branch.{branch}.{key}"), value])
                    .map(drop)
            },
        )
    }

    /// The branches that `remote` has now.
    pub fn remote_tips(&self, remote: &str) -> Result<BTreeMap<String, ObjectId>> {
        let listing = git::run(&self.work_tree, ["ls-remote", "--heads", "--", remote])?;
        let tips = listing.lines().filter_map(|line| line.split_once("\trefs/heads/"));
        Ok(tips.filter_map(|(id, name)| Some((name.to_owned(), id.parse().ok()?))).collect())
    }

    /// Fetches `upstream`, and returns its tip.
    pub fn fetch(&self, upstream: &Upstream) -> Result<ObjectId> {
        let tracking = format!("refs/remotes/{upstream}");
        let refspec = format!("+refs/heads/{}:{tracking}", upstream.branch);
        git::run(
            &self.work_tree,
            [
                "fetch",
                "--quiet",
                "--no-tags",
                // A fresh FETCH_HEAD looks like a `git pull`, which the next write would wait for.
                "--no-write-fetch-head",
                "--",
                &upstream.remote,
                &refspec,
            ],
        )?;
        self.revision(&tracking)?.commit.ok_or(Error::UnknownRevision(tracking))
    }

    /// Lets `inspect` see `upstream` and its tip, in a repository that is deleted afterwards. Nothing
    /// that the remote holds enters this one.
    pub fn peek<T>(
        &self,
        upstream: &Upstream,
        inspect: impl FnOnce(&Self, ObjectId) -> Result<T>,
    ) -> Result<T> {
        let private = self.private_dir();
        disk::create_private_dir(&private).at(&private)?;
        let scratch = tempfile::Builder::new().prefix("peek").tempdir_in(&private).at(&private)?;
        let (dir, objects) = (scratch.path(), scratch.path().join("objects"));
        gix::init_bare(dir)?;
        let own = self.repo.common_dir().join("objects");
        fs::write(objects.join("info/alternates"), own.as_os_str().as_encoded_bytes()).at(dir)?;
        disk::if_present(fs::copy(self.repo.shallow_file()?, dir.join("shallow"))).at(dir)?;

        let mut git = git::command(&self.work_tree);
        git.env("GIT_OBJECT_DIRECTORY", &objects);
        git.args(["fetch", "--quiet", "--no-tags", "--no-auto-gc", "--no-write-commit-graph"]);
        git.args(["--refmap=", "--", &upstream.remote, &format!("refs/heads/{}", upstream.branch)]);
        git::output(&mut git)?;
        let note = self.git_dir().join("FETCH_HEAD");
        let fetched = fs::read_to_string(&note).and_then(|it| fs::remove_file(&note).map(|()| it));
        let tip = fetched.at(&note)?.get(..40).and_then(|id| id.parse().ok());
        let (work_tree, prefix) = (dir.to_owned(), self.prefix.clone());
        let peeked = Self { repo: gix::open(dir)?, dir: dir.to_owned(), work_tree, prefix };
        inspect(&peeked, tip.ok_or_else(|| Error::UnknownRevision(upstream.to_string()))?)
    }

    pub fn push(&self, commit: ObjectId, upstream: &Upstream) -> Result<()> {
        let refspec = format!("{commit}:refs/heads/{}", upstream.branch);
        let options = ["push", "--quiet", "--no-follow-tags", "--", &upstream.remote, &refspec];
        git::run(&self.work_tree, options).map(drop)
    }

    /// Writes a merge commit, signed if the user signs theirs. No ref moves.
    pub fn write_merge(
        &self,
        tree: ObjectId,
        parents: [ObjectId; 2],
        message: &Message,
        now: Timestamp,
    ) -> Result<ObjectId> {
        let (author, committer) = self.signatures(now);
        self.write_as_user(&gix::objs::Commit {
            tree,
            parents: parents.into_iter().collect(),
            author,
            committer,
            encoding: None,
            message: message.render().into(),
            extra_headers: Vec::new(),
        })
    }

    pub(super) fn write_as_user(&self, commit: &gix::objs::Commit) -> Result<ObjectId> {
        match self.repo.config_snapshot().boolean("commit.gpgsign") {
            Some(true) => self.write_signed(commit),
            _ => Ok(self.repo.write_object(commit)?.detach()),
        }
    }

    /// Moves `branch` from its tip to a descendant. Git refuses if that would overwrite an edit.
    pub fn advance(
        &self,
        _: &Lock,
        branch: &str,
        from: Option<ObjectId>,
        to: ObjectId,
    ) -> Result<()> {
        let to = to.to_string();
        if self.current_branch()?.as_deref() == Some(branch) {
            let options =
                ["--quiet", "--ff-only", "--no-squash", "--no-autostash", "--no-overwrite-ignore"];
            git::output(git::command(&self.work_tree).arg("merge").args(options).arg(to))?;
        } else {
            let (name, from) = (format!("refs/heads/{branch}"), from.map(|id| id.to_string()));
            let from = from.unwrap_or_default();
            git::run(&self.work_tree, ["update-ref", "-m", "heeded: sync", &name, &to, &from])?;
        }
        Ok(())
    }
}
