//! Derives the public tables from the records, for what one catch-up touched.

use rusqlite::Connection;

use super::{fold, links, projects, search, skills};
use crate::error::Result;
use crate::format::layout;
use crate::record::{Judgement, Prompt, Record};

/// Which steps have anything to do. The ids that they work on are in the tables of `work.sql`.
#[derive(Default)]
pub struct Work {
    places: bool,
    corpus: bool,
    skills: bool,
    pub forgets_seen: bool,
    /// The highest number of any record before this catch-up.
    old: i64,
    added: i64,
}

pub fn begin(db: &Connection) -> Result<Work> {
    db.execute_batch(include_str!("sql/work.sql"))?;
    let highest = "SELECT max(n) FROM (SELECT max(n) AS n FROM _prompts
        UNION ALL SELECT max(n) FROM _judgements UNION ALL SELECT max(n) FROM _items UNION ALL SELECT 0)";
    Ok(Work { old: db.query_row(highest, [], |row| row.get(0))?, ..Work::default() })
}

impl Work {
    /// A number for a new record. Until the end, derived rows still use those of removed ones.
    pub fn next_number(&mut self) -> i64 {
        self.added += 1;
        self.old + self.added
    }

    /// Notes what the records of `file` point at, after they come or before they go.
    pub fn touch(&mut self, db: &Connection, file: i64, path: &str) -> Result<()> {
        const SAID: &str =
            "INSERT OR IGNORE INTO temp.said SELECT id, words FROM _prompts WHERE file = ?1";
        const JUDGED: &str =
            "INSERT OR IGNORE INTO temp.rejudged SELECT prompt FROM _judgements WHERE file = ?1";
        const CHANGED: &str =
            "INSERT OR IGNORE INTO temp.targets SELECT target, kind FROM _changes WHERE file = ?1";
        if skills::is_indexed(path) {
            self.skills = true;
            return Ok(());
        }
        let folder = layout::record_folder(path);
        self.corpus = true;
        self.places |= matches!(folder, Some(Prompt::FOLDER) | None);
        let notes: &[&str] = match folder {
            Some(Prompt::FOLDER) => &[SAID],
            Some(Judgement::FOLDER) => &[JUDGED, CHANGED],
            _ => &[CHANGED],
        };
        for sql in notes {
            db.prepare_cached(sql)?.execute([file])?;
        }
        Ok(())
    }
}

pub fn finish(db: &Connection, work: &Work) -> Result<()> {
    if work.forgets_seen {
        db.execute("DELETE FROM _seen", [])?;
    }
    if work.skills {
        skills::derive(db)?;
    }
    if !work.corpus {
        return Ok(());
    }
    let has_rows = |table: &str| db.prepare(&format!("SELECT 1 FROM temp.{table}"))?.exists([]);
    if has_rows("targets")? {
        db.execute_batch(include_str!("sql/derive_targets.sql"))?;
    }
    if has_rows("said")? {
        fold::fill_gaps(db)?;
        db.execute_batch(include_str!("sql/derive_ids.sql"))?;
        fold::derive(db)?;
    }
    if work.places {
        projects::derive(db)?;
    }
    if has_rows("stale")? {
        db.execute_batch(include_str!("sql/derive_prompts.sql"))?;
        search::add_prompts(db, work.old)?;
    }
    db.execute_batch(include_str!("sql/derive_items.sql"))?;
    search::add_items(db)?;
    links::derive(db)?;
    for table in ["said", "targets", "stale", "rejudged", "stale_items", "moves", "counted"] {
        db.execute(&format!("DELETE FROM temp.{table}"), [])?;
    }
    Ok(())
}
