//! Completes the history of an item or a prompt from git: each step's commit, and what was undone.

use serde_json::Value;

use crate::error::Result;
use crate::format::records;
use crate::ledger::Ledger;
use crate::ops::corpus::{Shown, Step};
use crate::store::{Commit, History, ObjectId, Store};

pub fn add_commits(ledger: &Ledger, shown: &mut Shown) -> Result<()> {
    let (ids, steps) = match shown {
        Shown::Item(it) => (vec![it.item.id.as_str(), it.prompt.id.as_str()], &mut it.history),
        Shown::Prompt(it) => (vec![it.prompt.id.as_str()], &mut it.history),
    };
    let (store, Some(tip)) = (ledger.store(), ledger.snapshot().commit) else { return Ok(()) };
    let history = store.history([tip])?;
    for step in steps.iter_mut() {
        // A veto is an edit of its file. Every other record came with the file.
        let is_edit = step.why.as_deref() == Some("keep: true");
        step.commit = origin(store, &history, tip, &step.file, is_edit)?.map(|id| id.to_string());
    }
    let undos = history.all().into_iter().rev().filter(|commit| !commit.takes_back().is_empty());
    for undo in undos {
        for step in taken_back(store, &history, undo, &ids)? {
            let is_later = |other: &Step| other.change != "said" && other.at > step.at;
            let is_known = |other: &Step| {
                (&other.file, &other.change, &other.commit)
                    == (&step.file, &step.change, &step.commit)
            };
            if !steps.iter().any(is_known) {
                steps.insert(steps.iter().position(is_later).unwrap_or(steps.len()), step);
            }
        }
    }
    Ok(())
}

/// The commit that added `path`, or with `as_it_is` the one that gave it the content it has at `tip`.
fn origin(
    store: &Store,
    history: &History,
    mut tip: ObjectId,
    path: &str,
    as_it_is: bool,
) -> Result<Option<ObjectId>> {
    let at = |id: &ObjectId| store.id_at(&store.snapshot(Some(*id))?, path);
    let Some(content) = at(&tip)? else { return Ok(None) };
    let has = |id: &ObjectId| at(id).ok().flatten().is_some_and(|it| !as_it_is || it == content);
    loop {
        // A file is written once, so the commits that have it are one end of the line: halve it.
        let line: Vec<ObjectId> =
            std::iter::successors(Some(tip), |&id| history[id].parents.first().copied()).collect();
        let oldest = &history[line[line.partition_point(has).saturating_sub(1)]];
        match oldest.parents.iter().find(|id| has(id)) {
            Some(&merged) => tip = merged,
            None => return Ok((!oldest.is_cut).then_some(oldest.id)),
        }
    }
}

/// The records about `ids` that `undo` removed, each followed by the undo itself.
fn taken_back(store: &Store, history: &History, undo: &Commit, ids: &[&str]) -> Result<Vec<Step>> {
    let (before, after) = store.around(undo)?;
    let folders = ["ledger/changes", "ledger/items", "ledger/links"];
    let mut steps = Vec::new();
    for file in store.diff(before.tree, after.tree, &folders)? {
        let (Some(blob), None, Some(parent)) = (file.before, file.after, before.commit) else {
            continue;
        };
        let bytes = store.blob(blob)?;
        if !ids.iter().any(|id| memchr::memmem::find(&bytes, id.as_bytes()).is_some()) {
            continue;
        }
        let commit = origin(store, history, parent, &file.path, false)?.map(|id| id.to_string());
        let is_ours = |record: &Value| {
            ["item", "other", "prompt"].iter().any(|key| ids.iter().any(|id| record[key] == *id))
        };
        for record in records::values(&bytes).unwrap_or_default().into_iter().filter(is_ours) {
            let made = Step { commit: commit.clone(), ..step(&record, &file.path) };
            let undone = Step {
                at: undo.at,
                change: "undone".to_owned(),
                value: Some(made.change.clone()),
                by: Some(undo.author.clone()),
                commit: Some(undo.id.to_string()),
                other: None,
                why: None,
                ..step(&record, &file.path)
            };
            steps.extend([made, undone]);
        }
    }
    Ok(steps)
}

fn step(record: &Value, file: &str) -> Step {
    let first = |keys: &[&str]| keys.iter().find_map(|key| record[key].as_str()).map(String::from);
    let at = first(&["at"]).and_then(|at| at.parse::<jiff::Timestamp>().ok());
    let kind = if record["items"].is_array() { "judged" } else { "link" };
    Step {
        at: at.map_or(0, |at| at.as_second()),
        change: first(&["change"]).unwrap_or_else(|| kind.to_owned()),
        target: first(&["item", "prompt"]).unwrap_or_default(),
        value: first(&["status", "weight", "scope", "body", "relation"]),
        other: first(&["other", "run"]),
        by: first(&["by"]),
        why: first(&["why"]),
        file: file.to_owned(),
        commit: None,
    }
}
