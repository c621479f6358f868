//! What happens when the index turns out to be damaged in the middle of some work.

use std::cell::RefCell;
use std::path::{Path, PathBuf};

use crate::error::Error;
use crate::index;
use crate::notice::Notice;

pub trait MaybeDamage {
    /// Whether a new index would mend it.
    fn is_damage(&self) -> bool;
}

impl MaybeDamage for Error {
    fn is_damage(&self) -> bool {
        matches!(self, Self::DamagedIndex(_))
    }
}

/// What the work on this thread has done so far.
#[derive(Default)]
struct Attempt {
    cache: Option<PathBuf>,
    has_effects: bool,
}

thread_local! {
    static ATTEMPT: RefCell<Attempt> = RefCell::default();
}

/// Runs `work`, which opens a ledger. A damaged index is deleted, and `work` then runs once more,
/// unless it may have committed or paid for something.
pub fn mending<T, E: MaybeDamage + From<Error>>(
    mut work: impl FnMut() -> Result<T, E>,
) -> Result<T, E> {
    let outer = ATTEMPT.take();
    let outcome = work();
    let Attempt { cache, has_effects } = ATTEMPT.replace(outer);
    ATTEMPT.with_borrow_mut(|outer| outer.has_effects |= has_effects);
    let Some(cache) = cache.filter(|_| outcome.as_ref().is_err_and(E::is_damage)) else {
        return outcome;
    };
    index::discard(&cache)?;
    if has_effects {
        return outcome;
    }
    Notice::DamagedIndex.send();
    work()
}

pub(super) fn note_index(cache: &Path) {
    ATTEMPT.with_borrow_mut(|attempt| attempt.cache = Some(cache.to_owned()));
}

pub(super) fn note_effect() {
    ATTEMPT.with_borrow_mut(|attempt| attempt.has_effects = true);
}
