//! Takes operations back. Unlike `git revert`, it records that, so no import or merge redoes them.

use std::collections::BTreeSet;

use serde::Serialize;

use super::error::{Error, Result};
use super::files::diffs;
use super::log::{self, Entry};
use super::meaning::LedgerDiff;
use super::range::Review;
use super::reversal::Reversal;
use crate::error::At;
use crate::index::query::history::state::State;
use crate::index::query::history::{Author, authors, records_by};
use crate::ledger::{Ledger, Written};
use crate::ops::corpus::Decisions;
use crate::ops::skills;
use crate::record::{Decision, text};
use crate::store::{Commit, History, Message, Transaction, abbreviated};

#[derive(Clone, Debug)]
pub enum Target {
    /// The newest operation that still stands.
    Last,
    Commit(String),
    /// Everything that one run of the judge or the librarian committed.
    Run(String),
    /// Everything that one model judged: `backend/name`, or the name alone.
    Model(String),
}

#[derive(Debug, Default, Serialize)]
pub struct Undone {
    /// The operations that are taken back, newest first.
    pub undone: Vec<Entry>,
}

/// What [`undo`] would change. Nothing is written.
pub fn preview_undo(ledger: &mut Ledger, target: &Target) -> Result<Written<Review>> {
    let was_dry_run = ledger.is_dry_run();
    ledger.set_dry_run(true);
    let previewed = ledger.write(|ledger, tx| {
        let commits = stage(ledger, tx, target)?;
        let before = State::of(ledger.index())?;
        let meaning = ledger.preview(tx, |after| LedgerDiff::since(before, after))?;
        let edits = tx.edits();
        let files = diffs(edits.iter().map(|(path, _)| path.clone()), |path| {
            let now = ledger.read(path)?;
            let next = match edits.iter().find(|(edited, _)| edited == path) {
                Some((_, staged)) => staged.as_ref().map(|f| std::fs::read(f).at(f)).transpose()?,
                None => now.clone(),
            };
            Ok([now, next])
        })?;
        let base = ledger.snapshot().commit.map(|id| id.to_string());
        Ok(Review { base, head: None, commits, meaning, files })
    });
    ledger.set_dry_run(was_dry_run);
    previewed
}

/// Takes `target` back in one commit. What is undone already gives no commit.
pub fn undo(ledger: &mut Ledger, target: &Target) -> Result<Written<Undone>> {
    ledger.write(|ledger, tx| Ok(Undone { undone: stage(ledger, tx, target)? }))
}

fn stage(ledger: &Ledger, tx: &Transaction, target: &Target) -> Result<Vec<Entry>> {
    let (store, tip) = (ledger.store(), ledger.snapshot());
    let history = store.history(tip.commit)?;
    let mut reversal = Reversal::new(ledger, &history);
    let (what, commits) = match target {
        Target::Last | Target::Commit(_) => {
            let commit = one_commit(ledger, &history, target)?;
            reversal.revert(commit)?;
            (format!("{}: {}", abbreviated(commit.id), commit.subject()), vec![commit])
        }
        Target::Run(given) => {
            let run = known(ledger, &history, Author::Run, given)?;
            let commits = commits_by(&history, Author::Run, &run);
            commits.iter().try_for_each(|commit| reversal.revert(commit))?;
            reversal.forget(&records_by(ledger.index(), Author::Run, &run)?)?;
            (format!("run {}", run.join(", ")), commits)
        }
        Target::Model(given) => {
            let model = known(ledger, &history, Author::Model, given)?;
            reversal.forget(&records_by(ledger.index(), Author::Model, &model)?)?;
            (
                format!("what {} judged", model.join(", ")),
                commits_by(&history, Author::Model, &model),
            )
        }
    };
    let gone = reversal.stage(tx)?;
    if tx.edits().is_empty() && gone.is_empty() {
        return Ok(Vec::new());
    }
    let mut decisions = Decisions::new(ledger, tx)?;
    if !gone.is_empty() {
        decisions.record(Decision::Undone { records: gone }, &what, None, String::new());
    }
    decisions.finish("undo")?;
    // Looking ahead is as much work as the undo, so only one that takes a run back pays for it.
    match tx.edits().iter().any(|(path, _)| path.starts_with("ledger/runs/")) {
        true => skills::log::refresh(ledger, tx)?,
        false => skills::log::write(tx, &skills::runs(ledger.index())?)?,
    }
    let message = Message::new("undo", format!("Undo {}", text::excerpt(&what, 100)));
    tx.describe(commits.iter().fold(message, |message, c| message.trailer("Undoes", c.id)));
    Ok(log::entries(store, tip, commits).collect::<Result<_, _>>()?)
}

fn one_commit<'a>(ledger: &Ledger, history: &'a History, target: &Target) -> Result<&'a Commit> {
    let (store, tip) = (ledger.store(), ledger.snapshot());
    let name = match target {
        Target::Commit(name) => name.clone(),
        _ => {
            let is_candidate = |entry: &Entry| {
                let skipped = ["undo", "revert", "sync", "merge", "init", "purge", "upgrade"];
                !entry.undone && !skipped.contains(&entry.operation.as_str())
            };
            let mut entries = log::entries(store, tip, history.all());
            let last = entries.find(|entry| entry.as_ref().map_or(true, is_candidate));
            last.ok_or(Error::NothingToUndo)??.commit
        }
    };
    let id = store.revision(&name)?.commit;
    let commit = history.all().into_iter().find(|commit| Some(commit.id) == id);
    let why = "it is not in the history of this branch";
    commit.ok_or(Error::CannotUndo { commit: name, why })
}

fn commits_by<'a>(history: &'a History, kind: Author, names: &[String]) -> Vec<&'a Commit> {
    let (key, operations): (_, &[&str]) = match kind {
        Author::Run => ("Run", &["judge", "librarian"]),
        Author::Model => ("Model", &["judge", "load"]),
    };
    let mut commits = history.all();
    commits.retain(|commit| {
        operations.contains(&log::operation(commit))
            && commit.trailer(key).is_some_and(|name| names.iter().any(|n| n == name))
    });
    commits
}

/// The names that `given` stands for: a run's unique start, or a model's name under any backend.
fn known(ledger: &Ledger, history: &History, kind: Author, given: &str) -> Result<Vec<String>> {
    let (key, what) = match kind {
        Author::Run => ("Run", "run"),
        Author::Model => ("Model", "model"),
    };
    let mut names = BTreeSet::from_iter(authors(ledger.index(), kind)?);
    names.extend(history.all().iter().flat_map(|commit| commit.trailers(key)).map(String::from));
    if names.contains(given) {
        return Ok(vec![given.to_owned()]);
    }
    let matches = Vec::from_iter(names.into_iter().filter(|name| match kind {
        Author::Run => !given.is_empty() && name.starts_with(given),
        Author::Model => name.split_once('/').is_some_and(|(_, name)| name == given),
    }));
    let given = given.to_owned();
    match (kind, matches.len()) {
        (_, 0) => Err(Error::UnknownAuthor(what, given)),
        (Author::Run, 2..) => Err(crate::error::Error::AmbiguousId { given, matches }.into()),
        _ => Ok(matches),
    }
}
