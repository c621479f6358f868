//! Puts one file's records into the index, and takes them out again.

use std::collections::BTreeSet;

use rusqlite::{Connection, OptionalExtension, params};

use super::derive::Work;
use super::{fold, skills};
use crate::error::{Error, Result};
use crate::format::config::{Config, FORMAT};
use crate::format::{Fault, layout, records};
use crate::record::{Change, Decision, Judgement, Link, Prompt, Record};

pub enum Content {
    Config(Vec<u8>),
    Prompts(Vec<Prompt>),
    Judgements(Vec<Judgement>),
    Links(Vec<Link>),
    Changes(Vec<Change>),
    Skills(skills::Content),
}

pub fn is_indexed(path: &str) -> bool {
    const FOLDERS: [&str; 4] = [Prompt::FOLDER, Judgement::FOLDER, Link::FOLDER, Change::FOLDER];
    path == layout::CONFIG
        || layout::record_folder(path).is_some_and(|folder| FOLDERS.contains(&folder))
        || skills::is_indexed(path)
}

/// A fault costs only this file. An error stops everything: the ledger is of a newer format.
pub fn parse(path: &str, bytes: &[u8]) -> Result<Result<Content, Fault>> {
    Ok(match layout::record_folder(path) {
        Some(Prompt::FOLDER) => records::decode(bytes).map(Content::Prompts),
        Some(Judgement::FOLDER) => records::decode(bytes).map(Content::Judgements),
        Some(Link::FOLDER) => records::decode(bytes).map(Content::Links),
        Some(Change::FOLDER) => records::decode(bytes).map(Content::Changes),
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
    content: Result<Content, Fault>,
    work: &mut Work,
) -> Result<()> {
    let file = db.prepare_cached("INSERT INTO _files (path) VALUES (?1)")?.insert([path])?;
    match content {
        Err(Fault { line, message }) => {
            db.execute(
                "INSERT INTO broken_files VALUES (?1, ?2, ?3)",
                params![path, line as i64, message],
            )?;
        }
        Ok(Content::Config(bytes)) => {
            db.execute("INSERT OR REPLACE INTO _meta VALUES ('config', ?1)", [bytes])?;
        }
        Ok(Content::Prompts(prompts)) => insert_prompts(db, file, &prompts)?,
        Ok(Content::Judgements(judgements)) => {
            judgements.iter().try_for_each(|j| insert_judgement(db, file, j))?
        }
        Ok(Content::Links(links)) => {
            links.iter().try_for_each(|link| insert_link(db, file, link))?
        }
        Ok(Content::Changes(changes)) => {
            changes.iter().try_for_each(|c| insert_change(db, file, c))?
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
        Some(Prompt::FOLDER) => {
            &["DELETE FROM _prompts WHERE file = ?1", "DELETE FROM _places WHERE file = ?1"]
        }
        Some(Judgement::FOLDER) => &[
            "DELETE FROM _items WHERE judgement IN (SELECT n FROM _judgements WHERE file = ?1)",
            "DELETE FROM _judgements WHERE file = ?1",
        ],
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
    if skills::is_indexed(path) {
        skills::remove(db, file, path)?;
    }
    // What import found to be there, or left out, may now be wanted again.
    work.forgets_seen |= path == layout::CONFIG
        || matches!(
            layout::record_folder(path),
            Some(Prompt::FOLDER | Change::FOLDER | crate::record::SkillEvent::FOLDER)
        );
    Ok(())
}

fn insert_prompts(db: &Connection, file: i64, prompts: &[Prompt]) -> Result<()> {
    let mut insert = db.prepare_cached(
        "INSERT INTO _prompts VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
    )?;
    let mut places = BTreeSet::new();
    for p in prompts {
        let place = serde_json::to_string(&p.place).expect("a place is plain data");
        insert.execute(params![
            file,
            p.id.as_str(),
            p.at.as_second(),
            fold::rank(&p.source),
            p.steps,
            fold::words(&p.text_raw),
            place,
            p.session,
            p.turn,
            p.source,
            p.source_file,
            p.place.cwd,
            p.place.remote,
            p.channel,
            p.machine,
            p.replied_at.map(|at| at.as_second()),
            p.ended,
            p.text_raw,
            p.text_clean,
            p.context,
            p.reply,
        ])?;
        places.insert(place);
    }
    let mut insert = db.prepare_cached("INSERT INTO _places VALUES (?, ?)")?;
    places.iter().try_for_each(|place| insert.execute(params![file, place]).map(drop))?;
    Ok(())
}

fn insert_judgement(db: &Connection, file: i64, j: &Judgement) -> Result<()> {
    let replaces = (!j.replaces.is_empty()).then(|| serde_json::json!(j.replaces).to_string());
    let at = j.at.as_millisecond();
    let judgement = db
        .prepare_cached("INSERT INTO _judgements VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)")?
        .insert(params![
            file,
            j.id.as_str(),
            j.prompt.as_str(),
            at,
            j.by,
            j.run,
            j.noise,
            j.excludes(),
            replaces,
            j.text_clean,
        ])?;
    let mut insert = db.prepare_cached(
        "INSERT INTO _items VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
    )?;
    for (position, i) in (0..).zip(&j.items) {
        insert.execute(params![
            judgement,
            i.id.as_str(),
            position,
            i.kind.as_str(),
            i.body,
            i.weight.as_str(),
            i.status.as_str(),
            i.status_reason,
            i.resolved_to,
            i.topic,
            i.quote,
            i.scope.as_str(),
            i.suggested_global,
            i.acked_at.map(|at| at.as_second()),
        ])?;
    }
    if j.is_vetoed() {
        for (kind, target) in [("veto", j.id.as_str()), ("exempt", j.prompt.as_str())] {
            let row = params![
                file,
                j.id.as_str(),
                0,
                at,
                kind,
                target,
                NONE,
                NONE,
                "a reviewer",
                "keep: true",
                j.said
            ];
            db.prepare_cached(INSERT_CHANGE)?.execute(row)?;
        }
    }
    Ok(())
}

const NONE: Option<&str> = None;
const INSERT_CHANGE: &str = "INSERT INTO _changes VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)";

fn insert_link(db: &Connection, file: i64, l: &Link) -> Result<()> {
    db.prepare_cached(INSERT_CHANGE)?.execute(params![
        file,
        l.id.as_str(),
        l.seq,
        l.at.as_millisecond(),
        "link",
        l.item.as_str(),
        l.relation.as_str(),
        l.other.as_str(),
        l.by,
        l.why,
        l.about,
    ])?;
    Ok(())
}

fn insert_change(db: &Connection, file: i64, c: &Change) -> Result<()> {
    let mut insert = db.prepare_cached(INSERT_CHANGE)?;
    let mut add = |kind: &str, target: &str, value: Option<&str>, other: Option<&str>| {
        let at = c.at.as_millisecond();
        insert
            .execute(params![
                file,
                c.id.as_str(),
                c.seq,
                at,
                kind,
                target,
                value,
                other,
                c.by,
                c.why,
                c.about
            ])
            .map(drop)
    };
    match &c.decision {
        Decision::Status { item, status } => {
            add("status", item.as_str(), Some(status.as_str()), None)
        }
        Decision::Weight { item, weight } => {
            add("weight", item.as_str(), Some(weight.as_str()), None)
        }
        Decision::Scope { item, scope } => add("scope", item.as_str(), Some(scope.as_str()), None),
        Decision::Wording { item, body } => add("wording", item.as_str(), Some(body), None),
        Decision::Unlink { item, relation, other } => {
            add("unlink", item.as_str(), Some(relation.as_str()), Some(other.as_str()))
        }
        Decision::BothStand { item, other } => {
            add("both_stand", item.as_str(), None, Some(other.as_str()))
        }
        Decision::Confirm { item } => add("confirm", item.as_str(), None, None),
        Decision::Exempt { prompt, vetoes } => add("exempt", prompt.as_str(), None, None)
            .and_then(|()| vetoes.iter().try_for_each(|id| add("veto", id.as_str(), None, None))),
        Decision::SetAside { prompt } => add("set_aside", prompt.as_str(), None, None),
        Decision::Undone { records } => {
            records.iter().try_for_each(|id| add("undone", id.as_str(), None, None))
        }
        Decision::Purged { prompt, trace } => {
            add("purged", prompt.as_str(), trace.as_deref(), None)
        }
    }?;
    Ok(())
}
