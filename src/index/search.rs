//! Full-text search that takes any words. Nothing that a person types is FTS5 syntax.
//!
//! `_prompt_words` and `_item_words` share their rowids with `prompts` and `items`.

use std::borrow::Cow;

use rusqlite::Connection;

use crate::error::Result;
use crate::format::terms::is_unspaced;

/// An FTS5 query for text that has all of `words`. Those in double quotes must stand together.
/// None if there is no word to look for.
pub fn all_of(words: &str) -> Option<String> {
    joined(phrases(words), " ")
}

/// [`all_of`], where each may be the start of a longer word. One or two letters start too many.
pub fn all_starting(words: &str) -> Option<String> {
    let start =
        |phrase: &str| Some(any_of([phrase])? + if phrase.chars().count() > 2 { "*" } else { "" });
    Some(Vec::from_iter(phrases(words).filter_map(start)).join(" ")).filter(|all| !all.is_empty())
}

pub fn phrases(words: &str) -> impl Iterator<Item = &str> {
    words.split('"').enumerate().flat_map(|(n, part)| match n % 2 {
        1 => vec![part],
        _ => part.split_whitespace().collect(),
    })
}

/// An FTS5 query for text that has any of `words`.
pub fn any_of<'a>(words: impl IntoIterator<Item = &'a str>) -> Option<String> {
    joined(words.into_iter(), " OR ")
}

fn joined<'a>(phrases: impl Iterator<Item = &'a str>, operator: &str) -> Option<String> {
    let phrases = phrases.filter(|phrase| phrase.contains(char::is_alphanumeric));
    let quoted: Vec<_> =
        phrases.map(|phrase| format!("\"{}\"", spaced(phrase).replace(['"', '\0'], " "))).collect();
    (!quoted.is_empty()).then(|| quoted.join(operator))
}

/// Chinese, Japanese, Korean and Thai run their words together, so each character is a token.
pub fn spaced(text: &str) -> Cow<'_, str> {
    if text.is_ascii() {
        return text.into();
    }
    let padded = text.chars().flat_map(|c| {
        let space = is_unspaced(c).then_some(' ');
        [space, Some(c), space]
    });
    padded.flatten().collect::<String>().into()
}

/// Adds the prompts that moved, and those whose records are newer than `old`.
pub(super) fn add_prompts(db: &Connection, old: i64) -> Result<()> {
    let select = &format!(
        "SELECT rowid, text_raw FROM prompts WHERE rowid IN (SELECT best FROM temp.moves WHERE best <= {old})
         UNION ALL SELECT rowid, text_raw FROM prompts WHERE rowid > {old}"
    );
    add(db, select, "INSERT INTO _prompt_words (rowid, words) VALUES (?, ?)")
}

/// Takes out the items that were forgotten, and adds those that came.
pub(super) fn renew_items(db: &Connection) -> Result<()> {
    db.execute("DELETE FROM _item_words WHERE rowid IN temp.forgotten", [])?;
    let select =
        "SELECT item, body || ' ' || coalesce(resolved_to, '') || ' ' || coalesce(topic, '')
        FROM temp.entered WHERE status != 'dropped' OR weight != 'retracted'";
    add(db, select, "INSERT INTO _item_words (rowid, words) VALUES (?, ?)")
}

/// `select` yields rising rowids: FTS5 flushes its buffer whenever they fall.
fn add(db: &Connection, select: &str, insert: &str) -> Result<()> {
    let (mut select, mut insert) = (db.prepare(select)?, db.prepare(insert)?);
    let mut rows = select.query([])?;
    while let Some(row) = rows.next()? {
        let (rowid, text): (i64, String) = row.try_into()?;
        insert.execute((rowid, spaced(&text)))?;
    }
    Ok(())
}
