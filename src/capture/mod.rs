//! The hooks' queue, and what they remember on this machine.

pub mod fault;
mod spool;
pub mod state;

use jiff::SignedDuration;
use serde::Deserialize;

pub use self::spool::{Request, Spool};
use self::state::State;
use crate::error::Result;
use crate::format::user_config::UserConfig;

/// The worker holds this for as long as it runs.
pub const WORKER_LOCK: &str = "worker.lock";
/// Touched after each capture that succeeds.
pub const LAST: &str = "captured";

/// An orchestrator sets this to `agent` for the conversations that it starts.
pub const ORIGIN_ENV: &str = "HEEDED_ORIGIN";

pub fn is_run_by_an_agent() -> bool {
    std::env::var(ORIGIN_ENV).is_ok_and(|origin| origin.trim().eq_ignore_ascii_case("agent"))
}

/// The `[capture]` table of the user's config.
#[derive(Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// For how many seconds prompts gather into one commit while conversations go on.
    every: u32,
    pub judge_daily_usd: Option<f64>,
    pub judge_daily_tokens: Option<u64>,
    /// Whether each capture is followed by a sync with the ledger's remote.
    pub sync: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self { every: 300, judge_daily_usd: None, judge_daily_tokens: None, sync: false }
    }
}

impl Settings {
    pub fn load() -> Result<Self> {
        UserConfig::load()?.section("capture")
    }

    pub fn every(&self) -> SignedDuration {
        SignedDuration::from_secs(self.every.into())
    }

    pub fn has_cap(&self) -> bool {
        self.judge_daily_usd.is_some() || self.judge_daily_tokens.is_some()
    }

    /// Only a daily cap turns it on, and one of 0 turns it off.
    pub fn judges(&self) -> bool {
        self.has_cap()
            && self.judge_daily_usd.is_none_or(|usd| usd > 0.0)
            && self.judge_daily_tokens != Some(0)
    }
}

pub fn is_running(state: &State) -> Result<bool> {
    Ok(state.try_lock(WORKER_LOCK)?.is_none())
}
