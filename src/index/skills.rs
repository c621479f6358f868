//! The files of the skill library, in the index.

use rusqlite::{Connection, params};

use super::search::spaced;
use crate::error::Result;
use crate::format::{Diagnostic, layout, records, skill, terms, text};
use crate::record::{Record, RunRecord, Skill, SkillEvent, SkillFolder};

pub enum Content {
    Skill { skill: Box<Skill>, folder: SkillFolder, text: String },
    Events(Vec<SkillEvent>),
    Runs(Vec<RunRecord>),
}

pub fn is_indexed(path: &str) -> bool {
    SkillFolder::of(path).is_some()
        || matches!(layout::record_folder(path), Some(SkillEvent::FOLDER | RunRecord::FOLDER))
}

pub fn parse(path: &str, bytes: &[u8]) -> Result<Content, Diagnostic> {
    match (SkillFolder::of(path), layout::record_folder(path)) {
        (Some((folder, stem)), _) => Ok(Content::Skill {
            skill: Box::new(skill::decode(stem, bytes)?.0),
            folder,
            text: text::decode(bytes)?.into_owned(),
        }),
        (_, Some(SkillEvent::FOLDER)) => records::decode(bytes).map(Content::Events),
        _ => records::decode(bytes).map(Content::Runs),
    }
}

pub fn insert(db: &Connection, file: i64, _path: &str, content: Content) -> Result<()> {
    match content {
        Content::Skill { skill, folder, text } => insert_skill(db, file, &skill, folder, &text)?,
        Content::Events(events) => {
            let mut insert =
                db.prepare_cached("INSERT INTO _events VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)")?;
            for e in events {
                let (name, kind) = (e.skill_name.as_str(), e.event.as_str());
                insert.execute(params![
                    file,
                    e.ts.as_second(),
                    e.run_id,
                    e.wave,
                    name,
                    kind,
                    e.value,
                    e.notes,
                    e.id.as_str()
                ])?;
            }
        }
        Content::Runs(records) => {
            let mut insert = db.prepare_cached("INSERT INTO _runs VALUES (?, ?, ?, ?, ?, ?)")?;
            for record in &records {
                let (kind, id, seq, at) = match record {
                    RunRecord::Run(run) => ("run", &run.id, run.seq, run.at),
                    RunRecord::Ruling(ruling) => ("ruling", &ruling.proposal, 0, ruling.at),
                };
                let json = serde_json::to_string(record).expect("records are plain data");
                insert.execute(params![file, kind, id, seq, at.as_millisecond(), json])?;
            }
        }
    }
    mark_stale(db, file)
}

fn insert_skill(
    db: &Connection,
    file: i64,
    skill: &Skill,
    folder: SkillFolder,
    text: &str,
) -> Result<()> {
    let (name, quarantined) = (skill.name.as_str(), folder == SkillFolder::Quarantine);
    let row = params![
        file,
        name,
        quarantined,
        skill.description,
        skill.version,
        skill.pinned,
        skill.source,
        text,
        !skill.known_errors.is_empty()
    ];
    db.prepare_cached("INSERT INTO _skill_files VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)")?
        .execute(row)?;
    if !quarantined {
        let about = format!("{} {}", skill.description, skill.triggers.join(" "));
        db.prepare_cached(
            "INSERT INTO _skill_words (rowid, name, about, body) VALUES (?, ?, ?, ?)",
        )?
        .execute(params![file, name, spaced(&about), spaced(&skill.body)])?;
        let mut insert =
            db.prepare_cached("INSERT OR IGNORE INTO _skill_triggers VALUES (?, ?)")?;
        for terms in skill.triggers.iter().filter_map(|trigger| phrase(trigger)) {
            insert.execute(params![file, terms])?;
        }
    }
    Ok(())
}

/// The terms of `text`, so joined that one phrase is in another as a substring.
pub(super) fn phrase(text: &str) -> Option<String> {
    let terms = terms::terms(text);
    (!terms.is_empty()).then(|| format!(" {} ", terms.join(" ")))
}

pub fn remove(db: &Connection, file: i64, _path: &str) -> Result<()> {
    mark_stale(db, file)?;
    for sql in [
        "DELETE FROM _skill_files WHERE file = ?1",
        "DELETE FROM _skill_words WHERE rowid = ?1",
        "DELETE FROM _skill_triggers WHERE file = ?1",
        "DELETE FROM _events WHERE file = ?1",
        "DELETE FROM _runs WHERE file = ?1",
    ] {
        db.prepare_cached(sql)?.execute([file])?;
    }
    Ok(())
}

fn mark_stale(db: &Connection, file: i64) -> Result<()> {
    let sql = "INSERT OR IGNORE INTO _skills_stale
        SELECT 'skill', name FROM _skill_files WHERE file = ?1
        UNION SELECT 'event', id FROM _events WHERE file = ?1
        UNION SELECT 'skill', skill_name FROM _events WHERE id IN (SELECT id FROM _events WHERE file = ?1)";
    db.prepare_cached(sql)?.execute([file])?;
    Ok(())
}

pub fn derive(db: &Connection) -> Result<()> {
    if db.prepare_cached("SELECT 1 FROM _skills_stale")?.exists([])? {
        db.execute_batch(include_str!("sql/derive_skills.sql"))?;
    }
    Ok(())
}
