//! Validates judgements against the ledger, and turns them into records.

mod closings;

use std::collections::{HashMap, HashSet};

use serde::Serialize;

use super::resolve;
use crate::error::{At, EntryFault, Error, Result};
use crate::format::judged::{Entry, Parsed};
use crate::format::{records, secret};
use crate::guard;
use crate::index::Index;
use crate::index::query::judging::{self, Meaning};
use crate::record::text::{self, EXCERPT};
use crate::record::{
    Class, ClosedAs, Closing, Item, ItemId, Judgement, JudgementId, PromptId, hashed,
};
use crate::store::Transaction;
use closings::Closings;

/// Enough for several files, which are encoded side by side.
const FLUSH: usize = 4000;

/// Who made a judgement.
#[derive(Clone, Debug)]
pub struct Author {
    /// A model's name, or a person's.
    pub by: String,
    pub run: Option<String>,
}

#[derive(Debug, Default, Serialize)]
pub struct Loaded {
    /// Prompts that got a new judgement.
    pub prompts: usize,
    pub items: usize,
    /// Of `prompts`, those that had another judgement.
    pub replaced: usize,
    /// Prompts that already had this very judgement.
    pub unchanged: usize,
    /// Earlier items that the new judgements close.
    pub closed: usize,
}

/// Takes entries one by one. A caller that wants all or nothing drops the transaction on any fault.
pub struct Loader<'a> {
    index: &'a Index,
    tx: &'a Transaction,
    author: &'a Author,
    replace: bool,
    /// The judgement of each prompt that had an entry, unless that was refused. Both are [`hashed`].
    taken: HashMap<u64, Option<u64>>,
    waiting: Vec<Judgement>,
    closings: Closings,
    report: Loaded,
}

impl<'a> Loader<'a> {
    pub fn new(index: &'a Index, tx: &'a Transaction, author: &'a Author, replace: bool) -> Self {
        Self {
            index,
            tx,
            author,
            replace,
            taken: HashMap::new(),
            waiting: Vec::new(),
            closings: Closings::default(),
            report: Loaded::default(),
        }
    }

    /// Takes the entry, or returns everything that is wrong with it.
    pub fn add(&mut self, Parsed { mut entry, mut faults }: Parsed) -> Result<Vec<EntryFault>> {
        let given = entry.prompt_id.clone();
        let fault = |field: &str, message: &str| EntryFault {
            prompt_id: given.clone(),
            field: field.to_owned(),
            message: message.to_owned(),
        };
        let (prompt, said) = match self.prompt(&given) {
            Ok(found) => found,
            Err(_) if faults.iter().any(|fault| fault.field == "prompt_id") => return Ok(faults),
            Err(Error::UnknownId { .. }) => {
                return Ok([
                    vec![fault("prompt_id", "is unknown: no prompt in the ledger has it")],
                    faults,
                ]
                .concat());
            }
            Err(error @ Error::AmbiguousId { .. }) => {
                return Ok([vec![fault("prompt_id", &error.to_string())], faults].concat());
            }
            Err(error) => return Err(error),
        };
        let mut closes = Vec::new();
        for (n, closing) in std::mem::take(&mut entry.closes).into_iter().enumerate() {
            let item = closing.item_id.clone();
            match self.closings.check(self.index, &prompt, closing)? {
                Ok(closing) => closes.push(closing),
                Err(why) => {
                    faults.push(fault(&format!("closes[{n}].item_id"), &format!("{item} {why}")))
                }
            }
        }
        let mut judgement = self.judgement(prompt.clone(), &said, entry, closes);
        for (n, item) in judgement.items.iter().enumerate() {
            if item.quote.as_ref().is_some_and(|quote| !is_quoted_from(&said, quote)) {
                faults.push(fault(&format!("items[{n}].quote"), "is not in the prompt"));
            }
            for (m, pattern) in item.broken_by.iter().enumerate() {
                let field = format!("items[{n}].broken_by[{m}]");
                faults.extend(
                    guard::validate(pattern).err().map(|why| fault(&field, &why.to_string())),
                );
            }
        }
        let (prompt, id) = (hashed(prompt.as_str()), hashed(judgement.id.as_str()));
        if !faults.is_empty() {
            self.taken.entry(prompt).or_default();
            return Ok(faults);
        }
        match self.taken.insert(prompt, Some(id)).flatten() {
            Some(first) if first == id => {}
            Some(_) => faults.push(fault("prompt_id", "is judged twice here, in different ways")),
            None => match self.place(&mut judgement)? {
                Place::Same => self.report.unchanged += 1,
                Place::Taken => faults.push(fault(
                    "items",
                    "differ from the judgement that the prompt already has; --replace replaces it",
                )),
                Place::Free => self.keep(judgement)?,
            },
        }
        Ok(faults)
    }

    /// Promises that later entries close none but `items`, so that a large load need not remember
    /// every item that it adds.
    pub fn expect_closings_of(&mut self, items: HashSet<String>) -> Result<()> {
        if !self.closings.wanted.insert(items).is_empty() {
            for (path, _) in self.tx.edits() {
                let file = self.tx.staged(&path)?.unwrap_or_default();
                records::decode(&file).at(path)?.iter().for_each(|one| self.closings.note(one));
            }
            self.waiting.iter().for_each(|one| self.closings.note(one));
        }
        Ok(())
    }

    /// Takes from `entry` the closings that [`Self::add`] would refuse.
    pub fn keep_sound_closings(&self, prompt: &PromptId, entry: &mut Entry) -> Result<()> {
        for closing in std::mem::take(&mut entry.closes) {
            if self.closings.check(self.index, prompt, closing.clone())?.is_ok() {
                entry.closes.push(closing);
            }
        }
        Ok(())
    }

    /// Whether some entry, good or bad, was for this prompt.
    pub fn has_seen(&self, prompt: &PromptId) -> bool {
        self.taken.contains_key(&hashed(prompt.as_str()))
    }

    /// Adds what is left to the transaction. The caller describes the commit.
    pub fn finish(self) -> Result<Loaded> {
        self.tx.add(&self.author.by, &self.waiting)?;
        Ok(self.report)
    }

    /// The prompt that `given` names, and its words. Nearly always that is its whole id.
    fn prompt(&self, given: &str) -> Result<(PromptId, String)> {
        let said = |id: &str| judging::words(self.index, id);
        if let Some(found) = said(given)? {
            return Ok(found);
        }
        let id = resolve::prompt(self.index, given)?;
        Ok(said(id.as_str())?.unwrap_or((id, String::new())))
    }

    fn keep(&mut self, judgement: Judgement) -> Result<()> {
        self.report.prompts += 1;
        self.report.items += judgement.items.len();
        self.report.closed += judgement.closes.len();
        self.closings.note(&judgement);
        self.waiting.push(judgement);
        if self.waiting.len() == FLUSH {
            self.tx.add(&self.author.by, &std::mem::take(&mut self.waiting))?;
        }
        Ok(())
    }

    fn judgement(
        &self,
        prompt: PromptId,
        said: &str,
        entry: Entry,
        closes: Vec<Closing>,
    ) -> Judgement {
        let safe = |text: Option<String>| text.map(|text| secret::redact(&text).into_owned());
        let items = entry.items.into_iter().enumerate().map(|(n, item)| Item {
            status: item.status.unwrap_or_default(),
            status_reason: safe(item.status_reason),
            resolved_to: safe(item.resolved_to),
            topic: safe(item.topic),
            quote: safe(item.quote),
            class: item.class.filter(|class| *class != Class::Rule),
            broken_by: item.broken_by,
            scope: item.scope.unwrap_or_default(),
            suggested_global: item.suggested_global.unwrap_or_default(),
            ..Item::new(&prompt, n, item.kind, secret::redact(&item.body).into_owned(), item.weight)
        });
        let items: Vec<Item> = items.collect();
        let text_clean = safe(entry.text_clean);
        let mut content =
            serde_json::to_string(&(&items, &text_clean)).expect("items are plain data");
        content.extend(closed(&closes).map(|closing| serde_json::json!(closing).to_string()));
        Judgement {
            id: JudgementId::new(&[prompt.as_str(), &content]),
            prompt,
            said: text::excerpt(said, EXCERPT),
            keep: false,
            items,
            closes,
            text_clean,
            noise: false,
            replaces: Vec::new(),
            at: self.tx.now(),
            by: self.author.by.clone(),
            run: self.author.run.clone(),
        }
    }

    /// Sets the judgement among the prompt's earlier ones, under an id that none of them has used.
    fn place(&mut self, judgement: &mut Judgement) -> Result<Place> {
        let earlier = judging::earlier(self.index, &judgement.prompt)?;
        let is_judged = earlier.iter().any(|earlier| earlier.stands);
        // A file that is loaded again must not override a reviewer's veto. A model's run has to
        // get the prompt out of the queue, so there the same verdict counts afresh.
        let repeats_count = !self.replace && (is_judged || self.author.run.is_none());
        // So it does in a redo, which would otherwise pay for that prompt each time it is resumed.
        let is_a_redo = self.replace && self.author.run.is_some();
        for earlier in earlier.iter().filter(|e| !is_a_redo && (e.stands || repeats_count)) {
            let is_current = earlier.stands
                || !is_judged
                || earlier.id == judgement.id
                    && !earlier.is_replaced(self.index, &judgement.prompt)?;
            if is_current
                && earlier.meanings(self.index)? == meanings(judgement)
                && earlier.closings(self.index)?.into_iter().eq(closed(&judgement.closes))
            {
                return Ok(Place::Same);
            }
        }
        if is_judged && !self.replace {
            return Ok(Place::Taken);
        }
        self.report.replaced += usize::from(is_judged);
        judgement.replaces = earlier.into_iter().map(|earlier| earlier.id).collect();
        judgement.replaces.sort();
        judgement.replaces.dedup();
        let replaced: Vec<&str> = judgement.replaces.iter().map(JudgementId::as_str).collect();
        if !replaced.is_empty() {
            judgement.id = JudgementId::new(&[judgement.id.as_str(), &replaced.join(",")]);
        }
        while judging::is_a_target(self.index, &judgement.id)? {
            judgement.id = JudgementId::new(&[judgement.id.as_str(), "again"]);
        }
        Ok(Place::Free)
    }
}

enum Place {
    Free,
    Same,
    Taken,
}

fn meanings(judgement: &Judgement) -> Vec<Meaning> {
    let meaning = |item: Item| Meaning {
        class: item.class(),
        broken_by: (!item.broken_by.is_empty())
            .then(|| serde_json::json!(item.broken_by).to_string()),
        text_clean: judgement.text_clean.clone(),
        kind: item.kind,
        body: item.body,
        weight: item.weight,
        status: item.status,
        status_reason: item.status_reason,
        resolved_to: item.resolved_to,
        topic: item.topic,
        quote: item.quote,
        scope: item.scope,
    };
    judgement.items.iter().cloned().map(meaning).collect()
}

/// What makes two judgements' closings the same. The excerpt of an item changes with its wording.
fn closed(closes: &[Closing]) -> impl Iterator<Item = (ItemId, ClosedAs, String)> {
    closes.iter().map(|closing| (closing.item.clone(), closing.status, closing.evidence.clone()))
}

/// Line ends and runs of spaces may differ. The words may not.
pub fn is_quoted_from(said: &str, quote: &str) -> bool {
    said.contains(quote) || text::one_line(said).contains(&text::one_line(quote))
}
