//! The editor's `state.vscdb`: a conversation lists its "bubbles", each under a key of its own.

use std::io;
use std::path::Path;

use serde_json::Value;

use super::{Chat, SOURCE};
use crate::index::foreign::Database;
use crate::record::CallOutcome;
use crate::sources::thread::{Parent, Thread};
use crate::sources::wire::time;
use crate::sources::{Reading, Settings, files, lines};

pub fn read(
    db: &Database,
    path: &Path,
    settings: &Settings,
    reading: &mut Reading,
) -> io::Result<bool> {
    let Some(keys) = db.cursor_keys("composerData:")? else { return Ok(false) };
    let value = |key: &str, reading: &mut Reading| -> io::Result<Value> {
        let json = db.cursor_value(key)?.unwrap_or_default();
        Ok(lines::parsed(json.as_bytes(), reading).unwrap_or_default())
    };
    for key in keys {
        let (session, chat) = (key.trim_start_matches("composerData:"), value(&key, reading)?);
        reading.written_by(SOURCE, Some(&format!("format {}", chat["_v"].as_u64().unwrap_or(1))));
        let mut folder = chat["workspaceIdentifier"]["uri"]["fsPath"].as_str().map(String::from);
        let requests = db.cursor_keys(&format!("messageRequestContext:{session}:"))?;
        for key in requests.iter().flatten() {
            if folder.is_none() {
                folder = workspace(&value(key, reading)?);
            }
        }
        let mut told = Chat::new(session.to_owned(), folder);
        let mut thread = Thread::new(SOURCE, path, settings);
        let parent = chat["subagentInfo"]["parentComposerId"].as_str();
        thread
            .enter(parent.unwrap_or(session), parent.map(|_| session), None, || told.place.clone());
        thread.begin(
            None,
            Parent::None,
            time(&chat["createdAt"]).or_else(|| Some(files::modified(path))),
        );
        // Older versions have the bubbles themselves in the list.
        let listed = [&chat["fullConversationHeadersOnly"], &chat["conversation"]];
        for header in listed
            .into_iter()
            .filter_map(Value::as_array)
            .find(|it| !it.is_empty())
            .into_iter()
            .flatten()
        {
            let key =
                format!("bubbleId:{session}:{}", header["bubbleId"].as_str().unwrap_or_default());
            let stored = value(&key, reading)?;
            let bubble = if stored.is_null() { header } else { &stored };
            thread.begin(None, Parent::Previous, time(&bubble["createdAt"]));
            match (bubble["type"] == 1, bubble["text"].as_str()) {
                (true, _) if parent.is_some() => reading.leave_out("subagent"),
                (true, Some(text)) => told.user(&mut thread, text, 1),
                (true, None) => reading.unknown_shape(1),
                (false, text) => {
                    thread.said(text.unwrap_or_default());
                    call(&mut thread, &bubble["toolFormerData"]);
                }
            }
        }
        if chat["status"] == "completed" {
            thread.end();
        }
        thread.finish(reading);
    }
    Ok(true)
}

fn workspace(request: &Value) -> Option<String> {
    let layout: Value = serde_json::from_str(request["projectLayouts"][0].as_str()?).ok()?;
    layout["listDirV2Result"]["directoryTreeRoot"]["absPath"].as_str().map(String::from)
}

fn call(thread: &mut Thread<'_>, call: &Value) {
    let text = |key: &str| call[key].as_str().filter(|text| !text.is_empty());
    let (Some(tool), key) = (text("name"), text("toolCallId").unwrap_or_default()) else { return };
    thread.called(tool, text("rawArgs").or(text("params")).unwrap_or("{}"), key);
    let outcome = match text("status") {
        _ if call["userDecision"] == "rejected" => CallOutcome::Stopped,
        Some("completed") => CallOutcome::Ran,
        Some("error") => CallOutcome::Failed,
        Some("cancelled") => CallOutcome::Stopped,
        _ => CallOutcome::Unknown,
    };
    thread.result(key, outcome, || text("error").or(text("result")).unwrap_or_default().to_owned());
}
