//! The threads that call the model. They never touch the ledger, so a commit holds no call up.

use std::sync::mpsc::Sender;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use super::answer::{self, Answer};
use super::input::Writer;
use super::memory::Memory;
use super::retry::{self, Verdict, Waiting};
use super::saved::{Origin, SavedReply};
use super::schedule::{Schedule, Taken};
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
    /// The reply, if there was one, and the name that it is saved under.
    pub saved: Option<(String, SavedReply)>,
    pub entries: Vec<Entry>,
    pub given_up: Vec<SetAside>,
}

pub(super) struct Jobs<'a> {
    pub client: &'a Client,
    pub writer: Writer<'a>,
    pub origin: &'a Origin,
    pub replies: &'a JsonDir<SavedReply>,
    pub queue: Mutex<JobQueue>,
    pub changed: Condvar,
}

#[derive(Default)]
pub(super) struct JobQueue {
    schedule: Schedule,
    memory: Memory,
    given_up_in_a_row: usize,
    pub calls: usize,
    pub pause: Option<Pause>,
}

impl JobQueue {
    pub fn new(schedule: Schedule, memory: Memory) -> Mutex<Self> {
        Mutex::new(Self { schedule, memory, ..Self::default() })
    }
}

impl Jobs<'_> {
    /// One job: takes batches until there are none left or the run pauses.
    pub fn work(&self, writer: &Sender<Done>) {
        while let Some(taken) = self.take() {
            let lane = taken.lane;
            match self.attempt(taken) {
                // The writer is gone only after it has paused the run, and the reply is saved.
                Ok(done) => _ = writer.send(done),
                Err(pause) => self.pause(pause),
            }
            // Only now, so that an item is committed before whatever closes it.
            self.queue().schedule.finish(lane);
            self.changed.notify_all();
        }
    }

    pub fn pause(&self, pause: Pause) {
        self.queue().pause.get_or_insert(pause);
        self.changed.notify_all();
    }

    fn take(&self) -> Option<Taken> {
        let mut queue = self.queue();
        while queue.pause.is_none() {
            match queue.schedule.take() {
                None if queue.schedule.is_busy() => {}
                taken => return taken,
            }
            queue = self.changed.wait(queue).unwrap_or_else(PoisonError::into_inner);
        }
        None
    }

    fn attempt(&self, Taken { lane, batch, afterwards }: Taken) -> Result<Done, Pause> {
        let prompts: Vec<&PromptRow> =
            batch.iter().map(|w| &self.writer.prompts[w.index]).collect();
        let (saved, answer) = match self.ask(&batch, &afterwards) {
            Ok(reply) => {
                let ids = prompts.iter().map(|prompt| prompt.id.clone()).collect();
                let saved = SavedReply { origin: self.origin.clone(), prompts: ids, reply };
                let name = saved.save_in(self.replies).map_err(Pause::Disk)?;
                let answer = answer::read(&saved.reply, prompts.iter().copied());
                (Some((name, saved)), answer)
            }
            // A cap below one whole batch would otherwise never let a run begin.
            Err(model::Error::Cap(_)) if batch.len() > 1 && self.client.spent().tokens() == 0 => {
                self.queue().schedule.put_back(lane, retry::split(&batch));
                return Ok(Done::default());
            }
            Err(error) if error.may_be_the_input() => {
                // A server that cannot answer for no prompts at all is down, whatever it says.
                if batch.iter().any(Waiting::has_failed_often) {
                    self.ask(&[], &[])?;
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
        queue.schedule.put_back(lane, next.again);
        for entry in &answer.entries {
            if let Some(prompt) = prompts.iter().find(|p| p.id.as_str() == entry.prompt_id) {
                queue.memory.learn(prompt, entry);
            }
            queue.given_up_in_a_row = 0;
        }
        queue.given_up_in_a_row += next.given_up.len();
        if queue.given_up_in_a_row >= HOPELESS && queue.schedule.batches() > 0 {
            queue.pause.get_or_insert(Pause::Hopeless);
        }
        let given_up = (next.given_up.into_iter())
            .map(|(index, reason)| SetAside {
                prompt_id: self.writer.prompts[index].id.clone(),
                reason,
            })
            .collect();
        Ok(Done { saved, entries: answer.entries, given_up })
    }

    fn ask(&self, batch: &[Waiting], afterwards: &[usize]) -> Result<model::Reply, model::Error> {
        let request = self.writer.request(batch, afterwards, &self.queue().memory);
        let result = self.client.ask(&request);
        self.queue().calls += usize::from(!matches!(result, Err(model::Error::Cap(_))));
        result
    }

    pub fn queue(&self) -> MutexGuard<'_, JobQueue> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
