//! Candidates from what keeps going wrong: errors that recur, and corrections that are repeated.

use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;

use jiff::Timestamp;

use super::add::{Adder, Gathered};
use super::scan::{self, Failure, Scan};
use super::{corrections, recurring};
use crate::error::{Result, SkillError};
use crate::index::Index;
use crate::index::query::skills::{has_event, repeated_corrections, with_errors};
use crate::ledger::{Ledger, Written};
use crate::ops::skills::{Entry, offered_in};
use crate::record::text::count;
use crate::record::{Candidate, EventKind, Place, RecordId, SkillEvent};
use crate::store::Message;

type Projects = BTreeMap<Place, Option<String>>;

/// Proposes each lesson once, and brings the skills' observations up to date. It needs no model.
pub fn find(ledger: &mut Ledger, paths: &[PathBuf]) -> Result<Written<Gathered>> {
    let skills = with_errors(ledger.index())?;
    let scan = scan::scan(ledger, paths, &skills)?;
    ledger.write(|ledger, tx| {
        let failed = scan.failures.values().map(|failure| &failure.place);
        let seen = scan.sightings.values().map(|sighting| &sighting.place);
        let projects = scan::projects_of(ledger, failed.chain(seen))?;
        let mut adder = Adder::new(ledger)?;
        let mut found = Gathered { skipped: scan.skipped.clone(), ..Gathered::default() };
        let mut lessons = errors(&scan, &projects, &adder, &mut found);
        lessons.extend(repeated(ledger.index())?);
        for (identity, candidate) in lessons {
            let identity = identity.each_ref().map(String::as_str);
            if adder.knows(&identity) {
                found.known += 1;
            } else {
                let candidate = Adder::prepare(candidate).map_err(SkillError::NotAdded)?;
                found.added.push(adder.add(tx, &identity, &candidate)?.path);
            }
        }
        let events = observations(ledger.index(), &scan, &projects, &skills)?;
        tx.add("observed", &events)?;
        let subject = match (found.added.len(), events.len()) {
            (0, events) => format!("Record {} of known errors", count(events, "observation")),
            (added, _) => format!("Find {}", count(added, "candidate")),
        };
        tx.describe(Message::new("candidate find", subject));
        Ok(found)
    })
}

/// A candidate, and what makes it the same one when its counts and examples have changed.
type Lesson = ([String; 3], Candidate);

fn errors(scan: &Scan, projects: &Projects, adder: &Adder, found: &mut Gathered) -> Vec<Lesson> {
    let mut alike: BTreeMap<_, Vec<&Failure>> = BTreeMap::new();
    for failure in scan.failures.values() {
        match projects.get(&failure.place) {
            Some(project) => {
                alike.entry((project, &failure.stumble.error)).or_default().push(failure)
            }
            None => found.excluded += 1,
        }
    }
    let mut lessons = Vec::new();
    for ((project, error), mut failures) in alike {
        let name = project.as_deref().unwrap_or_default();
        // More history could shift the blame to another program of the same lines.
        let is_known = |program: &String| adder.knows(&[name, program, error]);
        let before = failures.len();
        failures.retain(|failure| !failure.stumble.suspects.iter().any(is_known));
        found.known += usize::from(failures.len() < before);
        for (program, failures) in recurring::by_program(failures) {
            let candidate = recurring::candidate(project.as_deref(), &program, failures);
            lessons.extend(candidate.map(|it| ([name.to_owned(), program, error.clone()], it)));
        }
    }
    lessons
}

fn repeated(index: &Index) -> Result<Vec<Lesson>> {
    let said = repeated_corrections(index)?;
    let topics = said.chunk_by(|a, b| (&a.project, &a.topic) == (&b.project, &b.topic));
    let lessons = topics.filter_map(|said| {
        let mut candidate = corrections::candidate(said, Timestamp::from_second(said[0].at).ok()?)?;
        "corrections".clone_into(&mut candidate.proposed_by);
        let project = said[0].project.clone().unwrap_or_default();
        Some(([project, candidate.proposed_by.clone(), candidate.trigger.clone()], candidate))
    });
    Ok(lessons.collect())
}

/// An event for each conversation that ran a skill's program, and one if it met the error. They are
/// committed because transcripts are deleted, and their ids count a conversation once on every machine.
fn observations(
    index: &Index,
    scan: &Scan,
    projects: &Projects,
    skills: &[Entry],
) -> Result<Vec<SkillEvent>> {
    let mut offered = HashMap::new();
    for project in projects.values() {
        if !offered.contains_key(project) {
            offered.insert(project, offered_in(index, project.as_deref(), skills.to_vec())?);
        }
    }
    let mut events = BTreeMap::new();
    for ((name, _), sighting) in &scan.sightings {
        let mut here = projects.get(&sighting.place).into_iter().flat_map(|it| &offered[it]);
        let since =
            here.find(|entry| entry.skill.name == *name).and_then(Entry::covers_errors_since);
        let Some(since) = since else { continue };
        let period = if sighting.at.as_second() < since.as_second() { "before" } else { "after" };
        let met = sighting.met_error.then_some(EventKind::MetError);
        for kind in [EventKind::RanProgram].into_iter().chain(met) {
            let id =
                RecordId::new("ev", &[name.as_str(), kind.as_str(), &sighting.session, period]);
            if !events.contains_key(&id) && !has_event(index, &id)? {
                events.insert(id.clone(), SkillEvent::new(id, name.clone(), kind, sighting.at));
            }
        }
    }
    let mut events = Vec::from_iter(events.into_values());
    events.sort_by_key(|event| event.ts);
    Ok(events)
}
