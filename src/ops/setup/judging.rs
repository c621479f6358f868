//! Asks once for the whole history, and judges its newest part first.

use super::{Guide, Question, Work};
use crate::error::{Error, Result};
use crate::ledger::{Ledger, Written};
use crate::model::{Client, Usage};
use crate::ops::corpus::{self, Selection};
use crate::ops::judge::{self, Estimate, Judged, Options};

/// How many of the newest prompts go first.
const RECENT: usize = 250;

pub enum Answer {
    Yes(Estimate),
    No,
    NothingToSend,
}

pub fn agree<G: Guide>(
    ledger: &mut Ledger,
    client: &Client,
    guide: &G,
) -> Result<Answer, G::Error> {
    let mut found = None;
    let note = |_: &_, estimate: &Estimate| {
        found = Some(Estimate { ..*estimate });
        Ok::<_, Error>(())
    };
    ledger.set_dry_run(true);
    let tried = judge::judge(ledger, &Options::default(), Ok(client), note, |_, _| {});
    ledger.set_dry_run(false);
    Ok(match (tried?.report.recovered, found) {
        (0, None) => Answer::NothingToSend,
        // An interrupted run has paid for all that is left.
        (_, None) => Answer::Yes(Estimate { prompts: 0, calls: 0, usage: Usage::default() }),
        (_, Some(estimate)) if guide.ask(Question::Send(client, &estimate))? => {
            Answer::Yes(estimate)
        }
        _ => Answer::No,
    })
}

pub fn judge(
    ledger: &mut Ledger,
    client: &Client,
    estimate: &Estimate,
    guide: &impl Guide,
) -> Result<Written<Judged>> {
    let mut total = Written::nothing(false, Judged::default());
    for selection in stretches(ledger, client, estimate)? {
        let before = total.report.judged;
        let progress =
            |done, _| guide.progress(Work::Judge, (before + done) as u64, estimate.prompts as u64);
        let options = Options { selection, ..Options::default() };
        let agreed = |_: &_, _: &_| Ok::<_, Error>(());
        let mut part = total.absorb(judge::judge(ledger, &options, Ok(client), agreed, progress)?);
        let earlier = &mut total.report;
        (part.judged, part.items) = (part.judged + earlier.judged, part.items + earlier.items);
        (part.calls, part.closed) = (part.calls + earlier.calls, part.closed + earlier.closed);
        (part.commits, part.recovered) =
            (part.commits + earlier.commits, part.recovered + earlier.recovered);
        part.set_aside.append(&mut earlier.set_aside);
        (part.queued, part.estimate, part.usage) =
            (estimate.prompts, estimate.usage, client.spent());
        part.remaining =
            (part.queued + part.recovered).saturating_sub(part.judged + part.set_aside.len());
        total.report = part;
        if total.report.pause.is_some() {
            break;
        }
    }
    Ok(total)
}

/// A judge sees that work was finished only if it reads in time order. So the recent stretch and
/// then the rest are each read that way, unless a cap will end the run early.
fn stretches(ledger: &Ledger, client: &Client, estimate: &Estimate) -> Result<Vec<Selection>> {
    let newest = Selection { newest_first: true, ..Selection::default() };
    if !client.affords(estimate.usage) {
        return Ok(vec![newest]);
    }
    let mut since = None;
    corpus::extract(ledger, &Selection { limit: Some(RECENT), ..newest }, |prompt| {
        since = Some(prompt.at);
        Ok::<_, Error>(())
    })?;
    let recent = (estimate.prompts > RECENT).then(|| Selection { since, ..Selection::default() });
    Ok(recent.into_iter().chain([Selection::default()]).collect())
}
