//! One run: many jobs that call the model, and this thread, which has their answers committed.

use std::sync::{Condvar, mpsc};

use super::batch::{self, Limits, Piece};
use super::input::Writer;
use super::jobs::{Done, JobQueue, Jobs, Pause, SetAside};
use super::retry::{Batch, Waiting};
use super::saved::{Origin, SavedReply};
use super::vocabulary::Vocabulary;
use crate::error::Result;
use crate::format::judged::Entry;
use crate::index::query::judging::PromptRow;
use crate::model::{Client, Usage};
use crate::store::JsonDir;

/// Prompts divided into calls for one model.
pub struct Plan<'a> {
    prompts: &'a [PromptRow],
    client: &'a Client,
    writer: Writer,
    batches: Vec<Batch>,
    vocabulary: Vocabulary,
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
        vocabulary: Vocabulary,
    ) -> Self {
        let writer =
            Writer { batch_tokens: limits.tokens, whole_rows: client.is_the_users_program() };
        let pieces: Vec<Piece> = (prompts.iter())
            .map(|prompt| Piece {
                conversation: &prompt.session,
                place: (prompt.at, prompt.turn),
                tokens: writer.tokens(prompt),
            })
            .collect();
        let batches = (batch::pack(&pieces, limits).into_iter())
            .map(|batch| batch.into_iter().map(Waiting::new).collect())
            .collect();
        Self { prompts, client, writer, batches, vocabulary }
    }

    pub fn calls(&self) -> usize {
        self.batches.len()
    }

    /// What the run is expected to use if no call has to be repeated.
    pub fn estimate(&self) -> Usage {
        let requests = (self.batches.iter())
            .map(|batch| self.writer.request(self.prompts, batch, &self.vocabulary));
        requests.map(|request| self.client.estimate(&request)).sum()
    }

    /// Each reply waits on `shelf` until `commit` has taken what it gave.
    pub fn run(
        self,
        origin: &Origin,
        shelf: &JsonDir<SavedReply>,
        threads: usize,
        mut commit: impl FnMut(&Origin, Vec<Entry>, Vec<SetAside>) -> Result<()>,
    ) -> Result<Ran> {
        let jobs = Jobs {
            client: self.client,
            prompts: self.prompts,
            writer: self.writer,
            origin,
            shelf,
            queue: JobQueue::new(self.batches, self.vocabulary),
            changed: Condvar::new(),
        };
        let write = |done: Done| match done.saved {
            Some((name, saved)) => {
                commit(&saved.exact_origin(), done.entries, done.given_up)?;
                shelf.remove(&name)
            }
            None => commit(origin, done.entries, done.given_up),
        };
        std::thread::scope(|scope| {
            let (sender, finished) = mpsc::channel();
            for _ in 0..threads.min(self.prompts.len()) {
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
