//! What is left of the user's daily cap.

use serde::{Deserialize, Serialize};

use crate::capture::Settings;
use crate::capture::state::State;
use crate::clock;
use crate::error::Result;
use crate::format::user_config::UserConfig;
use crate::model::{Caps, Client, Usage};
use crate::store::disk::FileLock;

const SPENT: &str = "judged-today";

/// The cap is the user's, so this is kept across all their ledgers.
#[derive(Clone, Default, Serialize, Deserialize)]
struct Spent {
    day: String,
    usd: f64,
    tokens: u64,
}

/// Nothing else spends in the background while this exists.
pub struct Allowance {
    user: State,
    before: Spent,
    caps: Caps,
    _alone: FileLock,
}

impl Allowance {
    /// One of `shares` equal parts of what is left today, if anything is.
    pub fn take(settings: &Settings, shares: u32) -> Result<Option<Self>> {
        let user = State::of_user()?;
        let _alone = user.lock("judge.lock")?;
        let day = clock::date(clock::now().as_second());
        let before = user.read::<Spent>(SPENT).filter(|spent| spent.day == day);
        let before = before.unwrap_or(Spent { day, ..Spent::default() });
        let usd = settings.judge_daily_usd.map(|cap| (cap - before.usd) / f64::from(shares));
        let tokens = (settings.judge_daily_tokens)
            .map(|cap| cap.saturating_sub(before.tokens) / u64::from(shares));
        let is_spent = usd.is_some_and(|left| left <= 0.0) || tokens == Some(0);
        let caps = Caps { max_cost: usd, max_tokens: tokens };
        Ok((!is_spent).then_some(Self { user, before, caps, _alone }))
    }

    pub fn client(&self) -> super::Result<Client> {
        Ok(Client::new(&UserConfig::load()?.section("model")?, self.caps)?)
    }

    /// Books all of it before the first call, so that a run which is killed cannot pass the cap.
    pub fn reserve(&self) -> Result<()> {
        self.book(self.caps.max_cost, self.caps.max_tokens.unwrap_or(0))
    }

    pub fn settle(self, used: Usage) -> Result<()> {
        self.book(used.cost_usd, used.tokens())
    }

    fn book(&self, usd: Option<f64>, tokens: u64) -> Result<()> {
        let before = &self.before;
        let (usd, tokens) = (before.usd + usd.unwrap_or(0.0), before.tokens.saturating_add(tokens));
        self.user.write(SPENT, &Spent { usd, tokens, ..before.clone() })
    }
}
