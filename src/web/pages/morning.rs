//! The digest, with the ledger over time and whether capture is alive.

use askama::Template;
use serde::Deserialize;

use crate::index::query::digest::weeks;
use crate::ledger::Ledger;
use crate::ops::corpus::{self, Counts, trend};
use crate::ops::digest::{self, Decide, News, Since, Waiting};
use crate::ops::health::{self, Finding};
use crate::ops::skills;
use crate::ops::skills::versions::{Touched, changes_of};
use crate::present::digest::{Ask, Route};
use crate::present::labels::Labels;
use crate::record::{Class, Kind, Line, Run, Scope, Status, Verb};
use crate::web::chart::{Chart, Weekly};
use crate::web::diff::Diff;
use crate::web::error::Result;
use crate::web::layout::Page;
use crate::web::life;
use crate::web::paging::ListFilter;
use crate::web::show::{self, url};
use crate::web::site::{Notice, Site};
use crate::web::words::Words;

const POINTS: usize = 60;
const WEEKS: i64 = 26;
/// Of each list.
const SHOWN: usize = 5;

#[derive(Template)]
#[template(path = "morning.html")]
struct Morning<'a> {
    today: String,
    alarms: Vec<Finding>,
    counts: &'a Counts,
    charts: [Chart; 3],
    head: String,
    news: &'a News,
    waiting: Waiting,
    projects: Labels,
    night: &'a Option<Night>,
}

#[derive(Template)]
#[template(path = "decide.html")]
struct ToDecide {
    decide: Decide,
}

/// The librarian's latest run.
struct Night {
    run: Run,
    touched: Vec<Touched>,
}

#[derive(Deserialize)]
pub struct Seen {
    commit: String,
}

pub fn show(site: &Site, ledger: &mut Ledger, _: &ListFilter) -> Result<Page> {
    let index = ledger.index();
    let since = Since::unread(ledger);
    let question = format!("news since {:?}", (since.seen, since.is_marked.then_some(since.at)));
    let counts = site.cached(ledger, "counts", || corpus::counts(index))?;
    let morning = Morning {
        today: show::today(),
        alarms: health::alarms(ledger.store().dir()),
        counts: &counts,
        charts: Chart::all(&site.cached(ledger, "trend", || trend::trend(index, POINTS))?),
        head: show::head(ledger),
        news: &*site.cached(ledger, &question, || digest::news(ledger, since, SHOWN))?,
        waiting: digest::waiting(ledger)?,
        projects: Labels::new(index)?,
        night: &*site.cached(ledger, "night", || Night::latest(ledger))?,
    };
    Page::new("./", "Morning", &morning)
}

/// A part of the morning page, which does not wait for it.
pub fn to_decide(_: &Site, ledger: &mut Ledger, _: &ListFilter) -> Result<Page> {
    let decide = digest::to_decide(ledger)?;
    Page::new("./", "To decide", &ToDecide { decide })
}

/// Another such part.
pub fn weekly(site: &Site, ledger: &mut Ledger, _: &ListFilter) -> Result<Page> {
    let weeks = site.cached(ledger, "weeks", || weeks(ledger.index(), WEEKS))?;
    Page::new("./", "Week by week", &Weekly::of(&weeks))
}

pub fn seen(ledger: &mut Ledger, Seen { commit }: &Seen) -> Result<Notice> {
    digest::mark_read(ledger, commit)?;
    Ok(Notice { text: "You are up to date.".to_owned(), commit: None, next: None })
}

impl Night {
    fn latest(ledger: &Ledger) -> Result<Option<Self>> {
        let Some(run) = skills::runs(ledger.index())?.pop() else { return Ok(None) };
        let touched = changes_of(ledger, &run)?.map(|(_, touched)| touched).unwrap_or_default();
        Ok(Some(Self { run, touched }))
    }

    /// What the run did to a skill's body, shown with the last line that changed it.
    fn diff(&self, line: &Line) -> Option<Diff> {
        let mut edits = self.run.lines.iter().filter(|other| {
            other.subject == line.subject && matches!(other.verb, Verb::Promote | Verb::Patch)
        });
        let touched = self.touched.iter().find(|skill| skill.name.as_str() == line.subject)?;
        std::ptr::eq(edits.next_back()?, line).then(|| Diff::new(&touched.before, &touched.after))
    }
}

/// The colour of a line's verb, and whether its subject is a skill.
fn look_of(line: &Line) -> (&'static str, bool) {
    match line.verb {
        Verb::Promote => ("good", true),
        Verb::Patch => ("preference", true),
        Verb::Quarantine => ("bad", true),
        Verb::Held => ("warn", true),
        Verb::Kept => ("", true),
        Verb::Refused | Verb::Failed | Verb::Skipped => ("warn", false),
        Verb::Reject | Verb::PassedOver => ("", false),
    }
}

fn link(ask: &Ask) -> Option<String> {
    match &ask.route {
        Route::Section(route) => Some(url(route, &[])),
        Route::Branch(name) => Some(url("review", &[("branch", name)])),
        Route::None => None,
    }
}
