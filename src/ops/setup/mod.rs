//! From nothing to judged, audited and installed. Each step leaves alone what is done already, so
//! a setup that was stopped is simply run again.

mod findings;
mod first_look;
mod judging;
mod offers;

use serde::Serialize;

pub use findings::Findings;
pub use first_look::{FirstLook, Sentence};
pub use offers::{DailyCap, Hooks};

use super::audit::{self, Audit};
use super::digest::{self, Since};
use super::judge::{Estimate, Judged};
use super::{capture, corpus, import, overview};
use crate::agents::Agent;
use crate::error::Error;
use crate::ledger::{Ledger, Written};
use crate::model::{self, Caps, Client};

pub struct Options {
    /// The user's `[model]`, under the flags that were given.
    pub model: model::Settings,
    /// For this run.
    pub caps: Caps,
    /// What to offer in place of the usual daily cap.
    pub daily_usd: Option<f64>,
}

pub enum Step<'a> {
    Found(&'a [Agent]),
    Imported(&'a import::Report),
    Looked(&'a FirstLook, &'a import::Report),
    NoModel(&'a model::Error),
    Judged(&'a Judged),
    Audited(&'a Audit),
    Findings(&'a Findings),
    Hooked(&'a Hooks),
    Capped(DailyCap),
}

pub enum Question<'a> {
    Send(&'a Client, &'a Estimate),
    Hooks(&'a [Agent]),
    DailyCap(&'a Client, DailyCap),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Work {
    Import,
    Judge,
    Audit,
}

/// Whoever hears of each step as it ends, and answers for the person.
pub trait Guide: Sync {
    type Error: From<Error>;

    fn tell(&self, step: Step) -> Result<(), Self::Error>;
    fn ask(&self, question: Question) -> Result<bool, Self::Error>;
    fn progress(&self, work: Work, done: u64, of: u64);
}

#[derive(Default, Serialize)]
pub struct Setup {
    pub agents: Vec<Agent>,
    pub import: import::Report,
    pub first_look: FirstLook,
    /// None if nothing was sent.
    pub judge: Option<Judged>,
    pub audit: Audit,
    pub findings: Findings,
    pub hooks: Vec<Hooks>,
    /// Whether a daily cap above 0 is set, by this run or an earlier one.
    pub judges_in_background: bool,
    #[serde(skip)]
    pub has_pairs_to_triage: bool,
    #[serde(skip)]
    pub no_model: Option<model::Error>,
}

pub fn setup<G: Guide>(
    ledger: &mut Ledger,
    options: &Options,
    guide: &G,
) -> Result<Written<Setup>, G::Error> {
    let mut total = Written::nothing(false, ());
    let agents = offers::agents();
    guide.tell(Step::Found(&agents))?;

    capture::mark_machines(ledger)?;
    let progress = |done, of| guide.progress(Work::Import, done, of);
    let (paths, progress) = (import::usual_folders(), Some(&progress as _));
    let from =
        import::Options { paths, progress, finds_instructions: true, ..import::Options::default() };
    let import = total.absorb(import::import(ledger, &from)?);
    guide.tell(Step::Imported(&import))?;
    total.absorb(corpus::drop_noise(ledger, None)?);
    let first_look = first_look::take(ledger.index())?;
    guide.tell(Step::Looked(&first_look, &import))?;

    let client = Client::new(&options.model, options.caps);
    let (mut judge, mut was_refused) = (None, false);
    match &client {
        Ok(client) => match judging::agree(ledger, client, guide)? {
            judging::Answer::Yes(estimate) => {
                let judged = judging::judge(ledger, client, &estimate, guide)?;
                guide.tell(Step::Judged(judge.insert(total.absorb(judged))))?;
            }
            judging::Answer::No => was_refused = true,
            judging::Answer::NothingToSend => {}
        },
        Err(error) => guide.tell(Step::NoModel(error))?,
    }
    let progress = |done, of| guide.progress(Work::Audit, done, of);
    let audit = total.absorb(audit::audit(ledger, &[], &progress)?);
    guide.tell(Step::Audited(&audit))?;
    let findings = findings::gather(ledger)?;
    guide.tell(Step::Findings(&findings))?;
    // The first digest should be news, and not the whole history again.
    let is_first = judge.is_some() && !Since::unread(ledger).is_marked;
    if let Some(head) = ledger.snapshot().commit.filter(|_| is_first) {
        digest::mark_read(ledger, &head.to_string())?;
    }

    let hooks = offers::hooks(ledger.store().dir(), &agents, guide)?;
    // A model that was refused, or has just failed, is not one to leave running.
    let has_failed = judge.as_ref().is_some_and(|it| it.pause.is_some() && !it.capped);
    let is_hooked = hooks.iter().any(|hooks| hooks.installed);
    if let Some(client) = client.as_ref().ok().filter(|_| is_hooked && !was_refused && !has_failed)
    {
        offers::daily_cap(client, options, guide)?;
    }
    Ok(total.with(Setup {
        judges_in_background: crate::capture::Settings::load()?.judges(),
        has_pairs_to_triage: overview::has_pairs_to_triage(ledger.index(), &findings.counts)?,
        no_model: client.err(),
        agents,
        import,
        first_look,
        judge,
        audit,
        findings,
        hooks,
    }))
}
