//! Judging in the background, for a user who has set a daily cap.

use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::capture::Settings;
use crate::capture::state::State;
use crate::clock;
use crate::format::user_config::UserConfig;
use crate::ledger::Ledger;
use crate::model::{Caps, Client};
use crate::ops::corpus::Selection;
use crate::ops::judge::{self, Options, Pause};

/// A backlog would use up each day's cap before anything new was said.
const RECENT_SECONDS: i64 = 3 * 86_400;
const SPENT: &str = "judged-today";

/// The cap is the user's, so this is kept across all their ledgers.
#[derive(Clone, Default, Serialize, Deserialize)]
struct Spent {
    day: String,
    usd: f64,
    tokens: u64,
}

#[derive(Debug, thiserror::Error)]
pub enum JudgeError {
    #[error(transparent)]
    Ledger(#[from] crate::error::Error),
    #[error(transparent)]
    Paused(#[from] Pause),
}

pub fn judge(dir: &Path) -> Result<(), JudgeError> {
    let settings = Settings::load()?;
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

    let mut ledger = Ledger::open(dir)?;
    ledger.set_unattended();
    let caps = Caps { max_cost: usd, max_tokens: tokens };
    let client = Client::new(&UserConfig::load()?.section("model")?, caps).map_err(Pause::from)?;
    let since = Some(clock::now().as_second() - RECENT_SECONDS);
    let selection = Selection { since, newest_first: true, ..Selection::default() };
    let book = |usd: Option<f64>, tokens: u64| {
        let (usd, tokens) = (before.usd + usd.unwrap_or(0.0), before.tokens.saturating_add(tokens));
        user.write(SPENT, &Spent { usd, tokens, ..before.clone() })
    };
    // All that is left is booked first, so that a run which is killed cannot pass the cap.
    let consent = |_: &_, _: &_| book(usd, tokens.unwrap_or(0));
    let options = Options { selection, ..Options::default() };
    let judged = judge::judge(&mut ledger, &options, Ok(&client), consent, |_, _| {});
    book(client.spent().cost_usd, client.spent().tokens())?;
    let judged = judged?.report;
    judged.pause.filter(|_| !judged.capped).map_or(Ok(()), |pause| Err(pause.into()))
}
