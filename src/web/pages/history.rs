//! The operations that made the ledger, and taking one back.

use askama::Template;
use serde::Deserialize;

use crate::ledger::Ledger;
use crate::ops::review::{self, Branch, Entry, Target};
use crate::web::error::Result;
use crate::web::layout::Page;
use crate::web::paging::{ListFilter, Pager};
use crate::web::show;
use crate::web::site::{Notice, Site};

#[derive(Template)]
#[template(path = "history.html")]
struct History {
    branches: Vec<Branch>,
    entries: Vec<Entry>,
    pager: Pager,
}

#[derive(Deserialize)]
pub struct Undo {
    commit: String,
}

pub fn show(_: &Site, ledger: &mut Ledger, asked: &ListFilter) -> Result<Page> {
    let (pager, entries) = Pager::open_ended("history".into(), asked.page, |skip, limit| {
        review::log(ledger, limit, skip)
    })?;
    let branches = review::branches(ledger)?;
    Page::new("history", "History", &History { branches, entries, pager })
}

pub fn undo(ledger: &mut Ledger, Undo { commit }: &Undo) -> Result<Notice> {
    let written = review::undo(ledger, &Target::Commit(commit.clone()))?;
    let notice = Notice::of(&written, format!("Undid {}.", show::commit(commit)));
    Ok(Notice { commit: None, next: Some("history".to_owned()), ..notice })
}

pub fn can_undo(entry: &Entry) -> bool {
    !entry.undone && !matches!(entry.operation.as_str(), "init" | "purge" | "upgrade")
}
