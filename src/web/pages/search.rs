use askama::Template;

use crate::index::Index;
use crate::index::query::search::answering;
use crate::ledger::Ledger;
use crate::ops::corpus::{self, Breadth, Filter, Hit, PromptRow, Shown, resolve};
use crate::present::labels::Labels;
use crate::web::error::Result;
use crate::web::layout::Page;
use crate::web::paging::{ListFilter, Pager};
use crate::web::show;
use crate::web::site::Site;
use crate::web::words::Words;

/// A shorter word starts some id by chance.
const SHORTEST_ID: usize = 6;
const HEARD: usize = 20;

#[derive(Template)]
#[template(path = "search.html")]
struct Search<'a> {
    asked: &'a ListFilter,
    projects: Labels,
    /// The id and the words of what has the search as its id.
    named: Option<(String, String)>,
    hits: Vec<Hit>,
    pager: Pager,
}

#[derive(Template)]
#[template(path = "heard.html")]
struct Heard<'a> {
    q: &'a str,
    projects: Labels,
    prompts: Vec<PromptRow>,
}

pub fn show(_: &Site, ledger: &mut Ledger, asked: &ListFilter) -> Result<Page> {
    let index = ledger.index();
    let filter = asked.filter(index)?;
    let breadth = if asked.all.is_empty() { Breadth::Kept } else { Breadth::WithDropped };
    let (pager, hits) = Pager::open_ended(asked.url("search"), asked.page, |offset, n| {
        corpus::search(index, &Filter { limit: Some(n), offset, ..filter }, breadth)
    })?;
    let body = Search {
        asked,
        named: named(index, asked.q.trim())?,
        projects: Labels::new(index)?,
        hits,
        pager,
    };
    Ok(Page::new("search", "Search", &body)?.in_project(&asked.project))
}

/// The matches in the agents' words, which the search page does not wait for.
pub fn heard(_: &Site, ledger: &mut Ledger, asked: &ListFilter) -> Result<Page> {
    let (index, q) = (ledger.index(), asked.q.as_str());
    let prompts = answering(index, q, &Filter { limit: Some(HEARD), ..asked.filter(index)? })?;
    Page::new("search", "Search", &Heard { q, projects: Labels::new(index)?, prompts })
}

fn named(index: &Index, q: &str) -> Result<Option<(String, String)>> {
    let id = resolve::any(index, q).ok().filter(|_| q.len() >= SHORTEST_ID);
    Ok(id.map(|id| corpus::show(index, &id)).transpose()?.map(|shown| match shown {
        Shown::Item(it) => (it.item.id.to_string(), it.item.body),
        Shown::Prompt(it) => (it.prompt.id.to_string(), it.prompt.text_raw),
    }))
}

/// `text` around the first of the words `q` that it spells just as they were typed.
fn around(text: &str, q: &str) -> Words {
    let (lower, typed) = (text.to_ascii_lowercase(), q.replace('"', "").to_ascii_lowercase());
    let mut words = std::iter::once(typed.trim()).chain(typed.split_whitespace());
    let found = words.find_map(|word| lower.find(word).map(|at| at..at + word.len()));
    Words::brief(text, &found.map(|found| text[found].to_owned()))
}
