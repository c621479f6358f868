//! Failures that happened where nobody was watching, kept for `status`.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::capture::state::State;
use crate::record::text::excerpt;
use crate::record::words;

words!(
    /// A fault stands until its own stage next succeeds: a working hook must not hide a dead import.
    Stage {
        Hook = "hook",
        Recall = "recall",
        Capture = "capture",
        Judge = "judge",
        Guard = "guard",
        Audit = "audit",
        Librarian = "librarian",
        Sync = "sync",
    }
);

#[derive(Debug, Serialize, Deserialize)]
pub struct BackgroundError {
    pub stage: Stage,
    pub message: String,
    pub count: u64,
    pub since: Timestamp,
    pub at: Timestamp,
}

impl Stage {
    pub const ALL: [Self; 8] = [
        Self::Capture,
        Self::Hook,
        Self::Recall,
        Self::Judge,
        Self::Guard,
        Self::Audit,
        Self::Librarian,
        Self::Sync,
    ];

    /// Failing to note a failure leaves nobody to tell. `status` still sees the unread transcripts.
    pub fn note<T>(self, state: &State, outcome: &Result<T, impl ToString>) {
        let earlier = self.fault(state);
        let _ = match (outcome, earlier) {
            (Ok(_), None) => Ok(()),
            (Ok(_), Some(_)) => state.rename(&self.entry("faults"), &self.entry("mended")),
            (Err(error), earlier) => {
                let at = Timestamp::now();
                let fault = BackgroundError {
                    stage: self,
                    message: excerpt(&error.to_string(), 400),
                    count: earlier.as_ref().map_or(1, |fault| fault.count + 1),
                    since: earlier.map_or(at, |fault| fault.since),
                    at,
                };
                state.write(&self.entry("faults"), &fault)
            }
        };
    }

    pub fn fault(self, state: &State) -> Option<BackgroundError> {
        state.read(&self.entry("faults"))
    }

    /// The last fault that a success has followed.
    pub fn mended(self, state: &State) -> Option<BackgroundError> {
        state.read(&self.entry("mended"))
    }

    fn entry(self, folder: &str) -> String {
        format!("{folder}/{}", self.as_str())
    }
}
