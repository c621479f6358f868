//! Codex's rollouts: JSON Lines, one file a conversation, sometimes compressed.

mod fork;
mod results;
mod rollout;
mod wire;
mod words;

use std::path::PathBuf;

use super::detect::FileHead;
use super::{Importer, Input, Reading, records};
use crate::agents::Agent;
use crate::format::Diagnostic;
use rollout::Rollout;

pub struct Codex;

impl Importer for Codex {
    fn usual_folders(&self) -> Vec<PathBuf> {
        Agent::Codex.transcripts()
    }

    fn recognises(&self, file: &FileHead<'_>) -> bool {
        let types = ["session_meta", "response_item", "event_msg"];
        let is_wrapped = file.has_key("payload") && types.iter().any(|name| file.has_string(name));
        let has_header = file.has_keys(&["id", "timestamp", "instructions"])
            || file.name().starts_with("rollout-");
        is_wrapped || (has_header && (file.has_key("record_type") || file.has_string("input_text")))
    }

    fn read(&self, input: Input<'_>, reading: &mut Reading) -> Result<(), Diagnostic> {
        let mut rollout = Rollout::new(input.path, input.settings);
        let read = records::each(input, reading, |json, line, reading| {
            rollout.record(json, line, reading)
        });
        rollout.finish(reading);
        read
    }
}
