//! Cursor: its agent's JSON Lines, and its editor's database. Neither is documented.

mod editor;

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};

use etcetera::BaseStrategy;
use serde_json::Value;

use super::detect::FileHead;
use super::thread::{Parent, Thread};
use super::wire::Role;
use super::words::Words;
use super::{Importer, Input, Reading, Settings, files, records};
use crate::agents::Agent;
use crate::format::Diagnostic;
use crate::format::wrappers::{inside, unwrapped};
use crate::index::foreign::Database;
use crate::record::{Place, PromptId};
use crate::store::locate;

const SOURCE: &str = Agent::Cursor.facts().source;
const TRANSCRIPTS: &str = "agent-transcripts";

pub struct Cursor;

impl Importer for Cursor {
    fn usual_folders(&self) -> Vec<PathBuf> {
        let projects =
            Agent::Cursor.transcripts().into_iter().flat_map(std::fs::read_dir).flatten();
        let platform = etcetera::base_strategy::choose_native_strategy().ok();
        let settings = platform
            .map(|it| if cfg!(target_os = "macos") { it.data_dir() } else { it.config_dir() });
        let editor = settings.map(|folder| folder.join("Cursor/User/globalStorage/state.vscdb"));
        projects.flatten().map(|project| project.path().join(TRANSCRIPTS)).chain(editor).collect()
    }

    fn recognises(&self, file: &FileHead<'_>) -> bool {
        let first_key =
            file.head.trim_start_matches(|c: char| c.is_whitespace() || "[{".contains(c));
        file.has_keys(&["role", "message", "content"])
            && (first_key.starts_with("\"role\"") || file.head.contains("<user_query>"))
    }

    fn read(&self, input: Input<'_>, reading: &mut Reading) -> Result<(), Diagnostic> {
        let (path, mut records) = (input.path, Vec::new());
        let mut thread = Thread::new(SOURCE, path, input.settings);
        reading.written_by(SOURCE, None);
        let read = records::each(input, reading, |json, line, _| {
            serde_json::from_str(json).map(|record: Value| records.push((line, record)))
        });
        let mut chat = Chat::new(files::stem(path), folder(path, &records));
        let parent =
            path.parent().filter(|folder| folder.ends_with("subagents")).and_then(Path::parent);
        let subagent = parent.map(|_| &*chat.session);
        thread.enter(&parent.map_or(chat.session.clone(), files::stem), subagent, None, || {
            chat.place.clone()
        });
        thread.begin(None, Parent::None, Some(files::modified(path)));
        for (line, record) in &records {
            thread.begin(None, Parent::Previous, None);
            let blocks = blocks(record);
            let texts = blocks.iter().filter_map(|block| block.as_str().or(block["text"].as_str()));
            let text = texts.collect::<Vec<_>>().join("\n");
            let has = |kind: &str| blocks.iter().any(|block| block["type"] == kind);
            match record["role"].as_str().and_then(|role| reading.role(*line, role)) {
                Some(Role::Person) if parent.is_some() => reading.leave_out("subagent"),
                Some(Role::Person) if !text.is_empty() || has("image") => {
                    chat.user(&mut thread, inside(&text, "user_query").unwrap_or(&text), *line)
                }
                Some(Role::Person) if has("tool_result") || has("tool-result") => {
                    reading.leave_out("tool result")
                }
                Some(Role::Person) => reading.unknown_shape(*line),
                Some(Role::Agent) => {
                    // That stands for its thinking.
                    thread.said(text.trim_end().trim_end_matches("[REDACTED]"));
                    for call in blocks.iter().filter(|block| block["type"] == "tool_use") {
                        let name = |key: &str| call[key].as_str().unwrap_or_default();
                        thread.called(name("name"), &call["input"].to_string(), name("id"));
                    }
                }
                _ if record["type"] == "turn_ended" => thread.end(),
                _ => {}
            }
        }
        thread.finish(reading);
        read
    }

    fn read_database(
        &self,
        (db, path): (&Database, &Path),
        settings: &Settings,
        reading: &mut Reading,
    ) -> io::Result<bool> {
        editor::read(db, path, settings, reading)
    }
}

/// Gives a prompt the same id in a transcript, which has none for it, and in the database.
struct Chat {
    session: String,
    place: Place,
    times_said: HashMap<String, usize>,
}

impl Chat {
    fn new(session: String, folder: Option<String>) -> Self {
        let place = folder.as_deref().map(locate).unwrap_or_default();
        Self { session, place, times_said: HashMap::new() }
    }

    fn user(&mut self, thread: &mut Thread<'_>, text: &str, line: usize) {
        let text = unwrapped(text).trim();
        let times = self.times_said.entry(text.to_owned()).and_modify(|n| *n += 1).or_insert(1);
        let id = PromptId::new("cu", &[&self.session, &times.to_string(), text]);
        thread.user(Words::typed(text).draft(id, line, &self.session, self.place.clone()));
    }
}

fn blocks(record: &Value) -> &[Value] {
    let content = &record["message"]["content"];
    content.as_array().map_or(std::slice::from_ref(content), Vec::as_slice)
}

/// Cursor names a project's folder after the workspace, with `-` for every other sign. That cannot
/// be undone, but it picks the workspace out of the paths that the agent used.
fn folder(path: &Path, records: &[(usize, Value)]) -> Option<String> {
    let inputs = records
        .iter()
        .flat_map(|(_, record)| blocks(record))
        .filter_map(|it| it["input"].as_object());
    let paths: Vec<&str> =
        inputs.flat_map(|input| input.values()).filter_map(Value::as_str).collect();
    let project =
        path.ancestors().find(|folder| folder.ends_with(TRANSCRIPTS)).and_then(Path::parent);
    let trusted = || {
        let note: Value =
            serde_json::from_slice(&std::fs::read(project?.join(".workspace-trusted")).ok()?)
                .ok()?;
        note["workspacePath"].as_str().map(String::from)
    };
    let used = || {
        let mentioned =
            || paths.iter().find_map(|it| it.split_once("/.cursor/projects/")?.1.split('/').next());
        let name = project.and_then(|it| it.file_name()?.to_str()).or_else(mentioned)?;
        let words = |text: &str| {
            text.chars().filter(char::is_ascii_alphanumeric).collect::<String>().to_lowercase()
        };
        let one_line = paths.iter().filter(|it| it.len() < 1024 && !it.contains('\n'));
        let mut folders = one_line
            .flat_map(|it| it.match_indices(['/', '\\']).map(|(end, _)| &it[..end]).chain([*it]));
        folders.find(|folder| words(folder) == words(name)).map(String::from)
    };
    trusted().or_else(used)
}
