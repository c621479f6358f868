//! Derives the public tables from the records, for what one catch-up touched.

use rusqlite::Connection;

use super::{doubts, fold, links, projects, rules, search, skills};
use crate::error::Result;
use crate::format::layout;
use crate::record::{Judgement, Prompt, Record};

/// Which steps have anything to do. The ids that they work on are in the tables of `work.sql`.
#[derive(Default)]
pub struct Work {
    places: bool,
    mailmap: bool,
    corpus: bool,
    skills: bool,
    pub forgets_seen: bool,
    /// It will be taken back, and nobody searches it meanwhile.
    is_supposed: bool,
    /// The highest number of any record before this catch-up.
    old: i64,
    added: i64,
}

pub fn begin(db: &Connection, is_supposed: bool) -> Result<Work> {
    db.execute_batch(include_str!("sql/work.sql"))?;
    let old = db.query_row("SELECT n FROM temp.start", [], |row| row.get(0))?;
    Ok(Work { old, is_supposed, ..Work::default() })
}

impl Work {
    /// A number for a new record. Until the end, derived rows still use those of removed ones.
    pub fn next_number(&mut self) -> i64 {
        self.added += 1;
        self.old + self.added
    }

    /// Notes what the records of `file` point at, after they come or before they go. Prompts are
    /// noted by whoever adds or removes them.
    pub fn touch(&mut self, db: &Connection, file: i64, path: &str) -> Result<()> {
        const JUDGED: &str =
            "INSERT OR IGNORE INTO temp.rejudged SELECT prompt FROM _judgements WHERE file = ?1";
        const CLOSED: &str = "INSERT OR IGNORE INTO temp.rejudged
            SELECT i.prompt_id FROM _closings c CROSS JOIN items i ON i.id = c.item WHERE c.file = ?1";
        const CHANGED: &str =
            "INSERT OR IGNORE INTO temp.targets SELECT target, kind FROM _changes WHERE file = ?1";
        if skills::is_indexed(path) {
            self.skills = true;
            return Ok(());
        }
        let folder = layout::record_folder(path);
        self.corpus = true;
        self.mailmap |= path == layout::MAILMAP;
        self.places |= matches!(folder, Some(Prompt::FOLDER) | None);
        let notes: &[&str] = match folder {
            Some(Prompt::FOLDER) => &[],
            Some(Judgement::FOLDER) => &[JUDGED, CLOSED, CHANGED],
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
        db.execute_batch("DELETE FROM _seen; DELETE FROM _audited")?;
    }
    if work.skills {
        skills::derive(db)?;
    }
    if work.corpus {
        corpus(db, work)?;
    }
    let tables = [
        "start",
        "said",
        "targets",
        "stale",
        "rejudged",
        "judged",
        "stale_items",
        "moves",
        "counted",
        "forgotten",
        "meanings",
    ];
    Ok(db.execute_batch(&tables.map(|table| format!("DELETE FROM temp.{table};")).concat())?)
}

/// A step with nothing to do is skipped, since a small commit's time goes into preparing SQL.
fn corpus(db: &Connection, work: &Work) -> Result<()> {
    let has_rows = |table: &str| db.prepare(&format!("SELECT 1 FROM temp.{table}"))?.exists([]);
    let run_for = |table, sql| if has_rows(table)? { db.execute_batch(sql) } else { Ok(()) };
    run_for("targets", include_str!("sql/derive_targets.sql"))?;
    let has_prompts = has_rows("touched")?;
    if has_prompts {
        fold::fill_gaps(db)?;
        run_for("said", include_str!("sql/derive_ids.sql"))?;
        fold::derive(db)?;
    }
    if work.places {
        projects::derive(db)?;
    }
    if work.mailmap {
        db.execute(
            "INSERT OR IGNORE INTO temp.stale SELECT id FROM prompts WHERE speaker IS NOT NULL",
            [],
        )?;
    }
    if has_prompts || has_rows("stale")? {
        db.execute_batch(include_str!("sql/derive_prompts.sql"))?;
        run_for("stale", include_str!("sql/derive_speakers.sql"))?;
        search::add_prompts(db, work.old)?;
    }
    db.execute_batch(include_str!("sql/derive_rejudged.sql"))?;
    run_for("judged", include_str!("sql/forget_items.sql"))?;
    db.execute_batch(include_str!("sql/derive_items.sql"))?;
    if db.prepare("SELECT 1 FROM _closings")?.exists([])? {
        db.execute_batch(include_str!("sql/derive_closings.sql"))?;
    }
    run_for("stale_items", include_str!("sql/derive_decisions.sql"))?;
    let has_statements =
        db.prepare("SELECT 1 FROM prompts WHERE source = 'instructions'")?.exists([])?;
    if has_statements {
        db.execute_batch(include_str!("sql/derive_statements.sql"))?;
    }
    rules::derive(db)?;
    db.execute_batch(include_str!("sql/derive_lists.sql"))?;
    if has_statements {
        // No model is paid to read a statement that is gone.
        db.execute("DELETE FROM _queue WHERE prompt_id IN (SELECT prompt_id FROM _vanished)", [])?;
    }
    doubts::derive(db)?;
    if !work.is_supposed {
        search::renew_items(db)?;
    }
    links::derive(db)?;
    rules::rank(db)
}
