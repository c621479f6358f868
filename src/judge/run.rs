//! One run: many jobs that call the model, and this thread, which commits.

use std::sync::{Condvar, mpsc};

use super::batch::{self, Piece};
use super::commit::Tally;
use super::input::{Writer, prompt_version};
use super::jobs::{Done, JobQueue, Jobs, Pause};
use super::queue::Queue;
use super::retry::{Batch, Waiting};
use super::saved::{Origin, SavedReply};
use super::vocabulary::Vocabulary;
use crate::clock;
use crate::error::Result;
use crate::index::Index;
use crate::ledger::Ledger;
use crate::model::{Client, Usage};
use crate::ops::corpus;
use crate::store::JsonDir;

/// A queue divided into calls for one model.
pub struct Plan<'a> {
    queue: &'a Queue,
    client: &'a Client,
    writer: Writer,
    batches: Vec<Batch>,
    vocabulary: Vocabulary,
}

/// How the calls went. What they committed is in the [`Tally`].
pub struct Ran {
    pub run: String,
    pub calls: usize,
    pub pause: Option<Pause>,
}

/// Commits the noise pass.
pub fn drop_noise(ledger: &mut Ledger, tally: &mut Tally) -> Result<()> {
    tally.count(ledger.write(|ledger, tx| corpus::drop_noise(ledger, tx, None))?);
    Ok(())
}

impl<'a> Plan<'a> {
    pub fn new(index: &Index, queue: &'a Queue, client: &'a Client) -> Result<Self> {
        let limits = queue.options.limits;
        let writer =
            Writer { batch_tokens: limits.tokens, whole_rows: client.is_the_users_program() };
        let pieces: Vec<Piece> = (queue.prompts.iter())
            .map(|prompt| Piece {
                conversation: &prompt.session,
                place: (prompt.at, prompt.turn),
                tokens: writer.tokens(prompt),
            })
            .collect();
        let batches = (batch::pack(&pieces, limits).into_iter())
            .map(|batch| batch.into_iter().map(Waiting::new).collect())
            .collect();
        Ok(Self {
            queue,
            client,
            writer,
            batches,
            vocabulary: Vocabulary::of(
                index,
                queue.options.selection.project.as_deref(),
                queue.options.pool.redoes(),
            )?,
        })
    }

    pub fn calls(&self) -> usize {
        self.batches.len()
    }

    /// What the run is expected to use if no call has to be repeated.
    pub fn estimate(&self) -> Usage {
        let requests = (self.batches.iter())
            .map(|batch| self.writer.request(&self.queue.prompts, batch, &self.vocabulary));
        requests.map(|request| self.client.estimate(&request)).sum()
    }

    /// `progress` is shown the tally after each call.
    pub fn run(
        self,
        ledger: &mut Ledger,
        tally: &mut Tally,
        progress: impl Fn(&Tally),
    ) -> Result<Ran> {
        let origin = Origin {
            run: new_run_id(),
            model: self.client.name(),
            prompt_version: prompt_version(),
            redoes: self.queue.options.pool.redoes().map(str::to_owned),
            branch: ledger.branch().map(str::to_owned),
        };
        let shelf = SavedReply::shelf(ledger.store());
        let jobs = Jobs {
            client: self.client,
            prompts: &self.queue.prompts,
            writer: self.writer,
            origin: &origin,
            shelf: &shelf,
            board: JobQueue::new(self.batches, self.vocabulary),
            changed: Condvar::new(),
        };
        std::thread::scope(|scope| {
            let (sender, finished) = mpsc::channel();
            for _ in 0..self.queue.options.jobs.min(self.queue.len()) {
                let (jobs, sender) = (&jobs, sender.clone());
                scope.spawn(move || jobs.work(&sender));
            }
            drop(sender);
            let written = finished.into_iter().try_for_each(|done| {
                write(ledger, tally, &origin, &shelf, done).map(|()| progress(tally))
            });
            written.inspect_err(|_| jobs.pause(Pause::Unwritable))
        })?;
        let mut board = jobs.board();
        Ok(Ran { run: origin.run.clone(), calls: board.calls, pause: board.pause.take() })
    }
}

fn write(
    ledger: &mut Ledger,
    tally: &mut Tally,
    origin: &Origin,
    shelf: &JsonDir<SavedReply>,
    done: Done,
) -> Result<()> {
    match done.kept {
        Some((name, kept)) => {
            tally.commit(ledger, &kept.exact_origin(), done.entries, done.given_up)?;
            shelf.remove(&name)
        }
        None => tally.commit(ledger, origin, done.entries, done.given_up),
    }
}

/// Sorts by time, and differs between runs that start together.
fn new_run_id() -> String {
    let random = getrandom::u32().unwrap_or(std::process::id()) & 0xff_ffff;
    format!("run-{}-{random:06x}", clock::now().strftime("%Y%m%d-%H%M"))
}
