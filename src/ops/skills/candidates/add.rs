//! Writing candidates, each once.

use std::collections::HashMap;

use jiff::Timestamp;
use serde::Serialize;

use super::{DROPPED, PROCESSED, WAITING};
use crate::error::{BadCandidate, Error, Result, SkillError};
use crate::format::frontmatter::Document;
use crate::format::{layout, secret, skill};
use crate::index::query::skills::{Saying, sayings};
use crate::ledger::{Ledger, Written};
use crate::record::text::{EXCERPT, count, excerpt, one_line};
use crate::record::{Candidate, CandidateKind, ItemId, digest};
use crate::store::{Message, Transaction};

const LONGEST_TRIGGER: usize = 400;
const MOST_REPEATS: usize = 5;

#[derive(Debug, Serialize)]
pub struct Added {
    /// Where it is, which for one that was decided before is outside `candidates/`.
    pub path: String,
    pub is_new: bool,
}

pub fn add(ledger: &mut Ledger, candidate: Candidate) -> Result<Written<Added>> {
    let candidate = Adder::prepare(candidate).map_err(SkillError::NotAdded)?;
    ledger.write(|ledger, tx| {
        tx.describe(Message::new("candidate add", "Add a candidate"));
        Adder::new(ledger)?.add(tx, &candidate)
    })
}

/// A candidate's file name ends in a hash of its words, by which it is known wherever it has gone.
pub(super) struct Adder {
    known: HashMap<String, String>,
}

impl Adder {
    pub fn new(ledger: &Ledger) -> Result<Self> {
        let files =
            ledger.store().diff(None, ledger.snapshot().tree, &[WAITING, PROCESSED, DROPPED])?;
        let hash = |path: &str| Some(path.strip_suffix(".md")?.rsplit_once('-')?.1.to_owned());
        let known = files.into_iter().filter_map(|file| Some((hash(&file.path)?, file.path)));
        Ok(Self { known: known.collect() })
    }

    /// Tidies a candidate and replaces its secrets.
    pub fn prepare(mut candidate: Candidate) -> Result<Candidate, BadCandidate> {
        let body = skill::with_lf(&candidate.body);
        candidate.body = body.trim_start_matches('\n').trim_end().to_owned();
        let Candidate { body, trigger, proposed_by, run_id, .. } = &mut candidate;
        [body, trigger, proposed_by].into_iter().chain(run_id).for_each(secret::redact_in_place);
        skill::check_candidate_body(&candidate.body)?;
        candidate.trigger = match excerpt(&candidate.trigger, LONGEST_TRIGGER) {
            trigger if trigger.is_empty() => excerpt(&candidate.body, 80),
            trigger => trigger,
        };
        Ok(candidate)
    }

    pub fn add(&mut self, tx: &Transaction, candidate: &Candidate) -> Result<Added> {
        let hash = format!("{:.10}", digest(&[&candidate.trigger, &one_line(&candidate.body)]));
        if let Some(path) = self.known.get(&hash) {
            return Ok(Added { path: path.clone(), is_new: false });
        }
        let path = format!("{WAITING}/{}-{hash}.md", layout::slug(&candidate.trigger));
        let file = Document::new(candidate, &format!("{}\n", candidate.body));
        tx.write(&path, file.render().as_bytes())?;
        tx.count(1);
        self.known.insert(hash, path.clone());
        Ok(Added { path, is_new: true })
    }
}

/// A candidate from an item, with the other times that the person corrected the same topic.
pub fn from_item(ledger: &Ledger, id: &ItemId, now: Timestamp) -> Result<Candidate> {
    let said = sayings(ledger.index(), id)?;
    let Some(item) = said.first() else {
        return Err(Error::UnknownId { what: "item", given: id.to_string() });
    };
    let mut body = format!(
        "{}\n\nThe person said this {}:\n",
        excerpt(&item.body, 600),
        if said.len() == 1 { "once".to_owned() } else { count(said.len(), "time") }
    );
    for Saying { context, words, .. } in said.iter().take(MOST_REPEATS) {
        let context = one_line(&crate::record::text::tail(context, EXCERPT / 2));
        let line = format!("\n- \"{}\" (after: {context})", excerpt(words, EXCERPT));
        if body.len() + line.len() < Candidate::LARGEST_BODY {
            body += &line;
        }
    }
    let trigger = item.topic.clone().unwrap_or_else(|| excerpt(&item.body, 80));
    Ok(Candidate { kind: CandidateKind::Heuristic, ..Candidate::new(&trigger, &body, now) })
}
