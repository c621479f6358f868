//! One pass over the shell calls of transcripts, keeping the little that finding lessons needs.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use jiff::Timestamp;
use rayon::prelude::*;

use super::Skipped;
use crate::error::Result;
use crate::format::secret;
use crate::ledger::Ledger;
use crate::ops::import::ImportFilter;
use crate::ops::skills::Entry;
use crate::ops::skills::errors::{self, Stumble};
use crate::record::text::excerpt;
use crate::record::{CallOutcome, Place, RecordId, SkillName, Step, ToolCall};
use crate::sources::{self, Settings};

/// How many of the agent's next shell calls are searched for the one that worked.
const LOOK_AHEAD: usize = 8;
const LONGEST_COMMAND: usize = 220;

#[derive(Default)]
pub struct Scan {
    /// By the id of the call, which several files may hold.
    pub failures: BTreeMap<RecordId, Failure>,
    pub sightings: BTreeMap<(SkillName, RecordId), Sighting>,
    pub skipped: Vec<Skipped>,
}

pub struct Failure {
    pub at: Timestamp,
    pub session: String,
    pub place: Place,
    pub stumble: Stumble,
    pub command: String,
    pub output: Vec<String>,
    /// The calls that succeeded next, each with which of the suspects it ran.
    pub next: Vec<(String, Vec<String>)>,
}

/// A call of a program that a skill knows an error of.
pub struct Sighting {
    pub at: Timestamp,
    pub session: String,
    pub place: Place,
    pub met_error: bool,
}

pub fn scan(ledger: &Ledger, paths: &[PathBuf], skills: &[Entry]) -> Result<Scan> {
    let (settings, mut problems) = (Settings::new(&ledger.config()?), Vec::new());
    let files = sources::find(paths, &mut problems)?;
    let scans = files.par_iter().map(|file| {
        let (mut scan, name) = (Scan::default(), file.path.display());
        match sources::activity(file, &settings) {
            Ok(Some(activity)) => {
                scan.read(&activity.steps, skills);
                scan.skipped.extend(activity.problems.iter().map(|why| Skipped::new(&name, why)));
            }
            Ok(None) if file.is_named => {
                scan.skipped.push(Skipped::new(name, "it is no transcript"))
            }
            Ok(None) => {}
            Err(error) => scan.skipped.push(Skipped::new(name, error)),
        }
        scan
    });
    let mut all = scans.reduce(Scan::default, |earlier, mut later| {
        // Of two copies of a call, that in the earlier file stands.
        later.failures.extend(earlier.failures);
        later.sightings.extend(earlier.sightings);
        later.skipped.splice(..0, earlier.skipped);
        later
    });
    all.skipped
        .extend(problems.iter().map(|problem| Skipped::new(&problem.file, &problem.message)));
    Ok(all)
}

impl Scan {
    fn read(&mut self, steps: &[Step], skills: &[Entry]) {
        let calls = Vec::from_iter(steps.iter().filter_map(|step| match step {
            Step::Call(call) if call.outcome != CallOutcome::Stopped => {
                Some((call, call.action.command.as_deref()?))
            }
            _ => None,
        }));
        for (n, &(call, command)) in calls.iter().enumerate() {
            let output = call.error.as_deref().filter(|_| call.outcome == CallOutcome::Failed);
            let ToolCall { id, at, session, place, .. } = call;
            for Entry { skill, .. } in skills {
                let known = &skill.known_errors;
                if known.iter().any(|known| errors::runs(command, &known.program)) {
                    let met_error = output.is_some_and(|text| errors::is_met(known, command, text));
                    let (at, session, place) = (*at, session.clone(), place.clone());
                    let sighting = Sighting { at, session, place, met_error };
                    self.sightings.insert((skill.name.clone(), id.clone()), sighting);
                }
            }
            let failure = output.and_then(|output| failure(call, command, output, &calls[n + 1..]));
            self.failures.extend(failure.map(|failure| (id.clone(), failure)));
        }
    }
}

fn failure(
    call: &ToolCall,
    command: &str,
    output: &str,
    later: &[(&ToolCall, &str)],
) -> Option<Failure> {
    let stumble = errors::stumble(command, output)?;
    let shown = |command: &str| {
        excerpt(&secret::redact(command).trim().replace('\n', " ↵ "), LONGEST_COMMAND)
    };
    let next = later.iter().filter(|(next, _)| next.subagent == call.subagent).take(LOOK_AHEAD);
    let next = next.filter(|(next, _)| next.outcome == CallOutcome::Ran).map(|(_, command)| {
        let ran = stumble.suspects.iter().filter(|program| errors::runs(command, program));
        (shown(command), ran.cloned().collect())
    });
    Some(Failure {
        at: call.at,
        session: call.session.clone(),
        place: call.place.clone(),
        command: shown(command),
        output: errors::around(output, &stumble.error),
        next: next.collect(),
        stumble,
    })
}

/// The project of each place. Those that the ledger excludes are absent, and so are trials.
pub fn projects_of<'a>(
    ledger: &Ledger,
    places: impl Iterator<Item = &'a Place>,
) -> Result<BTreeMap<Place, Option<String>>> {
    let places = Vec::from_iter(BTreeSet::from_iter(places).into_iter().cloned());
    let namer = ledger.index().projects(&places)?;
    let filter = ImportFilter::new(ledger, ledger.config()?)?;
    let named = places.iter().map(|place| (place.clone(), namer.name(place)));
    Ok(named.filter(|(place, name)| filter.keeps_out(place, name.as_deref()).is_none()).collect())
}
