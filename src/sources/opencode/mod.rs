//! OpenCode: its database in both versions, the JSON files that came before it, and its export.

mod conversation;
mod wire;

use std::path::{Path, PathBuf};
use std::{fs, io};

use serde::de::DeserializeOwned;

use super::detect::FileHead;
use super::{Importer, Input, Reading, Settings, lines, records};
use crate::agents::Agent;
use crate::format::Diagnostic;
use crate::index::foreign::Database;
use conversation::tell;
use lines::parsed;
use wire::{Export, Message, Session};

pub struct OpenCode;

impl Importer for OpenCode {
    /// Not the whole folder, which also has logs, credentials and snapshots of every project.
    fn usual_folders(&self) -> Vec<PathBuf> {
        let folders = Agent::OpenCode.transcripts();
        let files = folders.iter().flat_map(fs::read_dir).flatten().flatten().map(|it| it.path());
        let databases = files.filter(|path| path.extension().is_some_and(|it| it == "db"));
        let older = folders.iter().map(|folder| folder.join("storage").join("session"));
        databases.chain(Agent::OpenCode.transcript_of("")).chain(older).collect()
    }

    fn recognises(&self, file: &FileHead<'_>) -> bool {
        file.has_keys(&["id", "projectID", "time"])
            && (file.has_key("directory") || file.has_key("info"))
    }

    fn read(&self, input: Input<'_>, reading: &mut Reading) -> Result<(), Diagnostic> {
        let (path, settings) = (input.path, input.settings);
        records::each(input, reading, |json, line, reading| {
            let (session, messages) = match serde_json::from_str(json)? {
                Export { info: Some(session), messages } => (session, messages),
                _ => {
                    let session: Session = serde_json::from_str(json)?;
                    let messages = stored(path, &session.id, reading);
                    (session, messages)
                }
            };
            tell(&session, &messages, (path, line), settings, reading);
            Ok(())
        })
    }

    fn read_database(
        &self,
        (db, path): (&Database, &Path),
        settings: &Settings,
        reading: &mut Reading,
    ) -> io::Result<bool> {
        let Some(sessions) = db.opencode_sessions()? else { return Ok(false) };
        for (version, row) in sessions {
            let [id, directory, parent, client] = row;
            let session =
                Session { id: id.unwrap_or_default(), directory, parent, version: client };
            let mut messages = Vec::new();
            for (kind, json, parts) in db.opencode_messages(version, &session.id)? {
                let Some(mut message) = parsed::<Message>(json.as_bytes(), reading) else {
                    continue;
                };
                message.role = kind.unwrap_or(message.role);
                if message.parts.is_empty() {
                    message
                        .parts
                        .extend(parts.iter().filter_map(|json| parsed(json.as_bytes(), reading)));
                }
                messages.push(message);
            }
            tell(&session, &messages, (path, 1), settings, reading);
        }
        Ok(true)
    }
}

/// Before the database, `storage/` had a file for each session, message and part.
fn stored(session_file: &Path, session: &str, reading: &mut Reading) -> Vec<Message> {
    let Some(storage) = session_file.ancestors().nth(3) else { return Vec::new() };
    let mut messages: Vec<Message> = all(&storage.join("message"), session, reading);
    messages.sort_by_key(|message| crate::sources::wire::time(&message.time["created"]));
    for message in &mut messages {
        message.parts = all(&storage.join("part"), &message.id, reading);
    }
    messages
}

/// The files of one owner, in the order of their names.
fn all<T: DeserializeOwned>(folder: &Path, owner: &str, reading: &mut Reading) -> Vec<T> {
    let files = Path::new(owner).file_name().and_then(|name| fs::read_dir(folder.join(name)).ok());
    let mut files: Vec<PathBuf> =
        files.into_iter().flatten().flatten().map(|it| it.path()).collect();
    files.sort();
    let read = |path: &PathBuf| {
        let bytes = crate::format::text::read_file(path, lines::LINE_LIMIT);
        parsed(&bytes.inspect_err(|error| reading.problem(1, error)).ok()?, reading)
    };
    files
        .iter()
        .filter(|path| path.extension().is_some_and(|it| it == "json"))
        .filter_map(read)
        .collect()
}
