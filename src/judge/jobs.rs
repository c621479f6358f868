//! The threads that call the model. They never touch the ledger, so a commit holds no call up.

use std::collections::VecDeque;
use std::sync::mpsc::Sender;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use super::answer::{self, Answer};
use super::commit::SetAside;
use super::input::Writer;
use super::retry::{self, Batch, Verdict, Waiting};
use super::saved::{Origin, SavedReply};
use super::vocabulary::Vocabulary;
use crate::format::judged::Entry;
use crate::model::{self, Client};
use crate::ops::corpus::PromptRow;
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

/// What one call leaves for the writer.
#[derive(Default)]
pub(super) struct Done {
    /// The reply on the shelf, if there was one, and its name there.
    pub kept: Option<(String, SavedReply)>,
    pub entries: Vec<Entry>,
    pub given_up: Vec<SetAside>,
}

pub(super) struct Jobs<'a> {
    pub client: &'a Client,
    pub prompts: &'a [PromptRow],
    pub writer: Writer,
    pub origin: &'a Origin,
    pub shelf: &'a JsonDir<SavedReply>,
    pub board: Mutex<JobQueue>,
    pub changed: Condvar,
}

#[derive(Default)]
pub(super) struct JobQueue {
    queue: VecDeque<Batch>,
    vocabulary: Vocabulary,
    in_flight: usize,
    given_up_in_a_row: usize,
    pub calls: usize,
    pub pause: Option<Pause>,
}

impl JobQueue {
    pub fn new(batches: Vec<Batch>, vocabulary: Vocabulary) -> Mutex<Self> {
        Mutex::new(Self { queue: batches.into(), vocabulary, ..Self::default() })
    }

    /// At the front, so that a conversation's prompts stay near each other in time.
    fn put_back(&mut self, batches: Vec<Batch>) {
        for batch in batches.into_iter().rev() {
            self.queue.push_front(batch);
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
            self.board().in_flight -= 1;
            self.changed.notify_all();
        }
    }

    pub fn pause(&self, pause: Pause) {
        self.board().pause.get_or_insert(pause);
        self.changed.notify_all();
    }

    fn take(&self) -> Option<Batch> {
        let may_get_more = |board: &mut JobQueue| {
            board.pause.is_none() && board.queue.is_empty() && board.in_flight > 0
        };
        let waited = self.changed.wait_while(self.board(), may_get_more);
        let mut board = waited.unwrap_or_else(PoisonError::into_inner);
        let batch = board.pause.is_none().then(|| board.queue.pop_front())??;
        board.in_flight += 1;
        Some(batch)
    }

    fn attempt(&self, batch: Batch) -> Result<Done, Pause> {
        let prompts: Vec<&PromptRow> = batch.iter().map(|w| &self.prompts[w.index]).collect();
        let (kept, answer) = match self.ask(&batch) {
            Ok(reply) => {
                let ids = prompts.iter().map(|prompt| prompt.id.clone()).collect();
                let kept = SavedReply { origin: self.origin.clone(), prompts: ids, reply };
                let name = kept.put_on(self.shelf).map_err(Pause::Disk)?;
                let answer =
                    answer::read(&kept.reply, prompts.iter().map(|p| (&p.id, &*p.text_raw)));
                (Some((name, kept)), answer)
            }
            // A cap below one whole batch would otherwise never let a run begin.
            Err(model::Error::Cap(_)) if batch.len() > 1 && self.client.spent().tokens() == 0 => {
                self.board().put_back(retry::split(&batch));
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
        let mut board = self.board();
        board.put_back(next.again);
        for entry in &answer.entries {
            let prompt = prompts.iter().find(|p| p.id.as_str() == entry.prompt_id);
            let project = prompt.and_then(|p| p.project.as_deref()).unwrap_or_default();
            for item in &entry.items {
                (board.vocabulary).learn(
                    project,
                    item.resolved_to.as_deref(),
                    item.topic.as_deref(),
                );
            }
            board.given_up_in_a_row = 0;
        }
        board.given_up_in_a_row += next.given_up.len();
        if board.given_up_in_a_row >= HOPELESS && !board.queue.is_empty() {
            board.pause.get_or_insert(Pause::Hopeless);
        }
        let given_up = (next.given_up.into_iter())
            .map(|(index, reason)| SetAside { prompt_id: self.prompts[index].id.clone(), reason })
            .collect();
        Ok(Done { kept, entries: answer.entries, given_up })
    }

    fn ask(&self, batch: &[Waiting]) -> Result<model::Reply, model::Error> {
        let request = (self.writer).request(self.prompts, batch, &self.board().vocabulary);
        let result = self.client.ask(&request);
        self.board().calls += usize::from(!matches!(result, Err(model::Error::Cap(_))));
        result
    }

    pub fn board(&self) -> MutexGuard<'_, JobQueue> {
        self.board.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
