//! The threads that call the model. They never touch the ledger, so a commit holds no call up.

use std::collections::VecDeque;
use std::sync::mpsc::Sender;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use super::answer::{self, Answer};
use super::input::Writer;
use super::retry::{self, Batch, Verdict, Waiting};
use super::saved::{Origin, SavedReply};
use super::vocabulary::Vocabulary;
use crate::format::judged::Entry;
use crate::index::query::judging::PromptRow;
use crate::model::{self, Client};
use crate::record::PromptId;
use crate::store::JsonDir;

/// A model that fails this many prompts in a row is at fault itself, and more calls are money lost.
const HOPELESS: usize = 50;

/// Why a run ended before its queue did.
#[derive(Debug, thiserror::Error)]
pub enum Pause {
    #[error(transparent)]
    Model(#[from] model::Error),
    #[error("the model gave no usable answer for {HOPELESS} prompts in a row")]
    Hopeless,
    #[error("a reply could not be kept on disk: {0}")]
    Disk(crate::error::Error),
    #[error("the ledger could not be written")]
    Unwritable,
}

/// A prompt that a run gave up on.
#[derive(Clone, Debug, serde::Serialize)]
pub struct SetAside {
    pub prompt_id: PromptId,
    pub reason: String,
}

/// What one call leaves for the writer.
#[derive(Default)]
pub(super) struct Done {
    /// The reply on the shelf, if there was one, and its name there.
    pub saved: Option<(String, SavedReply)>,
    pub entries: Vec<Entry>,
    pub given_up: Vec<SetAside>,
}

pub(super) struct Jobs<'a> {
    pub client: &'a Client,
    pub prompts: &'a [PromptRow],
    pub writer: Writer,
    pub origin: &'a Origin,
    pub shelf: &'a JsonDir<SavedReply>,
    pub queue: Mutex<JobQueue>,
    pub changed: Condvar,
}

#[derive(Default)]
pub(super) struct JobQueue {
    batches: VecDeque<Batch>,
    vocabulary: Vocabulary,
    in_flight: usize,
    given_up_in_a_row: usize,
    pub calls: usize,
    pub pause: Option<Pause>,
}

impl JobQueue {
    pub fn new(batches: Vec<Batch>, vocabulary: Vocabulary) -> Mutex<Self> {
        Mutex::new(Self { batches: batches.into(), vocabulary, ..Self::default() })
    }

    /// At the front, so that a conversation's prompts stay near each other in time.
    fn put_back(&mut self, batches: Vec<Batch>) {
        for batch in batches.into_iter().rev() {
            self.batches.push_front(batch);
        }
    }
}

impl Jobs<'_> {
    /// One job: takes batches until there are none left or the run pauses.
    pub fn work(&self, writer: &Sender<Done>) {
        while let Some(batch) = self.take() {
            match self.attempt(batch) {
                // The writer is gone only after it has paused the run, and the reply is shelved.
                Ok(done) => _ = writer.send(done),
                Err(pause) => self.pause(pause),
            }
            self.queue().in_flight -= 1;
            self.changed.notify_all();
        }
    }

    pub fn pause(&self, pause: Pause) {
        self.queue().pause.get_or_insert(pause);
        self.changed.notify_all();
    }

    fn take(&self) -> Option<Batch> {
        let may_get_more = |queue: &mut JobQueue| {
            queue.pause.is_none() && queue.batches.is_empty() && queue.in_flight > 0
        };
        let waited = self.changed.wait_while(self.queue(), may_get_more);
        let mut queue = waited.unwrap_or_else(PoisonError::into_inner);
        let batch = queue.pause.is_none().then(|| queue.batches.pop_front())??;
        queue.in_flight += 1;
        Some(batch)
    }

    fn attempt(&self, batch: Batch) -> Result<Done, Pause> {
        let prompts: Vec<&PromptRow> = batch.iter().map(|w| &self.prompts[w.index]).collect();
        let (saved, answer) = match self.ask(&batch) {
            Ok(reply) => {
                let ids = prompts.iter().map(|prompt| prompt.id.clone()).collect();
                let saved = SavedReply { origin: self.origin.clone(), prompts: ids, reply };
                let name = saved.put_on(self.shelf).map_err(Pause::Disk)?;
                let answer = answer::read(&saved.reply, prompts.iter().copied());
                (Some((name, saved)), answer)
            }
            // A cap below one whole batch would otherwise never let a run begin.
            Err(model::Error::Cap(_)) if batch.len() > 1 && self.client.spent().tokens() == 0 => {
                self.queue().put_back(retry::split(&batch));
                return Ok(Done::default());
            }
            Err(error) if error.may_be_the_input() => {
                // A server that cannot answer for no prompts at all is down, whatever it says.
                if batch.iter().any(Waiting::has_failed_often) {
                    self.ask(&[])?;
                }
                let answer = Answer {
                    entries: Vec::new(),
                    verdicts: vec![Verdict::Missing; batch.len()],
                    why_missing: error.to_string(),
                };
                (None, answer)
            }
            Err(error) => return Err(error.into()),
        };

        let next = retry::after(batch, answer.verdicts, &answer.why_missing);
        let mut queue = self.queue();
        queue.put_back(next.again);
        for entry in &answer.entries {
            let prompt = prompts.iter().find(|p| p.id.as_str() == entry.prompt_id);
            let project = prompt.and_then(|p| p.project.as_deref()).unwrap_or_default();
            for item in &entry.items {
                (queue.vocabulary).learn(
                    project,
                    item.resolved_to.as_deref(),
                    item.topic.as_deref(),
                );
            }
            queue.given_up_in_a_row = 0;
        }
        queue.given_up_in_a_row += next.given_up.len();
        if queue.given_up_in_a_row >= HOPELESS && !queue.batches.is_empty() {
            queue.pause.get_or_insert(Pause::Hopeless);
        }
        let given_up = (next.given_up.into_iter())
            .map(|(index, reason)| SetAside { prompt_id: self.prompts[index].id.clone(), reason })
            .collect();
        Ok(Done { saved, entries: answer.entries, given_up })
    }

    fn ask(&self, batch: &[Waiting]) -> Result<model::Reply, model::Error> {
        let request = (self.writer).request(self.prompts, batch, &self.queue().vocabulary);
        let result = self.client.ask(&request);
        self.queue().calls += usize::from(!matches!(result, Err(model::Error::Cap(_))));
        result
    }

    pub fn queue(&self) -> MutexGuard<'_, JobQueue> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
