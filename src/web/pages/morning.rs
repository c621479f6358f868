//! What to know first: what changed, what the librarian did, and whether capture is alive.

use askama::Template;
use serde::Deserialize;

use crate::ledger::Ledger;
use crate::ops::corpus::{self, Counts, trend};
use crate::ops::health::{self, Finding};
use crate::ops::review::{self, Branch, Entry};
use crate::ops::skills::versions::{Touched, changes_of};
use crate::ops::skills::{self, proposals};
use crate::record::{Line, Run, Verb};
use crate::web::chart::Chart;
use crate::web::diff::Diff;
use crate::web::error::Result;
use crate::web::layout::Page;
use crate::web::paging::ListFilter;
use crate::web::show;
use crate::web::site::{Notice, Site};
use crate::web::visit::{self, Look};

const POINTS: usize = 60;
const OPERATIONS: usize = 5;

#[derive(Template)]
#[template(path = "morning.html")]
struct Morning<'a> {
    today: String,
    alarms: Vec<Finding>,
    counts: &'a Counts,
    charts: [Chart; 3],
    head: String,
    last_visit: Option<Look>,
    /// The latest operations, on a first visit.
    entries: Vec<Entry>,
    branches: Vec<Branch>,
    proposals: usize,
    night: &'a Option<Night>,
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
    let last_visit = visit::arrive(ledger);
    let morning = Morning {
        today: show::today(),
        alarms: health::alarms(ledger.store().dir()),
        counts: &*site.cached(ledger, "counts", || corpus::counts(index))?,
        charts: Chart::all(&site.cached(ledger, "trend", || trend::trend(index, POINTS))?),
        head: show::head(ledger),
        entries: match last_visit {
            None => review::log(ledger, OPERATIONS, 0)?,
            Some(_) => Vec::new(),
        },
        last_visit,
        branches: review::branches(ledger)?,
        proposals: proposals::pending(ledger)?.len(),
        night: &*site.cached(ledger, "night", || Night::latest(ledger))?,
    };
    Page::new("./", "Morning", &morning)
}

pub fn seen(ledger: &mut Ledger, Seen { commit }: &Seen) -> Result<Notice> {
    ledger.store().revision(commit)?;
    visit::catch_up(ledger, commit);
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
