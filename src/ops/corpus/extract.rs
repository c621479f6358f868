//! The queue: prompts that wait for a judgement.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::error::Error;
use crate::index::Index;
use crate::record::{PromptId, digest};

/// A row of `prompts`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PromptRow {
    pub id: PromptId,
    pub at: i64,
    pub text_raw: String,
    pub text_clean: String,
    pub context: String,
    pub reply: Option<String>,
    pub project: Option<String>,
    pub session: String,
    pub source: String,
    pub source_file: String,
    pub cwd: Option<String>,
    pub remote: Option<String>,
    pub channel: Option<String>,
    pub machine: Option<String>,
    pub turn: u32,
    pub replied_at: Option<i64>,
}

#[derive(Clone, Debug, Default)]
pub struct Selection {
    pub limit: Option<usize>,
    pub project: Option<String>,
    /// Unix seconds.
    pub since: Option<i64>,
    pub newest_first: bool,
    pub shard: Option<Shard>,
}

/// One of several parts of the queue. A conversation stays in one part, however the queue shrinks.
#[derive(Clone, Copy, Debug)]
pub struct Shard {
    part: u64,
    parts: u64,
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let numbers = text.split_once('/').and_then(|(part, parts)| {
            part.trim().parse::<u64>().ok().zip(parts.trim().parse::<u64>().ok())
        });
        match numbers {
            // Parts count from 1. A script that counts from 0 covers the queue too: 0 is N.
            Some((part, parts)) if parts > 0 && part <= parts => {
                Ok(Self { part: part % parts, parts })
            }
            _ => Err("expected I/N with I from 1 to N, such as 2/4"),
        }
    }
}

impl Shard {
    fn holds(self, session: &str) -> bool {
        u64::from_str_radix(&digest(&[session]), 16)
            .is_ok_and(|hash| hash % self.parts == self.part)
    }
}

/// Hands `visit` each unjudged prompt that is not set aside, oldest first.
pub fn extract<E: From<Error>>(
    index: &Index,
    selection: &Selection,
    mut visit: impl FnMut(PromptRow) -> Result<(), E>,
) -> Result<(), E> {
    let order = if selection.newest_first { "DESC" } else { "ASC" };
    let sql = format!(
        "SELECT p.* FROM _queue q CROSS JOIN prompts p ON p.id = q.prompt_id
         WHERE q.set_aside IS NULL AND q.at >= ?1 AND (?2 IS NULL OR p.project = ?2)
         ORDER BY q.at {order}, q.session {order}, q.turn {order}, q.prompt_id {order} LIMIT ?3"
    );
    let mut room = selection.limit.unwrap_or(usize::MAX);
    let limit = if selection.shard.is_some() { usize::MAX } else { room };
    index.each(
        &sql,
        (selection.since.unwrap_or(i64::MIN), &selection.project, limit),
        |prompt: PromptRow| {
            if room == 0 || selection.shard.is_some_and(|shard| !shard.holds(&prompt.session)) {
                return Ok(());
            }
            room -= 1;
            visit(prompt)
        },
    )
}
