//! Commits the judgements and links of an earlier SQLite corpus.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use serde::Serialize;

use super::legacy_views::{self, View};
use crate::error::Result;
use crate::index::Index;
use crate::record::PromptId;
use crate::sources::{Adjusted, Corpus, LEGACY_AUTHOR as AUTHOR};
use crate::store::Transaction;

/// What came across from one database.
#[derive(Debug, Serialize)]
pub struct Carried {
    pub file: String,
    pub items: usize,
    pub links: usize,
    pub adjusted: Vec<Adjusted>,
    pub views: Vec<View>,
}

/// Adds the judgements and links that the ledger lacks, but none about the prompts `left_out`.
/// Only those stay in `corpus`.
pub fn add(
    Corpus { judgements, links, .. }: &mut Corpus,
    index: &Index,
    tx: &Transaction,
    left_out: &HashSet<PromptId>,
) -> Result<()> {
    let known: HashSet<String> = index.records_by_or_gone(AUTHOR)?.into_iter().collect();
    let mut earlier: HashMap<PromptId, Vec<_>> = HashMap::new();
    for (prompt, id) in index.judgements_by(AUTHOR)? {
        earlier.entry(prompt).or_default().push(id);
    }
    let withheld = judgements.extract_if(.., |judgement| left_out.contains(&judgement.prompt));
    let withheld: HashSet<_> = withheld.flat_map(|it| it.items).map(|item| item.id).collect();
    judgements.retain(|judgement| !known.contains(judgement.id.as_str()));
    // The old scripts may have been used since the last import. Item ids stay, so marks do too.
    for judgement in judgements.iter_mut() {
        judgement.replaces = earlier.remove(&judgement.prompt).unwrap_or_default();
    }
    links.retain(|link| {
        !known.contains(link.id.as_str())
            && !withheld.contains(&link.item)
            && !withheld.contains(&link.other)
    });
    tx.add(AUTHOR, judgements)?;
    tx.add(AUTHOR, links)
}

/// `after` is the ledger with everything of this import in it.
pub fn report(corpus: Corpus, file: &Path, after: &Index) -> Result<Carried> {
    Ok(Carried {
        file: file.display().to_string(),
        items: corpus.judgements.iter().map(|judgement| judgement.items.len()).sum(),
        links: corpus.links.len(),
        views: legacy_views::compare(&corpus.before, after, &corpus.adjusted)?,
        adjusted: corpus.adjusted,
    })
}
