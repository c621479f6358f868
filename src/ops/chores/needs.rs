//! Whether the digest holds something that only the person can settle. The worker works it out, so
//! that a conversation's start has only a small file to look for.

use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::capture::state::State;
use crate::error::Result;
use crate::ledger::Ledger;
use crate::ops::corpus::{self, Counts};
use crate::ops::digest::{self, Since};
use crate::ops::guard;

const LAST_SEEN: &str = "needs";
const TO_MENTION: &str = "needs-to-mention";

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Needs {
    /// Calls that broke a rule since the digest was last marked as read.
    pub breaches: usize,
    last_breach_at: Option<i64>,
    /// Rules that a later one differs from.
    pub differing: usize,
    pub conflicts: usize,
    /// Rules whose guard could be raised, narrowed or accepted.
    pub guards: usize,
    pub proposals: usize,
    /// Branches.
    pub reviews: usize,
}

impl Needs {
    pub fn of(ledger: &Ledger, counts: &Counts) -> Result<Self> {
        let broken = digest::news(ledger, Since::unread(ledger), 0)?.broken;
        let calls = || broken.iter().flat_map(|rule| &rule.calls);
        let waiting = digest::waiting(ledger)?;
        Ok(Self {
            breaches: calls().count(),
            last_breach_at: calls().map(|call| call.at).max(),
            differing: counts.later_differs,
            conflicts: waiting.conflicts,
            guards: guard::advice(ledger)?.len(),
            proposals: waiting.proposals,
            reviews: waiting.branches.len(),
        })
    }

    fn counts(&self) -> [usize; 6] {
        [self.breaches, self.differing, self.conflicts, self.guards, self.proposals, self.reviews]
    }

    fn adds_to(&self, before: &Self) -> bool {
        self.last_breach_at > before.last_breach_at
            || self.counts().into_iter().zip(before.counts()).any(|(now, before)| now > before)
    }
}

/// What the person has been told of, and has left as it is, is not brought up again.
pub(super) fn leave(ledger: &Ledger, state: &State) -> Result<()> {
    let needs = Needs::of(ledger, &corpus::counts(ledger.index())?)?;
    let is_untold = state.written_at(TO_MENTION).is_some();
    if is_untold || needs.adds_to(&state.read(LAST_SEEN).unwrap_or_default()) {
        state.write(TO_MENTION, &needs)?;
    }
    state.write(LAST_SEEN, &needs)
}

/// What to mention at this conversation's start, and at no later one.
pub fn take_needs(state: &State) -> Option<Needs> {
    let needs = state.read(TO_MENTION)?;
    state.remove(TO_MENTION).ok().map(|()| needs)
}

/// The person has read the digest unprompted.
pub fn forget_needs(dir: &Path) {
    _ = State::of_ledger(dir).and_then(|state| state.remove(TO_MENTION));
}
