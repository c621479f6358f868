//! The one writer: a commit for each batch.

use serde::Serialize;

use super::saved::Origin;
use crate::error::Result;
use crate::format::judged::{Entry, Parsed};
use crate::index::{Index, Inert};
use crate::ledger::{Ledger, Written};
use crate::ops::corpus::{Author, Decisions, Loader};
use crate::record::{Decision, PromptId, text};
use crate::store::{Message, Transaction};

/// A prompt that a run gave up on.
#[derive(Clone, Debug, Serialize)]
pub struct SetAside {
    pub prompt_id: PromptId,
    pub reason: String,
}

/// What a run has committed. The fields that every write has are reported as a [`Written`].
#[derive(Debug, Default, Serialize)]
pub struct Tally {
    #[serde(skip)]
    pub written: usize,
    /// The last of `commits`.
    #[serde(skip)]
    pub commit: Option<String>,
    pub commits: usize,
    pub judged: usize,
    pub items: usize,
    /// Under `--redo` these keep the judgement that they had.
    pub set_aside: Vec<SetAside>,
    /// The person's marks and links on items that were replaced.
    #[serde(skip)]
    pub affected: Vec<Inert>,
}

impl Tally {
    pub(super) fn count<T>(&mut self, written: Written<T>) -> T {
        self.written += written.written;
        self.commits += usize::from(written.commit.is_some());
        self.commit = written.commit.or(self.commit.take());
        self.affected.extend(written.affected);
        written.report
    }

    /// Commits what one call gave.
    pub(super) fn commit(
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
            for entry in entries {
                let Some(prompt_id) = still_waiting(ledger.index(), origin, &entry.prompt_id)?
                else {
                    continue;
                };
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
        self.judged += loaded.prompts;
        self.items += loaded.items;
        self.set_aside.append(&mut given_up);
        Ok(())
    }
}

/// While the model worked, a `load` or a pull may have judged the prompt, or a purge removed it.
fn still_waiting(index: &Index, origin: &Origin, prompt: &str) -> Result<Option<PromptId>> {
    const SQL: &str =
        "SELECT k.prompt_id FROM prompt_ids k LEFT JOIN judgements j USING (prompt_id)
        WHERE k.id = ?1 AND (j.id IS NULL OR j.run_id = ?2)";
    index.row(SQL, (prompt, &origin.redoes))
}

fn set_aside(
    ledger: &Ledger,
    tx: &Transaction,
    origin: &Origin,
    prompts: &[SetAside],
) -> Result<usize> {
    const WORDS: &str = "SELECT text_raw FROM unjudged WHERE id = ?1 AND set_aside IS NOT ?2";
    let mut decisions = Decisions::new(ledger, tx)?.by(&origin.model);
    let mut count = 0;
    for SetAside { prompt_id, reason } in prompts {
        if let Some(said) = ledger.index().row::<String>(WORDS, (prompt_id, reason))? {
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
        Some(run) => message.trailer("Redoes", run),
        None => message,
    }
}
