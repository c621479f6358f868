//! Rules, things to do and questions.

use askama::Template;

use crate::ledger::Ledger;
use crate::ops::corpus::ItemRow;
use crate::ops::corpus::views::View;
use crate::record::{Class, Kind, Scope, Status, Weight};
use crate::web::error::Result;
use crate::web::layout::Page;
use crate::web::paging::{ListFilter, Pager};
use crate::web::show::{self, Projects};
use crate::web::site::Site;
use crate::web::words::Words;

struct Wording {
    route: &'static str,
    title: &'static str,
    about: &'static str,
    /// The label of the switch to the wider view, if there is one.
    wider: Option<&'static str>,
    empty: &'static str,
}

#[derive(Template)]
#[template(path = "list.html")]
struct List<'a> {
    wording: Wording,
    narrowing: &'a ListFilter,
    projects: Projects,
    items: Vec<ItemRow>,
    pager: Pager,
}

pub fn rules(site: &Site, ledger: &mut Ledger, narrowing: &ListFilter) -> Result<Page> {
    let wording = Wording {
        route: "rules",
        title: "Rules",
        about: "What still binds: rules, newest first, and then decisions by subject.",
        wider: Some("Show repeats"),
        empty: "No rule is live.",
    };
    list(site, ledger, narrowing, wording, [View::Rules, View::AllRules])
}

pub fn todo(site: &Site, ledger: &mut Ledger, narrowing: &ListFilter) -> Result<Page> {
    let wording = Wording {
        route: "todo",
        title: "To do",
        about: "What you asked for and nobody acted on.",
        wider: Some("Every open item"),
        empty: "Nothing is waiting to be done.",
    };
    list(site, ledger, narrowing, wording, [View::Todo, View::Unacknowledged])
}

pub fn questions(site: &Site, ledger: &mut Ledger, narrowing: &ListFilter) -> Result<Page> {
    let wording = Wording {
        route: "questions",
        title: "Questions",
        about: "What you asked and was never answered.",
        wider: None,
        empty: "No question is open.",
    };
    list(site, ledger, narrowing, wording, [View::Questions; 2])
}

fn list(
    site: &Site,
    ledger: &Ledger,
    narrowing: &ListFilter,
    wording: Wording,
    [usual, wider]: [View; 2],
) -> Result<Page> {
    let (index, route, title) = (ledger.index(), wording.route, wording.title);
    let view = if narrowing.all.is_empty() { usual } else { wider };
    let filter = narrowing.filter(index)?;
    let order = site.cached(ledger, &narrowing.url(route), || view.order(index, &filter))?;
    let pager = narrowing.pager(route, order.len());
    let rows = pager.of(&order).iter().filter_map(|key| key.row(index).transpose());
    let items = rows.collect::<Result<_, _>>()?;
    let list = List { wording, narrowing, projects: Projects::of(index)?, items, pager };
    Ok(Page::new(route, title, &list)?.in_project(&narrowing.project))
}

/// Whether the person's words tell more than the body does, letter case and punctuation aside.
fn adds_to_body(item: &ItemRow) -> bool {
    fn letters(text: &str) -> impl Iterator<Item = char> {
        text.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase)
    }
    letters(&item.text_raw).ne(letters(&item.body))
}
