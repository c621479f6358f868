//! Writing candidates, each once.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use serde::Serialize;

use super::{DROPPED, PROCESSED, Skipped, WAITING};
use crate::error::{BadCandidate, Result, SkillError};
use crate::format::frontmatter::Document;
use crate::format::{layout, secret, skill};
use crate::index::query::skills::undone_candidates;
use crate::ledger::{Ledger, Written};
use crate::ops::corpus::projects;
use crate::record::text::{excerpt, one_line};
use crate::record::{Candidate, digest};
use crate::store::{Message, Transaction};

const LONGEST_TRIGGER: usize = 400;

#[derive(Debug, Serialize)]
pub struct Added {
    /// Where it is, which for one that was decided before is outside `candidates/`.
    pub path: String,
    pub is_new: bool,
}

/// What a search for candidates came to.
#[derive(Debug, Default, Serialize)]
pub struct Gathered {
    /// The paths of the new candidates.
    pub added: Vec<String>,
    /// Those that had been proposed before.
    pub known: usize,
    /// Blocks or failed calls from projects that the ledger excludes.
    pub excluded: usize,
    pub skipped: Vec<Skipped>,
}

pub fn add(ledger: &mut Ledger, candidate: Candidate) -> Result<Written<Added>> {
    let candidate = Adder::prepare(candidate).map_err(SkillError::NotAdded)?;
    ledger.write(|ledger, tx| {
        tx.describe(Message::new("candidate add", "Add a candidate"));
        Adder::new(ledger)?.add(tx, &[&candidate.trigger, &one_line(&candidate.body)], &candidate)
    })
}

/// A candidate's file name ends in a hash of what makes it the same, such as its words, by
/// which it is known wherever it has gone.
pub(super) struct Adder {
    known: HashMap<String, String>,
    undone: HashSet<String>,
}

impl Adder {
    pub fn new(ledger: &Ledger) -> Result<Self> {
        let files =
            ledger.store().diff(None, ledger.snapshot().tree, &[WAITING, PROCESSED, DROPPED])?;
        let known = files.into_iter().filter_map(|f| Some((hash_in(&f.path)?.to_owned(), f.path)));
        let undone = undone_candidates(ledger.index())?.into_iter();
        let undone = undone.filter_map(|id| Some(id.strip_prefix("cd-")?.to_owned())).collect();
        Ok(Self { known: known.collect(), undone })
    }

    /// Whether what has this identity was proposed before, even if that was undone.
    pub fn knows(&self, identity: &[&str]) -> bool {
        let hash = hash_of(identity);
        self.known.contains_key(&hash) || self.undone.contains(&hash)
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

    pub fn add(
        &mut self,
        tx: &Transaction,
        identity: &[&str],
        candidate: &Candidate,
    ) -> Result<Added> {
        let hash = hash_of(identity);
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

/// The project that this process runs in, if anything was ever said there.
pub fn project_here(ledger: &Ledger) -> Result<Vec<String>> {
    let here = projects::given_or_at(ledger.index(), None, Path::new("."))?;
    Ok(projects::names(ledger.index())?.into_iter().filter(|name| *name == here).collect())
}

/// What `undo` records of a candidate's file, so that it is not proposed again.
pub fn id_of(path: &str) -> Option<String> {
    Some(format!("cd-{}", hash_in(path.strip_prefix("candidates/")?)?))
}

fn hash_in(path: &str) -> Option<&str> {
    Some(path.strip_suffix(".md")?.rsplit_once('-')?.1)
}

fn hash_of(identity: &[&str]) -> String {
    format!("{:.10}", digest(identity))
}
