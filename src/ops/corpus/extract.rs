//! The queue: prompts that wait for a judgement.

use std::str::FromStr;

use crate::error::Error;
use crate::index::Index;
pub use crate::index::query::judging::PromptRow;
use crate::index::query::judging::{self, Pool, Span};
use crate::ledger::Ledger;
use crate::ops::import::ImportFilter;
use crate::record::digest;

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

impl Selection {
    pub fn each<E: From<Error>>(
        &self,
        index: &Index,
        pool: &Pool,
        mut visit: impl FnMut(PromptRow) -> Result<(), E>,
    ) -> Result<(), E> {
        let Self { limit, since, newest_first, shard, .. } = *self;
        let mut room = limit.unwrap_or(usize::MAX);
        let (project, limit) = (self.project.as_deref(), limit.filter(|_| shard.is_none()));
        judging::each_prompt(index, pool, Span { project, since, newest_first, limit }, |prompt| {
            if room == 0 || shard.is_some_and(|shard| !shard.holds(&prompt.session)) {
                return Ok(());
            }
            room -= 1;
            visit(prompt)
        })
    }
}

/// Hands `visit` each unjudged prompt that is not set aside, oldest first. They are meant for a
/// model, so those of excluded projects are left out. Returns how many were.
pub fn extract<E: From<Error>>(
    ledger: &Ledger,
    selection: &Selection,
    mut visit: impl FnMut(PromptRow) -> Result<(), E>,
) -> Result<usize, E> {
    let filter = ImportFilter::new(ledger, ledger.config()?)?;
    let (mut room, mut excluded) = (selection.limit.unwrap_or(usize::MAX), 0);
    let limit = selection.limit.filter(|_| !filter.has_exclusions());
    Selection { limit, ..selection.clone() }.each(ledger.index(), &Pool::Unjudged, |prompt| {
        if filter.withholds(&prompt.project, &prompt.cwd, &prompt.remote) {
            excluded += 1;
        } else if room > 0 {
            room -= 1;
            visit(prompt)?;
        }
        Ok::<_, E>(())
    })?;
    Ok(excluded)
}
