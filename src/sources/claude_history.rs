//! Claude Code's `history.jsonl`: everything typed, with no answers. It outlives the transcripts.

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::{Captures, Regex};
use serde::Deserialize;
use serde_json::Value;

use super::detect::FileHead;
use super::places::Places;
use super::thread::{Parent, Thread, UNRECORDED};
use super::words::Words;
use super::{Importer, Input, Reading, records, wire};
use crate::agents::Agent;
use crate::format::wrappers::slash_command;
use crate::format::{Diagnostic, wrappers};
use crate::index::fold;
use crate::record::PromptId;

pub struct ClaudeHistory;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Entry {
    display: String,
    timestamp: Value,
    project: Option<String>,
    session_id: Option<String>,
    pasted_contents: Option<BTreeMap<String, Paste>>,
}

/// A short paste is kept in the entry, and a long one in a file named after its hash.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Paste {
    content: Option<String>,
    content_hash: Option<String>,
}

impl Importer for ClaudeHistory {
    fn usual_folders(&self) -> Vec<PathBuf> {
        Agent::Claude.folder().map(|dir| dir.join("history.jsonl")).into_iter().collect()
    }

    fn recognises(&self, file: &FileHead<'_>) -> bool {
        file.has_keys(&["display", "timestamp", "project"])
            || file.has_keys(&["display", "pastedContents"])
    }

    fn read(&self, input: Input<'_>, reading: &mut Reading) -> Result<(), Diagnostic> {
        let (path, mut sessions) = (input.path, HashSet::new());
        let mut thread = Thread::new(fold::HISTORY, path, input.settings);
        let mut places: BTreeMap<String, Places> = BTreeMap::new();
        let read = records::each(input, reading, |json, line, reading| {
            let entry: Entry = serde_json::from_str(json)?;
            let Some(at) = wire::time(&entry.timestamp) else {
                reading.problem(
                    line,
                    format!("{} is not a time, so the entry was skipped", entry.timestamp),
                );
                reading.leave_out("unreadable");
                return Ok(());
            };
            thread.begin(None, Parent::None, Some(at));
            if entry.session_id.clone().is_none_or(|session| !sessions.insert(session)) {
                thread.said(UNRECORDED);
            }
            let folder = entry.project.as_deref().unwrap_or_default();
            let place = places.entry(folder.to_owned()).or_default();
            place.visit(folder, false);
            // Older versions name no conversation, so a day in one folder stands for one.
            let day = || format!("{}{} {folder}", fold::NO_SESSION, at.strftime("%F"));
            let session = entry.session_id.clone().unwrap_or_else(day);
            let id = PromptId::new("ch", &[&session, &at.as_second().to_string(), &entry.display]);
            thread.user(words(&with_pastes(&entry, path)).draft(
                id,
                line,
                &session,
                place.current(),
            ));
            Ok(())
        });
        thread.finish(reading);
        read
    }
}

fn words(text: &str) -> Words {
    let text = wrappers::unwrapped(text);
    match slash_command(text) {
        Some((name, arguments)) => Words::command(name, arguments),
        None => Words {
            machine: text.starts_with('!').then(|| "a shell command".to_owned()),
            ..Words::typed(text)
        },
    }
}

/// The entry with each paste in place of its placeholder, where the paste can still be found.
fn with_pastes(entry: &Entry, history: &Path) -> String {
    static PLACEHOLDER: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(fold::PLACEHOLDER).expect("the pattern is fixed"));
    let pasted = |number: &str| {
        let paste = entry.pasted_contents.as_ref()?.get(number)?;
        let hash = paste
            .content_hash
            .as_ref()
            .filter(|hash| hash.bytes().all(|byte| byte.is_ascii_hexdigit()));
        let cached = || {
            fs::read_to_string(history.with_file_name("paste-cache").join(format!("{}.txt", hash?)))
                .ok()
        };
        paste.content.clone().or_else(cached)
    };
    let replace = |found: &Captures<'_>| pasted(&found[1]).unwrap_or_else(|| found[0].to_owned());
    PLACEHOLDER.replace_all(&entry.display, replace).into_owned()
}
