//! What became of a skill in use. Every counter is computed from these.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{Record, RecordId, SkillName, words};

words!(EventKind {
    Hydrated = "hydrated",
    ReadMiss = "read_miss",
    Win = "win",
    Loss = "loss",
    Tie = "tie",
    CostSaved = "cost_saved",
    CostBurned = "cost_burned",
    RanProgram = "ran_program",
    MetError = "met_error",
});

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SkillEvent {
    pub id: RecordId,
    pub ts: Timestamp,
    pub skill_name: SkillName,
    pub event: EventKind,
    /// US dollars, for the two events of cost.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub value: Option<f64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub run_id: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub wave: Option<u32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub notes: Option<String>,
}

impl SkillEvent {
    pub fn new(id: RecordId, skill_name: SkillName, event: EventKind, ts: Timestamp) -> Self {
        Self { id, ts, skill_name, event, value: None, run_id: None, wave: None, notes: None }
    }
}

impl Record for SkillEvent {
    const FOLDER: &'static str = "events";
    const HEADER: &'static str = "Uses of skills and outcomes of trials.";
}
