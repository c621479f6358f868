//! Finds a prompt in every version of every file, with all that was recorded about it.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use rayon::prelude::*;
use serde_json::Value;

use crate::error::{Error, Result};
use crate::format::echo::PurgedPhrases;
use crate::format::{layout, records};
use crate::index::fold;
use crate::index::query::{folders, history};
use crate::ledger::Ledger;
use crate::ops::corpus::resolve::{self, Id};
use crate::ops::corpus::{projects, tombstones, views};
use crate::store::{Blobs, ObjectId};

#[derive(Clone, Copy)]
pub enum Target<'a> {
    /// Its id, or that of one of its items.
    Prompt(&'a str),
    Conversation(&'a str),
    Project(&'a str),
}

#[derive(Default)]
pub struct Subject {
    /// Each id of the prompt, with the trace for its tombstone.
    pub prompts: BTreeMap<String, Option<String>>,
    /// Its words, unless an earlier purge took them.
    pub words: Option<String>,
    pub echoes: PurgedPhrases,
    /// Those of `echoes` that count outside its conversation too.
    pub unmistakable: PurgedPhrases,
    pub items: HashSet<String>,
    /// The conversation and the turn of each prompt that came right after it.
    pub next_turns: HashSet<(String, u64)>,
    pub sessions: HashSet<String>,
    /// When it was said, as an id that bars what a prompt history has of the same moment.
    pub moments: BTreeSet<String>,
    /// The other prompts of its conversation that don't say the words themselves, and their items.
    pub neighbours: HashSet<String>,
}

impl Subject {
    pub fn find(ledger: &Ledger, files: &[(String, ObjectId)], target: Target) -> Result<Self> {
        let blobs = ledger.store().blobs();
        let find = |folder, key, values: &[String]| having(&blobs, files, folder, key, values);
        let ids = match target {
            Target::Prompt(given) => ids(ledger, &blobs, files, given)?,
            Target::Conversation(given) => {
                let session = resolve::session(ledger.index(), given)?;
                let mut ids = folders::prompt_ids(ledger.index(), None, Some(&session))?;
                // Another branch, or an import that was undone, may have more of it.
                ids.extend(
                    find("prompts", "session", &[session])?.iter().map(|it| field(it, "id")),
                );
                ids
            }
            Target::Project(given) => {
                let project = projects::resolve(ledger.index(), given)?;
                let ids = folders::prompt_ids(ledger.index(), Some(&project), None)?;
                if ids.is_empty() {
                    return Err(Error::UnknownId { what: "project", given: given.to_owned() });
                }
                ids
            }
        };
        let mut subject =
            Self { prompts: ids.iter().map(|id| (id.clone(), None)).collect(), ..Self::default() };
        for record in find("prompts", "id", &ids)? {
            let (words, session) = (field(&record, "text_raw"), field(&record, "session"));
            let at = field(&record, "at").parse::<jiff::Timestamp>().ok();
            let trace = at.map(|at| tombstones::trace(&words, at.as_second()));
            subject.prompts.insert(field(&record, "id"), trace);
            subject.moments.extend(at.map(|at| fold::moment(&session, at.as_second()).to_string()));
            subject.echoes.add(&words);
            subject.words = Some(words);
            subject.next_turns.insert((session.clone(), record["turn"].as_u64().unwrap_or(0) + 1));
            subject.sessions.insert(session);
        }
        subject.unmistakable = subject.echoes.unmistakable();
        // Rules that were stated directly share a session, and answer nothing.
        subject.next_turns.retain(|(session, _)| session != "remember");
        let mut others = find("prompts", "session", &Vec::from_iter(subject.sessions.clone()))?;
        others.retain(|other| !subject.echoes.are_in(&field(other, "text_raw")));
        let others = Vec::from_iter(others.iter().map(|other| field(other, "id")));
        subject.items = item_ids(&find("items", "prompt", &ids)?);
        subject.neighbours = item_ids(&find("items", "prompt", &others)?);
        subject.neighbours.extend(others);
        Ok(subject)
    }
}

/// Every id of the prompt that `given` names, also where only history or another branch has it.
fn ids(
    ledger: &Ledger,
    blobs: &Blobs,
    files: &[(String, ObjectId)],
    given: &str,
) -> Result<Vec<String>> {
    let (index, given) = (ledger.index(), given.trim());
    let unknown = match resolve::any(index, given) {
        Ok(Id::Prompt(prompt)) => return history::prompt_ids(index, prompt.as_str()),
        Ok(Id::Item(item)) => {
            return history::prompt_ids(index, views::item(index, &item)?.prompt_id.as_str());
        }
        Err(unknown @ Error::UnknownId { .. }) if !given.is_empty() => unknown,
        Err(error) => return Err(error),
    };
    let mut matches = history::purged(index)?;
    matches.retain(|id| id.starts_with(given));
    let named = search(blobs, files, "prompts", &[given.to_owned()], |id| {
        field(id, "id").starts_with(given)
    })?;
    matches.extend(named.iter().map(|prompt| field(prompt, "id")));
    matches.sort();
    matches.dedup();
    match matches.len() {
        0 => Err(unknown),
        1 => Ok(matches),
        _ => Err(Error::AmbiguousId {
            given: given.to_owned(),
            matches: matches.into_iter().take(6).collect(),
        }),
    }
}

/// The records of `folder` whose `key` is one of `values`.
fn having(
    blobs: &Blobs,
    files: &[(String, ObjectId)],
    folder: &str,
    key: &str,
    values: &[String],
) -> Result<Vec<Value>> {
    let wanted = HashSet::<&str>::from_iter(values.iter().map(String::as_str));
    search(blobs, files, folder, values, |record| {
        record[key].as_str().is_some_and(|it| wanted.contains(it))
    })
}

/// Only a file that holds one of `hints` is parsed.
fn search(
    blobs: &Blobs,
    files: &[(String, ObjectId)],
    folder: &str,
    hints: &[String],
    is_wanted: impl Fn(&Value) -> bool + Sync,
) -> Result<Vec<Value>> {
    let hints = aho_corasick::AhoCorasick::new(hints).expect("ids are far below its limits");
    let files = files.par_iter().filter(|(path, _)| layout::record_folder(path) == Some(folder));
    let found = files.map(|(_, blob)| {
        let bytes = blobs.read(*blob)?;
        let is_hinted = hints.is_match(&crate::ops::review::files::readable(&bytes));
        let parsed = is_hinted.then(|| records::values(&bytes)).flatten().unwrap_or_default();
        Ok(Vec::from_iter(parsed.into_iter().filter(&is_wanted)))
    });
    Ok(found.collect::<Result<Vec<_>>>()?.concat())
}

fn item_ids(judgements: &[Value]) -> HashSet<String> {
    let items = judgements.iter().filter_map(|judgement| judgement["items"].as_array()).flatten();
    items.map(|item| field(item, "id")).collect()
}

pub fn field(record: &Value, key: &str) -> String {
    record[key].as_str().unwrap_or_default().to_owned()
}
