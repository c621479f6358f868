use askama::Template;

use crate::ledger::Ledger;
use crate::ops::corpus::{self, Breadth, Filter, Hit};
use crate::web::error::Result;
use crate::web::layout::Page;
use crate::web::paging::{ListFilter, Pager};
use crate::web::show::{self, Projects};
use crate::web::site::Site;
use crate::web::words::Words;

#[derive(Template)]
#[template(path = "search.html")]
struct Search<'a> {
    narrowing: &'a ListFilter,
    projects: Projects,
    hits: Vec<Hit>,
    pager: Pager,
}

pub fn show(_: &Site, ledger: &mut Ledger, narrowing: &ListFilter) -> Result<Page> {
    let index = ledger.index();
    let filter = narrowing.filter(index)?;
    let breadth = if narrowing.all.is_empty() { Breadth::Kept } else { Breadth::WithDropped };
    let (pager, hits) = Pager::open_ended(narrowing.url("search"), narrowing.page, |offset, n| {
        corpus::search(index, &Filter { limit: Some(n), offset, ..filter }, breadth)
    })?;
    let body = Search { narrowing, projects: Projects::of(index)?, hits, pager };
    Ok(Page::new("search", "Search", &body)?.in_project(&narrowing.project))
}

impl Search<'_> {
    /// The prompt around the first of the words that it spells just as they were typed.
    fn words(&self, hit: &Hit) -> Words {
        let said = hit.text_raw.to_ascii_lowercase();
        let typed = self.narrowing.q.replace('"', "").to_ascii_lowercase();
        let mut words = std::iter::once(typed.trim()).chain(typed.split_whitespace());
        let found = words.find_map(|word| said.find(word).map(|at| at..at + word.len()));
        Words::brief(&hit.text_raw, &found.map(|found| hit.text_raw[found].to_owned()))
    }
}
