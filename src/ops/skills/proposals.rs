//! Edits that the librarian held for a person.

use std::collections::HashSet;

use jiff::Timestamp;
use serde::Serialize;

use super::{Entry, entry, live, patch, runs, shelve};
use crate::error::{At, Error, Result, SkillError};
use crate::format::skill;
use crate::index::query::skills::rulings;
use crate::ledger::{Ledger, Written};
use crate::record::{Edit, Proposal, Ruling, RunRecord, SkillFolder};
use crate::store::{Message, Transaction};

#[derive(Clone, Debug, Serialize)]
pub struct Pending {
    #[serde(flatten)]
    pub proposal: Proposal,
    pub proposed_at: Timestamp,
    /// Its line in the log.
    pub note: String,
}

#[derive(Debug, Serialize)]
pub struct Ruled {
    #[serde(flatten)]
    pub proposal: Proposal,
    /// What an accepted patch did to the skill as it is now.
    pub lines: Option<patch::Difference>,
    /// Proposals for the same skill that still wait.
    pub remaining: usize,
}

/// The proposals for new and live skills that nobody has ruled on, oldest first.
pub fn pending(ledger: &Ledger) -> Result<Vec<Pending>> {
    let ruled: HashSet<String> = rulings(ledger.index())?.into_iter().map(|r| r.proposal).collect();
    let mut pending = Vec::new();
    for run in runs(ledger.index())? {
        for line in run.lines {
            let Some(proposal) = line.proposal.filter(|p| !ruled.contains(&p.id)) else { continue };
            let is_new = matches!(proposal.edit, Edit::Create { .. });
            if is_new || live(ledger, proposal.name.as_str()).is_ok() {
                pending.push(Pending { proposal, proposed_at: run.at, note: line.note });
            }
        }
    }
    Ok(pending)
}

/// Accepts or declines the proposal with that id, or the oldest for the skill of that name. The
/// same edit proposed on other nights is settled with it.
pub fn rule(ledger: &mut Ledger, which: &str, accepted: bool) -> Result<Written<Ruled>> {
    ledger.write(|ledger, tx| stage(ledger, tx, which, accepted))
}

fn stage(ledger: &Ledger, tx: &Transaction, which: &str, accepted: bool) -> Result<Ruled> {
    let pending = pending(ledger)?;
    let proposal = choose(ledger, &pending, which)?.clone();
    let Proposal { name, edit, .. } = &proposal;
    let (same, others): (Vec<_>, Vec<_>) = (pending.iter().filter(|p| p.proposal.name == *name))
        .partition(|p| match (&p.proposal.edit, edit) {
            (Edit::Quarantine { .. }, Edit::Quarantine { .. }) => true,
            (other, edit) => other == edit,
        });
    let ruling = |pending: &&Pending| {
        RunRecord::Ruling(Ruling {
            proposal: pending.proposal.id.clone(),
            name: name.clone(),
            accepted,
            excerpt: pending.note.clone(),
            by: ledger.store().user(),
            at: tx.now(),
        })
    };
    tx.add(name.as_str(), &same.iter().map(ruling).collect::<Vec<_>>())?;

    let (operation, verb) =
        if accepted { ("skill accept", "Accept") } else { ("skill decline", "Decline") };
    tx.describe(Message::new(operation, format!("{verb} {} for {name}", proposal.id)));
    let (mut lines, mut remaining) = (None, others.len());
    if accepted {
        let entry;
        (entry, lines) = applied(ledger, &proposal, tx.now())?;
        let from = (!matches!(edit, Edit::Create { .. })).then_some(SkillFolder::Canon);
        shelve::save(ledger, tx, &entry, from, !entry.quarantined)?;
        remaining *= usize::from(!entry.quarantined);
    }
    Ok(Ruled { proposal, lines, remaining })
}

/// The skill as a proposal would leave it, and what a patch would do to its body.
fn applied(
    ledger: &Ledger,
    Proposal { name, edit, origin, .. }: &Proposal,
    now: Timestamp,
) -> Result<(Entry, Option<patch::Difference>)> {
    let (mut entry, lines) = match edit {
        Edit::Quarantine { .. } => {
            (Entry { quarantined: true, ..live(ledger, name.as_str())? }, None)
        }
        Edit::Patch(edit) => {
            let mut entry = live(ledger, name.as_str())?;
            let old = entry.file.body.clone();
            patch::apply(&mut entry.skill, &mut entry.file, edit, now);
            let lines = patch::difference(&old, &entry.file.body);
            (entry, Some(lines))
        }
        Edit::Create { .. } if entry(ledger, name.as_str()).is_ok() => {
            return Err(SkillError::NameTaken(name.clone()).into());
        }
        Edit::Create { text } => {
            let (skill, mut file) =
                skill::decode(name.as_str(), text.as_bytes()).at(SkillFolder::Canon.file(name))?;
            file.set("created_at", now);
            (Entry::new(skill, file), None)
        }
    };
    patch::join(&mut entry.skill, &mut entry.file, origin, now);
    Ok((entry, lines))
}

fn choose<'a>(ledger: &Ledger, pending: &'a [Pending], which: &str) -> Result<&'a Proposal> {
    let proposals = pending.iter().map(|pending| &pending.proposal);
    if let Some(oldest) =
        proposals.clone().find(|p| p.name.as_str().eq_ignore_ascii_case(which.trim()))
    {
        return Ok(oldest);
    }
    let by_id: Vec<_> =
        proposals.filter(|p| !which.is_empty() && p.id.starts_with(which)).collect();
    match (live(ledger, which), &by_id[..]) {
        (Ok(entry), _) => Err(SkillError::NoProposal(entry.skill.name).into()),
        (_, [only]) => Ok(only),
        (_, []) if which.starts_with("pr-") => {
            Err(Error::UnknownId { what: "waiting proposal", given: which.to_owned() })
        }
        (Err(error), []) => Err(error),
        (_, several) => Err(Error::AmbiguousId {
            given: which.to_owned(),
            matches: several.iter().map(|proposal| proposal.id.clone()).collect(),
        }),
    }
}
