//! The one writer: a commit for each batch.

use super::Judged;
use super::redo::OUTDATED;
use crate::error::Result;
use crate::format::judged::{Entry, Parsed};
use crate::index::query::judging;
use crate::judge::{Origin, SetAside};
use crate::ledger::{Ledger, Written};
use crate::ops::corpus::{Author, Decisions, Loader};
use crate::record::{Decision, text};
use crate::store::{Message, Transaction};

/// All of a run's commits as one write, which names the last of them.
pub(super) struct Tally(pub Written<Judged>);

impl Tally {
    pub fn new(dry_run: bool) -> Self {
        Self(Written::nothing(dry_run, Judged::default()))
    }

    pub fn count<T>(&mut self, written: Written<T>) -> T {
        let all = &mut self.0;
        all.written += written.written;
        all.report.commits += usize::from(written.commit.is_some());
        all.commit = written.commit.or(all.commit.take());
        all.affected.extend(written.affected);
        written.report
    }

    /// Commits what one call gave.
    pub fn commit(
        &mut self,
        ledger: &mut Ledger,
        origin: &Origin,
        entries: Vec<Entry>,
        mut given_up: Vec<SetAside>,
    ) -> Result<()> {
        if entries.is_empty() && given_up.is_empty() {
            return Ok(());
        }
        let written = ledger.write(|ledger, tx| -> Result<_> {
            let author = Author { by: origin.model.clone(), run: Some(origin.run.clone()) };
            let mut loader = Loader::new(ledger.index(), tx, &author, origin.redoes.is_some());
            for mut entry in entries {
                // While the model worked, a `load` or a pull may have judged it, or a purge removed it.
                let Some(prompt_id) =
                    judging::waiting(ledger.index(), &entry.prompt_id, origin.redoes.as_deref())?
                else {
                    continue;
                };
                // The item may have been reverted meanwhile, which must not cost the entry.
                loader.keep_sound_closings(&prompt_id, &mut entry)?;
                let faults = Vec::new();
                if let Some(fault) = loader.add(Parsed { entry, faults })?.first() {
                    let reason = format!("{}: {}", fault.field, fault.message);
                    given_up.push(SetAside { prompt_id, reason });
                }
            }
            let loaded = loader.finish()?;
            let set_aside = set_aside(ledger, tx, origin, &given_up)?;
            tx.describe(message(origin, loaded.prompts, set_aside));
            Ok(loaded)
        })?;
        let loaded = self.count(written);
        let report = &mut self.0.report;
        report.judged += loaded.prompts;
        report.items += loaded.items;
        report.closed += loaded.closed;
        report.set_aside.append(&mut given_up);
        Ok(())
    }
}

fn set_aside(
    ledger: &Ledger,
    tx: &Transaction,
    origin: &Origin,
    prompts: &[SetAside],
) -> Result<usize> {
    let mut decisions = Decisions::new(ledger, tx)?.by(&origin.model);
    let mut count = 0;
    for SetAside { prompt_id, reason } in prompts {
        if let Some(said) = judging::words_to_set_aside(ledger.index(), prompt_id, reason)? {
            let prompt = prompt_id.clone();
            decisions.record(Decision::SetAside { prompt }, &said, Some(reason), String::new());
            count += 1;
        }
    }
    decisions.finish("set-aside").map(|()| count)
}

fn message(origin: &Origin, judged: usize, set_aside: usize) -> Message {
    let (model, prompts) = (&origin.model, text::count(judged, "prompt"));
    let subject = match (judged, set_aside) {
        (0, _) => format!("Set aside {}", text::count(set_aside, "prompt")),
        (_, 0) => format!("Judge {prompts} with {model}"),
        _ => format!("Judge {prompts} with {model}, and set {set_aside} aside"),
    };
    let message = Message::new("judge", subject)
        .trailer("Run", &origin.run)
        .trailer("Model", model)
        .trailer("Prompt-Version", &origin.prompt_version);
    match &origin.redoes {
        Some(runs) if runs.contains(' ') => message.trailer("Redoes", OUTDATED),
        Some(run) => message.trailer("Redoes", run),
        None => message,
    }
}
