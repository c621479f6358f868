//! Packing candidates and skills' metadata into one call.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use serde_json::{Value, json};

use super::draft::{DraftSkill, LibraryDraft};
use super::evidence::Evidence;
use super::related;
use crate::format::skill::Queued;
use crate::model::{Request, Task};
use crate::record::SkillName;
use crate::record::text::excerpt;
use crate::tokens::estimate_tokens;

pub const LARGEST_CALL: u64 = 8000;
/// For the keys and escapes around a request's parts, and a backend's wrapping of the schema.
const MARGIN: u64 = 250;
/// When the library does not fit, this share of a call is kept for the part of it that matters.
const CANON_PERCENT: u64 = 35;
/// Imported descriptions run to a page.
const LONGEST_DESCRIPTION: usize = 400;

static SCHEMA: LazyLock<Value> =
    LazyLock::new(|| serde_json::from_str(include_str!("schema.json")).expect("valid JSON"));

pub struct Call<'a> {
    pub request: Request,
    pub batch: &'a [Queued],
    pub skills: Vec<SkillName>,
}

/// Whether a call can hold this candidate and a few skills. Escaping can swell a small file.
pub fn fits(queued: &Queued) -> bool {
    size(&candidate(queued)) <= LARGEST_CALL / 2
}

/// The next call, for as many of `queue` as fit. `unasked` are the skills with bad numbers that no
/// call has carried yet.
pub fn pack<'a>(
    library: &LibraryDraft,
    evidence: &Evidence,
    queue: &'a [Queued],
    unasked: &BTreeSet<SkillName>,
) -> Call<'a> {
    let cost = |draft: &DraftSkill| {
        let name = &draft.entry.skill.name;
        let concern = evidence.concerns.get(name).map_or(0, |c| estimate_tokens(&concern(name, c)));
        size(&metadata(draft))
            + evidence.outcomes.get(name).map_or(0, |o| size(&json!(o)))
            + concern
    };
    let costs: BTreeMap<&SkillName, u64> =
        (library.skills.iter()).map(|(name, draft)| (name, cost(draft))).collect();
    let mut room = LARGEST_CALL - MARGIN - request(library, evidence, &[], &[]).input_tokens();

    let touched: Vec<&SkillName> =
        (library.skills.iter().filter(|(_, draft)| draft.touched()).map(|(name, _)| name))
            .collect();
    let first = queue.first().map_or(0, |queued| size(&candidate(queued)));
    let whole: u64 = costs.values().sum();
    let reserved = if whole + first <= room {
        whole
    } else {
        let touched: u64 = touched.iter().map(|name| costs[name]).sum();
        (touched + room * CANON_PERCENT / 100).min(room - first)
    };
    let mut taken = 0;
    while let Some(needed) = queue.get(taken).map(|queued| size(&candidate(queued))) {
        if needed + reserved > room {
            break;
        }
        room -= needed;
        taken += 1;
    }
    let batch = &queue[..taken];

    // The closest neighbours come before bad numbers, which can have a call of their own.
    let related = related::ranked(library, batch);
    let (closest, further) = related.split_at(related.len().min(2 * taken));
    let rest = (whole <= room).then_some(library.skills.keys()).into_iter().flatten();
    let wanted = (touched.into_iter().chain(closest.iter().copied()).chain(unasked))
        .chain(further.iter().copied().chain(evidence.outcomes.keys()).chain(rest));
    let mut skills = BTreeSet::new();
    for name in wanted {
        if let Some(&cost) = costs.get(name).filter(|&&cost| cost <= room)
            && skills.insert(name.clone())
        {
            room -= cost;
        }
    }
    let skills: Vec<SkillName> = skills.into_iter().collect();
    Call { request: request(library, evidence, batch, &skills), batch, skills }
}

fn request(
    library: &LibraryDraft,
    evidence: &Evidence,
    batch: &[Queued],
    skills: &[SkillName],
) -> Request {
    let today = library.now.strftime("%Y-%m-%d");
    let mut system = format!("{}\nToday is {today}.\n", include_str!("prompt.md"));
    for name in skills.iter().filter(|name| !library.skills[*name].entry.quarantined) {
        system.extend(evidence.concerns.get(name).map(|why| concern(name, why)));
    }
    let candidates: Vec<Value> = batch.iter().map(candidate).collect();
    Request {
        task: Task::Librarian,
        system,
        expected_output_tokens: 200 + candidates.iter().map(size).sum::<u64>() / 2,
        input: json!({
            "canon": skills.iter().map(|name| metadata(&library.skills[name])).collect::<Vec<_>>(),
            "candidates": candidates,
            "ab_outcomes": skills.iter().filter_map(|n| evidence.outcomes.get(n)).collect::<Vec<_>>(),
        }),
        open: None,
        text: None,
        schema: SCHEMA.clone(),
    }
}

/// All that the model ever learns of a skill.
fn metadata(draft: &DraftSkill) -> Value {
    let entry = &draft.entry;
    let mut shown = json!({
        "name": entry.skill.name,
        "description": excerpt(&entry.skill.description, LONGEST_DESCRIPTION),
        "version": entry.skill.version,
        "uses": entry.uses,
        "wins": entry.tally.wins,
        "losses": entry.tally.losses,
        "last_used_at": entry.last_used_at,
        "quarantined": entry.quarantined,
    });
    if let Some(observed) = entry.observed {
        shown["observation"] = json!(observed);
    }
    with_projects(shown, &entry.skill.applies_to.projects)
}

fn candidate(Queued { file, candidate }: &Queued) -> Value {
    let shown = json!({
        "candidate_file": file,
        "kind": candidate.kind,
        "proposed_by": excerpt(&candidate.proposed_by, 80),
        "wave": candidate.wave,
        "trigger": excerpt(&candidate.trigger, 400),
        "body": candidate.body,
    });
    with_projects(shown, &candidate.projects)
}

fn with_projects(mut shown: Value, projects: &[String]) -> Value {
    if !projects.is_empty() {
        shown["projects"] = projects.iter().take(8).map(|name| excerpt(name, 120)).collect();
    }
    shown
}

fn concern(name: &SkillName, why: &str) -> String {
    format!("The numbers of {name} call for a decision: {why}.\n")
}

/// One more than the value's own tokens, for the comma after it.
fn size(value: &Value) -> u64 {
    estimate_tokens(&value.to_string()) + 1
}
