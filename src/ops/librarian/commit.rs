//! Turning the model's replies into one commit.

use std::collections::{BTreeMap, BTreeSet};

use super::consult::{Exchange, ModelReplies};
use super::{Options, read, waiting};
use crate::error::Result;
use crate::format::layout::LIBRARIAN_LOG;
use crate::ledger::{Ledger, Written};
use crate::librarian::CandidateOutcome;
use crate::ops::skills::candidates::{self, DROPPED, PROCESSED, Skipped, WAITING, dated};
use crate::ops::skills::{log, runs, shelve};
use crate::record::text::count;
use crate::record::{Line, RecordId, Run, RunRecord, Verb};
use crate::store::{Message, Transaction};

/// When no call succeeded there is no run, and nothing moves.
pub fn commit(
    ledger: &mut Ledger,
    replies: &ModelReplies,
    skipped: &[Skipped],
    options: &Options,
) -> Result<Written<Option<Run>>> {
    let written = ledger.write(|ledger, tx| {
        if replies.exchanges.iter().any(|exchange| exchange.reply.is_ok()) {
            return stage(ledger, tx, replies, skipped, options).map(Some);
        }
        tx.describe(Message::new("librarian", format!("Render {LIBRARIAN_LOG} afresh")));
        log::write(tx, &runs(ledger.index())?).map(|()| None)
    })?;
    let mut strikes = waiting::strikes(ledger);
    if written.report.is_none() {
        for file in replies.exchanges.iter().flat_map(blamed) {
            *strikes.entry(file.clone()).or_default() += 1;
        }
    } else {
        // Otherwise a refused reply would be given again in place of a new call.
        waiting::forget_replies(ledger);
    }
    let queued = ledger.store().list(ledger.snapshot(), WAITING)?;
    strikes.retain(|file, _| queued.contains(&format!("{WAITING}/{file}")));
    waiting::set_strikes(ledger, &strikes)?;
    Ok(written)
}

fn stage(
    ledger: &Ledger,
    tx: &Transaction,
    replies: &ModelReplies,
    skipped: &[Skipped],
    options: &Options,
) -> Result<Run> {
    let queue = candidates::queue(ledger)?;
    let is_queued =
        |file: &String| queue.is_committed(file) && queue.waiting.iter().any(|q| q.file == *file);
    let answers =
        Vec::from_iter(replies.exchanges.iter().map(|exchange| exchange.reply.as_ref().ok()));
    let base = ledger.snapshot().tree.map(|tree| tree.to_string());
    let identity = serde_json::json!([base, tx.now(), options.run_id, options.wave, answers]);
    let id = RecordId::new("run", &[&identity.to_string()]);
    let mut library = read::library(ledger, &queue.waiting, options, id.to_string(), tx.now())?;
    let (mut reviewed, mut seen, mut failed) = (BTreeMap::new(), BTreeSet::new(), Vec::new());
    for exchange in &replies.exchanges {
        match &exchange.reply {
            Ok(entries) if exchange.asked.candidates.iter().all(is_queued) => {
                library.apply(&exchange.asked.candidates, entries);
                reviewed.extend(exchange.asked.reviewed.iter().cloned());
                seen.extend(exchange.asked.seen.iter().cloned());
            }
            Ok(_) => library
                .lines
                .push(failed_call(exchange, "the queue changed while the model worked")),
            Err(failure) => library.lines.push(failed_call(exchange, &failure.reason)),
        }
        failed.extend(blamed(exchange).iter().cloned());
    }
    for (name, why) in reviewed.clone() {
        let verbs: Vec<Verb> =
            library.lines.iter().filter(|l| l.subject == name.as_str()).map(|l| l.verb).collect();
        if verbs.is_empty() {
            library.lines.push(Line::new(Verb::Kept, name, format!("left in canon despite {why}")));
        } else if verbs.iter().all(|&verb| verb == Verb::Refused) {
            reviewed.remove(&name);
        }
    }
    library.lines.extend(
        skipped.iter().map(|skipped| Line::new(Verb::Skipped, &skipped.file, &skipped.reason)),
    );

    for draft in library.skills.values() {
        shelve::save(ledger, tx, &draft.entry, draft.found_in, draft.rewritten)?;
    }
    let mut waiting =
        queue.waiting.iter().filter(|q| skipped.iter().all(|s| s.file != q.file)).count();
    for (file, outcome) in &library.outcomes {
        match outcome {
            CandidateOutcome::Processed => file_away(ledger, tx, file, PROCESSED)?,
            CandidateOutcome::Dropped => file_away(ledger, tx, file, DROPPED)?,
            CandidateOutcome::Queued => failed.push(file.clone()),
        }
        waiting -= usize::from(*outcome != CandidateOutcome::Queued);
    }

    let mut runs = runs(ledger.index())?;
    let run = Run {
        run_id: options.run_id.clone().unwrap_or_else(|| library.run.chars().take(10).collect()),
        id: library.run,
        wave: options.wave,
        seq: runs.last().map_or(0, |run| run.seq).saturating_add(1),
        at: tx.now(),
        model: replies.model.clone(),
        lines: library.lines,
        waiting,
        calls: replies.calls,
        input_tokens: replies.usage.input_tokens,
        output_tokens: replies.usage.output_tokens,
        cost_usd: replies.usage.cost_usd,
        failed,
        reviewed: reviewed.into_keys().collect(),
        seen: seen.into_iter().collect(),
    };
    tx.add(&run.run_id, &[RunRecord::Run(run.clone())])?;
    runs.push(run.clone());
    log::write(tx, &runs)?;
    tx.describe(message(&run));
    Ok(run)
}

fn blamed(exchange: &Exchange) -> &[String] {
    match &exchange.reply {
        Err(failure) if failure.may_be_the_input => &exchange.asked.candidates,
        _ => &[],
    }
}

fn failed_call(exchange: &Exchange, reason: &str) -> Line {
    let subject = match &exchange.asked.candidates[..] {
        [] => "a review of skills".to_owned(),
        [only] => only.clone(),
        several => count(several.len(), "candidate"),
    };
    Line::new(Verb::Failed, subject, format!("{reason}; nothing moved"))
}

/// Moves a candidate into the day's folder. A name that is taken there gets a numbered subfolder,
/// so that the file keeps the name that the log gives it.
fn file_away(ledger: &Ledger, tx: &Transaction, file: &str, folder: &str) -> Result<()> {
    let from = format!("{WAITING}/{file}");
    let day = dated(folder, tx.now());
    let mut to = format!("{day}/{file}");
    for number in 2.. {
        if ledger.store().list(ledger.snapshot(), &to)?.is_empty()
            && !ledger.store().dir().join(&to).exists()
        {
            break;
        }
        to = format!("{day}/{number}/{file}");
    }
    tx.write(&to, &ledger.read(&from)?.unwrap_or_default())?;
    tx.count(1);
    tx.remove(&from)
}

fn message(run: &Run) -> Message {
    let mut verbs: BTreeMap<Verb, usize> = BTreeMap::new();
    for line in &run.lines {
        *verbs.entry(line.verb).or_default() += 1;
    }
    let verbs = Vec::from_iter(verbs.iter().map(|(verb, n)| format!("{verb} {n}")));
    Message::new("librarian", format!("Run the librarian: {}", verbs.join(", ")))
        .trailer("Run", &run.run_id)
        .trailer("Model", &run.model)
}
