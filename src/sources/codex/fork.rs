//! A fork either copies its parent's records, under the time of the fork, or only points at them.

use std::path::Path;

use jiff::Timestamp;
use walkdir::WalkDir;

use super::wire::{Base, Line, Message};
use crate::agents::Agent;
use crate::sources::{Reading, lines, unpack};

/// When a turn began, which a copy of it still shows: a version 7 UUID starts with the time.
pub fn turn_time(turn: &str) -> Option<Timestamp> {
    let digits = turn.replace('-', "");
    let milliseconds = digits.get(..12).filter(|_| digits.get(12..13) == Some("7"))?;
    Timestamp::from_millisecond(i64::from_str_radix(milliseconds, 16).ok()?).ok()
}

/// The agent's last message in the parent before the fork, if that rollout is still there.
pub fn last_message(fork: &Path, base: &Base) -> Option<String> {
    let names = Agent::Codex.transcripts();
    let names = Vec::from_iter(names.iter().filter_map(|folder| folder.file_name()));
    let sessions = fork.ancestors().find(|dir| names.iter().any(|name| dir.ends_with(name)));
    let folders = match sessions {
        Some(sessions) => names.iter().map(|name| sessions.with_file_name(name)).collect(),
        None => vec![fork.parent()?.to_owned()],
    };
    let mut files = folders.iter().flat_map(|folder| WalkDir::new(folder).max_depth(4)).flatten();
    let name = format!("{}.jsonl", base.thread_id);
    let parent = files
        .find(|file| file.path() != fork && file.file_name().to_string_lossy().contains(&name))?;

    let (_, mut text) = unpack::open(parent.path()).and_then(unpack::text).ok()?;
    let mut last = None;
    lines::each(&mut text, &mut Reading::default(), |json, _, _| {
        let line: Line<'_> = serde_json::from_str(json)?;
        let is_shared = line.ordinal.is_some_and(|ordinal| ordinal < base.end_ordinal_exclusive);
        if let Some(payload) = line.payload.filter(|_| is_shared && line.r#type == "response_item")
        {
            let message: Message = serde_json::from_str(payload.get()).unwrap_or_default();
            last = (message.role == "assistant").then(|| message.text()).or(last.take());
        }
        Ok(())
    })
    .ok()?;
    last
}
