//! Where things stand, without reading a transcript.

use std::path::PathBuf;

use serde::Serialize;

use super::chores::Needs;
use super::corpus::{self, Counts, triage};
use super::health::{self, Finding};
use super::review::sync;
use crate::agents::Agent;
use crate::capture::Settings;
use crate::error::Result;
use crate::index::Index;
use crate::install::Installed;
use crate::ledger::Ledger;

#[derive(Debug, Serialize)]
pub struct Overview {
    pub ledger: PathBuf,
    #[serde(flatten)]
    pub counts: Counts,
    /// The agents that have heeded's hooks.
    pub hooked: Vec<Agent>,
    pub judges_in_background: bool,
    /// A cap of 0 is a choice too.
    #[serde(skip)]
    pub has_cap: bool,
    pub alarms: Vec<Finding>,
    pub needs: Needs,
    pub unpushed: usize,
}

pub fn overview(ledger: &Ledger) -> Result<Overview> {
    let (dir, counts) = (ledger.store().dir(), corpus::counts(ledger.index())?);
    let is_hooked =
        |agent: &Agent| agent.has_hooks() && Installed::find(*agent).is_ok_and(|it| it.captures());
    let settings = Settings::load().unwrap_or_default();
    Ok(Overview {
        ledger: dir.to_owned(),
        hooked: Agent::ALL.into_iter().filter(is_hooked).collect(),
        judges_in_background: settings.judges(),
        has_cap: settings.has_cap(),
        alarms: health::alarms(dir),
        needs: Needs::of(ledger, &counts)?,
        unpushed: sync::unpushed(ledger.store())?,
        counts,
    })
}

/// Whether triage asks about any rule that a later one differs from. It skips a recorded conflict.
pub fn has_pairs_to_triage(index: &Index, counts: &Counts) -> Result<bool> {
    Ok(counts.later_differs > 0 && triage::count_pairs(index)? > 0)
}
