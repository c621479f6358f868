//! Skills together with their records.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{ab, uses};
use crate::error::{Error, Result};
use crate::format::frontmatter::Document;
use crate::format::skill;
use crate::index::search::{all_of, any_of};
use crate::ledger::Ledger;
use crate::record::text::count;
use crate::record::{EventKind, Skill, SkillFolder, SkillName, Tally, Verdict, WinRate};

#[derive(Clone, Debug, Serialize)]
pub struct Entry {
    #[serde(flatten)]
    pub skill: Skill,
    pub quarantined: bool,
    pub uses: u32,
    pub last_used_at: Option<Timestamp>,
    #[serde(flatten)]
    pub tally: Tally,
    pub win_rate: Option<WinRate>,
    pub verdict: Verdict,
    pub cost_saved_usd: f64,
    #[serde(skip)]
    pub file: Document,
}

const SELECT: &str =
    "SELECT s.*, f.text FROM skills s JOIN _skill_files f USING (name, quarantined)";

#[derive(Deserialize)]
struct SkillRow {
    name: String,
    text: String,
    quarantined: bool,
    uses: u32,
    wins: u32,
    losses: u32,
    ties: u32,
    last_used_at: Option<i64>,
    cost_saved_usd: f64,
}

impl Entry {
    /// A live skill with no record yet.
    pub fn new(skill: Skill, file: Document) -> Self {
        Self {
            skill,
            quarantined: false,
            uses: 0,
            last_used_at: None,
            tally: Tally::default(),
            win_rate: None,
            verdict: Verdict::TooFew,
            cost_saved_usd: 0.0,
            file,
        }
    }

    fn from_row(row: SkillRow) -> Option<Self> {
        let (skill, file) = skill::decode(&row.name, row.text.as_bytes()).ok()?;
        let tally = Tally { wins: row.wins, losses: row.losses, ties: row.ties };
        Some(Self {
            quarantined: row.quarantined,
            uses: row.uses,
            last_used_at: row.last_used_at.and_then(|at| Timestamp::from_second(at).ok()),
            tally,
            win_rate: tally.win_rate(),
            verdict: tally.verdict(),
            cost_saved_usd: row.cost_saved_usd,
            ..Self::new(skill, file)
        })
    }

    pub fn folder(&self) -> SkillFolder {
        match self.quarantined {
            true => SkillFolder::Quarantine,
            false => SkillFolder::Canon,
        }
    }

    pub fn path(&self) -> String {
        self.folder().file(&self.skill.name)
    }

    pub fn is_imported(&self) -> bool {
        self.skill.source == Skill::IMPORTED
    }

    /// Why the librarian may not change it.
    pub fn protection(&self) -> Option<&'static str> {
        (self.skill.pinned.then_some("it is pinned"))
            .or(self.is_imported().then_some("it was imported"))
    }

    /// Its numbers in a few words.
    pub fn evidence(&self) -> String {
        match self.tally.trials() {
            0 => format!("{}, no trials", count(self.uses, "use")),
            _ => format!("{}; {}", count(self.uses, "use"), self.tally),
        }
    }
}

/// Every skill, quarantined or not, with the best record first.
pub fn entries(ledger: &Ledger) -> Result<Vec<Entry>> {
    let mut entries = visible(ledger.index().rows(&format!("{SELECT} ORDER BY name"), ())?);
    entries.sort_by(|a, b| {
        let ties = |entry: &Entry| (entry.uses, entry.last_used_at, entry.skill.created_at);
        (a.quarantined.cmp(&b.quarantined))
            .then(b.tally.score().total_cmp(&a.tally.score()))
            .then(ties(b).cmp(&ties(a)))
    });
    Ok(entries)
}

/// The skill of that name, quarantined or not.
pub fn entry(ledger: &Ledger, name: &str) -> Result<Entry> {
    let row =
        ledger.index().rows(&format!("{SELECT} WHERE name = ?1"), [name.trim().to_lowercase()])?;
    (visible(row).pop()).ok_or_else(|| Error::UnknownSkill(name.to_owned()))
}

pub fn live(ledger: &Ledger, name: &str) -> Result<Entry> {
    let entry = entry(ledger, name)?;
    match entry.quarantined {
        true => Err(Error::Quarantined(entry.skill.name.to_string())),
        false => Ok(entry),
    }
}

/// A live skill for an agent to use. The use, or the miss, is noted with no commit and no lock.
pub fn read(ledger: &Ledger, name: &str) -> Result<Entry> {
    let found = live(ledger, name);
    let event = match &found {
        Ok(_) => EventKind::Hydrated,
        Err(Error::UnknownSkill(_) | Error::Quarantined(_)) => EventKind::ReadMiss,
        Err(_) => return found,
    };
    if let Some(name) = SkillName::nearest(name) {
        uses::observe(ledger, name, event);
    }
    found
}

/// Live skills that have all of `words`, or failing that any of them, best match first.
pub fn search(ledger: &Ledger, words: &str, limit: usize) -> Result<Vec<Entry>> {
    let sql = format!(
        "{SELECT} JOIN _skill_words ON _skill_words.rowid = f.file WHERE _skill_words MATCH ?1
         ORDER BY bm25(_skill_words, 8.0, 4.0, 1.0), s.name LIMIT ?2"
    );
    for query in [all_of(words), any_of(words.split_whitespace())].into_iter().flatten() {
        let found = visible(ledger.index().rows(&sql, (query, limit))?);
        if !found.is_empty() {
            return Ok(found);
        }
    }
    Ok(Vec::new())
}

/// An agent in the arm of a trial that is without a skill must not find it here either.
fn visible(rows: Vec<SkillRow>) -> Vec<Entry> {
    let withheld = std::env::var(ab::WITHHELD_ENV).unwrap_or_default();
    let rows = rows.into_iter().filter(|row| row.name != withheld);
    rows.filter_map(Entry::from_row).collect()
}
