//! A skill together with its record.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::format::frontmatter::Document;
use crate::format::skill;
use crate::record::text::count;
use crate::record::{Observation, Skill, SkillFolder, Tally, Verdict, WinRate};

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
    #[serde(skip_serializing_if = "Option::is_none")]
    pub observed: Option<Observation>,
    #[serde(skip)]
    pub file: Document,
}

#[derive(Deserialize)]
pub(super) struct SkillRow {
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
            observed: None,
            file,
        }
    }

    pub(super) fn from_row(row: SkillRow) -> Option<Self> {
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

    /// What divides an [`Observation`]. None without known errors.
    pub fn covers_errors_since(&self) -> Option<Timestamp> {
        self.skill
            .known_errors
            .iter()
            .filter_map(|known| known.since.or(self.skill.created_at))
            .min()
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
