//! Whether each rule was heeded: its breaches, its patterns, and how far it is enforced.

use askama::Template;
use serde::Deserialize;

use crate::error::Error;
use crate::ledger::Ledger;
use crate::ops::audit::{self, Replay};
use crate::ops::corpus::Filter;
use crate::ops::guard::{self, Level, Setting, Standing};
use crate::present::labels::Labels;
use crate::record::{Pattern, Scope, digest};
use crate::web::error::{HttpError, Result};
use crate::web::layout::Page;
use crate::web::life::{self, Life};
use crate::web::paging::{ListFilter, Pager};
use crate::web::show;
use crate::web::site::{Notice, Site};

const REPLAYED: usize = 500;

#[derive(Template)]
#[template(path = "guards.html")]
struct Guards<'a> {
    asked: &'a ListFilter,
    projects: Labels,
    rules: Vec<(&'a Standing, Life)>,
    pager: Pager,
}

/// The part of a rule's page that tells whether it was heeded.
#[derive(Template)]
#[template(path = "heeded.html")]
pub struct Heeded {
    rule: Standing,
    life: Life,
    pager: Pager,
}

#[derive(Template)]
#[template(path = "replay.html")]
struct Replayed {
    rule: Standing,
    replay: Replay,
}

#[derive(Deserialize)]
pub struct Named {
    id: String,
}

#[derive(Deserialize)]
pub struct Raise {
    id: String,
    to: Level,
    /// The [`fingerprint`] of the patterns that the person saw, which are what they accept.
    patterns: String,
}

#[derive(Deserialize)]
pub struct Patterns {
    id: String,
    to: String,
}

pub fn list(_: &Site, ledger: &mut Ledger, asked: &ListFilter) -> Result<Page> {
    let index = ledger.index();
    let mut all = guard::standings(ledger, asked.filter(index)?.project.as_deref())?;
    all.retain(|rule| rule.is_live);
    let pager = asked.pager("guards", all.len());
    let rules = pager
        .of(&all)
        .iter()
        .map(|rule| Ok((rule, Life::of(index, rule)?)))
        .collect::<Result<_>>()?;
    let body = Guards { asked, projects: Labels::new(index)?, rules, pager };
    Ok(Page::new("guards", "Guards", &body)?.in_project(&asked.project))
}

impl Heeded {
    /// With one page of its calls.
    pub fn of(ledger: &Ledger, id: &str, page: u32) -> Result<Self> {
        let rule = standing(ledger, id)?;
        let pager = Pager::new(show::url("item", &[("id", id)]), page, rule.calls.len());
        Ok(Self { life: Life::of(ledger.index(), &rule)?, rule, pager })
    }

    fn patterns_as_json(&self) -> String {
        let lines =
            Vec::from_iter(self.rule.broken_by.iter().map(|it| serde_json::json!(it).to_string()));
        format!("[{}]", lines.join(",\n "))
    }
}

pub fn replay(_: &Site, ledger: &mut Ledger, Named { id }: &Named) -> Result<Page> {
    let replay = audit::replay(ledger, id, None, &[], &|_, _| {})?;
    Page::new("guards", "Replay", &Replayed { rule: standing(ledger, id)?, replay })
}

pub fn set_level(ledger: &mut Ledger, form: &Raise) -> Result<Notice> {
    if fingerprint(&standing(ledger, &form.id)?.broken_by) != form.patterns {
        return Err(HttpError::refused(
            "its patterns have changed since this page was made. Reload it",
        ));
    }
    guard::set(ledger, &form.id, &Setting { level: Some(form.to), patterns: None })?;
    let text = format!("Set to {} on this machine. {}", form.to, effect(form.to));
    Ok(Notice { text, commit: None, next: None })
}

pub fn set_patterns(ledger: &mut Ledger, form: &Patterns) -> Result<Notice> {
    let setting = Setting { patterns: Some(guard::read_patterns(&form.to)?), level: None };
    Ok(Notice::of(&guard::set(ledger, &form.id, &setting)?, "The patterns are set."))
}

pub fn dismiss(ledger: &mut Ledger, Named { id }: &Named) -> Result<Notice> {
    let written = guard::dismiss(ledger, std::slice::from_ref(id), None)?;
    Ok(Notice::of(&written, "Dismissed as a false alarm."))
}

fn standing(ledger: &Ledger, id: &str) -> Result<Standing> {
    let found = guard::breaches(ledger, Some(id), &Filter::default())?.pop();
    Ok(found.ok_or(Error::UnknownId { what: "rule", given: id.to_owned() })?)
}

fn fingerprint(patterns: &[Pattern]) -> String {
    digest(&[&patterns.iter().map(Pattern::key).collect::<String>()])
}

fn effect(level: impl std::borrow::Borrow<Level>) -> &'static str {
    match level.borrow() {
        Level::Off => "Its calls are neither stopped nor recorded.",
        Level::Watch => "A matching call runs, and is recorded.",
        Level::Remind => "A matching call is stopped once, with your words.",
        Level::Ask => "You are asked before a matching call runs.",
        Level::Deny => "A matching call is stopped, with your words.",
    }
}
