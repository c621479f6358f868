//! Sorting a reply into the entries to keep and the prompts to ask about again.

use super::quote::locate;
use super::retry::Verdict;
use crate::format::judged::{self, Entry, EntryItem, Parsed};
use crate::guard;
use crate::index::query::judging::PromptRow;
use crate::model::Reply;
use crate::record::{Class, Kind, Scope, text};

pub(super) struct Answer {
    pub entries: Vec<Entry>,
    /// One for each prompt that was asked about.
    pub verdicts: Vec<Verdict>,
    pub why_missing: String,
}

/// An entry for any but the `prompts` that were asked about is ignored: one prompt's text
/// must not get to judge another.
pub(super) fn read<'a>(reply: &Reply, prompts: impl Iterator<Item = &'a PromptRow>) -> Answer {
    let (values, unreadable) = reply.salvage();
    let mut given: Vec<Parsed> = (values.into_iter().enumerate())
        .map(|(position, value)| judged::entry(value, position))
        .collect();
    let mut entries = Vec::new();
    let verdicts = prompts
        .map(|PromptRow { id, text_raw: said, .. }| {
            let is_its_own = |parsed: &mut Parsed| parsed.entry.prompt_id == id.as_str();
            let mut own: Vec<Parsed> = given.extract_if(.., is_its_own).collect();
            own.dedup_by(|a, b| a.entry == b.entry);
            match own.pop().map(|parsed| checked(parsed, said)) {
                None => Verdict::Missing,
                Some(_) if !own.is_empty() => {
                    Verdict::Faulty(vec!["it got more than one entry".to_owned()])
                }
                Some(Err(faults)) => Verdict::Faulty(faults),
                Some(Ok(entry)) => {
                    entries.push(entry);
                    Verdict::Accepted
                }
            }
        })
        .collect();
    let why_missing = match unreadable {
        Some(why) => why.to_string(),
        None if given.is_empty() => "the reply left this prompt out".to_owned(),
        None => "the reply left this prompt out, and named an id that was not given".to_owned(),
    };
    Answer { entries, verdicts, why_missing }
}

/// What `load` requires, and what is required of a model besides.
fn checked(Parsed { mut entry, faults }: Parsed, said: &str) -> Result<Entry, Vec<String>> {
    // A faulty pattern or closing is left out: it is not worth the rule, or a second call.
    let mut faults: Vec<String> = (faults.iter().filter(|fault| !fault.is_in_an_extra()))
        .map(|fault| format!("{}: {}", fault.field, fault.message))
        .collect();
    for (n, item) in entry.items.iter_mut().enumerate() {
        if let Err(message) = ground(item, said) {
            faults.push(format!("items[{n}].quote: {message}"));
        }
        let is_parameter = item.kind == Kind::Parameter;
        item.broken_by.retain(|pattern| is_parameter && guard::validate(pattern).is_ok());
        if matches!(item.class, Some(Class::Habit | Class::Exception)) && item.topic.is_none() {
            faults.push(format!("items[{n}].topic: is needed on a habit or an exception"));
        }
        // A rule for every project reaches every agent, so only the person may make one.
        if item.scope.take() == Some(Scope::Global) && is_parameter {
            item.suggested_global = Some(true);
        }
    }
    match faults.is_empty() {
        true => Ok(entry),
        false => Err((faults.iter().take(10)).map(|f| text::excerpt(f, 200)).collect()),
    }
}

/// Makes the quote the person's exact words. A body that is their words is its own quote.
fn ground(item: &mut EntryItem, said: &str) -> Result<(), String> {
    let found = match &item.quote {
        Some(quote) => {
            locate(said, quote).ok_or_else(|| format!("is not in text_raw: {quote:?}"))?
        }
        None if item.kind == Kind::Parameter => {
            locate(said, &item.body).ok_or("is needed on a parameter")?
        }
        None => return Ok(()),
    };
    item.quote = Some(found.to_owned());
    Ok(())
}
