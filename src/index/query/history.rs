//! What review, check, undo and purge read.

pub mod state;

use std::collections::BTreeSet;

use serde::Deserialize;

use crate::error::{Error, Result};
use crate::index::Index;
use crate::record::RecordId;

/// A record that points at nothing, makes a cycle, or says what `load` would refuse.
#[derive(Deserialize)]
pub struct Unsound {
    pub rule: String,
    /// None where that depends on whether a branch wrote the record.
    pub is_error: Option<bool>,
    pub path: String,
    pub record: String,
    /// The id and the field that lead to its line.
    pub anchor: String,
    pub field: String,
    pub message: String,
}

pub fn unsound(index: &Index) -> Result<Vec<Unsound>> {
    index.rows(include_str!("history/references.sql"), ())
}

/// The items whose quote is not in their prompt letter for letter, and that `is_quoted` refuses too.
pub fn misquoted(index: &Index, is_quoted: fn(&str, &str) -> bool) -> Result<Vec<Unsound>> {
    const SQL: &str = "SELECT f.path, j.id, i.id, i.quote, p.text_raw
        FROM items i CROSS JOIN prompts p ON p.id = i.prompt_id CROSS JOIN judgements j ON j.prompt_id = p.id
        CROSS JOIN _judgements r ON r.n = j.rowid CROSS JOIN _files f ON f.n = r.file
        WHERE i.quote IS NOT NULL AND instr(p.text_raw, i.quote) = 0";
    let suspects: Vec<(String, String, String, String, String)> = index.rows(SQL, ())?;
    let wrong = suspects.into_iter().filter(|(.., quote, said)| !is_quoted(said, quote));
    Ok(Vec::from_iter(wrong.map(|(path, record, anchor, ..)| Unsound {
        rule: "quote".to_owned(),
        is_error: None,
        message: format!("the quote of {anchor} is not in its prompt"),
        field: "quote".to_owned(),
        path,
        record,
        anchor,
    })))
}

/// The file and the `text_raw` of each record of a prompt.
pub fn prompt_records(index: &Index, id: &str) -> Result<Vec<(String, String)>> {
    const SQL: &str =
        "SELECT f.path, p.text_raw FROM _prompts p JOIN _files f ON f.n = p.file WHERE p.id = ?1";
    index.rows(SQL, [id])
}

/// Every id that a prompt is known under.
pub fn prompt_ids(index: &Index, prompt: &str) -> Result<Vec<String>> {
    index.rows("SELECT id FROM prompt_ids WHERE prompt_id = ?1", [prompt])
}

/// Those of `ids` that were neither undone nor purged.
pub fn not_gone(index: &Index, ids: &BTreeSet<String>) -> Result<Vec<RecordId>> {
    const SQL: &str = "SELECT value FROM json_each(?1) id WHERE NOT EXISTS (SELECT 1 FROM _gone g WHERE g.id = id.value)";
    index.rows(SQL, [ids])
}

pub fn purged(index: &Index) -> Result<Vec<String>> {
    index.rows("SELECT id FROM _gone WHERE kind = 'purged'", ())
}

/// Hands `visit` each prompt's id, conversation and words, and the agent's words around them.
pub fn each_exchange(index: &Index, mut visit: impl FnMut([String; 4])) -> Result<()> {
    const SQL: &str = "SELECT id, session, text_raw, context || ' ' || coalesce(reply, '') FROM prompts ORDER BY at, id";
    index.each(SQL, (), |exchange| {
        visit(exchange);
        Ok::<_, Error>(())
    })
}

/// What the ledger holds of a prompt in which a purge has left its mark.
#[derive(Deserialize)]
pub struct Marked {
    pub id: String,
    pub text_raw: String,
    pub context: String,
    pub reply: Option<String>,
    pub cwd: Option<String>,
    pub remote: Option<String>,
}

pub fn marked(index: &Index, session: &str, mark: &str) -> Result<Vec<Marked>> {
    const SQL: &str = "SELECT id, text_raw, context, reply, cwd, remote FROM prompts
        WHERE session = ?1 AND instr(concat(text_raw, context, reply, cwd, remote), ?2)";
    index.rows(SQL, [session, mark])
}

/// Records name their run and model, so they are found even where a forge has squashed the commits.
#[derive(Clone, Copy)]
pub enum Author {
    Run,
    Model,
}

pub fn authors(index: &Index, kind: Author) -> Result<Vec<String>> {
    let sql = match kind {
        Author::Run => "SELECT DISTINCT run FROM _judgements WHERE run IS NOT NULL",
        Author::Model => "SELECT DISTINCT author FROM _judgements",
    };
    index.rows(sql, ())
}

/// The file and the id of each record that one of `names` made.
pub fn records_by(index: &Index, kind: Author, names: &[String]) -> Result<Vec<(String, String)>> {
    let records = match kind {
        Author::Run => "SELECT file, id FROM _judgements WHERE run IN (SELECT value FROM json_each(?1))",
        Author::Model => {
            "SELECT file, id FROM _judgements WHERE author IN (SELECT value FROM json_each(?1)) UNION
             SELECT file, id FROM _changes WHERE kind = 'set_aside' AND author IN (SELECT value FROM json_each(?1))"
        }
    };
    index.rows(
        &format!("SELECT f.path, r.id FROM ({records}) r JOIN _files f ON f.n = r.file"),
        [names],
    )
}

/// The name and the columns of each public table and view.
pub fn schema(index: &Index) -> Result<Vec<(String, String)>> {
    index.rows(&format!("SELECT name, columns FROM ({})", crate::index::PUBLIC_SCHEMA), ())
}
