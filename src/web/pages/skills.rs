//! The library, one skill, and what a person can do to one.

use askama::Template;
use serde::Deserialize;

use crate::ledger::Ledger;
use crate::ops::skills::proposals::{self, Pending};
use crate::ops::skills::versions::{Version, text, versions};
use crate::ops::skills::{self, Entry, patch, shelve};
use crate::record::{Edit, Verdict, WinRate};
use crate::web::diff::Diff;
use crate::web::error::Result;
use crate::web::layout::Page;
use crate::web::paging::{ListFilter, PAGE, Pager, given};
use crate::web::show;
use crate::web::site::{Notice, Site};

#[derive(Deserialize)]
pub struct Named {
    name: String,
    #[serde(default)]
    reason: String,
}

#[derive(Deserialize)]
pub struct Switch {
    /// A skill's name, or a proposal's id.
    name: String,
    on: bool,
}

#[derive(Template)]
#[template(path = "skills.html")]
struct Library<'a> {
    asked: &'a ListFilter,
    entries: Vec<Entry>,
    pending: Vec<Pending>,
    /// New skills that are held, each with its file. They have no page yet.
    unmade: Vec<(Pending, String)>,
    pager: Pager,
}

#[derive(Template)]
#[template(path = "skill.html")]
struct Skill<'a> {
    entry: &'a Entry,
    /// Newest first, each with what it did and how it differs from the one before.
    versions: Vec<(&'a Version, &'static str, Diff)>,
    /// With its change, if it is a patch.
    proposals: Vec<(Pending, Option<Diff>)>,
    /// Why it is in quarantine.
    reason: Option<String>,
}

/// A win rate inside its interval, on a scale from never to always.
#[derive(Template)]
#[template(path = "rate.html")]
struct Rate<'a> {
    entry: &'a Entry,
}

pub fn list(_: &Site, ledger: &mut Ledger, asked: &ListFilter) -> Result<Page> {
    let mut all = skills::entries(ledger)?;
    if let Some(words) = given(&asked.q).map(str::to_lowercase) {
        // Quarantined skills are wanted here, and the library's own search hides them from agents.
        all.retain(|Entry { skill, .. }| {
            let (name, triggers) = (&skill.name, skill.triggers.join(" "));
            let text = format!("{name} {} {triggers} {}", skill.description, skill.body);
            let text = text.to_lowercase();
            words.split_whitespace().all(|word| text.contains(word))
        });
    }
    all.sort_by_key(|entry| entry.quarantined);
    let pager = asked.pager("skills", all.len());
    let entries = all.into_iter().skip(pager.offset()).take(PAGE).collect();
    let (mut pending, mut unmade) = (Vec::new(), Vec::new());
    for held in proposals::pending(ledger)? {
        match held.proposal.edit.clone() {
            Edit::Create { text } => unmade.push((held, text)),
            _ => pending.push(held),
        }
    }
    Page::new("skills", "Skills", &Library { asked, entries, pending, unmade, pager })
}

pub fn show(site: &Site, ledger: &mut Ledger, Named { name, .. }: &Named) -> Result<Page> {
    let entry = &skills::entry(ledger, name)?;
    let name = &entry.skill.name;
    let all = site.cached(ledger, &format!("versions of {name}"), || versions(ledger, name))?;
    let versions = all.iter().enumerate().map(|(n, version)| {
        let before = all.get(n + 1);
        let what = match before {
            None => "Added",
            Some(before) if before.quarantined == version.quarantined => "Changed",
            Some(_) if version.quarantined => "Quarantined",
            Some(_) => "Restored",
        };
        (version, what, Diff::new(before.map_or("", |before| &before.text), &version.text))
    });
    let pending = proposals::pending(ledger)?.into_iter();
    let proposals = pending.filter(|pending| pending.proposal.name == *name).map(|pending| {
        let diff = match &pending.proposal.edit {
            Edit::Patch(edit) => {
                let mut next = entry.clone();
                patch::apply(&mut next.skill, &mut next.file, edit, pending.proposed_at);
                Some(Diff::new(&text(&entry.skill), &text(&next.skill)))
            }
            _ => None,
        };
        (pending, diff)
    });
    let reason = if entry.quarantined {
        skills::versions::quarantine_reason(ledger, name, &all)?
    } else {
        None
    };
    let skill =
        Skill { entry, reason, versions: versions.collect(), proposals: proposals.collect() };
    Page::new("skills", name.as_str(), &skill)
}

pub fn quarantine(ledger: &mut Ledger, Named { name, reason }: &Named) -> Result<Notice> {
    let written = shelve::quarantine(ledger, name, given(reason))?;
    Ok(Notice::of(&written, "Quarantined. Agents are no longer offered it."))
}

pub fn restore(ledger: &mut Ledger, Named { name, .. }: &Named) -> Result<Notice> {
    let written = shelve::restore(ledger, name)?;
    Ok(Notice::of(&written, "It is live again."))
}

pub fn pin(ledger: &mut Ledger, Switch { name, on }: &Switch) -> Result<Notice> {
    let written = shelve::pin(ledger, name, *on)?;
    Ok(Notice::of(
        &written,
        if *on { "Pinned. The librarian may only propose." } else { "Unpinned." },
    ))
}

pub fn rule(ledger: &mut Ledger, Switch { name, on }: &Switch) -> Result<Notice> {
    let written = proposals::rule(ledger, name, *on)?;
    Ok(Notice::of(&written, if *on { "Accepted." } else { "Declined." }))
}

fn rate(entry: &Entry) -> Rate<'_> {
    Rate { entry }
}

/// The low end, the rate and the high end.
fn percents(rate: &WinRate) -> (u8, u8, u8) {
    [rate.low, rate.rate, rate.high].map(|share| (share * 100.0).round() as u8).into()
}
