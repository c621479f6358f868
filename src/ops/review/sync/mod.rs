//! Shares a ledger through a git remote: fetch, merge, push, and again if the remote moved.

mod join;
mod merge;
mod purged;
mod settle;

use std::time::Duration;

use serde::{Deserialize, Serialize};

pub use join::join;
pub use merge::Conflict;

use self::purged::Purged;
use super::check::secrets_in_commits;
use super::error::{Error, Result};
use crate::clock;
use crate::format::secret;
use crate::ledger::{Ledger, Written};
use crate::ops::skills;
use crate::store::{JsonDir, ObjectId, Store, Upstream};

const ATTEMPTS: u32 = 8;

#[derive(Debug, Default, Serialize)]
pub struct Synced {
    pub remote: String,
    pub branch: String,
    /// Commits that came in, and commits that went out.
    pub pulled: usize,
    pub pushed: usize,
    /// True if there was something to push, and the person said no.
    pub held_back: bool,
    /// One more for each time that the remote moved meanwhile.
    pub attempts: u32,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct LastSync {
    /// Unix seconds.
    pub at: i64,
    pub remote: String,
    pub branch: String,
    /// The addresses that this clone has pushed to, without credentials.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pushed_to: Vec<String>,
}

/// The last sync of this clone that went through.
pub fn last_sync(store: &Store) -> Option<LastSync> {
    notes(store).get("last").map(|last| LastSync { pushed_to: Vec::new(), ..last })
}

/// How many commits the remote lacked when it was last heard from. With no remote, none.
pub fn unpushed(store: &Store) -> crate::error::Result<usize> {
    let branch = store.current_branch()?.unwrap_or_default();
    let Ok(Upstream { remote, branch: there }) = upstream(store, &branch, None) else {
        return Ok(0);
    };
    let theirs =
        store.revision(&format!("refs/remotes/{remote}/{there}")).ok().and_then(|it| it.commit);
    match local_tip(store, &branch) {
        ours if ours == theirs => Ok(0),
        ours => Ok(store.history(ours.into_iter().chain(theirs))?.range(theirs, ours).len()),
    }
}

fn notes(store: &Store) -> JsonDir<LastSync> {
    JsonDir::at(store.waiting_dir().join("sync"))
}

/// Syncs the branch that `ledger` shows. Before the first push to an address, `may_push` is asked.
pub fn sync(
    ledger: &mut Ledger,
    remote: Option<&str>,
    may_push: &mut dyn FnMut(&str) -> bool,
) -> Result<Written<Synced>> {
    ledger.ensure_writable()?;
    let store = ledger.store();
    let branch = ledger.branch().map(String::from).or(store.current_branch()?).unwrap_or_default();
    let upstream = upstream(store, &branch, remote)?;
    let url = secret::redact(&store.push_url(&upstream.remote)?).into_owned();
    let mut pushed_to = notes(store).get("last").map_or(Vec::new(), |last| last.pushed_to);
    let (start, inert) = (local_tip(store, &branch), ledger.index().inert()?);
    let dry_run = ledger.is_dry_run();
    let mut synced = Synced { remote: upstream.remote.clone(), branch, ..Synced::default() };
    let mut written = skills::uses::commit(ledger, "skill record", &[])?.written;
    loop {
        synced.attempts += 1;
        let fetched = fetch(ledger, &synced.branch, &upstream)?;
        let merged = merge::merge(ledger, &synced.branch, &upstream, fetched.theirs)?;
        synced.pulled += merged.commits;
        written += merged.files;
        let store = ledger.store();
        let Some((ours, commits)) = outgoing(store, &synced.branch, &fetched)? else { break };
        if !pushed_to.contains(&url) {
            synced.held_back = !may_push(&url);
            if synced.held_back {
                break;
            }
            pushed_to.push(url.clone());
        }
        let has_moved = || {
            let tips = store.remote_tips(&upstream.remote);
            tips.is_ok_and(|tips| tips.get(&upstream.branch) != fetched.theirs.as_ref())
        };
        match if dry_run { Ok(()) } else { store.push(ours, &upstream) } {
            Ok(()) => {
                synced.pushed = commits;
                break;
            }
            Err(_) if synced.attempts < ATTEMPTS && has_moved() => {
                // Unevenly, so that clones which collided once do not keep in step.
                let pause = getrandom::u32().unwrap_or(0) % (100 * synced.attempts);
                std::thread::sleep(Duration::from_millis(pause.into()));
            }
            Err(error) => return Err(failed("push to", &upstream.remote, error)),
        }
    }
    let store = ledger.store();
    if !dry_run && !synced.held_back {
        if store.upstream(&synced.branch).is_none() {
            store.track(&synced.branch, &upstream)?;
        }
        let (at, branch) = (clock::now().as_second(), synced.branch.clone());
        notes(store).put("last", &LastSync { at, remote: upstream.remote, branch, pushed_to })?;
    }
    let commit = local_tip(store, &synced.branch).filter(|&tip| Some(tip) != start);
    let mut affected = ledger.index().inert()?;
    affected.retain(|decision| !inert.contains(decision));
    Ok(Written {
        written,
        commit: commit.map(|tip| tip.to_string()),
        dry_run,
        affected,
        report: synced,
    })
}

/// The remote that was named, else the one that the branch tracks, else `origin` or the only one.
fn upstream(store: &Store, branch: &str, named: Option<&str>) -> Result<Upstream> {
    let (remotes, tracked) = (store.remotes(), store.upstream(branch));
    let usual = remotes.iter().find(|remote| *remote == "origin" || remotes.len() == 1);
    let remote =
        named.or(tracked.as_ref().map(|it| it.remote.as_str())).or(usual.map(String::as_str));
    match remote {
        None if remotes.is_empty() => Err(Error::NoRemote),
        Some(remote) if remotes.iter().any(|known| known == remote) => {
            // A review branch that was started from origin/main tracks that, and must not be pushed over it.
            let own = tracked
                .clone()
                .filter(|it| it.remote == remote && local_tip(store, &it.branch).is_none());
            Ok(own.unwrap_or(Upstream { remote: remote.to_owned(), branch: branch.to_owned() }))
        }
        _ => Err(Error::UnknownRemote(remote.unwrap_or("origin").to_owned())),
    }
}

struct Fetched {
    /// The remote's tip of the branch, if it has the branch.
    theirs: Option<ObjectId>,
    /// Each of the remote's tips that is here too.
    known: Vec<ObjectId>,
}

fn fetch(ledger: &Ledger, branch: &str, upstream: &Upstream) -> Result<Fetched> {
    let store = ledger.store();
    let unreachable = |error| failed("fetch from", &upstream.remote, error);
    let mut tips = store.remote_tips(&upstream.remote).map_err(unreachable)?;
    let mut purged = Purged::of(ledger)?;
    // A review branch does not show a purge. The branch that it will be merged into does.
    let trunk = store.current_branch()?.filter(|trunk| trunk != branch);
    for branch in trunk.into_iter().chain([upstream.branch.clone()]) {
        let Some(tip) = tips.get_mut(&branch) else { continue };
        let upstream = Upstream { branch, ..upstream.clone() };
        purged.refuse_remote(store, &upstream, *tip)?;
        *tip = store.fetch(&upstream).map_err(unreachable)?;
        purged.learn(ledger, &store.snapshot(Some(*tip))?)?;
    }
    let theirs = tips.get(&upstream.branch).copied();
    let known = Vec::from_iter(tips.into_values().filter(|&tip| store.has_object(tip)));
    match local_tip(store, branch) {
        Some(ours) => purged.refuse_local(store, ours, theirs)?,
        None if theirs.is_some() => {}
        None => return Err(crate::error::Error::UnknownRevision(branch.to_owned()).into()),
    }
    Ok(Fetched { theirs, known })
}

/// The tip to push, unless the remote has it, and how many commits go with it.
fn outgoing(store: &Store, branch: &str, remote: &Fetched) -> Result<Option<(ObjectId, usize)>> {
    let Some(ours) = local_tip(store, branch) else { return Ok(None) };
    let history = store.history(remote.known.iter().copied().chain([ours]))?;
    let mut commits = history.range(remote.theirs, Some(ours));
    if commits.is_empty() {
        return Ok(None);
    }
    let published = history.reach(remote.known.iter().copied());
    commits.retain(|commit| !published.contains(&commit.id));
    match secrets_in_commits(store, &commits)? {
        secrets if secrets.is_empty() => Ok(Some((ours, commits.len()))),
        secrets => Err(Error::Secrets(secrets)),
    }
}

fn local_tip(store: &Store, branch: &str) -> Option<ObjectId> {
    store.revision(&format!("refs/heads/{branch}")).ok()?.commit
}

fn failed(action: &'static str, remote: &str, error: crate::error::Error) -> Error {
    let crate::error::Error::Git(said) = error else { return error.into() };
    let lines = said.lines().filter(|line| !line.starts_with("hint:") && !line.trim().is_empty());
    let message = secret::redact(&lines.collect::<Vec<_>>().join("\n")).into_owned();
    Error::Remote { action, remote: remote.to_owned(), message }
}
