//! Turns what a person types into an id: any unique prefix, with or without its `it-`.

use crate::error::{Error, Result};
use crate::index::Index;
use crate::record::{ItemId, PromptId};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Id {
    Prompt(PromptId),
    Item(ItemId),
}

// Each gives (the id as matched, what it stands for). No id holds the highest character.
const ITEMS: &str = "SELECT DISTINCT id, id FROM items WHERE id >= ?1 AND id < ?1 || char(1114111) ORDER BY id LIMIT 6";
const PROMPTS: &str = "SELECT id, prompt_id FROM prompt_ids WHERE id >= ?1 AND id < ?1 || char(1114111) ORDER BY id LIMIT 6";
const SESSIONS: &str = "SELECT DISTINCT session, session FROM prompts WHERE session >= ?1 AND session < ?1 || char(1114111) ORDER BY session LIMIT 6";

pub fn item(index: &Index, given: &str) -> Result<ItemId> {
    typed(one("item", given, items(index, given)?)?)
}

pub fn prompt(index: &Index, given: &str) -> Result<PromptId> {
    typed(one("prompt", given, starting(index, PROMPTS, given)?)?)
}

pub fn session(index: &Index, given: &str) -> Result<String> {
    one("conversation", given, starting(index, SESSIONS, given)?)
}

pub fn any(index: &Index, given: &str) -> Result<Id> {
    let items = items(index, given)?;
    let id =
        one("item or prompt", given, [items.clone(), starting(index, PROMPTS, given)?].concat())?;
    match items.iter().any(|(item, _)| *item == id) {
        true => typed(id).map(Id::Item),
        false => typed(id).map(Id::Prompt),
    }
}

/// An id cut to a length that is nearly always unique and easy to type.
pub fn short(id: &str) -> &str {
    match id.rsplit_once('-') {
        Some((_, hash)) if hash.len() == 16 && hash.is_ascii() => &id[..id.len() - 8],
        _ => id,
    }
}

fn items(index: &Index, given: &str) -> Result<Vec<(String, String)>> {
    let found = starting(index, ITEMS, given)?;
    match found.is_empty() && !given.trim().is_empty() {
        true => starting(index, ITEMS, &format!("it-{}", given.trim())),
        false => Ok(found),
    }
}

fn starting(index: &Index, sql: &str, given: &str) -> Result<Vec<(String, String)>> {
    let given = given.trim();
    if given.is_empty() {
        return Ok(Vec::new());
    }
    let found = index.rows(sql, [given])?;
    if found.is_empty() { index.rows(sql, [given.to_lowercase()]) } else { Ok(found) }
}

fn one(what: &'static str, given: &str, mut found: Vec<(String, String)>) -> Result<String> {
    if let Some((_, exact)) = found.iter().find(|(id, _)| id == given.trim()) {
        return Ok(exact.clone());
    }
    found.dedup_by(|a, b| a.1 == b.1);
    let given = given.to_owned();
    match found.len() {
        0 => Err(Error::UnknownId { what, given }),
        1 => Ok(found.remove(0).1),
        _ => Err(Error::AmbiguousId {
            given,
            matches: found.into_iter().map(|(id, _)| id).collect(),
        }),
    }
}

fn typed<T: TryFrom<String, Error = &'static str>>(id: String) -> Result<T> {
    T::try_from(id).map_err(|fault| Error::Invalid(fault.to_owned()))
}
