//! What the person keeps asking for, and making it a rule.

use askama::Template;
use serde::Deserialize;

use crate::ledger::Ledger;
use crate::ops::corpus::{self, Habit, Rule};
use crate::present::labels::Labels;
use crate::record::Weight;
use crate::web::error::Result;
use crate::web::layout::Page;
use crate::web::paging::{ListFilter, Pager};
use crate::web::show;
use crate::web::site::{Notice, Site};

#[derive(Template)]
#[template(path = "habits.html")]
struct Habits<'a> {
    asked: &'a ListFilter,
    projects: Labels,
    habits: &'a [Habit],
    pager: Pager,
}

#[derive(Deserialize)]
pub struct FromItem {
    id: String,
}

pub fn show(site: &Site, ledger: &mut Ledger, asked: &ListFilter) -> Result<Page> {
    let (index, filter) = (ledger.index(), asked.filter(ledger.index())?);
    let all = site.cached(ledger, &asked.url("habits"), || corpus::habits(index, &filter))?;
    let pager = asked.pager("habits", all.len());
    let body = Habits { asked, projects: Labels::new(index)?, habits: pager.of(&all), pager };
    Ok(Page::new("habits", "Habits", &body)?.in_project(&asked.project))
}

pub fn make_rule(ledger: &mut Ledger, FromItem { id }: &FromItem) -> Result<Notice> {
    let rule = Rule::from_item(ledger.index(), id)?;
    Ok(Notice::of(&corpus::remember(ledger, &rule)?, "It is a rule now, and binds."))
}
