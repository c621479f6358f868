use askama::Template;

use crate::ledger::Ledger;
use crate::ops::corpus::views::{self, ItemRow};
use crate::present::labels::Labels;
use crate::record::Scope;
use crate::web::error::Result;
use crate::web::layout::Page;
use crate::web::paging::{ListFilter, Pager};
use crate::web::show;
use crate::web::site::Site;
use crate::web::words::Words;

#[derive(Template)]
#[template(path = "conflicts.html")]
struct Conflicts<'a> {
    asked: &'a ListFilter,
    projects: Labels,
    pairs: Vec<Pair>,
    pager: Pager,
}

struct Pair {
    older: ItemRow,
    newer: ItemRow,
    is_settled: bool,
}

pub fn show(_: &Site, ledger: &mut Ledger, asked: &ListFilter) -> Result<Page> {
    let index = ledger.index();
    let all = views::conflicts(index, &asked.filter(index)?)?;
    let pager = asked.pager("conflicts", all.len());
    let mut pairs = Vec::new();
    for conflict in pager.of(&all) {
        let mut ends =
            [views::item(index, &conflict.item_id)?, views::item(index, &conflict.other_item_id)?];
        ends.sort_by_key(|end| end.at);
        let [older, newer] = ends;
        pairs.push(Pair { older, newer, is_settled: conflict.settled != 0 });
    }
    let body = Conflicts { asked, projects: Labels::new(index)?, pairs, pager };
    Ok(Page::new("conflicts", "Conflicts", &body)?.in_project(&asked.project))
}
