//! A row, or a few, for each kind of record.

use std::collections::BTreeMap;

use rusqlite::{Connection, params};

use super::derive::Work;
use super::fold;
use super::speakers::spelling;
use crate::error::Result;
use crate::record::{Breach, Change, Class, Decision, Judgement, Link, Prompt};

#[rustfmt::skip]
pub fn prompts(db: &Connection, file: i64, prompts: &[(Prompt, i64)], work: &mut Work) -> Result<()> {
    let mut insert_record = db.prepare_cached(
        "INSERT INTO _prompts (n, file, id, at, rank, steps, words, place, session, turn, source, text_raw, text_clean,
                               copy_of, edition, speaker)
         VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
    )?;
    // Nearly every record is the first of its prompt, and then these two rows are all that is derived.
    let mut insert_row = db.prepare_cached(
        "INSERT OR IGNORE INTO prompts (rowid, id, at, text_raw, text_clean, context, reply, project, session,
                                        source, source_file, cwd, remote, channel, machine, turn, replied_at, ended, speaker)
         VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
    )?;
    let mut insert_id = db.prepare_cached(
        "INSERT OR IGNORE INTO prompt_ids SELECT ?1, ?1 WHERE NOT EXISTS (SELECT 1 FROM _gone WHERE id = ?1)",
    )?;
    let mut places = BTreeMap::new();
    for (p, words) in prompts {
        let (n, id, at) = (work.next_number(), p.id.as_str(), p.at.as_second());
        let replied_at = p.replied_at.map(|at| at.as_second());
        let speaker = p.speaker.as_deref().map(spelling);
        let place = places.entry(&p.place).or_insert_with(|| serde_json::to_string(&p.place).expect("a place is plain data"));
        insert_record.execute(params![
            n, file, id, at, fold::rank(&p.source), p.steps, words, *place, p.session, p.turn, p.source,
            p.text_raw, p.text_clean, p.copy_of.as_ref().map(|id| id.as_str()), p.edition, speaker,
        ])?;
        let names = [&p.place.project, &p.place.remote, &p.place.root, &p.place.cwd];
        let is_spare = 0 == insert_row.execute(params![
            n, id, at, p.text_raw, p.text_clean.as_ref().unwrap_or(&p.text_raw), p.context, p.reply,
            names.into_iter().flatten().next(), p.session, p.source, p.source_file, p.place.cwd,
            p.place.remote, p.channel, p.machine, p.turn, replied_at, p.ended, speaker,
        ])?;
        if is_spare {
            db.prepare_cached(
                "UPDATE _prompts SET (context, reply, source_file, cwd, remote, channel, machine, replied_at, ended)
                     = (?, ?, ?, ?, ?, ?, ?, ?, ?) WHERE n = ?",
            )?.execute(params![
                p.context, p.reply, p.source_file, p.place.cwd, p.place.remote, p.channel, p.machine, replied_at, p.ended, n,
            ])?;
        }
        if is_spare || insert_id.execute([id])? == 0 {
            db.prepare_cached("INSERT OR IGNORE INTO temp.said VALUES (?, ?)")?.execute((id, words))?;
        }
    }
    for place in places.into_values() {
        db.prepare_cached("INSERT INTO _places VALUES (?, ?)")?.execute((file, place))?;
    }
    Ok(())
}

#[rustfmt::skip]
pub fn judgements(db: &Connection, file: i64, judgements: &[Judgement], work: &mut Work) -> Result<()> {
    let mut insert = db.prepare_cached("INSERT INTO _judgements VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)")?;
    let mut insert_item = db.prepare_cached("INSERT INTO _items VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)")?;
    for j in judgements {
        let (n, id, at) = (work.next_number(), j.id.as_str(), j.at.as_millisecond());
        let replaces = (!j.replaces.is_empty()).then(|| serde_json::json!(j.replaces).to_string());
        insert.execute(params![
            n, file, id, j.prompt.as_str(), at, j.by, j.run, j.noise, j.excludes(), replaces, j.text_clean,
        ])?;
        for (position, i) in (0..).zip(&j.items) {
            insert_item.execute(params![
                work.next_number(), n, i.id.as_str(), position, i.kind.as_str(), i.body, i.weight.as_str(),
                i.status.as_str(), i.status_reason, i.resolved_to, i.topic, i.quote, i.scope.as_str(),
                i.suggested_global, i.acked_at.map(|at| at.as_second()), i.class().map(Class::as_str),
                (!i.broken_by.is_empty()).then(|| serde_json::json!(i.broken_by).to_string()),
            ])?;
        }
        for c in &j.closes {
            db.prepare_cached("INSERT INTO _closings VALUES (?, ?, ?, ?, ?, ?, ?)")?.execute(params![
                file, n, j.prompt.as_str(), c.item.as_str(), c.status.as_str(), c.evidence, c.keep || j.keep,
            ])?;
        }
        if j.is_vetoed() {
            for (kind, target) in [("veto", id), ("exempt", j.prompt.as_str())] {
                let row = params![file, id, 0, at, kind, target, NONE, NONE, "a reviewer", "keep: true", j.said];
                db.prepare_cached(INSERT_CHANGE)?.execute(row)?;
            }
        }
    }
    Ok(())
}

#[rustfmt::skip]
pub fn breach(db: &Connection, file: i64, b: &Breach) -> Result<()> {
    db.prepare_cached("INSERT INTO _breaches VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)")?.execute(params![
        file, b.id.as_str(), b.item.as_str(), b.prompt.as_ref().map(|id| id.as_str()), b.at.as_second(), b.session,
        b.source, b.tool, b.excerpt, b.outcome.as_str(), b.call.as_str(), b.pattern.key(),
    ])?;
    Ok(())
}

const NONE: Option<&str> = None;
const INSERT_CHANGE: &str = "INSERT INTO _changes VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)";

pub fn link(db: &Connection, file: i64, l: &Link) -> Result<()> {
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

pub fn change(db: &Connection, file: i64, c: &Change) -> Result<()> {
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
        Decision::Patterns { item, broken_by } => {
            add("patterns", item.as_str(), Some(&serde_json::json!(broken_by).to_string()), None)
        }
        Decision::Vanished { prompt, steps, seen_at } => {
            add("vanished", prompt.as_str(), Some(&steps.to_string()), Some(seen_at))
        }
        Decision::Dismiss { breach, .. } => add("dismiss", breach.as_str(), None, None),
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
        Decision::Speaker { speaker, prompts } => prompts
            .iter()
            .try_for_each(|id| add("speaker", id.as_str(), Some(&spelling(speaker)), None)),
        Decision::Undone { records } => {
            records.iter().try_for_each(|id| add("undone", id.as_str(), None, None))
        }
        Decision::Unknown => Ok(()),
        Decision::Purged { prompt, trace } => {
            add("purged", prompt.as_str(), trace.as_deref(), None)
        }
    }?;
    Ok(())
}
