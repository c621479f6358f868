//! Reads of skills and the librarian's runs.

mod entry;
mod sayings;

pub use entry::Entry;
pub use sayings::{Saying, repeated_corrections, sayings};

use crate::error::{Error, Result};
use crate::index::Index;
use crate::index::search::{all_of, any_of};
use crate::index::skills::phrase;
use crate::record::{ItemId, Observation, PromptId, RecordId, Ruling, Run, SkillEvent, SkillName};

const SKILLS: &str =
    "SELECT s.*, f.text FROM skills s JOIN _skill_files f USING (name, quarantined)";

/// Every skill, quarantined or not, by name.
pub fn all(index: &Index) -> Result<Vec<Entry>> {
    entries(index, &format!("{SKILLS} ORDER BY name"), ())
}

pub fn named(index: &Index, name: &str) -> Result<Option<Entry>> {
    Ok(entries(index, &format!("{SKILLS} WHERE name = ?1"), [name])?.pop())
}

pub fn names(index: &Index) -> Result<Vec<SkillName>> {
    index.rows("SELECT name FROM skills", ())
}

/// Live skills that have all of `words`, or failing that any of them, best match first.
pub fn search(index: &Index, words: &str, except: &str, limit: usize) -> Result<Vec<Entry>> {
    let sql = format!(
        "{SKILLS} JOIN _skill_words ON _skill_words.rowid = f.file
         WHERE _skill_words MATCH ?1 AND s.name != ?2
         ORDER BY bm25(_skill_words, 8.0, 4.0, 1.0), s.name LIMIT ?3"
    );
    for query in [all_of(words), any_of(words.split_whitespace())].into_iter().flatten() {
        let found = entries(index, &sql, (query, except, limit))?;
        if !found.is_empty() {
            return Ok(found);
        }
    }
    Ok(Vec::new())
}

/// The live skills with a trigger in `text`, those with the most first.
pub fn triggered(index: &Index, text: &str) -> Result<Vec<Entry>> {
    if index.count("SELECT count(*) FROM (SELECT 1 FROM _skill_triggers LIMIT 1)", ())? == 0 {
        return Ok(Vec::new());
    }
    let sql = format!(
        "{SKILLS} JOIN (SELECT file, total(length(terms)) AS matched FROM _skill_triggers
                        WHERE instr(?1, terms) GROUP BY file) t ON t.file = f.file
         ORDER BY t.matched DESC, s.name"
    );
    entries(index, &sql, [phrase(text)])
}

/// The live skills that have known errors.
pub fn with_errors(index: &Index) -> Result<Vec<Entry>> {
    entries(index, &format!("{SKILLS} WHERE f.knows_errors AND NOT quarantined ORDER BY name"), ())
}

fn entries(index: &Index, sql: &str, params: impl serde::Serialize) -> Result<Vec<Entry>> {
    let entries = index.rows(sql, params)?.into_iter().filter_map(Entry::from_row);
    entries.map(|entry| Ok(Entry { observed: observed(index, &entry)?, ..entry })).collect()
}

fn observed(index: &Index, entry: &Entry) -> Result<Option<Observation>> {
    let sql = "SELECT sum(event = 'met_error' AND ts < ?2) AS met_before,
                      sum(event = 'ran_program' AND ts < ?2) AS ran_before,
                      sum(event = 'met_error' AND ts >= ?2) AS met_after,
                      sum(event = 'ran_program' AND ts >= ?2) AS ran_after
        FROM skill_events WHERE skill_name = ?1 AND event IN ('met_error', 'ran_program') GROUP BY skill_name";
    let since = entry.covers_errors_since();
    since.map_or(Ok(None), |since| index.row(sql, (&entry.skill.name, since.as_second())))
}

/// The ids of the candidates whose commit was undone.
pub fn undone_candidates(index: &Index) -> Result<Vec<String>> {
    index.rows("SELECT id FROM _gone WHERE id GLOB 'cd-*'", ())
}

/// Whether the event is committed, or was and has been undone.
pub fn has_event(index: &Index, id: &RecordId) -> Result<bool> {
    let sql = "SELECT count(*) FROM (SELECT id FROM skill_events WHERE id = ?1 UNION SELECT id FROM _gone WHERE id = ?1)";
    Ok(index.count(sql, [id])? > 0)
}

/// The outcomes and costs of trials.
pub fn trial_events(index: &Index) -> Result<Vec<SkillEvent>> {
    let sql =
        "SELECT id, skill_name, event, value, strftime('%Y-%m-%dT%H:%M:%SZ', ts, 'unixepoch') AS ts
        FROM skill_events WHERE event IN ('win', 'loss', 'tie', 'cost_saved', 'cost_burned') ORDER BY id";
    index.rows(sql, ())
}

/// Oldest first.
pub fn runs(index: &Index) -> Result<Vec<Run>> {
    records(index, "run")
}

pub fn rulings(index: &Index) -> Result<Vec<Ruling>> {
    records(index, "ruling")
}

fn records<T: serde::de::DeserializeOwned>(index: &Index, kind: &str) -> Result<Vec<T>> {
    let sql =
        "SELECT min(record) FROM _runs WHERE kind = ?1 GROUP BY id ORDER BY min(seq), min(at), id";
    let parse =
        |json: String| serde_json::from_str(&json).map_err(|error| Error::Sql(error.to_string()));
    index.rows(sql, [kind])?.into_iter().map(parse).collect()
}

/// The path of the file that records a run.
pub fn file_of_run(index: &Index, id: &str) -> Result<Option<String>> {
    index.row("SELECT path FROM _runs JOIN _files ON n = file WHERE id = ?1", [id])
}

/// A conversation's prompts in order, for the sample ledger.
pub fn prompts_of(index: &Index, session: &str) -> Result<Vec<PromptId>> {
    index.rows("SELECT id FROM prompts WHERE session = ?1 ORDER BY turn", [session])
}

/// The item that makes a setting such as `preview=live`, for the sample ledger.
pub fn item_that_sets(index: &Index, setting: &str) -> Result<Option<ItemId>> {
    index.row("SELECT id FROM items WHERE resolved_to = ?1", [setting])
}
