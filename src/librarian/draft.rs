//! The library in memory while a run works on it. Nothing here writes or calls a model.

mod edits;

use std::collections::{BTreeMap, BTreeSet};

use jiff::Timestamp;
use serde_json::Value;

use super::action::{Action, Claim};
use super::refusal::Refusal;
use crate::format::skill::Queued;
use crate::index::query::skills::Entry;
use crate::record::text::excerpt;
use crate::record::{Candidate, Line, SkillFolder, SkillName, Verb};

const LONGEST_REASON: usize = 200;

#[derive(Clone)]
pub struct DraftSkill {
    pub entry: Entry,
    /// Where the run found it: nowhere, if the run made it.
    pub found_in: Option<SkillFolder>,
    pub rewritten: bool,
}

impl DraftSkill {
    pub fn touched(&self) -> bool {
        self.rewritten || self.found_in != Some(self.entry.folder())
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CandidateOutcome {
    Processed,
    Dropped,
    Queued,
}

/// What a run may not do alone.
#[derive(Clone)]
pub struct Policy {
    /// A patch that loses lines waits for a person.
    pub hold_lossy: bool,
    /// So does whatever a call decides that was shown tool output.
    pub hold_untrusted: bool,
    /// Skills with uncommitted edits, which a run must not overwrite.
    pub edited: BTreeSet<String>,
}

#[derive(Clone)]
pub struct LibraryDraft {
    /// The id of the run.
    pub run: String,
    pub now: Timestamp,
    pub(super) policy: Policy,
    candidates: BTreeMap<String, Candidate>,
    pub skills: BTreeMap<SkillName, DraftSkill>,
    pub outcomes: BTreeMap<String, CandidateOutcome>,
    pub lines: Vec<Line>,
}

impl LibraryDraft {
    pub fn new(
        entries: Vec<Entry>,
        queue: &[Queued],
        policy: Policy,
        run: String,
        now: Timestamp,
    ) -> Self {
        let draft = |entry: Entry| {
            let found_in = Some(entry.folder());
            (entry.skill.name.clone(), DraftSkill { entry, found_in, rewritten: false })
        };
        let skills = entries.into_iter().map(draft).collect();
        let candidates = queue.iter().map(|q| (q.file.clone(), q.candidate.clone())).collect();
        Self { run, now, policy, candidates, skills, outcomes: BTreeMap::new(), lines: Vec::new() }
    }

    /// Carries out the reply to a call that was shown the candidates in `batch`.
    pub fn apply(&mut self, batch: &[String], reply: &[Value]) {
        let [mut used, mut doubted]: [BTreeSet<&String>; 2] = Default::default();
        let mut doubt_the_rest = false;
        for claim in reply.iter().map(Claim) {
            let claimed = claim.candidate_files();
            let named: BTreeSet<&String> = claimed.iter().filter_map(|f| find(batch, f)).collect();
            let source = self.source(batch, &named);
            let result = claim.action().and_then(|action| match action {
                Action::Create(skill) => self.create(*skill, source),
                Action::Patch(name, patch) => self.patch(&name, patch, claim.reason(), source),
                Action::Quarantine(name, reason) => self.quarantine(&name, reason, source),
                Action::Reject { file, reason } => self.reject(find(batch, &file), &reason),
            });
            let mut line = result.unwrap_or_else(|why| {
                let note = format!("{}: {why}", excerpt(&claim.kind(), 30));
                let subject = excerpt(&claim.subject(), 120);
                Line::new(Verb::Refused, subject, note.trim_start_matches(": "))
            });
            if line.verb == Verb::Refused {
                let unsure = named.is_empty() || claimed.iter().any(|f| find(batch, f).is_none());
                doubt_the_rest |= unsure && claim.kind() != "quarantine";
                doubted.extend(&named);
            } else if line.verb != Verb::Reject {
                used.extend(&named);
                line.candidates = named.into_iter().cloned().collect();
            }
            self.lines.push(line);
        }
        for file in batch {
            let outcome = if self.outcomes.contains_key(file) {
                continue;
            } else if doubted.contains(&file) || (doubt_the_rest && !used.contains(&file)) {
                CandidateOutcome::Queued
            } else {
                CandidateOutcome::Processed
            };
            if outcome == CandidateOutcome::Processed && !used.contains(&file) {
                (self.lines).push(Line::new(Verb::PassedOver, file, "no action named it"));
            }
            self.outcomes.insert(file.clone(), outcome);
        }
    }

    fn reject(&mut self, file: Option<&String>, reason: &str) -> Result<Line, Refusal> {
        let file = file.ok_or(Refusal::UnknownCandidate)?;
        match self.outcomes.insert(file.clone(), CandidateOutcome::Dropped) {
            None => Ok(Line::new(Verb::Reject, file, excerpt(reason, LONGEST_REASON))),
            Some(_) => Err(Refusal::RejectedTwice),
        }
    }
}

fn find<'a>(batch: &'a [String], file: &str) -> Option<&'a String> {
    let file = file.strip_prefix("candidates/").unwrap_or(file);
    batch.iter().find(|shown| *shown == file)
}
