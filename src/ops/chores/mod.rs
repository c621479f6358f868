//! What follows each capture, so that the person has nothing to remember.

mod allowance;
mod needs;

use std::path::Path;

pub use needs::{Needs, forget_needs, take_needs};

use self::allowance::Allowance;
use super::corpus::Selection;
use super::judge::{self, Pause};
use super::librarian::{self, Plan, Supervisor};
use super::review::{self, sync};
use super::{audit, import};
use crate::capture::Settings;
use crate::capture::fault::Stage;
use crate::capture::state::State;
use crate::clock;
use crate::error::Error;
use crate::ledger::Ledger;
use crate::model::{self, Client};
use crate::record::Run;

/// A backlog would use up each day's cap before anything new was said.
const RECENT_SECONDS: i64 = 3 * 86_400;
/// The day of the librarian's last night.
const NIGHT: &str = "night";

#[derive(Debug, thiserror::Error)]
pub enum ChoreError {
    #[error(transparent)]
    Ledger(#[from] Error),
    #[error(transparent)]
    Model(#[from] model::Error),
    #[error(transparent)]
    Paused(#[from] Pause),
    #[error(transparent)]
    Sync(#[from] review::Error),
    #[error("a call failed: {0}")]
    Call(String),
    #[error("the first push to an address is yours to make")]
    FirstPush,
}

pub type Result<T = ()> = std::result::Result<T, ChoreError>;

/// One that fails is kept for `status`, and does not hold up the next.
pub fn run(dir: &Path, state: &State) {
    // `status` names a mistake in the config.
    let settings = Settings::load().unwrap_or_default();
    if settings.judges() {
        let judged = judge(dir, &settings);
        Stage::Judge.note(state, &judged);
        let today = clock::date(clock::now().as_second());
        let night = state.try_lock("night.lock").ok().flatten();
        let night = night.filter(|_| state.read(NIGHT).as_ref() != Some(&today));
        // A capture audits only its own transcripts, and only against the rules of that moment.
        if night.is_some() || judged.is_ok_and(|items| items > 0) {
            let audited = open(dir).and_then(|mut it| Ok(audit::audit(&mut it, &[], &|_, _| {})?));
            Stage::Audit.note(state, &audited);
        }
        if night.is_some() && state.write(NIGHT, &today).is_ok() {
            Stage::Librarian.note(state, &keep_skills(dir, &settings));
        }
    }
    // A remote that hangs must not gather a queue of syncs.
    if let (true, Ok(Some(_alone))) = (settings.sync, state.try_lock("sync.lock")) {
        Stage::Sync.note(state, &share(dir));
    }
    // Without this the digest still has it all.
    _ = open(dir).and_then(|ledger| Ok(needs::leave(&ledger, state)?));
}

fn open(dir: &Path) -> Result<Ledger> {
    let mut ledger = Ledger::open(dir)?;
    ledger.set_unattended();
    Ok(ledger)
}

/// Returns how many items it found.
fn judge(dir: &Path, settings: &Settings) -> Result<usize> {
    let Some(allowance) = Allowance::take(settings, 1)? else { return Ok(0) };
    let (mut ledger, client) = (open(dir)?, allowance.client()?);
    let since = Some(clock::now().as_second() - RECENT_SECONDS);
    let selection = Selection { since, newest_first: true, ..Selection::default() };
    let options = judge::Options { selection, ..judge::Options::default() };
    let consent = |_: &_, _: &_| allowance.reserve();
    let judged = judge::judge(&mut ledger, &options, Ok(&client), consent, |_, _| {});
    allowance.settle(client.spent())?;
    let judged = judged?.report;
    judged.pause.filter(|_| !judged.capped).map_or(Ok(judged.items), |pause| Err(pause.into()))
}

/// The librarian may have half of what is left, since the rest of the day's prompts come first.
fn keep_skills(dir: &Path, settings: &Settings) -> Result {
    let Some(mut allowance) = Allowance::take(settings, 2)? else { return Ok(()) };
    let options = librarian::Options { wave: 1, ..librarian::Options::default() };
    let night =
        librarian::night(&mut open(dir)?, &import::usual_folders(), options, &mut allowance);
    let mut decided = night?.report.decided;
    allowance.settle(decided.usage)?;
    match (decided.stopped, decided.failures.pop()) {
        (Some(model::Error::Cap(_)), _) | (None, None) => Ok(()),
        (Some(error), _) => Err(error.into()),
        (None, Some(why)) => Err(ChoreError::Call(why)),
    }
}

impl Supervisor for Allowance {
    type Error = ChoreError;

    fn model(&mut self) -> Result<Client> {
        self.client()
    }

    fn agree(&mut self, _: &Client, _: &Plan) -> Result {
        Ok(self.reserve()?)
    }

    fn committed(&mut self, _: &Run) -> Result {
        Ok(())
    }
}

fn share(dir: &Path) -> Result {
    let synced = sync::sync(&mut open(dir)?, None, &mut |_| false)?;
    if synced.report.held_back { Err(ChoreError::FirstPush) } else { Ok(()) }
}
