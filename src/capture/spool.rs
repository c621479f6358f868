//! The transcripts that hooks have asked to have imported.
//!
//! An entry names a transcript and holds none of its words, so asking twice costs nothing. A
//! capture first moves entries from `waiting` to `taken`: what is said while it reads makes a new
//! entry, and what a failed or killed capture had taken is there for the next.

use std::path::PathBuf;

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use crate::agents::Event;
use crate::capture::state::State;
use crate::error::Result;
use crate::record::digest;

const WAITING: &str = "waiting";
const TAKEN: &str = "taken";

/// Long enough for the agent to finish writing, and for conversations that end together to share
/// a commit.
const SETTLE: SignedDuration = SignedDuration::from_millis(300);

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Request {
    pub transcript: PathBuf,
    /// Whether an orchestrator, not the person, wrote the conversation's prompts.
    pub by_machine: bool,
}

pub struct Spool<'a>(pub &'a State);

impl Spool<'_> {
    /// An entry that is already there keeps its time, so that steady talk cannot put off a capture.
    pub fn add(&self, request: &Request, event: Event) -> Result<()> {
        let transcript = digest(&[&request.transcript.to_string_lossy()]);
        let origin = if request.by_machine { "agent" } else { "person" };
        let event = match event {
            Event::Reply => "reply",
            Event::End => "end",
            _ => "prompt",
        };
        let name = format!("{WAITING}/{transcript}.{origin}.{event}");
        match self.0.written_at(&name) {
            Some(_) => Ok(()),
            None => self.0.write(&name, request),
        }
    }

    /// When the next capture should run, if anything is waiting. The end of a conversation is due
    /// at once, a reply once `every` has passed since the `last` capture, and a prompt that has no
    /// reply yet after `every`.
    pub fn due(&self, last: Option<Timestamp>, every: SignedDuration) -> Option<Timestamp> {
        let now = Timestamp::now();
        // A time in the future means that the clock was set back, and must not stall capture.
        let after = |from: Option<Timestamp>, wait| match from {
            Some(from) if from <= now + SETTLE => from.checked_add(wait).unwrap_or(now),
            _ => now,
        };
        let due = self.0.list(WAITING).into_iter().map(|name| {
            let asked = self.0.written_at(&format!("{WAITING}/{name}"));
            match name.rsplit('.').next() {
                Some("end") => after(asked, SETTLE),
                Some("reply") => after(asked, SETTLE).max(after(last, every)),
                _ => after(asked, every.max(SETTLE)),
            }
        });
        due.min()
    }

    /// Everything that has been asked for, each with the name to give [`Self::finish`].
    pub fn take(&self) -> Result<Vec<(String, Request)>> {
        for name in self.0.list(WAITING) {
            (self.0).rename(&format!("{WAITING}/{name}"), &format!("{TAKEN}/{name}"))?;
        }
        let mut taken = Vec::new();
        for name in self.0.list(TAKEN) {
            match self.0.read(&format!("{TAKEN}/{name}")) {
                Some(request) => taken.push((name, request)),
                None => self.finish(&name)?,
            }
        }
        Ok(taken)
    }

    pub fn is_empty(&self) -> bool {
        !self.has_taken() && self.0.list(WAITING).is_empty()
    }

    /// Whether a capture failed or was killed before it finished.
    pub fn has_taken(&self) -> bool {
        !self.0.list(TAKEN).is_empty()
    }

    /// Whether a capture that `began` then left something waiting that it should have taken.
    pub fn is_stuck(&self, began: Timestamp) -> bool {
        let asked = |name| self.0.written_at(&format!("{WAITING}/{name}"));
        self.0.list(WAITING).into_iter().filter_map(asked).any(|asked| asked < began - SETTLE)
    }

    pub fn finish(&self, name: &str) -> Result<()> {
        self.0.remove(&format!("{TAKEN}/{name}"))
    }

    /// Every request that is not finished, with when it was made.
    pub fn unfinished(&self) -> Vec<(Request, Timestamp)> {
        let in_folder = |folder| {
            let names = self.0.list(folder).into_iter();
            names.map(move |name| format!("{folder}/{name}"))
        };
        (in_folder(WAITING).chain(in_folder(TAKEN)))
            .filter_map(|name| self.0.read(&name).zip(self.0.written_at(&name)))
            .collect()
    }
}
