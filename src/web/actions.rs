//! Decisions about items. Each makes the commit that the command of the same name makes.

use serde::Deserialize;

use super::error::{HttpError, Result};
use super::paging::given;
use super::show::{spaced, url};
use super::site::Notice;
use crate::ledger::{Ledger, View, Written};
use crate::ops::corpus::{self, Amended, Amendment, Request, Restored};
use crate::ops::review;
use crate::record::{Relation, Scope, Status, Weight};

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
    let written = amend(ledger, form, Amendment::Status(form.to))?;
    let mut text = format!("Marked {}.", spaced(form.to.as_str()));
    if !written.report.still_binding.is_empty() {
        text.push_str(" It is a rule, and binds until you retract it.");
    }
    Ok(Notice::of(&written, text))
}

pub fn weigh(ledger: &mut Ledger, form: &Set<Weight>) -> Result<Notice> {
    let written = amend(ledger, form, Amendment::Weight(form.to))?;
    let text = match form.to {
        Weight::Hard => "It is now hard.",
        Weight::Preference => "It is now a preference.",
        Weight::Retracted => "Retracted.",
    };
    Ok(Notice::of(&written, text))
}

pub fn scope(ledger: &mut Ledger, form: &Set<Scope>) -> Result<Notice> {
    let written = amend(ledger, form, Amendment::Scope(form.to))?;
    let text = match form.to {
        Scope::Project => "It now holds in its own project.",
        Scope::Global => "It now holds in every project.",
    };
    Ok(Notice::of(&written, text))
}

pub fn reword(ledger: &mut Ledger, form: &Set<String>) -> Result<Notice> {
    let written = amend(ledger, form, Amendment::Wording(form.to.trim()))?;
    Ok(Notice::of(&written, "Reworded. Your original words stay."))
}

pub fn link(ledger: &mut Ledger, form: &Link) -> Result<Notice> {
    let written = corpus::link(
        ledger,
        &form.id,
        form.relation,
        &Request::of(&form.other, given(&form.reason)),
    )?;
    let text = match form.relation {
        Relation::Supersedes => "Superseded.",
        Relation::ConflictsWith => "The conflict is recorded.",
        Relation::DependsOn => "The dependency is recorded.",
    };
    Ok(Notice::of(&written, text))
}

pub fn unlink(ledger: &mut Ledger, form: &Link) -> Result<Notice> {
    let written = corpus::unlink(
        ledger,
        &form.id,
        form.relation,
        &Request::of(&form.other, given(&form.reason)),
    )?;
    Ok(Notice::of(&written, "The link is taken back."))
}

/// Supersedes a rule with new words.
pub fn replace(ledger: &mut Ledger, form: &Set<String>) -> Result<Notice> {
    let written =
        corpus::replace(ledger, &Request::of(&form.id, given(&form.reason)), form.to.trim())?;
    let next = Some(url("item", &[("id", written.report.as_str())]));
    Ok(Notice { next, ..Notice::of(&written, "This rule supersedes the old one.") })
}

pub fn restore(ledger: &mut Ledger, form: &Restore) -> Result<Notice> {
    let Some(branch) = given(&form.branch) else {
        return restore_in(ledger, &form.id);
    };
    ledger.store().revision(&format!("refs/heads/{branch}"))?;
    if review::branches(ledger)?.iter().all(|waiting| waiting.name != branch) {
        return Err(HttpError::refused(format!(
            "{branch} has been merged, so a veto there would have no effect. Restore the prompt under Exclusions"
        )));
    }
    let mut ledger = Ledger::open_view(ledger.store().dir(), View::Branch(branch.to_owned()))?;
    let notice = restore_in(&mut ledger, &form.id)?;
    Ok(Notice { text: format!("On {branch}: {}", notice.text), commit: None, next: None })
}

fn restore_in(ledger: &mut Ledger, id: &str) -> Result<Notice> {
    let written = corpus::restore(ledger, &Request::of(id, None))?;
    let text = match written.report.restored.first() {
        Some(Restored::Status { status, .. }) => {
            format!("It is {} again.", spaced(status.as_str()))
        }
        _ => "Restored. It waits to be judged, and is never noise again.".to_owned(),
    };
    Ok(Notice::of(&written, text))
}

fn amend<T>(ledger: &mut Ledger, form: &Set<T>, to: Amendment) -> Result<Written<Amended>> {
    Ok(corpus::amend(ledger, &Request::of(&form.id, given(&form.reason)), to)?)
}
