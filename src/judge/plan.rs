//! One run: many jobs that call the model, and this thread, which has their answers committed.

use std::sync::{Condvar, mpsc};

use super::batch::{self, Limits, Piece};
use super::input::Writer;
use super::jobs::{Done, JobQueue, Jobs, Pause, SetAside};
use super::memory::Memory;
use super::saved::{Origin, SavedReply};
use super::schedule::Schedule;
use crate::error::Result;
use crate::format::judged::Entry;
use crate::index::query::judging::PromptRow;
use crate::model::{Client, Usage};
use crate::store::JsonDir;

/// Prompts divided into calls for one model.
pub struct Plan<'a> {
    client: &'a Client,
    writer: Writer<'a>,
    limits: Limits,
    schedule: Schedule,
    memory: Memory,
    jobs: usize,
}

/// How the calls went.
pub struct Ran {
    pub calls: usize,
    pub pause: Option<Pause>,
}

impl<'a> Plan<'a> {
    pub fn new(
        prompts: &'a [PromptRow],
        client: &'a Client,
        limits: Limits,
        jobs: usize,
        memory: Memory,
    ) -> Self {
        let writer = Writer { prompts, batch_tokens: limits.tokens };
        let schedule = Schedule::new(batch::lanes(&pieces(&writer), limits, jobs), jobs);
        Self { client, writer, limits, schedule, memory, jobs }
    }

    /// One call at a time, with the conversations in the queue's order whatever their projects. Jobs
    /// would spend a cap on whichever of them came to it first.
    pub fn in_order(self) -> Self {
        let mut pieces = pieces(&self.writer);
        pieces.iter_mut().for_each(|piece| piece.project = None);
        let schedule = Schedule::new(batch::lanes(&pieces, self.limits, 1), 1);
        Self { schedule, jobs: 1, ..self }
    }

    pub fn calls(&self) -> usize {
        self.schedule.batches()
    }

    /// What the run is expected to use if no call has to be repeated.
    pub fn estimate(&self) -> Usage {
        let mut schedule = self.schedule.clone();
        let requests = std::iter::from_fn(|| {
            let taken = schedule.take()?;
            schedule.finish(taken.lane);
            Some(self.writer.request(&taken.batch, &taken.afterwards, &self.memory))
        });
        requests.map(|request| self.client.estimate(&request)).sum()
    }

    /// Each reply waits in `replies` until `commit` has taken what it gave.
    pub fn run(
        self,
        origin: &Origin,
        replies: &JsonDir<SavedReply>,
        mut commit: impl FnMut(&Origin, Vec<Entry>, Vec<SetAside>) -> Result<()>,
    ) -> Result<Ran> {
        let jobs = Jobs {
            client: self.client,
            writer: self.writer,
            origin,
            replies,
            queue: JobQueue::new(self.schedule, self.memory),
            changed: Condvar::new(),
        };
        let write = |done: Done| match done.saved {
            Some((name, saved)) => {
                commit(&saved.exact_origin(), done.entries, done.given_up)?;
                replies.remove(&name)
            }
            None => commit(origin, done.entries, done.given_up),
        };
        std::thread::scope(|scope| {
            let (sender, finished) = mpsc::channel();
            for _ in 0..self.jobs.min(self.writer.prompts.len()) {
                let (jobs, sender) = (&jobs, sender.clone());
                scope.spawn(move || jobs.work(&sender));
            }
            drop(sender);
            finished.into_iter().try_for_each(write).inspect_err(|_| jobs.pause(Pause::Unwritable))
        })?;
        let mut queue = jobs.queue();
        Ok(Ran { calls: queue.calls, pause: queue.pause.take() })
    }
}

fn pieces<'a>(writer: &Writer<'a>) -> Vec<Piece<'a>> {
    Vec::from_iter(writer.prompts.iter().map(|prompt| Piece {
        project: prompt.project.as_deref(),
        conversation: &prompt.session,
        place: (prompt.at, prompt.turn),
        tokens: writer.tokens(prompt),
    }))
}
