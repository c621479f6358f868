//! The SQLite corpus of the scripts that came before heeded. Rows keep their ids, and come across
//! as they are, even those that `load` would refuse today.

mod convert;

use std::io::Result;
use std::path::Path;

use jiff::Timestamp;
use serde::Serialize;

use super::Reading;
use crate::index::foreign::{Database, OldViews};
use crate::record::{Judgement, Link};

/// The author of what was judged and linked there.
pub const AUTHOR: &str = "legacy";

/// What a database holds besides its prompts.
pub struct Corpus {
    pub judgements: Vec<Judgement>,
    pub links: Vec<Link>,
    pub adjusted: Vec<Adjusted>,
    pub before: OldViews,
}

/// A value that today's records cannot hold, and what stands for it.
#[derive(Debug, Serialize)]
pub struct Adjusted {
    pub id: String,
    pub column: &'static str,
    pub was: Option<String>,
    pub now: String,
}

/// None for a database of something else.
pub(super) fn read(db: &mut Database, path: &Path, saved: Timestamp) -> Result<Option<Reading>> {
    let columns = db.columns("prompts")?;
    if !columns.contains("id") || !columns.contains("text_raw") {
        return Ok(None);
    }
    let mut rows = convert::Rows::new(super::files::short_name(path), saved);
    db.table("prompts", convert::PROMPT)?.into_iter().for_each(|row| rows.prompt(row));
    db.table("items", convert::ITEM)?.into_iter().for_each(|row| rows.item(row));
    db.table("links", convert::LINK)?.into_iter().for_each(|row| rows.link(row));
    let (prompts, judgements, links, adjusted) = rows.finish();
    let corpus = Corpus { judgements, links, adjusted, before: db.views() };
    Ok(Some(Reading { prompts, corpus: Some(corpus), ..Reading::default() }))
}
