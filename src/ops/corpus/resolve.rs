//! Turns what a person types into an id: any unique prefix, with or without its `it-`.

use crate::error::{Error, Result};
use crate::index::Index;
use crate::index::query::items::{self, Ids};
pub use crate::index::query::show::Id;
use crate::record::{ItemId, PromptId};

pub fn item(index: &Index, given: &str) -> Result<ItemId> {
    typed(one("item", given, items(index, given)?)?)
}

pub fn prompt(index: &Index, given: &str) -> Result<PromptId> {
    typed(one("prompt", given, starting(index, Ids::Prompts, given)?)?)
}

pub fn session(index: &Index, given: &str) -> Result<String> {
    one("conversation", given, starting(index, Ids::Sessions, given)?)
}

pub fn any(index: &Index, given: &str) -> Result<Id> {
    let items = items(index, given)?;
    let id = one(
        "item or prompt",
        given,
        [items.clone(), starting(index, Ids::Prompts, given)?].concat(),
    )?;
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
    let found = starting(index, Ids::Items, given)?;
    match found.is_empty() && !given.trim().is_empty() {
        true => starting(index, Ids::Items, &format!("it-{}", given.trim())),
        false => Ok(found),
    }
}

fn starting(index: &Index, ids: Ids, given: &str) -> Result<Vec<(String, String)>> {
    let given = given.trim();
    if given.is_empty() {
        return Ok(Vec::new());
    }
    let found = items::starting(index, ids, given)?;
    if found.is_empty() { items::starting(index, ids, &given.to_lowercase()) } else { Ok(found) }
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
    T::try_from(id.clone()).map_err(|_| Error::UnknownId { what: "record", given: id })
}
