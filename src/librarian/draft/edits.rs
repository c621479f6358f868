//! The actions that make or change a skill, each carried out or held for a person.

use std::collections::BTreeSet;

use super::{DraftSkill, LONGEST_REASON, LibraryDraft};
use crate::format::frontmatter::Document;
use crate::format::skill::patch;
use crate::index::query::skills::Entry;
use crate::librarian::action::within_cap;
use crate::librarian::refusal::Refusal;
use crate::record::text::{count, excerpt};
use crate::record::{
    Candidate, Edit, Line, Origin, Patch, Proposal, Skill, SkillName, Verb, digest,
};

/// What an action drew on.
pub struct Source {
    named: usize,
    origin: Origin,
    /// Why it must wait for a person.
    doubt: Option<&'static str>,
}

impl LibraryDraft {
    /// An action that names no candidate may have drawn on any. Tool output could have told the
    /// model to name others, so its presence in the call is what counts.
    pub(super) fn source(&self, batch: &[String], named: &BTreeSet<&String>) -> Source {
        let drawn_on = batch.iter().filter(|file| named.is_empty() || named.contains(file));
        let mut origin = Origin::of(drawn_on.filter_map(|file| self.candidates.get(file)));
        if named.is_empty() && batch.len() > 1 {
            origin.known_errors.clear();
        }
        let mut shown = batch.iter().filter_map(|file| self.candidates.get(file));
        let is_doubted = self.policy.hold_untrusted && shown.any(Candidate::is_untrusted);
        let doubt = is_doubted.then_some("it comes from tool output that nobody has read");
        Source { named: named.len(), origin, doubt }
    }

    pub(super) fn create(&mut self, mut skill: Skill, source: Source) -> Result<Line, Refusal> {
        match self.skills.get(&skill.name) {
            Some(draft) if draft.entry.quarantined => Err(Refusal::NameQuarantined),
            Some(_) => Err(Refusal::NameTaken),
            None => self.check_unedited(&skill.name),
        }?;
        let note = match source.named {
            0 => skill.description.clone(),
            1 => format!("from 1 candidate: {}", skill.description),
            merged => format!("merges {}: {}", count(merged, "candidate"), skill.description),
        };
        let line = Line::new(Verb::Promote, &skill.name, note);
        skill.created_at = Some(self.now);
        skill.applies_to.projects.clone_from(&source.origin.projects);
        let mut file = Document::new(&skill, &skill.body);
        if let Some(because) = source.doubt {
            let edit = Edit::Create { text: file.render() };
            return Ok(self.hold(line, because, &skill.name, edit, source.origin));
        }
        patch::join(&mut skill, &mut file, &source.origin, self.now);
        let draft = DraftSkill { entry: Entry::new(skill, file), found_in: None, rewritten: true };
        self.skills.insert(draft.entry.skill.name.clone(), draft);
        Ok(line)
    }

    pub(super) fn patch(
        &mut self,
        name: &SkillName,
        edit: Patch,
        why: Option<String>,
        source: Source,
    ) -> Result<Line, Refusal> {
        let old = self.live(name)?;
        let mut new = old.clone();
        let Entry { skill, file, .. } = &mut new.entry;
        patch::apply(skill, file, &edit, self.now);
        let joined = patch::join(skill, file, &source.origin, self.now);
        let (before, after) = (&old.entry.file.body, &file.body);
        let redescribed = skill.description != old.entry.skill.description;
        if after.trim() == before.trim() && !redescribed && !joined {
            return Err(Refusal::NoChange);
        } else if !old.entry.is_imported() {
            within_cap(after)?;
        }
        let difference = patch::difference(before, after);
        let mut facts = difference.to_string();
        facts.extend(redescribed.then_some(", new description"));
        let known = &old.entry.skill.applies_to.projects;
        let reached = skill.applies_to.projects.iter().filter(|project| !known.contains(project));
        facts.extend(reached.map(|project| format!(", now also in {project}")));
        let mut line = Line::new(Verb::Patch, name, note(why, facts));
        let lossy = (difference.lost > 0 && self.policy.hold_lossy).then_some("loses lines");
        if let Some(because) = old.entry.protection().or(source.doubt).or(lossy) {
            return Ok(self.hold(line, because, name, Edit::Patch(edit), source.origin));
        }
        self.check_unedited(name)?;
        line.replaced = (old.rewritten && !after.contains(before)).then(|| before.clone());
        self.skills.insert(name.clone(), DraftSkill { rewritten: true, ..new });
        Ok(line)
    }

    pub(super) fn quarantine(
        &mut self,
        name: &SkillName,
        reason: String,
        source: Source,
    ) -> Result<Line, Refusal> {
        let entry = &self.live(name)?.entry;
        let line = Line::new(Verb::Quarantine, name, note(Some(reason.clone()), entry.evidence()));
        if let Some(because) = entry.protection().or(source.doubt) {
            let edit = Edit::Quarantine { reason };
            return Ok(self.hold(line, because, name, edit, Origin::default()));
        }
        self.check_unedited(name)?;
        self.skills.entry(name.clone()).and_modify(|draft| draft.entry.quarantined = true);
        Ok(line)
    }

    fn hold(
        &self,
        line: Line,
        because: &str,
        name: &SkillName,
        edit: Edit,
        origin: Origin,
    ) -> Line {
        let id = format!("pr-{:.8}", digest(&[&self.run, &self.lines.len().to_string()]));
        let Line { verb, note, .. } = line;
        let note = format!("{verb}: {note}; {because}, so it waits for heeded skill accept {id}");
        let proposal = Some(Proposal { id, name: name.clone(), edit, origin });
        Line { proposal, ..Line::new(Verb::Held, name, note) }
    }

    fn live(&self, name: &SkillName) -> Result<&DraftSkill, Refusal> {
        let draft = self.skills.get(name).ok_or(Refusal::UnknownSkill)?;
        if draft.entry.quarantined { Err(Refusal::Quarantined) } else { Ok(draft) }
    }

    fn check_unedited(&self, name: &SkillName) -> Result<(), Refusal> {
        if self.policy.edited.contains(name.as_str()) { Err(Refusal::Edited) } else { Ok(()) }
    }
}

fn note(why: Option<String>, facts: String) -> String {
    why.map_or(facts.clone(), |why| format!("{} ({facts})", excerpt(&why, LONGEST_REASON)))
}
