//! Triage as one form: choices are gathered, and saved as one commit.

use std::sync::Arc;

use askama::Template;

use crate::ledger::Ledger;
use crate::ops::corpus::triage::{self, Choice, Offer, Triage};
use crate::present::labels::Labels;
use crate::present::triage::Card;
use crate::record::text::count;
use crate::record::{ItemId, Scope};
use crate::web::error::{HttpError, Result};
use crate::web::layout::Page;
use crate::web::paging::{ListFilter, PAGE, Pager, given};
use crate::web::show;
use crate::web::site::{Notice, Site};
use crate::web::ticket;
use crate::web::words::Words;

/// Starts the name of a field that holds new wording. The item's id follows.
const REWORD: &str = "reword:";

#[derive(Template)]
#[template(path = "triage.html")]
struct Walk<'a> {
    asked: &'a ListFilter,
    projects: Labels,
    cards: Vec<Card<'a>>,
    pager: Pager,
}

impl Card<'_> {
    /// The ids of its items, as JSON.
    fn about(&self) -> String {
        serde_json::json!(self.ids()).to_string()
    }
}

pub fn show(site: &Site, ledger: &mut Ledger, asked: &ListFilter) -> Result<Page> {
    let index = ledger.index();
    let found = found(site, ledger, asked)?;
    let pager = asked.pager("triage", found.pairs.len() + found.flagged.len());
    let cards = found.cards().skip(pager.offset()).take(PAGE).collect();
    let walk = Walk { asked, projects: Labels::new(index)?, cards, pager };
    Ok(Page::new("triage", "Triage", &walk)?.in_project(&asked.project))
}

fn found(site: &Site, ledger: &Ledger, asked: &ListFilter) -> Result<Arc<Triage>> {
    let (index, question) = (ledger.index(), asked.url("triage"));
    let project = asked.filter(index)?.project;
    Ok(site.cached(ledger, &question, || triage::list(index, project.as_deref()))?)
}

#[derive(serde::Deserialize)]
#[serde(transparent)]
pub struct Fields(Vec<(String, String)>);

pub fn settle(ledger: &mut Ledger, Fields(fields): &Fields) -> Result<Notice> {
    let choice = |(name, value): &(String, String)| match name.strip_prefix(REWORD) {
        Some(id) => {
            let item = ItemId::try_from(id.to_owned()).map_err(HttpError::refused)?;
            Ok(Choice::Reword { item, body: value.trim().to_owned() })
        }
        None => serde_json::from_str(value).map_err(HttpError::refused),
    };
    let filled =
        fields.iter().filter(|(name, value)| name != ticket::FIELD && given(value).is_some());
    let choices: Vec<Choice> = filled.map(choice).collect::<Result<_>>()?;
    if choices.is_empty() {
        return Err(HttpError::refused("nothing is chosen yet"));
    }
    let written = triage::settle(ledger, &choices)?;
    Ok(Notice::of(&written, format!("Recorded {}.", count(choices.len(), "choice"))))
}

fn encoded(choice: &Choice) -> String {
    serde_json::json!(choice).to_string()
}

/// On the page `g` and `k` move, so the terminal's offers with those keys get others.
fn key(offer: &Offer) -> char {
    match offer.key {
        'g' => 'a',
        'k' => 'y',
        key => key,
    }
}
