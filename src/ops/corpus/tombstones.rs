//! What a purge leaves behind, so that no import brings the words back.

use std::collections::HashSet;

use crate::error::Result;
use crate::format::echo::{PURGED, PurgedPhrases};
use crate::index::query::items;
use crate::index::{Index, fold};
use crate::record::Prompt;

/// The time, and 12 bits of a hash: enough to know the prompt again, too few to guess it from.
pub fn trace(text_raw: &str, at: i64) -> String {
    format!("{at}/{:03x}", fold::words(text_raw) & 0xfff)
}

pub struct Tombstones {
    ids: HashSet<String>,
    traces: Vec<(i64, String)>,
}

impl Tombstones {
    pub fn of(index: &Index) -> Result<Self> {
        let rows = items::purged(index)?;
        let dated = |trace: &String| Some((trace.split_once('/')?.0.parse().ok()?, trace.clone()));
        let traces = rows.iter().filter_map(|(_, trace)| dated(trace.as_ref()?)).collect();
        Ok(Self { ids: rows.into_iter().map(|(id, _)| id).collect(), traces })
    }

    /// When each purged prompt was said.
    pub fn times(&self) -> impl Iterator<Item = i64> {
        self.traces.iter().map(|(at, _)| *at)
    }

    /// Whether `prompt` was purged, under this id or another source's.
    pub fn cover(&self, prompt: &Prompt) -> bool {
        let is_same = |(at, known): &(i64, String)| {
            at.abs_diff(prompt.at.as_second()) <= fold::AT_ONCE
                && trace(&prompt.text_raw, *at) == *known
        };
        self.ids.contains(prompt.id.as_str()) || self.traces.iter().any(is_same)
    }

    /// Takes what an agent repeated of a purged prompt out of the rest of its conversation.
    pub fn silence_echoes(&self, prompts: &mut [Prompt]) {
        for n in 0..prompts.len() {
            if !self.cover(&prompts[n]) {
                continue;
            }
            let (mut echoes, session, turn) =
                (PurgedPhrases::default(), prompts[n].session.clone(), prompts[n].turn);
            echoes.add(&prompts[n].text_raw);
            for other in prompts.iter_mut().filter(|other| other.session == session) {
                other.context = match other.turn == turn + 1 {
                    true => PURGED.to_owned(),
                    false => echoes.remove(&other.context).into_owned(),
                };
                other.reply = other.reply.as_deref().map(|reply| echoes.remove(reply).into_owned());
            }
        }
    }
}
