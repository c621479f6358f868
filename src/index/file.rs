//! Puts one file's records into the index, and takes them out again.

use rusqlite::{Connection, OptionalExtension, params};

use super::derive::Work;
use super::{fold, insert, skills, speakers};
use crate::error::{Error, Result};
use crate::format::config::Config;
use crate::format::{Diagnostic, layout, records, text};
use crate::record::{Breach, Change, FORMAT, Judgement, Link, Prompt, Record, SkillEvent};

pub enum Content {
    Config(Vec<u8>),
    Mailmap(String),
    /// Each with the hash of its words.
    Prompts(Vec<(Prompt, i64)>),
    Judgements(Vec<Judgement>),
    Links(Vec<Link>),
    Changes(Vec<Change>),
    Breaches(Vec<Breach>),
    Skills(skills::Content),
}

pub fn is_indexed(path: &str) -> bool {
    const FOLDERS: [&str; 5] =
        [Prompt::FOLDER, Judgement::FOLDER, Link::FOLDER, Change::FOLDER, Breach::FOLDER];
    path == layout::CONFIG
        || path == layout::MAILMAP
        || layout::record_folder(path).is_some_and(|folder| FOLDERS.contains(&folder))
        || skills::is_indexed(path)
}

/// A fault costs only this file. An error stops everything: the ledger is of a newer format.
pub fn parse(path: &str, bytes: &[u8]) -> Result<Result<Content, Diagnostic>> {
    Ok(match layout::record_folder(path) {
        Some(Prompt::FOLDER) => records::decode(bytes).map(|prompts: Vec<Prompt>| {
            let words: Vec<i64> = prompts.iter().map(|p| fold::words(&p.text_raw)).collect();
            Content::Prompts(prompts.into_iter().zip(words).collect())
        }),
        Some(Judgement::FOLDER) => records::decode(bytes).map(Content::Judgements),
        Some(Link::FOLDER) => records::decode(bytes).map(Content::Links),
        Some(Change::FOLDER) => records::decode(bytes).map(Content::Changes),
        Some(Breach::FOLDER) => records::decode(bytes).map(Content::Breaches),
        // As in git, a line that makes no sense is passed over.
        _ if path == layout::MAILMAP => {
            Ok(Content::Mailmap(text::decode_saved(bytes).map(Into::into).unwrap_or_default()))
        }
        _ if path == layout::CONFIG => match Config::format(bytes) {
            Some(format) if format > FORMAT => return Err(Error::NewerFormat(format)),
            _ => Config::parse(bytes).map(|_| Content::Config(bytes.to_vec())),
        },
        _ => skills::parse(path, bytes).map(Content::Skills),
    })
}

pub fn insert(
    db: &Connection,
    path: &str,
    content: Result<Content, Diagnostic>,
    work: &mut Work,
) -> Result<()> {
    let file = db.prepare_cached("INSERT INTO _files (path) VALUES (?1)")?.insert([path])?;
    match content {
        Err(Diagnostic { line, message }) => {
            db.execute(
                "INSERT INTO broken_files VALUES (?1, ?2, ?3)",
                params![path, line as i64, message],
            )?;
        }
        Ok(Content::Config(bytes)) => {
            db.execute("INSERT OR REPLACE INTO _meta VALUES ('config', ?1)", [bytes])?;
        }
        Ok(Content::Mailmap(text)) => speakers::set_mailmap(db, &text)?,
        Ok(Content::Prompts(prompts)) => insert::prompts(db, file, &prompts, work)?,
        Ok(Content::Judgements(judgements)) => insert::judgements(db, file, &judgements, work)?,
        Ok(Content::Links(links)) => {
            links.iter().try_for_each(|link| insert::link(db, file, link))?
        }
        Ok(Content::Changes(changes)) => {
            changes.iter().try_for_each(|c| insert::change(db, file, c))?
        }
        Ok(Content::Breaches(breaches)) => {
            breaches.iter().try_for_each(|b| insert::breach(db, file, b))?
        }
        Ok(Content::Skills(content)) => skills::insert(db, file, path, content)?,
    }
    work.touch(db, file, path)
}

pub fn remove(db: &Connection, path: &str, work: &mut Work) -> Result<()> {
    let found = db
        .prepare_cached("SELECT n FROM _files WHERE path = ?1")?
        .query_row([path], |row| row.get(0));
    let Some(file) = found.optional()? else { return Ok(()) };
    work.touch(db, file, path)?;
    let deletes: &[&str] = match layout::record_folder(path) {
        Some(Prompt::FOLDER) => &[
            "INSERT OR IGNORE INTO temp.said SELECT id, words FROM _prompts WHERE file = ?1",
            "DELETE FROM _prompts WHERE file = ?1",
            "DELETE FROM _places WHERE file = ?1",
        ],
        Some(Judgement::FOLDER) => &[
            "DELETE FROM _items WHERE judgement IN (SELECT n FROM _judgements WHERE file = ?1)",
            "DELETE FROM _judgements WHERE file = ?1",
            "DELETE FROM _closings WHERE file = ?1",
        ],
        Some(Breach::FOLDER) => {
            &["DELETE FROM _breaches WHERE file = ?1", "DELETE FROM _audited WHERE ?1"]
        }
        _ => &[],
    };
    for sql in deletes
        .iter()
        .chain(&["DELETE FROM _changes WHERE file = ?1", "DELETE FROM _files WHERE n = ?1"])
    {
        db.prepare_cached(sql)?.execute([file])?;
    }
    db.prepare_cached("DELETE FROM broken_files WHERE path = ?1")?.execute([path])?;
    if path == layout::CONFIG {
        db.execute("DELETE FROM _meta WHERE key = 'config'", [])?;
    }
    if path == layout::MAILMAP {
        speakers::set_mailmap(db, "")?;
    }
    if skills::is_indexed(path) {
        skills::remove(db, file, path)?;
    }
    // What import found to be there, or left out, may now be wanted again.
    work.forgets_seen |= path == layout::CONFIG
        || matches!(
            layout::record_folder(path),
            Some(Prompt::FOLDER | Change::FOLDER | SkillEvent::FOLDER)
        );
    Ok(())
}
