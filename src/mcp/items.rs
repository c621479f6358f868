//! Tools over what was said and what it meant.

use std::path::Path;
use std::time::Duration;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::Tool;
use super::page::{Page, bounded};
use crate::clock;
use crate::error::Result;
use crate::index::{Index, search};
use crate::ledger::Ledger;
use crate::ops::corpus::views::View;
use crate::ops::corpus::{self, Breadth, Filter, ItemRow, projects, resolve};
use crate::record::text::excerpt;
use crate::record::{Class, Weight};

const QUERY_TIME: Duration = Duration::from_secs(5);
/// Of a prompt, in a list. `show` gives more.
const WORDS_IN_A_ROW: usize = 300;

#[derive(Deserialize, JsonSchema)]
pub struct Listing {
    /// A project's name or a folder in it, or "*" for all projects. Unless given, the one you are in.
    project: Option<String>,
    #[serde(flatten)]
    page: Page,
}

impl Listing {
    fn filter(&self, index: &Index) -> Result<Filter> {
        let project = match self.project.as_deref() {
            Some("*") => None,
            given => Some(projects::given_or_at(index, given, Path::new("."))?),
        };
        Ok(self.page.narrow(Filter { project, ..Filter::default() }))
    }

    fn of(&self, view: View, filter: Filter, index: &Index) -> Result<Value> {
        let is_shared = index.is_shared()?;
        let mut page =
            self.page.of(view.rows(index, &filter)?.into_iter().map(|item| row(item, is_shared)));
        page["total"] = view.count(index, &filter)?.into();
        let known = projects::names(index)?;
        if filter.project.as_ref().is_some_and(|project| !known.contains(project)) {
            page["note"] = "Nothing was said in this project. Pass project \"*\" for all.".into();
        }
        page["project"] = filter.project.into();
        Ok(page)
    }
}

fn row(item: ItemRow, is_shared: bool) -> Value {
    json!({
        "id": item.id, "kind": item.kind, "body": item.body, "weight": item.weight,
        "status": item.status, "scope": item.scope, "resolved_to": item.resolved_to,
        "words": excerpt(&item.quote.unwrap_or(item.text_raw), WORDS_IN_A_ROW),
        "date": clock::date(item.at), "project": item.project, "times": item.times,
        "class": item.class, "topic": item.topic, "later_differs": item.later_differs,
        "speaker": item.speaker.filter(|_| is_shared), "written_in": item.written_in,
    })
}

#[derive(Deserialize, JsonSchema)]
pub struct Rules {
    /// Only hard rules, or only preferences.
    weight: Option<Weight>,
    /// Only rule (how to work), or only decision (what was chosen for the product).
    class: Option<Class>,
    /// Only those with this topic or key.
    topic: Option<String>,
    #[serde(flatten)]
    listing: Listing,
}

impl Tool for Rules {
    const NAME: &str = "rules";
    const DESCRIPTION: &str = "The person's standing rules for this project and for all projects, \
        newest first, and then their decisions by subject. A hard one binds you; a preference is a \
        leaning. One with later_differs may have been reversed.";

    fn run(self, ledger: &mut Ledger, _: &str) -> Result<Value> {
        let (index, Self { weight, class, topic: subject, listing }) = (ledger.index(), self);
        listing.of(View::Rules, Filter { weight, class, subject, ..listing.filter(index)? }, index)
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct Habits {
    #[serde(flatten)]
    listing: Listing,
}

impl Tool for Habits {
    const NAME: &str = "habits";
    const DESCRIPTION: &str = "Ways of working that the person asked for in three or more \
        conversations and never made a rule. They are facts about the past, and bind nothing.";

    fn run(self, ledger: &mut Ledger, _: &str) -> Result<Value> {
        Ok(self
            .listing
            .page
            .of(corpus::habits(ledger.index(), &self.listing.filter(ledger.index())?)?))
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct Todo {
    #[serde(flatten)]
    listing: Listing,
}

impl Tool for Todo {
    const NAME: &str = "todo";
    const DESCRIPTION: &str = "What the person asked for that nobody was seen to do, newest first. \
        It is unconfirmed and may be stale: ask before you take any of it up.";

    fn run(self, ledger: &mut Ledger, _: &str) -> Result<Value> {
        self.listing.of(View::Todo, self.listing.filter(ledger.index())?, ledger.index())
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct Questions {
    #[serde(flatten)]
    listing: Listing,
}

impl Tool for Questions {
    const NAME: &str = "questions";
    const DESCRIPTION: &str = "The person's questions that were never answered, newest first.";

    fn run(self, ledger: &mut Ledger, _: &str) -> Result<Value> {
        self.listing.of(View::Questions, self.listing.filter(ledger.index())?, ledger.index())
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct Search {
    /// Words that must all occur. Put a phrase in double quotes.
    words: String,
    /// A project's name or a folder in it. Unless given, all projects.
    project: Option<String>,
    /// Search dropped text too.
    #[serde(default)]
    dropped: bool,
    #[serde(flatten)]
    page: Page,
}

impl Tool for Search {
    const NAME: &str = "search";
    const DESCRIPTION: &str = "Full-text search of what the person said and what it meant. Only a \
        row with live: true is a rule that still binds, and only in its own project unless global. \
        `fate` says what became of each.";

    fn run(self, ledger: &mut Ledger, _: &str) -> Result<Value> {
        let index = ledger.index();
        let project = self.project.filter(|given| given != "*");
        let project = project.map(|given| projects::resolve(index, &given)).transpose()?;
        let filter = Filter { project, words: search::all_of(&self.words), ..Filter::default() };
        let breadth = if self.dropped { Breadth::WithDropped } else { Breadth::Kept };
        let hits = corpus::search(index, &self.page.narrow(filter), breadth)?.into_iter();
        let brief = |hit: corpus::Hit| corpus::Hit {
            text_raw: excerpt(&hit.text_raw, WORDS_IN_A_ROW),
            ..hit
        };
        Ok(self.page.of(hits.map(brief)))
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct Show {
    /// The id of an item or a prompt, or any unique start of one.
    id: String,
}

impl Tool for Show {
    const NAME: &str = "show";
    const DESCRIPTION: &str = "One item or prompt with the person's words, what they answered, its links and its history.";

    fn run(self, ledger: &mut Ledger, _: &str) -> Result<Value> {
        let id = resolve::any(ledger.index(), &self.id)?;
        Ok(bounded(json!(corpus::show(ledger.index(), &id)?)))
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct Query {
    /// One SELECT, in SQLite's dialect.
    sql: String,
    #[serde(flatten)]
    page: Page,
}

impl Tool for Query {
    const NAME: &str = "query";
    const DESCRIPTION: &str = "Read-only SQL over all projects. Tables: prompts(id, at, text_raw, \
        context, reply, project, session), items(id, prompt_id, kind, body, weight, status, \
        resolved_to, topic, scope), links(item_id, other_item_id, relation), skills. Views: \
        live_parameters, later_differs, habits, unacknowledged, open_questions, conflicts. `at` is in Unix seconds. Long \
        text is cut; read on with substr().";

    fn run(self, ledger: &mut Ledger, _: &str) -> Result<Value> {
        crate::index::apart::query(ledger.store().dir(), &self.sql, QUERY_TIME, |answer| {
            let (columns, mut failure) = (answer.columns.clone(), None);
            let rows = answer.map_while(|row| row.map_err(|error| failure = Some(error)).ok());
            let named = |row| columns.iter().cloned().zip(row).collect::<Map<_, _>>();
            let page = self.page.of(rows.skip(self.page.offset()).map(named));
            failure.map_or(Ok(page), Err)
        })
    }
}
