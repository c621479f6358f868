//! Decisions about items. Each makes the commit that the command of the same name makes.

use serde::Deserialize;

use super::error::{HttpError, Result};
use super::paging::given;
use super::show::{spaced, url};
use super::site::Notice;
use crate::error::{self, Error};
use crate::ledger::{Ledger, View, Written};
use crate::ops::corpus::{self, Decisions, Restored, Rule, resolve, views};
use crate::record::{ItemId, Kind, Place, Relation, Scope, Status, Weight};

/// Gives one field of an item the value `to`.
#[derive(Deserialize)]
pub struct Set<T> {
    id: String,
    to: T,
    #[serde(default)]
    reason: String,
}

#[derive(Deserialize)]
pub struct Link {
    id: String,
    relation: Relation,
    other: String,
    #[serde(default)]
    reason: String,
}

#[derive(Deserialize)]
pub struct Restore {
    id: String,
    /// The review branch on which to veto the drop.
    #[serde(default)]
    branch: String,
}

pub fn mark(ledger: &mut Ledger, form: &Set<Status>) -> Result<Notice> {
    let written =
        decide(ledger, "mark", &form.id, |to, id| to.mark(id, form.to, given(&form.reason)))?;
    let item = views::item(ledger.index(), &written.report)?;
    let mut text = format!("Marked {}.", spaced(form.to.as_str()));
    if item.kind == Kind::Parameter
        && item.weight != Weight::Retracted
        && matches!(form.to, Status::Acted | Status::Resolved)
    {
        text.push_str(" It is a rule, and binds until you retract it.");
    }
    Ok(Notice::of(&written, text))
}

pub fn weigh(ledger: &mut Ledger, form: &Set<Weight>) -> Result<Notice> {
    let written =
        decide(ledger, "weigh", &form.id, |to, id| to.weigh(id, form.to, given(&form.reason)))?;
    let text = match form.to {
        Weight::Hard => "It is now hard.",
        Weight::Preference => "It is now a preference.",
        Weight::Retracted => "Retracted.",
    };
    Ok(Notice::of(&written, text))
}

pub fn scope(ledger: &mut Ledger, form: &Set<Scope>) -> Result<Notice> {
    let written =
        decide(ledger, "scope", &form.id, |to, id| to.scope(id, form.to, given(&form.reason)))?;
    let text = match form.to {
        Scope::Project => "It now holds in its own project.",
        Scope::Global => "It now holds in every project.",
    };
    Ok(Notice::of(&written, text))
}

pub fn reword(ledger: &mut Ledger, form: &Set<String>) -> Result<Notice> {
    let body = typed(&form.to);
    let written =
        decide(ledger, "reword", &form.id, |to, id| to.reword(id, &body, given(&form.reason)))?;
    Ok(Notice::of(&written, "Reworded. Your original words stay."))
}

pub fn link(ledger: &mut Ledger, form: &Link) -> Result<Notice> {
    let (other, why) = (resolve::item(ledger.index(), &form.other)?, given(&form.reason));
    let written =
        decide(ledger, "link", &form.id, |to, id| to.link(id, form.relation, &other, why))?;
    let text = match form.relation {
        Relation::Supersedes => "Superseded.",
        Relation::ConflictsWith => "The conflict is recorded.",
        Relation::DependsOn => "The dependency is recorded.",
    };
    Ok(Notice::of(&written, text))
}

pub fn unlink(ledger: &mut Ledger, form: &Link) -> Result<Notice> {
    let (other, why) = (resolve::item(ledger.index(), &form.other)?, given(&form.reason));
    let written =
        decide(ledger, "unlink", &form.id, |to, id| to.unlink(id, form.relation, &other, why))?;
    Ok(Notice::of(&written, "The link is taken back."))
}

/// Supersedes a rule with new words: `remember`, and then `link`.
pub fn replace(ledger: &mut Ledger, form: &Set<String>) -> Result<Notice> {
    let old = views::item(ledger.index(), &resolve::item(ledger.index(), &form.id)?)?;
    let text = typed(&form.to);
    if text == old.body {
        return Err(HttpError::refused("the new rule says the same as the old one"));
    }
    let rule = Rule {
        text,
        weight: if old.weight == Weight::Preference { old.weight } else { Weight::Hard },
        scope: old.scope,
        resolved_to: None,
        topic: old.topic,
        place: Place { project: old.project, ..Place::default() },
    };
    let new = ledger.write(|ledger, tx| corpus::remember(ledger, tx, rule))?.report;
    let written = decide(ledger, "link", new.as_str(), |to, id| {
        to.link(id, Relation::Supersedes, &old.id, given(&form.reason))
    })?;
    let next = Some(url("item", &[("id", new.as_str())]));
    // Undoing the link alone would leave both rules binding, so that is not offered.
    Ok(Notice { next, commit: None, ..Notice::of(&written, "This rule supersedes the old one.") })
}

pub fn restore(ledger: &mut Ledger, form: &Restore) -> Result<Notice> {
    let Some(branch) = given(&form.branch) else {
        return restore_in(ledger, &form.id);
    };
    ledger.store().revision(&format!("refs/heads/{branch}"))?;
    let mut ledger = Ledger::open_view(ledger.store().dir(), View::Branch(branch.to_owned()))?;
    let notice = restore_in(&mut ledger, &form.id)?;
    Ok(Notice { text: format!("On {branch}: {}", notice.text), commit: None, next: None })
}

fn restore_in(ledger: &mut Ledger, id: &str) -> Result<Notice> {
    let written = ledger.write(|ledger, tx| {
        let mut decisions = Decisions::new(ledger, tx)?;
        let restored = decisions.restore(&resolve::any(ledger.index(), id)?, None)?;
        decisions.finish("restore")?;
        Ok::<_, Error>(restored)
    })?;
    let text = match written.report.first() {
        Some(Restored::Status { status, .. }) => {
            format!("It is {} again.", spaced(status.as_str()))
        }
        _ => "Restored. It waits to be judged, and is never noise again.".to_owned(),
    };
    Ok(Notice::of(&written, text))
}

fn decide(
    ledger: &mut Ledger,
    operation: &str,
    id: &str,
    decision: impl FnOnce(&mut Decisions<'_>, &ItemId) -> error::Result<bool>,
) -> error::Result<Written<ItemId>> {
    ledger.write(|ledger, tx| {
        let (mut decisions, id) = (Decisions::new(ledger, tx)?, resolve::item(ledger.index(), id)?);
        decision(&mut decisions, &id)?;
        decisions.finish(operation)?;
        Ok(id)
    })
}

/// A browser sends each line end of a text box as CRLF.
fn typed(text: &str) -> String {
    text.trim().replace("\r\n", "\n")
}
