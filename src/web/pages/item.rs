//! One item or prompt: the exchange that it came from, and what became of it.

use askama::Template;
use serde::Deserialize;

use super::guards::Heeded;
use crate::index::query::search::{Fate, fates};
use crate::index::{Index, search};
use crate::ledger::Ledger;
use crate::ops::corpus::views::View;
use crate::ops::corpus::{self, Filter, ItemDetail, ItemRow, PromptRow, Shown, Step, resolve};
use crate::ops::corpus::{is_superseded, lineage};
use crate::ops::review;
use crate::present::labels::Labels;
use crate::record::{Class, ItemId, Kind, Relation, Scope, Status, Weight, text};
use crate::web::error::Result;
use crate::web::layout::Page;
use crate::web::paging::given;
use crate::web::show;
use crate::web::site::Site;
use crate::web::words::{AROUND, Words};

/// How many rules are offered to link to.
const OFFERED: usize = 5;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Params {
    id: String,
    /// Words of another rule to link to.
    q: String,
    /// Not empty to show a long prompt uncut.
    whole: String,
    /// Of a rule's breaches.
    page: u32,
}

#[derive(Template)]
#[template(path = "item.html")]
struct Item<'a> {
    detail: &'a ItemDetail,
    item: &'a ItemRow,
    exchange: Exchange<'a>,
    heeded: Option<Heeded>,
    is_superseded: bool,
    chain: Vec<ItemRow>,
    siblings: Vec<(ItemRow, Fate)>,
    q: &'a str,
    offered: Vec<ItemRow>,
    projects: Labels,
}

#[derive(Template)]
#[template(path = "prompt.html")]
struct Prompt<'a> {
    prompt: &'a PromptRow,
    items: Vec<(ItemRow, Fate)>,
    history: &'a [Step],
    exchange: Exchange<'a>,
    projects: Labels,
}

#[derive(Template)]
#[template(path = "exchange.html")]
struct Exchange<'a> {
    id: &'a str,
    prompt: &'a PromptRow,
    heading: String,
    words: Words,
}

impl<'a> Exchange<'a> {
    fn new(index: &Index, id: &'a str, prompt: &'a PromptRow, words: Words) -> Self {
        let heading = match prompt.speaker.as_deref() {
            _ if prompt.is_written() => format!("Written in {}", prompt.source_file),
            _ if prompt.machine.is_some() => "Sent in your name".to_owned(),
            Some(other) if !index.is_mine(Some(other)) => format!("{other} said"),
            _ => "You said".to_owned(),
        };
        Self { id, prompt, heading, words }
    }
}

pub fn show(_: &Site, ledger: &mut Ledger, params: &Params) -> Result<Page> {
    let index = ledger.index();
    let around = if params.whole.is_empty() { AROUND } else { usize::MAX };
    let (id, projects) = (params.id.as_str(), Labels::new(index)?);
    let mut shown = corpus::show(index, &resolve::any(index, id)?)?;
    review::add_commits(ledger, &mut shown)?;
    match &shown {
        Shown::Item(detail) => {
            let (item, prompt) = (&detail.item, &detail.prompt);
            let words = Words::new(&prompt.text_raw, item.quote.as_deref(), around);
            let chain = lineage(index, &item.id)?;
            let mut siblings = fates(index, &item.prompt_id)?;
            siblings.retain(|(sibling, _)| sibling.id != item.id);
            let was_rule = item.kind == Kind::Parameter && item.status.stands();
            let body = Item {
                heeded: was_rule
                    .then(|| Heeded::of(ledger, item.id.as_str(), params.page))
                    .transpose()?,
                detail,
                item,
                exchange: Exchange::new(index, id, prompt, words),
                is_superseded: is_superseded(index, &item.id)?,
                offered: offered(index, item, &params.q, &chain)?,
                chain,
                siblings,
                q: &params.q,
                projects,
            };
            Page::new(section(item), &text::excerpt(&item.body, 60), &body)
        }
        Shown::Prompt(detail) => {
            let prompt = &detail.prompt;
            let exchange =
                Exchange::new(index, id, prompt, Words::new(&prompt.text_raw, None, around));
            let (items, history) = (fates(index, &prompt.id)?, &detail.history);
            Page::new("", "Prompt", &Prompt { prompt, items, history, exchange, projects })
        }
    }
}

impl Item<'_> {
    /// How a link reads from this item's end, and its other end.
    fn seen_from_here<'a>(
        &self,
        from: &'a ItemId,
        relation: &Relation,
        to: &'a ItemId,
    ) -> (&'static str, &'a ItemId) {
        let [forward, backward] = match relation {
            Relation::Supersedes => ["Supersedes", "Superseded by"],
            Relation::ConflictsWith => ["Conflicts with"; 2],
            Relation::DependsOn => ["Depends on", "Needed by"],
        };
        if *from == self.item.id { (forward, to) } else { (backward, from) }
    }
}

fn section(item: &ItemRow) -> &'static str {
    match item.kind {
        _ if item.class == Some(Class::Habit) => "habits",
        Kind::Parameter => "rules",
        Kind::Question => "questions",
        Kind::Directive | Kind::Correction => "todo",
        Kind::Thought => "",
    }
}

/// Live rules of the item's project that have the words `q`, or else the item's own key or topic.
fn offered(index: &Index, item: &ItemRow, q: &str, chain: &[ItemRow]) -> Result<Vec<ItemRow>> {
    let key = item.resolved_to.as_deref().and_then(|pair| pair.split('=').next());
    let subject = || search::any_of(key.into_iter().chain(item.topic.as_deref()));
    let words = given(q).map_or_else(subject, search::all_starting);
    if words.is_none() || !item.kind.constrains() {
        return Ok(Vec::new());
    }
    let project = item.project.clone().filter(|_| item.scope == Scope::Project);
    let filter = Filter { project, words, limit: Some(OFFERED + chain.len()), ..Filter::default() };
    let is_new = |rule: &ItemRow| chain.iter().all(|known| known.id != rule.id);
    Ok(View::Rules.rows(index, &filter)?.into_iter().filter(is_new).take(OFFERED).collect())
}
