//! The sample's skills: two runs of the librarian, whose replies are replayed.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;

use super::JUDGE;
use crate::clock;
use crate::error::{At, Result};
use crate::format::yaml;
use crate::ledger::Ledger;
use crate::ops::librarian::{self, Options};
use crate::ops::skills::{candidates, uses};
use crate::record::{Candidate, CandidateKind, EventKind, RecordId, SkillEvent, SkillName, Tally};

#[derive(Deserialize)]
struct Night {
    run_id: Option<String>,
    #[serde(default)]
    trials: BTreeMap<SkillName, Tally>,
    candidates: Vec<Lesson>,
    /// It names a candidate by its position in `candidates`.
    #[serde(default)]
    reply: Vec<Value>,
}

#[derive(Deserialize)]
struct Lesson {
    trigger: String,
    kind: CandidateKind,
    body: String,
}

pub fn add(ledger: &mut Ledger) -> Result<()> {
    let nights: Vec<Night> = yaml::from_str(include_str!("skills.yaml")).at("skills.yaml")?;
    for Night { run_id, trials, candidates, mut reply } in nights {
        for (name, tally) in trials {
            uses::commit(ledger, "skill ab", &events(&name, tally))?;
        }
        let files = propose(ledger, candidates)?;
        for action in reply.iter_mut().filter_map(Value::as_object_mut) {
            action.values_mut().for_each(|value| name_candidates(value, &files));
        }
        if run_id.is_some() {
            librarian::replay(
                ledger,
                JUDGE,
                reply,
                &Options { run_id, wave: 1, ..Options::default() },
            )?;
        }
    }
    Ok(())
}

fn propose(ledger: &mut Ledger, lessons: Vec<Lesson>) -> Result<Vec<String>> {
    let add = |Lesson { trigger, kind, body }| {
        let proposed_by = "claude-code".to_owned();
        let candidate =
            Candidate { kind, proposed_by, ..Candidate::new(&trigger, &body, clock::now()) };
        Ok(candidates::add(ledger, candidate)?.report.path)
    };
    lessons.into_iter().map(add).collect()
}

fn name_candidates(value: &mut Value, files: &[String]) {
    match value {
        Value::Number(n) => *value = n.as_u64().and_then(|n| files.get(n as usize).cloned()).into(),
        Value::Array(values) => values.iter_mut().for_each(|value| name_candidates(value, files)),
        _ => {}
    }
}

fn events(name: &SkillName, tally: Tally) -> Vec<SkillEvent> {
    let counts = [
        (EventKind::Hydrated, tally.trials()),
        (EventKind::Win, tally.wins),
        (EventKind::Loss, tally.losses),
        (EventKind::Tie, tally.ties),
    ];
    let event = |kind: EventKind, n: u32| {
        let id = RecordId::new("ev", &[name.as_str(), kind.as_str(), &n.to_string()]);
        let notes = Some("made up for the sample".to_owned());
        SkillEvent { notes, ..SkillEvent::new(id, name.clone(), kind, clock::now()) }
    };
    counts.into_iter().flat_map(|(kind, count)| (0..count).map(move |n| event(kind, n))).collect()
}
