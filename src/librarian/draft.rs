//! The library in memory while a run works on it. Nothing here writes or calls a model.

use std::collections::{BTreeMap, BTreeSet};

use jiff::Timestamp;
use serde_json::Value;

use super::action::{Action, Claim, within_cap};
use super::refusal::Refusal;
use crate::format::frontmatter::Document;
use crate::format::skill::patch;
use crate::index::query::skills::Entry;
use crate::record::digest;
use crate::record::text::{count, excerpt};
use crate::record::{Edit, Line, Patch, Proposal, Skill, SkillFolder, SkillName, Verb};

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
    /// Skills with uncommitted edits, which a run must not overwrite.
    pub edited: BTreeSet<String>,
}

#[derive(Clone)]
pub struct LibraryDraft {
    /// The id of the run.
    pub run: String,
    pub now: Timestamp,
    policy: Policy,
    pub skills: BTreeMap<SkillName, DraftSkill>,
    pub outcomes: BTreeMap<String, CandidateOutcome>,
    pub lines: Vec<Line>,
}

impl LibraryDraft {
    pub fn new(entries: Vec<Entry>, policy: Policy, run: String, now: Timestamp) -> Self {
        let draft = |entry: Entry| {
            let found_in = Some(entry.folder());
            (entry.skill.name.clone(), DraftSkill { entry, found_in, rewritten: false })
        };
        let skills = entries.into_iter().map(draft).collect();
        Self { run, now, policy, skills, outcomes: BTreeMap::new(), lines: Vec::new() }
    }

    /// Carries out the reply to a call that was shown the candidates in `batch`.
    pub fn apply(&mut self, batch: &[String], reply: &[Value]) {
        let [mut used, mut doubted]: [BTreeSet<&String>; 2] = Default::default();
        let mut doubt_the_rest = false;
        for claim in reply.iter().map(Claim) {
            let claimed = claim.candidate_files();
            let named: BTreeSet<&String> = claimed.iter().filter_map(|f| find(batch, f)).collect();
            let result = claim.action().and_then(|action| match action {
                Action::Create(skill) => self.create(*skill, named.len()),
                Action::Edit(name, edit) => self.edit(&name, edit, claim.reason()),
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

    fn create(&mut self, mut skill: Skill, merged: usize) -> Result<Line, Refusal> {
        match self.skills.get(&skill.name) {
            Some(draft) if draft.entry.quarantined => Err(Refusal::NameQuarantined),
            Some(_) => Err(Refusal::NameTaken),
            None => self.check_unedited(&skill.name),
        }?;
        let note = match merged {
            0 => skill.description.clone(),
            1 => format!("from 1 candidate: {}", skill.description),
            _ => format!("merges {}: {}", count(merged, "candidate"), skill.description),
        };
        let line = Line::new(Verb::Promote, &skill.name, note);
        skill.created_at = Some(self.now);
        let file = Document::new(&skill, &skill.body);
        let draft = DraftSkill { entry: Entry::new(skill, file), found_in: None, rewritten: true };
        self.skills.insert(draft.entry.skill.name.clone(), draft);
        Ok(line)
    }

    fn edit(&mut self, name: &SkillName, edit: Edit, why: Option<String>) -> Result<Line, Refusal> {
        let draft = self.skills.get(name).ok_or(Refusal::UnknownSkill)?;
        if draft.entry.quarantined {
            return Err(Refusal::Quarantined);
        }
        let (verb, facts, lossy) = match &edit {
            Edit::Patch(patch) => measure(&draft.entry, patch)?,
            Edit::Quarantine { .. } => (Verb::Quarantine, draft.entry.evidence(), false),
        };
        let note = match why {
            Some(why) => format!("{} ({facts})", excerpt(&why, LONGEST_REASON)),
            None => facts,
        };
        let lossy = (lossy && self.policy.hold_lossy).then_some("loses lines");
        if let Some(because) = draft.entry.protection().or(lossy) {
            let id = format!("pr-{:.8}", digest(&[&self.run, &self.lines.len().to_string()]));
            let note =
                format!("{verb}: {note}; {because}, so it waits for heeded skill accept {id}");
            let name = name.clone();
            let mut line = Line::new(Verb::Held, &name, note);
            line.proposal = Some(Proposal { id, name, edit });
            return Ok(line);
        }
        self.check_unedited(name)?;
        let draft = self.skills.get_mut(name).expect("found above");
        let mut line = Line::new(verb, name, note);
        match &edit {
            Edit::Patch(patch) => {
                let Entry { skill, file, .. } = &mut draft.entry;
                let old = file.body.clone();
                patch::apply(skill, file, patch, self.now);
                line.replaced = (draft.rewritten && !file.body.contains(&old)).then_some(old);
                draft.rewritten = true;
            }
            Edit::Quarantine { .. } => draft.entry.quarantined = true,
        }
        Ok(line)
    }

    fn reject(&mut self, file: Option<&String>, reason: &str) -> Result<Line, Refusal> {
        let file = file.ok_or(Refusal::UnknownCandidate)?;
        match self.outcomes.insert(file.clone(), CandidateOutcome::Dropped) {
            None => Ok(Line::new(Verb::Reject, file, excerpt(reason, LONGEST_REASON))),
            Some(_) => Err(Refusal::RejectedTwice),
        }
    }

    fn check_unedited(&self, name: &SkillName) -> Result<(), Refusal> {
        if self.policy.edited.contains(name.as_str()) {
            return Err(Refusal::Edited);
        }
        Ok(())
    }
}

/// What a patch would do, in words for the log, and whether it would lose lines.
fn measure(entry: &Entry, patch: &Patch) -> Result<(Verb, String, bool), Refusal> {
    let old = &entry.file.body;
    let new = patch::patched_body(old, patch);
    let redescribed = (patch.description.as_ref()).is_some_and(|d| *d != entry.skill.description);
    if new.trim() == old.trim() && !redescribed {
        return Err(Refusal::NoChange);
    } else if !entry.is_imported() {
        within_cap(&new)?;
    }
    let difference = patch::difference(old, &new);
    let description = if redescribed { ", new description" } else { "" };
    Ok((Verb::Patch, format!("{difference}{description}"), difference.lost > 0))
}

fn find<'a>(batch: &'a [String], file: &str) -> Option<&'a String> {
    let file = file.strip_prefix("candidates/").unwrap_or(file);
    batch.iter().find(|shown| *shown == file)
}
