//! What a branch, a commit or an undo means.
//!
//! Comparing two states of a large ledger takes a while, so a page opens at once with an empty
//! place, which its script fills from `changes`.

use std::sync::Arc;

use askama::Template;
use serde::Deserialize;

use super::history::can_undo;
use crate::ledger::Ledger;
use crate::ops::review::{self, Review, Target};
use crate::web::error::Result;
use crate::web::layout::Page;
use crate::web::paging::given;
use crate::web::show::{self, url};
use crate::web::site::Site;
use crate::web::summary::{Depth, Summary};

/// One of `branch`, `commit`, `range` and `undo` says what to review.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Subject {
    branch: String,
    commit: String,
    range: String,
    undo: String,
    /// Not empty for a few lines of each kind.
    brief: String,
    /// The title of the one part to page through.
    part: String,
    page: u32,
}

#[derive(Template)]
#[template(path = "review.html")]
struct Frame<'a> {
    subject: &'a Subject,
    title: String,
    /// The summary, or else the address to fetch it from.
    summary: Result<Summary<'a>, String>,
    can_undo: bool,
    standing: &'a Standing,
}

/// Whether what is reviewed has reached the checkout, which decides where a veto takes effect.
enum Standing {
    /// It waits on this branch.
    Waits(String),
    /// It is a branch of which nothing waits any more.
    Merged,
    Here,
}

pub fn show(_: &Site, ledger: &mut Ledger, subject: &Subject) -> Result<Page> {
    subject.page(ledger, &subject.standing(ledger)?, Err(subject.url()))
}

pub fn undo(site: &Site, ledger: &mut Ledger, subject: &Subject) -> Result<Page> {
    show(site, ledger, &Subject { undo: subject.commit.clone(), ..Subject::default() })
}

pub fn changes(site: &Site, ledger: &mut Ledger, subject: &Subject) -> Result<Page> {
    let standing = subject.standing(ledger)?;
    let restore_on = match &standing {
        Standing::Merged => return subject.page(ledger, &standing, Err(subject.url())),
        Standing::Waits(branch) => Some(branch.as_str()),
        Standing::Here => subject.undo.is_empty().then_some(""),
    };
    let review = subject.review(site, ledger)?;
    let depth = match (given(&subject.part), given(&subject.brief)) {
        (Some(title), _) => Depth::Part { title, page: subject.page },
        (None, Some(_)) => Depth::Brief,
        (None, None) => Depth::Full,
    };
    let summary = Summary::new(ledger.index(), &review, depth, subject.url(), restore_on)?;
    subject.page(ledger, &standing, Ok(summary))
}

impl Subject {
    fn url(&self) -> String {
        let Self { branch, commit, range, undo, .. } = self;
        url("changes", &[("branch", branch), ("commit", commit), ("range", range), ("undo", undo)])
    }

    fn standing(&self, ledger: &Ledger) -> Result<Standing> {
        let end =
            given(&self.commit).or(given(&self.range).and_then(|range| range.rsplit("..").next()));
        let end = end
            .and_then(|name| ledger.store().revision(name).ok()?.commit)
            .map(|id| id.to_string());
        let waiting = review::branches(ledger)?.into_iter().find(|branch| {
            branch.name == self.branch
                || branch.commits.iter().any(|it| Some(&it.commit) == end.as_ref())
        });
        Ok(match waiting {
            Some(branch) => Standing::Waits(branch.name),
            None if self.branch.is_empty() => Standing::Here,
            None => Standing::Merged,
        })
    }

    fn review(&self, site: &Site, ledger: &mut Ledger) -> Result<Arc<Review>> {
        if let Some(commit) = given(&self.undo) {
            let target = Target::Commit(commit.to_owned());
            return Ok(Arc::new(review::preview_undo(ledger, &target)?.report));
        }
        let range = given(&self.branch).or(given(&self.commit)).or(given(&self.range));
        // A branch can move while HEAD stands still, so the question names commits.
        let ends =
            range.unwrap_or_default().split("..").map(|end| ledger.store().revision(end).ok());
        let question = format!("review of {range:?} at {:?}", ends.collect::<Vec<_>>());
        Ok(site.cached(ledger, &question, || review::review(ledger, range))?)
    }

    fn page(
        &self,
        ledger: &Ledger,
        standing: &Standing,
        summary: Result<Summary<'_>, String>,
    ) -> Result<Page> {
        let store = ledger.store();
        let mut undoable = false;
        let title = if let Some(name) = given(&self.commit).or(given(&self.undo)) {
            let id = store.revision(name)?.commit;
            let mut entry = id.map(|id| review::logged(ledger, id)).transpose()?.flatten();
            undoable = entry.as_ref().is_some_and(can_undo);
            if entry.is_none() {
                let mut waiting = review::branches(ledger)?.into_iter().flat_map(|it| it.commits);
                entry = waiting.find(|entry| entry.commit.parse().ok() == id);
            }
            entry.map_or(format!("Commit {}", show::commit(name)), |entry| entry.subject)
        } else if let Some(name) = given(&self.branch) {
            store.revision(&format!("refs/heads/{name}"))?;
            name.to_owned()
        } else {
            "What changed".to_owned()
        };
        let frame = Frame { subject: self, title, summary, can_undo: undoable, standing };
        let branch =
            if let Standing::Waits(branch) = standing { Some(branch.clone()) } else { None };
        Ok(Page::new("history", &frame.title, &frame)?.on_branch(branch))
    }
}
