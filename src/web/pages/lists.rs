//! Rules, things to do and questions.

use askama::Template;

use crate::ledger::Ledger;
use crate::ops::corpus::views::View;
use crate::ops::corpus::{ItemRow, subject};
use crate::present::labels::Labels;
use crate::record::{Class, Kind, Scope, Status, Weight};
use crate::web::error::Result;
use crate::web::layout::Page;
use crate::web::paging::{ListFilter, Pager};
use crate::web::show;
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
    asked: &'a ListFilter,
    projects: Labels,
    items: Vec<ItemRow>,
    pager: Pager,
}

pub fn rules(site: &Site, ledger: &mut Ledger, asked: &ListFilter) -> Result<Page> {
    let wording = Wording {
        route: "rules",
        title: "Rules",
        about: "What still binds: rules, newest first, and then decisions by subject.",
        wider: Some("Show repeats"),
        empty: "No rule is live.",
    };
    list(site, ledger, asked, wording, [View::Rules, View::AllRules])
}

pub fn todo(site: &Site, ledger: &mut Ledger, asked: &ListFilter) -> Result<Page> {
    let wording = Wording {
        route: "todo",
        title: "To do",
        about: "What you asked for and nobody acted on.",
        wider: Some("Every open item"),
        empty: "Nothing is waiting to be done.",
    };
    list(site, ledger, asked, wording, [View::Todo, View::Unacknowledged])
}

pub fn questions(site: &Site, ledger: &mut Ledger, asked: &ListFilter) -> Result<Page> {
    let wording = Wording {
        route: "questions",
        title: "Questions",
        about: "What you asked and was never answered.",
        wider: None,
        empty: "No question is open.",
    };
    list(site, ledger, asked, wording, [View::Questions; 2])
}

fn list(
    site: &Site,
    ledger: &Ledger,
    asked: &ListFilter,
    wording: Wording,
    [usual, wider]: [View; 2],
) -> Result<Page> {
    let (index, route, title) = (ledger.index(), wording.route, wording.title);
    let view = if asked.all.is_empty() { usual } else { wider };
    let filter = asked.filter(index)?;
    let order = site.cached(ledger, &asked.url(route), || view.order(index, &filter))?;
    let pager = asked.pager(route, order.len());
    let rows = pager.of(&order).iter().filter_map(|key| key.row(index).transpose());
    let items = rows.collect::<Result<_, _>>()?;
    let list = List { wording, asked, projects: Labels::new(index)?, items, pager };
    Ok(Page::new(route, title, &list)?.in_project(&asked.project))
}

impl List<'_> {
    /// The heading above the row `n` of the rules, where its class or a decision's subject begins.
    fn heading(&self, n: &usize) -> Option<String> {
        let of = |item: &ItemRow| match (
            item.class,
            subject(item.topic.as_deref(), item.resolved_to.as_deref()),
        ) {
            (Some(Class::Decision), Some(subject)) => format!("Decisions: {subject}"),
            (Some(Class::Decision), None) => "Decisions".to_owned(),
            _ => "How to work".to_owned(),
        };
        let (own, above) = (of(&self.items[*n]), self.items[..*n].last().map(of));
        let is_grouped = self.wording.route == "rules" && self.asked.all.is_empty();
        (is_grouped && above.as_ref() != Some(&own)).then_some(own)
    }
}
