//! What one conversation has been told, so that it hears each rule once.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use crate::agents::Agent;
use crate::capture::state::State;
use crate::error::Result;
use crate::record::{ItemId, SkillName, digest};

const FOLDER: &str = "conversations";
const KEPT_FOR: SignedDuration = SignedDuration::from_hours(30 * 24);

/// The most of a transcript that one hook reads, from its end.
const LONGEST_LOOK: u64 = 4 << 20;

/// A conversation with no entry has not been briefed: its start was missed, or the ledger could not
/// be read then. Its next prompt makes up for that.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Told {
    pub project: Option<String>,
    /// That the ledger was not whole. When that changes, so may the rules.
    #[serde(default)]
    pub warning: Option<String>,
    pub rules: BTreeSet<ItemId>,
    #[serde(default)]
    pub skills: BTreeSet<SkillName>,
    /// How long the transcript was when it was last searched for a compaction.
    pub transcript_len: u64,
}

/// The guards at `remind` that have stopped a call in this turn.
#[derive(Serialize, Deserialize)]
pub struct Reminded {
    /// Where the agent names no turns, the next prompt ends this one.
    pub turn: Option<String>,
    pub rules: BTreeSet<ItemId>,
}

pub struct Conversation<'a> {
    state: &'a State,
    name: String,
}

impl<'a> Conversation<'a> {
    pub fn new(state: &'a State, agent: Agent, session: &str, subagent: Option<&str>) -> Self {
        let ids: Vec<_> = [session].into_iter().chain(subagent).collect();
        let name = format!("{FOLDER}/{agent}-{}", digest(&ids));
        Self { state, name }
    }

    pub fn told(&self) -> Option<Told> {
        self.state.read(&self.name)
    }

    pub fn remember(&self, told: &Told) -> Result<()> {
        self.state.write(&self.name, told)
    }

    pub fn reminded(&self) -> Option<Reminded> {
        self.state.read(&self.turn())
    }

    pub fn remind(&self, reminded: &Reminded) -> Result<()> {
        self.state.write(&self.turn(), reminded)
    }

    pub fn end_turn(&self) -> Result<()> {
        self.state.remove(&self.turn())
    }

    fn turn(&self) -> String {
        format!("{}.turn", self.name)
    }

    pub fn forget(&self) -> Result<()> {
        self.state.remove(&self.name)
    }
}

/// Whether `marker` is in what `transcript` has gained since it was `from` bytes long.
pub fn gained(transcript: &Path, from: u64, marker: &str) -> io::Result<bool> {
    let mut file = File::open(transcript)?;
    let start = from.max(file.metadata()?.len().saturating_sub(LONGEST_LOOK));
    file.seek(SeekFrom::Start(start))?;
    let mut new = Vec::new();
    file.take(LONGEST_LOOK).read_to_end(&mut new)?;
    Ok(memchr::memmem::find(&new, marker.as_bytes()).is_some())
}

/// Most conversations are closed with the terminal, and never say that they ended.
pub fn forget_old_conversations(state: &State) -> Result<()> {
    let oldest = Timestamp::now() - KEPT_FOR;
    (state.list(FOLDER).iter())
        .map(|name| format!("{FOLDER}/{name}"))
        .filter(|name| state.written_at(name).is_some_and(|at| at < oldest))
        .try_for_each(|name| state.remove(&name))
}
