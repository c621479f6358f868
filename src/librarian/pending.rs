//! What a run has still to ask, one call at a time.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::draft::LibraryDraft;
use super::evidence::Evidence;
use super::plan;
use crate::format::skill::Queued;
use crate::model::Request;
use crate::record::{SkillName, digest};

#[derive(Clone)]
pub struct PendingWork {
    library: LibraryDraft,
    evidence: Evidence,
    /// Candidates that may share a call, oldest first.
    together: Vec<Queued>,
    alone: Vec<Queued>,
    unasked: BTreeSet<SkillName>,
}

/// What one call put to the model. It outlasts the request, which changes with every use of a skill.
#[derive(Clone, Serialize, Deserialize)]
pub struct Asked {
    pub candidates: Vec<String>,
    /// A hash of each candidate's words.
    words: Vec<String>,
    /// The skills with bad numbers, and what was bad.
    pub reviewed: Vec<(SkillName, String)>,
    /// The events behind its `ab_outcomes`.
    pub seen: Vec<String>,
}

impl PendingWork {
    pub fn new(
        library: LibraryDraft,
        evidence: Evidence,
        together: Vec<Queued>,
        alone: Vec<Queued>,
    ) -> Self {
        let unasked = evidence.concerns.keys().cloned().collect();
        Self { library, evidence, together, alone, unasked }
    }

    pub fn candidates(&self) -> usize {
        self.together.len() + self.alone.len()
    }

    /// How many skills have numbers that call for a quarantine.
    pub fn concerns(&self) -> usize {
        self.unasked.len()
    }

    /// Keeps only the first `most` candidates.
    pub fn truncate(&mut self, most: usize) {
        self.together.truncate(most);
        self.alone.truncate(most - self.together.len());
    }

    /// Takes what an earlier call asked off the list, provided that all of it is still on it.
    pub fn strike_off(&mut self, asked: &Asked) -> bool {
        let is_open = match asked.candidates.len() {
            0 => asked.reviewed.iter().any(|(name, _)| self.unasked.contains(name)),
            _ => asked.candidates.iter().zip(&asked.words).all(|(file, hash)| {
                let mut queued = self.together.iter().chain(&self.alone);
                queued.any(|queued| queued.file == *file && words(queued) == *hash)
            }),
        };
        if is_open {
            self.together.retain(|queued| !asked.candidates.contains(&queued.file));
            self.alone.retain(|queued| !asked.candidates.contains(&queued.file));
            self.unasked.retain(|name| asked.reviewed.iter().all(|(other, _)| other != name));
        }
        is_open
    }

    /// Lets the calls that follow see what a reply made.
    pub fn apply(&mut self, asked: &Asked, reply: &[Value]) {
        self.library.apply(&asked.candidates, reply);
    }

    pub fn next_call(&mut self) -> Option<(Request, Asked)> {
        // Tool output goes in calls of its own, so that what the others decide need not be held.
        let apart = |q: &&Queued| self.library.policy.hold_untrusted && q.candidate.is_untrusted();
        let trusted = Vec::from_iter(self.together.iter().filter(|q| !apart(q)).cloned());
        let queue = match self.together.is_empty() {
            false if !trusted.is_empty() => &trusted[..],
            false => &self.together[..],
            true => &self.alone[..self.alone.len().min(1)],
        };
        if queue.is_empty() && self.unasked.is_empty() {
            return None;
        }
        let call = plan::pack(&self.library, &self.evidence, queue, &self.unasked);
        let Evidence { outcomes, concerns } = &self.evidence;
        let shown = call.skills.iter();
        let asked = Asked {
            candidates: call.batch.iter().map(|queued| queued.file.clone()).collect(),
            words: call.batch.iter().map(words).collect(),
            reviewed: (shown.clone())
                .filter_map(|name| Some((name.clone(), concerns.get(name)?.clone())))
                .collect(),
            seen: (shown.filter_map(|name| outcomes.get(name)))
                .flat_map(|outcome| outcome.events.clone())
                .collect(),
        };
        let request = call.request;
        self.strike_off(&asked).then_some((request, asked))
    }
}

fn words(Queued { candidate, .. }: &Queued) -> String {
    digest(&[&candidate.trigger, &candidate.body])
}
