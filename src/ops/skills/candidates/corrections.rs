//! Candidates in the person's own words.

use std::collections::BTreeSet;

use jiff::Timestamp;

use crate::error::{Error, Result};
use crate::index::query::skills::{Saying, sayings};
use crate::ledger::Ledger;
use crate::record::text::{EXCERPT, count, excerpt, one_line, tail};
use crate::record::{Candidate, CandidateKind, ItemId};

const MOST_QUOTES: usize = 5;

/// A candidate from an item, with the other times that the person spoke on its topic.
pub fn from_item(ledger: &Ledger, id: &ItemId, now: Timestamp) -> Result<Candidate> {
    let unknown = || Error::UnknownId { what: "item", given: id.to_string() };
    candidate(&sayings(ledger.index(), id)?, now).ok_or_else(unknown)
}

/// The first of `said` gives the lesson.
pub(super) fn candidate(said: &[Saying], created_at: Timestamp) -> Option<Candidate> {
    let first = said.first()?;
    let sessions = BTreeSet::from_iter(said.iter().map(|saying| &saying.session)).len();
    // It may have been said in other words and under another topic, so one find is not "once".
    let how_often = match said.len() {
        1 => String::new(),
        times => format!(" this {} in {}", count(times, "time"), count(sessions, "conversation")),
    };
    let mut body = format!("{}\n\nThe person said{how_often}:\n", excerpt(&first.body, 600));
    for Saying { context, words, .. } in said.iter().take(MOST_QUOTES) {
        let context = one_line(&tail(context, EXCERPT / 2));
        let line = format!("\n- \"{}\" (after: {context})", excerpt(words, EXCERPT));
        if body.len() + line.len() < Candidate::LARGEST_BODY {
            body += &line;
        }
    }
    let trigger = first.topic.clone().unwrap_or_else(|| excerpt(&first.body, 80));
    let projects = BTreeSet::from_iter(said.iter().filter_map(|saying| saying.project.clone()));
    Some(Candidate {
        kind: CandidateKind::Heuristic,
        projects: projects.into_iter().collect(),
        ..Candidate::new(&trigger, &body, created_at)
    })
}
