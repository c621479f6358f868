//! The library in memory while a run works on it. Nothing here writes or calls a model.

use std::collections::{BTreeMap, BTreeSet};

use jiff::Timestamp;
use serde_json::Value;

use super::action::{Action, Claim, within_cap};
use crate::format::config::{Librarian, LossyPatch};
use crate::format::frontmatter::Document;
use crate::format::user_config::UserConfig;
use crate::ledger::Ledger;
use crate::ops::skills::{Entry, entries, patch};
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

#[derive(Clone)]
pub struct LibraryDraft {
    /// The id of the run.
    pub run: String,
    pub now: Timestamp,
    hold_lossy: bool,
    /// Skills with uncommitted edits, which a run must not overwrite.
    edited: BTreeSet<String>,
    pub books: BTreeMap<SkillName, DraftSkill>,
    pub fates: BTreeMap<String, CandidateOutcome>,
    pub lines: Vec<Line>,
}

impl LibraryDraft {
    pub fn open(ledger: &Ledger, run: String, now: Timestamp) -> crate::error::Result<Self> {
        let uncommitted = match ledger.branch() {
            None => ledger.store().uncommitted(&["canon", "quarantine"])?,
            Some(_) => Vec::new(),
        };
        let owner =
            |path: &String| Some(path.split('/').nth(1)?.trim_end_matches(".md").to_owned());
        let book = |entry: Entry| {
            let found_in = Some(entry.folder());
            (entry.skill.name.clone(), DraftSkill { entry, found_in, rewritten: false })
        };
        let own: Librarian = UserConfig::load()?.section("librarian")?;
        Ok(Self {
            run,
            now,
            hold_lossy: [own, ledger.config()?.librarian]
                .iter()
                .any(|set| set.lossy_patch == LossyPatch::Hold),
            edited: uncommitted.iter().filter_map(owner).collect(),
            books: entries(ledger)?.into_iter().map(book).collect(),
            fates: BTreeMap::new(),
            lines: Vec::new(),
        })
    }

    /// Carries out the reply to a call that was shown the candidates in `batch`.
    pub fn apply(&mut self, batch: &[String], reply: &[Value]) {
        let [mut used, mut doubted]: [BTreeSet<&String>; 2] = Default::default();
        let mut doubt_the_rest = false;
        for claim in reply.iter().map(Claim) {
            let claimed = claim.candidate_files();
            let named: BTreeSet<&String> = claimed.iter().filter_map(|f| find(batch, f)).collect();
            let outcome = claim.action().and_then(|action| match action {
                Action::Create(skill) => self.create(*skill, named.len()),
                Action::Edit(name, edit) => self.edit(&name, edit, claim.reason()),
                Action::Reject { file, reason } => self.reject(find(batch, &file), &reason),
            });
            let mut line = outcome.unwrap_or_else(|why| {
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
            let fate = if self.fates.contains_key(file) {
                continue;
            } else if doubted.contains(&file) || (doubt_the_rest && !used.contains(&file)) {
                CandidateOutcome::Queued
            } else {
                CandidateOutcome::Processed
            };
            if fate == CandidateOutcome::Processed && !used.contains(&file) {
                (self.lines).push(Line::new(Verb::PassedOver, file, "no action named it"));
            }
            self.fates.insert(file.clone(), fate);
        }
    }

    fn create(&mut self, mut skill: Skill, merged: usize) -> Result<Line, String> {
        match self.books.get(&skill.name) {
            Some(book) if book.entry.quarantined => Err("that name is in quarantine".to_owned()),
            Some(_) => Err("a skill of that name exists".to_owned()),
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
        let book = DraftSkill { entry: Entry::new(skill, file), found_in: None, rewritten: true };
        self.books.insert(book.entry.skill.name.clone(), book);
        Ok(line)
    }

    fn edit(&mut self, name: &SkillName, edit: Edit, why: Option<String>) -> Result<Line, String> {
        let book = self.books.get(name).ok_or("there is no such skill")?;
        if book.entry.quarantined {
            return Err("it is in quarantine".to_owned());
        }
        let (verb, facts, lossy) = match &edit {
            Edit::Patch(patch) => measure(&book.entry, patch)?,
            Edit::Quarantine { .. } => (Verb::Quarantine, book.entry.evidence(), false),
        };
        let note = match why {
            Some(why) => format!("{} ({facts})", excerpt(&why, LONGEST_REASON)),
            None => facts,
        };
        let lossy = (lossy && self.hold_lossy).then_some("loses lines");
        if let Some(because) = book.entry.protection().or(lossy) {
            let id = format!("pr-{:.8}", digest(&[&self.run, &self.lines.len().to_string()]));
            let note =
                format!("{verb}: {note}; {because}, so it waits for heeded skill accept {id}");
            let name = name.clone();
            let mut line = Line::new(Verb::Held, &name, note);
            line.proposal = Some(Proposal { id, name, edit });
            return Ok(line);
        }
        self.check_unedited(name)?;
        let book = self.books.get_mut(name).expect("found above");
        let mut line = Line::new(verb, name, note);
        match &edit {
            Edit::Patch(patch) => {
                let Entry { skill, file, .. } = &mut book.entry;
                let old = file.body.clone();
                patch::apply(skill, file, patch, self.now);
                line.replaced = (book.rewritten && !file.body.contains(&old)).then_some(old);
                book.rewritten = true;
            }
            Edit::Quarantine { .. } => book.entry.quarantined = true,
        }
        Ok(line)
    }

    fn reject(&mut self, file: Option<&String>, reason: &str) -> Result<Line, String> {
        let file = file.ok_or("the model was shown no such candidate")?;
        match self.fates.insert(file.clone(), CandidateOutcome::Dropped) {
            None => Ok(Line::new(Verb::Reject, file, excerpt(reason, LONGEST_REASON))),
            Some(_) => Err("it was rejected already".to_owned()),
        }
    }

    fn check_unedited(&self, name: &SkillName) -> Result<(), String> {
        if self.edited.contains(name.as_str()) {
            return Err("its files have uncommitted edits".to_owned());
        }
        Ok(())
    }
}

/// What a patch would do, in words for the log, and whether it would lose lines.
fn measure(entry: &Entry, patch: &Patch) -> Result<(Verb, String, bool), String> {
    let old = &entry.file.body;
    let new = patch::patched_body(old, patch);
    let redescribed = (patch.description.as_ref()).is_some_and(|d| *d != entry.skill.description);
    if new.trim() == old.trim() && !redescribed {
        return Err("it changes nothing".to_owned());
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
