//! One item or prompt, with everything that is known about it.

use serde::{Deserialize, Serialize};

use super::judging::PromptRow;
use super::rules;
use super::views::{self, ItemRow};
use crate::error::{Error, Result};
use crate::index::Index;
use crate::record::{ItemId, PromptId, Relation, Weight};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Id {
    Prompt(PromptId),
    Item(ItemId),
}

#[derive(Debug, Serialize)]
#[serde(untagged)]
pub enum Shown {
    Item(Box<ItemDetail>),
    Prompt(Box<PromptDetail>),
}

#[derive(Debug, Serialize)]
pub struct ItemDetail {
    #[serde(flatten)]
    pub item: ItemRow,
    /// Whether it is a rule that still binds.
    pub live: bool,
    /// The other sayings of the same rule or habit that stand.
    pub sayings: Vec<ItemId>,
    pub prompt: PromptRow,
    pub links: Vec<LinkRow>,
    pub history: Vec<Step>,
}

#[derive(Debug, Serialize)]
pub struct PromptDetail {
    #[serde(flatten)]
    pub prompt: PromptRow,
    pub items: Vec<ItemRow>,
    pub history: Vec<Step>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct LinkRow {
    pub item_id: ItemId,
    pub relation: Relation,
    pub other_item_id: ItemId,
    /// The body of whichever end is not the item that is shown.
    pub body: String,
}

/// One record in the life of an item or a prompt.
#[derive(Debug, Serialize, Deserialize)]
pub struct Step {
    pub at: i64,
    /// `said`, `judged`, `link`, or a kind of change.
    pub change: String,
    pub target: String,
    pub value: Option<String>,
    pub other: Option<String>,
    pub by: Option<String>,
    pub why: Option<String>,
    /// The file that holds the record.
    pub file: String,
    /// The commit that added that file, where it was looked up.
    #[serde(default)]
    pub commit: Option<String>,
}

pub fn show(index: &Index, id: &Id) -> Result<Shown> {
    const LINKS: &str = "SELECT l.*, i.body FROM links l JOIN items i ON i.id = iif(l.item_id = ?1, l.other_item_id, l.item_id)
        WHERE ?1 IN (l.item_id, l.other_item_id) ORDER BY l.relation DESC, i.id";
    Ok(match id {
        Id::Item(id) => {
            let mut item = views::item(index, id)?;
            item.later_differs = rules::later(index, id, None)?;
            let mut sayings = rules::other_sayings(index, &item)?;
            sayings.retain(|saying| saying.status.stands() && saying.weight != Weight::Retracted);
            Shown::Item(Box::new(ItemDetail {
                live: views::is_live(index, id)?,
                sayings: sayings.into_iter().map(|saying| saying.id).collect(),
                prompt: prompt(index, &item.prompt_id)?,
                links: index.rows(LINKS, [id])?,
                history: history(index, &item.prompt_id, Some(id))?,
                item,
            }))
        }
        Id::Prompt(id) => Shown::Prompt(Box::new(PromptDetail {
            prompt: prompt(index, id)?,
            items: views::items_of(index, id)?,
            history: history(index, id, None)?,
        })),
    })
}

pub fn prompt(index: &Index, id: &PromptId) -> Result<PromptRow> {
    let row = index.row("SELECT * FROM prompts WHERE id = ?1", [id])?;
    row.ok_or_else(|| Error::UnknownId { what: "prompt", given: id.to_string() })
}

fn history(index: &Index, prompt: &PromptId, item: Option<&ItemId>) -> Result<Vec<Step>> {
    const SQL: &str = "WITH ids AS (SELECT id FROM prompt_ids WHERE prompt_id = ?1)
        SELECT s.*, f.path AS file FROM (
            SELECT -2 AS seq, r.at, 'said' AS change, p.id AS target, r.source AS value, NULL AS other, NULL AS by, NULL AS why, r.file AS n
            FROM prompts p JOIN _prompts r ON r.n = p.rowid WHERE p.id = ?1
            UNION ALL SELECT -1, j.at / 1000, 'judged', j.id,
                iif(j.id IN (SELECT id FROM judgements WHERE prompt_id = ?1), NULL, 'no longer stands'), j.run, j.author, NULL, j.file
            FROM _judgements j WHERE j.prompt IN ids
            UNION ALL SELECT d.seq, d.at / 1000, d.kind, d.target, d.value, d.other, d.author, d.why, d.file
            FROM _decisions d WHERE d.target IN ids OR d.target = ?2 OR d.other = ?2
        ) s JOIN _files f ON f.n = s.n ORDER BY s.seq, s.at, f.path";
    index.rows(SQL, (prompt, item))
}

/// `item` with all that it supersedes and all that supersedes it, at any remove, the last word first.
pub fn lineage(index: &Index, item: &ItemId) -> Result<Vec<ItemRow>> {
    // `links` holds no cycle, so both walks end.
    const SQL: &str = "WITH RECURSIVE
        later (id, rank) AS (SELECT ?1, 0 UNION SELECT l.item_id, rank + 1 FROM later
                             CROSS JOIN links l ON l.other_item_id = later.id AND l.relation = 'supersedes'),
        earlier (id, rank) AS (SELECT ?1, 0 UNION SELECT l.other_item_id, rank - 1 FROM earlier
                               CROSS JOIN links l ON l.item_id = earlier.id AND l.relation = 'supersedes'),
        chain AS (SELECT id, max(rank) AS rank FROM later GROUP BY id UNION SELECT id, min(rank) FROM earlier GROUP BY id)
        SELECT i.* FROM chain CROSS JOIN items_said i ON i.id = chain.id ORDER BY chain.rank DESC, i.at DESC, i.id";
    index.rows(SQL, [item])
}

/// Whether a standing item supersedes `item`.
pub fn is_superseded(index: &Index, item: &ItemId) -> Result<bool> {
    Ok(index.count("SELECT count(*) FROM superseded WHERE item_id = ?1", [item])? > 0)
}
