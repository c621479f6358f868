//! Removes a prompt's words from the files, the index and all of history: the one exception to
//! immutability. The tombstone is committed first, so a purge that was cut short can be run again.

mod again;
mod scrub;
mod subject;

use std::collections::{BTreeSet, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use serde::Serialize;
use walkdir::WalkDir;

pub use again::keep_purged;
pub use subject::Target;

use self::scrub::Scrubber;
use self::subject::Subject;
use super::error::{Error, Result};
use super::files::readable;
use crate::error::At;
use crate::format::layout;
use crate::index::query::history;
use crate::ledger::{Ledger, Written};
use crate::ops::corpus::resolve::short;
use crate::ops::corpus::{Decisions, projects};
use crate::record::text::count;
use crate::record::{Decision, PromptId};
use crate::store::{JsonDir, Message, ObjectId, Replacements, Store, Transaction, disk};

/// Shorter text than this is part of too many innocent words.
const SHORTEST_NAMED: usize = 4;

#[derive(Debug, Default, Serialize)]
pub struct Purged {
    /// Every id of each prompt.
    pub prompt_ids: Vec<String>,
    /// How many items were judged from it. They go with it.
    pub items: usize,
    /// The files, of any commit, that lose something.
    pub files: Vec<String>,
    pub commits_rewritten: usize,
    /// Other prompts, skills and candidates that hold some of the same words, and keep them.
    pub also_in: Vec<String>,
    /// The ids and names in which text given with `--words` stays, since they must keep their meaning.
    pub stays_in: BTreeSet<String>,
    /// How many projects have that text in their name, and so get another.
    pub projects_renamed: usize,
    /// The branches of remotes that are known to have the words.
    pub remote_branches: Vec<String>,
    pub remotes: Vec<String>,
}

/// What a purge will do. Making one writes nothing.
pub struct Plan {
    pub report: Purged,
    scrubber: Scrubber,
    blobs: Replacements,
    /// The commits that it was made from.
    commits: BTreeSet<ObjectId>,
}

impl Plan {
    /// `named` is exact text to remove from every other prompt too.
    pub fn new(ledger: &Ledger, target: Option<Target>, named: &[String]) -> Result<Self> {
        let store = ledger.store();
        ledger.ensure_writable()?;
        if let Some((why, remedy)) = store.obstacle_to_rewriting()? {
            return Err(Error::CannotPurge { why, remedy });
        } else if named.iter().any(|words| words.trim().chars().count() < SHORTEST_NAMED) {
            return Err(Error::ShortWords(SHORTEST_NAMED));
        }
        let history = store.whole_history()?;
        let files = store.every_file(&history)?;
        let subject = target.map(|target| Subject::find(ledger, &files, target)).transpose()?;
        let scrubber = Scrubber { subject: subject.unwrap_or_default(), named: named.to_vec() };
        refuse_untracked(store, &scrubber)?;
        let blobs = store.blobs();
        let scrubbed = files.par_iter().map(|(path, id)| {
            let bytes = blobs.read(*id)?;
            let content = scrubber.file(path, &bytes);
            let left =
                content.as_ref().map_or(Some(&bytes), Option::as_ref).filter(|_| !named.is_empty());
            let remains = left.map(|left| scrubber.remains(path, left)).unwrap_or_default();
            Ok((content.map(|content| (path, (*id, content))), remains))
        });
        let (scrubbed, remains): (Vec<_>, Vec<_>) = scrubbed.collect::<Result<_>>()?;
        let (paths, blobs): (BTreeSet<&String>, Replacements) =
            scrubbed.into_iter().flatten().unzip();
        let projects = projects::names(ledger.index())?.into_iter();
        let report = Purged {
            prompt_ids: scrubber.subject.prompts.keys().cloned().collect(),
            items: scrubber.subject.items.len(),
            files: paths.into_iter().cloned().collect(),
            also_in: also_in(ledger, &scrubber)?,
            stays_in: remains.into_iter().flatten().collect(),
            projects_renamed: projects.filter(|name| scrubber.without_named(name) != *name).count(),
            remotes: store.remotes(),
            ..Purged::default()
        };
        Ok(Self {
            report,
            scrubber,
            blobs,
            commits: history.all().iter().map(|it| it.id).collect(),
        })
    }

    /// The prompt's words, unless an earlier purge took them.
    pub fn words(&self) -> Option<&str> {
        self.scrubber.subject.words.as_deref()
    }

    pub fn carry_out(self, mut ledger: Ledger) -> Result<Written<Purged>> {
        let Self { mut report, scrubber, blobs, commits } = self;
        let lock = ledger.store().lock()?;
        if ledger.store().whole_history()?.all().iter().any(|it| !commits.contains(&it.id)) {
            return Err(crate::error::Error::Raced("the ledger".to_owned()).into());
        }
        let mut written =
            ledger.write_locked(&lock, |ledger, tx| bury(ledger, tx, &scrubber.subject))?;
        written.affected.clear();
        if written.dry_run {
            return Ok(written.with(report));
        }
        let store = ledger.store();
        let rewritten = store.rewrite(&lock, &blobs, &|message| scrubber.prose(message))?;
        let replaced = replaced_commits(store).into_iter().chain(rewritten.commits.iter().copied());
        remove_copies(store, &scrubber)?;
        notes(store).put("replaced", &replaced.map(|id| id.to_string()).collect())?;

        let (dir, head) = (store.dir().to_owned(), store.head()?.commit);
        Ledger::reindexed(&dir)?;
        store.forget(&lock, blobs.into_keys())?;

        report.commits_rewritten = rewritten.commits.len();
        report.remote_branches = rewritten.remote_branches;
        let has_changed = written.commit.is_some() || report.commits_rewritten > 0;
        written.commit = head.filter(|_| has_changed).map(|head| head.to_string());
        Ok(written.with(report))
    }
}

/// Adds the tombstones that are not there yet.
fn bury(ledger: &Ledger, tx: &Transaction, subject: &Subject) -> Result<()> {
    let buried = history::purged(ledger.index())?;
    let mut decisions = Decisions::new(ledger, tx)?;
    let prompts = subject.prompts.iter().map(|(id, trace)| {
        (id, trace.clone(), "The words of this prompt were removed from all of history.")
    });
    let moments = subject
        .moments
        .iter()
        .map(|id| (id, None, "Other records of the same moment stay out too."));
    for (id, trace, about) in prompts.chain(moments) {
        if let (Ok(prompt), false) = (PromptId::try_from(id.clone()), buried.contains(id)) {
            decisions.record(Decision::Purged { prompt, trace }, about, None, String::new());
        }
    }
    decisions.finish("purge")?;
    let ids = Vec::from_iter(subject.prompts.keys().map(|id| short(id)));
    let what = if ids.len() > 4 { count(ids.len(), "prompt") } else { ids.join(", ") };
    tx.describe(Message::new("purge", format!("Purge {what}")));
    Ok(())
}

/// The commits that purges in this clone have replaced.
pub(super) fn replaced_commits(store: &Store) -> HashSet<ObjectId> {
    notes(store).get("replaced").into_iter().flatten().filter_map(|id| id.parse().ok()).collect()
}

fn notes(store: &Store) -> JsonDir<BTreeSet<String>> {
    JsonDir::at(store.waiting_dir().join("purge"))
}

/// A file that git does not track is the person's own, and not heeded's to edit.
fn refuse_untracked(store: &Store, scrubber: &Scrubber) -> Result<()> {
    let mut paths = store.untracked()?;
    paths.retain(|path| {
        !Path::new(path).starts_with(layout::CACHE)
            && fs::read(store.dir().join(path)).is_ok_and(|it| scrubber.is_tainted(&readable(&it)))
    });
    if paths.is_empty() { Ok(()) } else { Err(Error::WordsUncommitted(paths)) }
}

fn also_in(ledger: &Ledger, scrubber: &Scrubber) -> Result<Vec<String>> {
    let (store, subject, mut found) = (ledger.store(), &scrubber.subject, Vec::new());
    let documents = ["candidates", "canon", "dropped", "processed", "quarantine"];
    for file in store.diff(None, ledger.snapshot().tree, &documents)? {
        let bytes = file.after.map(|id| store.blob(id)).transpose()?.unwrap_or_default();
        found
            .extend(subject.echoes.are_in(&scrubber.prose(&readable(&bytes))).then_some(file.path));
    }
    history::each_exchange(ledger.index(), |[id, session, said, heard]| {
        let (said, heard) = (scrubber.without_named(&said), scrubber.without_named(&heard));
        let is_kept = subject.echoes.are_in(&said)
            || (!subject.sessions.contains(&session) && subject.echoes.are_in(&heard));
        found.extend((is_kept && !subject.prompts.contains_key(&id)).then_some(id));
    })?;
    Ok(found)
}

/// Deletes the caches beside the index, and each waiting reply that is about the prompt.
fn remove_copies(store: &Store, scrubber: &Scrubber) -> Result<()> {
    let files = |folder: PathBuf| {
        let found = WalkDir::new(folder).into_iter().flatten();
        found.filter(|it| it.file_type().is_file()).map(walkdir::DirEntry::into_path)
    };
    let is_index =
        |name: &str| name.starts_with("index.sqlite") || ["lock", ".gitignore"].contains(&name);
    let caches = files(store.dir().join(layout::CACHE))
        .filter(|path| !path.file_name().is_some_and(|name| is_index(&name.to_string_lossy())));
    let waiting = files(store.waiting_dir()).filter(|path| {
        let text = readable(&fs::read(path).unwrap_or_default());
        scrubber.is_tainted(&text) || scrubber.subject.prompts.keys().any(|id| text.contains(id))
    });
    for path in caches.chain(waiting) {
        disk::if_present(fs::remove_file(&path)).at(path)?;
    }
    Ok(())
}
