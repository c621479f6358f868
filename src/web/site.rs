//! What outlives a request.

use std::any::Any;
use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::error::Result;
use super::ticket::Spent;
use crate::ledger::{Ledger, Written, mending};
use crate::record::text::count;
use crate::store::Snapshot;

const KEPT_ANSWERS: usize = 32;

pub struct Site {
    dir: PathBuf,
    notice: Mutex<Option<Notice>>,
    answers: Mutex<Answers>,
    spent: Mutex<Spent>,
}

/// What an action did, for the page that follows it.
pub struct Notice {
    pub text: String,
    /// The commit to offer to undo.
    pub commit: Option<String>,
    /// The page to go to, if not the one that the action came from.
    pub next: Option<String>,
}

#[derive(Default)]
struct Answers {
    about: Snapshot,
    by_question: HashMap<String, Arc<dyn Any + Send + Sync>>,
}

impl Site {
    pub fn new(dir: PathBuf) -> Self {
        Self { dir, notice: Mutex::default(), answers: Mutex::default(), spent: Mutex::default() }
    }

    /// Runs `work` on the ledger as it is now, and once more on a new index if that is damaged.
    pub fn with_ledger<T>(&self, work: impl Fn(&mut Ledger) -> Result<T>) -> Result<T> {
        mending(|| work(&mut Ledger::open(&self.dir)?))
    }

    /// Runs the action that `form` asks for, one at a time.
    pub fn act(&self, form: &str, act: impl Fn(&mut Ledger) -> Result<Notice>) -> Result<Notice> {
        self.with_ledger(|ledger| held(&self.spent).admit(ledger, form, &act))
    }

    /// The answer to `question`, worked out once for each commit.
    pub fn cached<T: Send + Sync + 'static, E>(
        &self,
        ledger: &Ledger,
        question: &str,
        work_out: impl FnOnce() -> Result<T, E>,
    ) -> Result<Arc<T>, E> {
        let known = held(&self.answers).of(ledger).get(question).cloned();
        if let Some(answer) = known.and_then(|answer| answer.downcast().ok()) {
            return Ok(answer);
        }
        let answer = Arc::new(work_out()?);
        held(&self.answers).of(ledger).insert(question.to_owned(), answer.clone());
        Ok(answer)
    }

    pub fn leave(&self, notice: Notice) {
        *held(&self.notice) = Some(notice);
    }

    pub fn take_notice(&self) -> Option<Notice> {
        held(&self.notice).take()
    }
}

impl Answers {
    fn of(&mut self, ledger: &Ledger) -> &mut HashMap<String, Arc<dyn Any + Send + Sync>> {
        if self.about != *ledger.snapshot() || self.by_question.len() > KEPT_ANSWERS {
            *self = Self { about: *ledger.snapshot(), ..Self::default() };
        }
        &mut self.by_question
    }
}

impl Notice {
    /// `done`, if the write made a commit.
    pub fn of<T>(written: &Written<T>, done: impl Into<String>) -> Self {
        let mut text = match written.commit {
            Some(_) => done.into(),
            None => "That was already so. Nothing was written.".to_owned(),
        };
        if !written.affected.is_empty() {
            let decisions = count(written.affected.len(), "earlier decision");
            text.push_str(&format!(" This leaves {decisions} without effect."));
        }
        Self { text, commit: written.commit.clone(), next: None }
    }
}

/// What these locks guard is whole after any panic.
fn held<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
