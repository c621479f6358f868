//! The SQLite corpus of the scripts that came before heeded. Rows keep their ids, and come across
//! as they are, even those that `load` would refuse today.

mod convert;
mod views;

use std::collections::{HashMap, HashSet};
use std::path::Path;

use jiff::Timestamp;
use serde::Serialize;

use super::Reading;
use crate::error::Result;
use crate::index::Index;
use crate::index::legacy::Legacy;
use crate::record::{Judgement, Link, PromptId};
use crate::store::Transaction;
pub use views::View;

/// The author of what was judged and linked there.
const AUTHOR: &str = "legacy";

/// What a database holds besides its prompts.
pub(super) struct Corpus {
    judgements: Vec<Judgement>,
    links: Vec<Link>,
    adjusted: Vec<Adjusted>,
    before: views::Before,
    new_items: usize,
}

/// A value that today's records cannot hold, and what stands for it.
#[derive(Debug, Serialize)]
pub struct Adjusted {
    pub id: String,
    pub column: &'static str,
    pub was: Option<String>,
    pub now: String,
}

/// What came across from one database.
#[derive(Debug, Serialize)]
pub struct Carried {
    pub file: String,
    pub items: usize,
    pub links: usize,
    pub adjusted: Vec<Adjusted>,
    pub views: Vec<View>,
}

/// None for a database of something else.
pub(super) fn read(path: &Path, saved: Timestamp) -> Result<Option<Reading>> {
    let Some(mut db) = Legacy::open(path)? else { return Ok(None) };
    let mut rows = convert::Rows::new(super::files::short_name(path), saved);
    db.table("prompts", convert::PROMPT)?.into_iter().for_each(|row| rows.prompt(row));
    db.table("items", convert::ITEM)?.into_iter().for_each(|row| rows.item(row));
    db.table("links", convert::LINK)?.into_iter().for_each(|row| rows.link(row));
    let (prompts, judgements, links, adjusted) = rows.finish();
    let corpus =
        Corpus { judgements, links, adjusted, before: views::before(&mut db), new_items: 0 };
    Ok(Some(Reading { prompts, corpus: Some(corpus), ..Reading::default() }))
}

impl Corpus {
    /// Adds the judgements and links that the ledger lacks, but none about the prompts `left_out`.
    pub fn add(
        &mut self,
        index: &Index,
        tx: &Transaction,
        left_out: &HashSet<PromptId>,
    ) -> Result<()> {
        let sql = "SELECT id FROM _judgements WHERE author = ?1 UNION SELECT id FROM _changes WHERE author = ?1 UNION SELECT id FROM _gone";
        let known: HashSet<String> = index.rows(sql, [AUTHOR])?.into_iter().collect();
        let mut earlier: HashMap<PromptId, Vec<_>> = HashMap::new();
        for (prompt, id) in index.rows(
            "SELECT DISTINCT prompt, id FROM _judgements WHERE author = ?1 ORDER BY id",
            [AUTHOR],
        )? {
            earlier.entry(prompt).or_default().push(id);
        }
        let (withheld, mut judgements): (Vec<_>, Vec<_>) =
            self.judgements.drain(..).partition(|judgement| left_out.contains(&judgement.prompt));
        judgements.retain(|judgement| !known.contains(judgement.id.as_str()));
        // The old scripts may have been used since the last import. Item ids stay, so marks do too.
        judgements.iter_mut().for_each(|judgement| {
            judgement.replaces = earlier.remove(&judgement.prompt).unwrap_or_default()
        });
        let withheld: HashSet<_> =
            withheld.iter().flat_map(|judgement| &judgement.items).map(|item| &item.id).collect();
        self.links.retain(|link| {
            !known.contains(link.id.as_str())
                && !withheld.contains(&link.item)
                && !withheld.contains(&link.other)
        });
        tx.add(AUTHOR, &judgements)?;
        tx.add(AUTHOR, &self.links)?;
        self.new_items = judgements.iter().map(|judgement| judgement.items.len()).sum();
        Ok(())
    }

    /// `after` is the ledger with everything of this import in it.
    pub fn report(self, file: &Path, after: &Index) -> Result<Carried> {
        let views = views::compare(&self.before, after, &self.adjusted)?;
        let (items, links) = (self.new_items, self.links.len());
        Ok(Carried {
            file: file.display().to_string(),
            items,
            links,
            adjusted: self.adjusted,
            views,
        })
    }
}
