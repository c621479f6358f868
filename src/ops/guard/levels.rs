//! The levels that the person set, with what they accepted for each. They are kept beside the
//! user's config, so that nothing which is committed to a ledger can raise or widen a guard.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::error::{At, Result};
use crate::format::{Diagnostic, layout, text, user_config};
use crate::index::query::patterns::CheckedRule;
use crate::ledger::Ledger;
use crate::record::{ItemId, Pattern, Scope, words};
use crate::store::disk::{self, FileLock};

words!(
    #[derive(Default)]
    Level {
        Off = "off",
        #[default]
        Watch = "watch",
        Remind = "remind",
        Ask = "ask",
        Deny = "deny",
    }
);

impl Level {
    pub fn stops(self) -> bool {
        self > Self::Watch
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Accepted {
    /// The rule's sayings at the time. The guard lasts as long as one of them.
    pub items: Vec<ItemId>,
    pub level: Level,
    pub since: i64,
    pub reach: Reach,
    pub patterns: Vec<Pattern>,
}

/// Where a rule binds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Reach {
    pub scope: Scope,
    pub project: Option<String>,
    /// The project's alias in `heeded.toml`, which can draw more folders into it.
    pub alias: Option<String>,
}

impl Reach {
    pub fn of(ledger: &Ledger, rule: &CheckedRule) -> Result<Self> {
        let project = rule.project();
        let alias = project.map(|project| alias(ledger, project)).transpose()?.flatten();
        Ok(Self { scope: rule.scope(), project: project.map(str::to_owned), alias })
    }

    pub fn includes(&self, ledger: &Ledger, project: Option<&str>) -> Result<bool> {
        Ok(match project {
            _ if self.scope == Scope::Global => true,
            Some(name) => self.project.as_deref() == project && self.alias == alias(ledger, name)?,
            None => self.project.is_none(),
        })
    }
}

fn alias(ledger: &Ledger, project: &str) -> Result<Option<String>> {
    let bytes = ledger.read(layout::CONFIG)?.unwrap_or_default();
    let config: Option<toml::Table> = text::decode(&bytes).ok().and_then(|text| text.parse().ok());
    let globs = config.as_ref().and_then(|it| it.get("projects")?.get("aliases")?.get(project));
    Ok(globs.map(ToString::to_string))
}

/// One file serves every ledger, so a guard survives moving or cloning its own.
#[derive(Debug, Default)]
pub struct Levels(pub(super) Vec<Accepted>);

impl Levels {
    pub fn load() -> Result<Self> {
        let path = Self::path()?;
        let Some(bytes) = disk::if_present(std::fs::read(&path)).at(&path)? else {
            return Ok(Self::default());
        };
        let fault = |error: serde_json::Error| Diagnostic::new(error.line(), error.to_string());
        serde_json::from_str(&text::decode(&bytes).at(&path)?).map(Self).map_err(fault).at(&path)
    }

    fn path() -> Result<PathBuf> {
        Ok(user_config::folder()?.join("guards.json"))
    }

    pub fn level(&self, rule: &CheckedRule) -> Level {
        self.accepted(rule).map_or(Level::Watch, |accepted| accepted.level)
    }

    pub(super) fn accepted(&self, rule: &CheckedRule) -> Option<&Accepted> {
        self.0.iter().rev().find(|accepted| accepted.is_of(rule))
    }

    /// Replaces what was accepted for `rule`.
    pub(super) fn save(rule: &CheckedRule, mut new: Accepted) -> Result<()> {
        let path = Self::path()?;
        let _lock = FileLock::wait(&path.with_extension("lock")).at(&path)?;
        let mut levels = Self::load()?;
        if let Some(old) = levels.accepted(rule).filter(|old| old.level == new.level) {
            new.since = old.since;
        }
        levels.0.retain(|old| !old.items.iter().any(|id| rule.ids().contains(&id)));
        levels.0.extend((new.level != Level::Watch).then_some(new));
        let lines: Vec<_> = levels.0.iter().map(|one| serde_json::json!(one).to_string()).collect();
        disk::replace(&path, format!("[\n{}\n]\n", lines.join(",\n")).as_bytes()).at(&path)
    }
}

impl Accepted {
    /// A rule that was retracted and then said again starts unguarded.
    fn is_of(&self, rule: &CheckedRule) -> bool {
        let ended = rule.main().ended;
        rule.sayings.iter().any(|one| one.ended == ended && self.items.contains(&one.id))
    }
}
