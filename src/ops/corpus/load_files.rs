//! Loads files of judgements: all of them, or on any fault none.

use std::collections::HashSet;
use std::path::PathBuf;

use super::{Author, Loaded, Loader, resolve};
use crate::error::{At, EntryFault, Error, Result};
use crate::format::judged;
use crate::index::Index;
use crate::index::query::judging;
use crate::ledger::{Ledger, Written};
use crate::ops::ahead;
use crate::record::text::count;
use crate::store::{Message, Transaction};

/// How many entries are parsed at a time.
const BATCH: usize = 500;

pub struct Load {
    /// Each file's name, for reports, and its bytes.
    pub files: Vec<(PathBuf, Vec<u8>)>,
    /// Prompts that must all be judged.
    pub batch: Vec<String>,
    pub author: Author,
    pub replace: bool,
}

pub fn load(ledger: &mut Ledger, load: Load) -> Result<Written<Loaded>> {
    ledger.write(|ledger, tx| stage(ledger.index(), tx, load))
}

fn stage(index: &Index, tx: &Transaction, load: Load) -> Result<Loaded> {
    let mut loader = Loader::new(index, tx, &load.author, load.replace);
    loader.expect_closings_of(HashSet::new())?;
    let mut faults = Vec::new();
    index.consistently(|| {
        let mut closers = Vec::new();
        for (name, bytes) in load.files {
            let text = crate::format::text::decode(&bytes).at(&name)?;
            let mut entries = judged::entries(&text).at(&name)?;
            let next_batch = || Vec::from_iter(entries.by_ref().take(BATCH));
            let batches = std::iter::repeat_with(next_batch).take_while(|it| !it.is_empty());
            ahead::each(batches, |batch| {
                for parsed in batch {
                    let parsed = parsed.at(&name)?;
                    if parsed.entry.closes.is_empty() {
                        faults.extend(loader.add(parsed)?);
                    } else {
                        closers.push((judging::moment(index, &parsed.entry.prompt_id)?, parsed));
                    }
                }
                Ok::<_, Error>(())
            })?;
        }
        // Last and in time order, so that an entry can close an item from anywhere in this load.
        closers.sort_by_key(|(moment, _)| moment.as_ref().map(|moment| (moment.at, moment.turn)));
        let closed = closers.iter().flat_map(|(_, parsed)| &parsed.entry.closes);
        loader.expect_closings_of(closed.map(|closing| closing.item_id.clone()).collect())?;
        for (_, parsed) in closers {
            faults.extend(loader.add(parsed)?);
        }
        for prompt_id in load.batch {
            if !resolve::prompt(index, &prompt_id).is_ok_and(|prompt| loader.has_seen(&prompt)) {
                let message =
                    "is in the batch, and was left out: every prompt gets an entry".to_owned();
                faults.push(EntryFault { prompt_id, field: "prompt_id".to_owned(), message });
            }
        }
        Ok::<_, Error>(())
    })?;
    if !faults.is_empty() {
        return Err(Error::Judgements(faults));
    }
    let loaded = loader.finish()?;
    let subject =
        format!("Load {} for {}", count(loaded.items, "item"), count(loaded.prompts, "prompt"));
    tx.describe(Message::new("load", subject).trailer("Model", &load.author.by));
    Ok(loaded)
}
