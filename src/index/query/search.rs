//! Full-text search over what was said and what it meant.

use serde::{Deserialize, Serialize};

use super::judging::PromptRow;
use super::rules::{self, Differing};
use super::views::{Filter, ItemRow, items_of};
use crate::error::{Error, Result};
use crate::index::Index;
use crate::index::search::phrases;
use crate::record::{Class, ItemId, Kind, PromptId, Status, Weight, words};

words!(
    /// What became of an item.
    Fate {
        Live = "live",
        LaterDiffers = "later_differs",
        Habit = "habit",
        Open = "open",
        NeedsReview = "needs_review",
        Acknowledged = "acknowledged",
        Acted = "acted",
        Resolved = "resolved",
        Exception = "exception",
        Noted = "noted",
        Unjudged = "unjudged",
        Superseded = "superseded",
        Retracted = "retracted",
        Dropped = "dropped",
    }
);

/// An item that has the words, or a prompt that has them and none of whose items do.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Hit {
    /// The item's id, or else the prompt's.
    pub id: String,
    pub prompt_id: PromptId,
    pub kind: Option<Kind>,
    pub class: Option<Class>,
    pub body: Option<String>,
    pub weight: Option<Weight>,
    pub status: Option<Status>,
    /// Whether it is a rule that still binds.
    pub live: bool,
    /// Whether the whole prompt was dropped.
    pub excluded: bool,
    /// Of a prompt, that of the item that it `led_to`.
    pub fate: Fate,
    /// Of a prompt's items, the one that counts most today.
    pub led_to: Option<ItemId>,
    pub superseded_by: Option<ItemId>,
    #[serde(skip_deserializing)]
    pub later_differs: Option<Differing>,
    pub project: Option<String>,
    pub at: i64,
    pub text_raw: String,
    pub speaker: Option<String>,
}

/// Which matches a search gives. Each has all that the one before it has.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Breadth {
    Kept,
    WithDropped,
    /// Also a live rule's earlier sayings.
    Everything,
}

/// The matches of `filter.words`: what is live, then what is open, what is done, and what has ended.
pub fn search(index: &Index, filter: &Filter, breadth: Breadth) -> Result<Vec<Hit>> {
    let mut hits = Vec::new();
    each_hit(index, filter, breadth, |hit| {
        hits.push(hit);
        Ok::<_, Error>(())
    })?;
    Ok(hits)
}

/// [`search`], for more matches than should be held at once.
pub fn each_hit<E: From<Error>>(
    index: &Index,
    filter: &Filter,
    breadth: Breadth,
    mut visit: impl FnMut(Hit) -> Result<(), E>,
) -> Result<(), E> {
    #[derive(Serialize)]
    struct Params<'a> {
        #[serde(flatten)]
        filter: &'a Filter,
        breadth: Breadth,
    }
    if filter.words.is_none() {
        return Ok(());
    }
    index.each(include_str!("search.sql"), Params { filter, breadth }, |mut hit: Hit| {
        if hit.fate == Fate::LaterDiffers {
            let id = hit.led_to.clone().or_else(|| hit.id.clone().try_into().ok());
            hit.later_differs = id.map(|id| rules::later(index, &id, None)).transpose()?.flatten();
        }
        visit(hit)
    })
}

/// The latest prompts that answer words of an agent with all of `words` in them. Those have no
/// full-text index, which would double an import's work, so this reads through them.
pub fn answering(index: &Index, words: &str, filter: &Filter) -> Result<Vec<PromptRow>> {
    const SQL: &str = "SELECT * FROM (SELECT * FROM prompts
        WHERE context LIKE '%' || (?1 ->> 0) || '%' AND (?2 IS NULL OR project = ?2)
          AND NOT EXISTS (SELECT 1 FROM json_each(?1) WHERE NOT instr(lower(context), lower(value)))
        ORDER BY rowid DESC LIMIT coalesce(?3, -1)) ORDER BY at DESC";
    let phrases = phrases(words).filter(|phrase| phrase.contains(char::is_alphanumeric));
    index.rows(SQL, (Vec::from_iter(phrases), &filter.project, filter.limit))
}

/// The items of a prompt, each with what became of it.
pub fn fates(index: &Index, prompt: &PromptId) -> Result<Vec<(ItemRow, Fate)>> {
    let fates: Vec<(Fate,)> =
        index.rows("SELECT fate FROM _fates WHERE prompt_id = ?1 ORDER BY position", [prompt])?;
    Ok(items_of(index, prompt)?.into_iter().zip(fates.into_iter().map(|(fate,)| fate)).collect())
}

impl Hit {
    /// What it is and what became of it, in a few words.
    pub fn label(&self) -> String {
        let what = match (self.class, self.kind) {
            (Some(class), _) => class.as_str(),
            (_, Some(kind)) => kind.as_str(),
            _ => "prompt",
        };
        match self.fate {
            Fate::Live | Fate::LaterDiffers if self.kind.is_none() => {
                "prompt of a live rule".to_owned()
            }
            Fate::Live => format!("live {what}"),
            Fate::LaterDiffers => format!("{what}, a later one differs"),
            Fate::Noted => what.to_owned(),
            fate if fate.as_str() == what => what.to_owned(),
            fate => format!("{what}, {}", fate.as_str().replace('_', " ")),
        }
    }
}
