//! Judging in the background, for a user who has set a daily cap.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::{Settings, worker};
use crate::capture::state::State;
use crate::clock;
use crate::error::{At, Error, Result};
use crate::model::Usage;

const SPENT: &str = "judged-today";

/// The cap is the user's, so this is kept across all their ledgers.
#[derive(Clone, Default, Serialize, Deserialize)]
struct Spent {
    day: String,
    usd: f64,
    tokens: u64,
}

#[derive(Deserialize)]
struct Report {
    usage: Usage,
    #[serde(default)]
    capped: bool,
}

pub fn judge(dir: &Path, state: &State, settings: &Settings) -> Result<()> {
    if !settings.judges() {
        return Ok(());
    }
    let user = State::of_user()?;
    let _alone = user.lock("judge.lock")?;
    let day = clock::date(clock::now().as_second());
    let before = user.read::<Spent>(SPENT).filter(|spent| spent.day == day);
    let before = before.unwrap_or(Spent { day, ..Spent::default() });
    let usd = settings.judge_daily_usd.map(|cap| cap - before.usd);
    let tokens = settings.judge_daily_tokens.map(|cap| cap.saturating_sub(before.tokens));
    if usd.is_some_and(|left| left <= 0.0) || tokens == Some(0) {
        return Ok(());
    }

    // Only recent prompts: a backlog would use up each day's cap before anything new was said.
    let mut command = worker::heeded(dir, state)?;
    command.args(["judge", "--json", "--yes", "--newest-first", "--since", "3d"]);
    command.args(usd.map(|left| format!("--max-cost={left}")));
    command.args(tokens.map(|left| format!("--max-tokens={left}")));
    let plus = |usd: f64, tokens: u64| Spent {
        usd: before.usd + usd,
        tokens: before.tokens.saturating_add(tokens),
        ..before.clone()
    };
    // All that is left is booked first, so that a run which dies without a report cannot pass the cap.
    user.write(SPENT, &plus(usd.unwrap_or(0.0), tokens.unwrap_or(0)))?;
    let output = command.output().at(command.get_program())?;
    let report = serde_json::from_slice::<Report>(&output.stdout).ok();
    let was_refused = report.is_none() && matches!(output.status.code(), Some(1 | 2));
    let used = report.as_ref().map(|report| report.usage).or(was_refused.then(Usage::default));
    if let Some(used) = used {
        user.write(SPENT, &plus(used.cost_usd.unwrap_or(0.0), used.tokens()))?;
    }
    if output.status.success() || report.is_some_and(|report| report.capped) {
        return Ok(());
    }
    let said = String::from_utf8_lossy(&output.stderr);
    let reason = said.lines().rev().find_map(|line| line.strip_prefix("error: "));
    Err(Error::Invalid(reason.map_or_else(|| output.status.to_string(), String::from)))
}
