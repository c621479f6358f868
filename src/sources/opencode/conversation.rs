//! Reads one of OpenCode's conversations into a thread, wherever it was kept.

use std::path::Path;

use serde_json::Value;

use super::wire::{Message, Part, Session};
use crate::agents::Agent;
use crate::format::wrappers::unwrapped;
use crate::record::{CallOutcome, PromptId};
use crate::sources::thread::{Parent, Thread};
use crate::sources::wire::{Role, time};
use crate::sources::words::Words;
use crate::sources::{Reading, Settings, outcome};
use crate::store::locate;

const SOURCE: &str = Agent::OpenCode.facts().source;
/// The call in the next message is the person's own.
const BY_THE_PERSON: &str = "The following tool was executed by the user";

pub fn tell(
    session: &Session,
    messages: &[Message],
    (path, line): (&Path, usize),
    settings: &Settings,
    reading: &mut Reading,
) {
    let mut thread = Thread::new(SOURCE, path, settings);
    let place = session.directory.as_deref().map(locate).unwrap_or_default();
    let subagent = session.parent.is_some().then_some(&*session.id);
    thread.enter(session.parent.as_ref().unwrap_or(&session.id), subagent, None, || place.clone());
    reading.written_by(SOURCE, session.version.as_deref());
    let mut is_the_persons = false;
    for message in messages {
        let info = message.info.as_deref().unwrap_or(message);
        let at = time(&info.time["created"]);
        thread.begin(None, Parent::Previous, at);
        let mut found = Vec::new();
        match Role::named(&info.role) {
            Ok(Role::Person) if subagent.is_some() => reading.leave_out("subagent"),
            Ok(Role::Person) => match typed(message) {
                Some(words) => found.push(words),
                None if message.parts.iter().any(is_known) => reading.leave_out("no text"),
                None => reading.unknown_shape(line),
            },
            Ok(Role::Agent)
                if is_the_persons || info.summary.as_ref().is_some_and(|it| it.get() == "true") => {
            }
            Ok(Role::Agent) => {
                for part in &message.parts {
                    found.extend(
                        agent(&mut thread, part).into_iter().filter(|_| subagent.is_none()),
                    );
                }
                if info.finish == "stop" {
                    thread.end();
                }
            }
            // Version 2 has many kinds of record about the session itself.
            Err(_) if message.info.is_none() && message.parts.is_empty() => {}
            _ => drop(reading.role(line, &info.role)),
        }
        is_the_persons = found.iter().any(|words| words.text == BY_THE_PERSON);
        for words in found {
            // A fork gives every message a new id, and keeps its time.
            let moment = at.map_or_else(|| info.id.clone(), |at| at.to_string());
            let id = PromptId::new("oc", &[&moment, &words.part, &words.text]);
            thread.user(words.draft(id, line, &session.id, place.clone()));
        }
    }
    thread.finish(reading);
}

fn is_known(part: &Part) -> bool {
    matches!(&*part.r#type, "agent" | "compaction" | "file" | "subtask" | "text")
}

fn typed(message: &Message) -> Option<Words> {
    let part = |part: &Part| {
        let flag = [(part.synthetic, "synthetic"), (part.ignored, "ignored")];
        let flag = flag.iter().find(|(is_set, _)| *is_set == Some(true));
        let machine = flag.map(|(_, flag)| format!("the transcript's flag {flag}"));
        Some(Words { machine, ..Words::typed(unquoted(unwrapped(part.text.as_ref()?))) })
    };
    let whole = message.text.as_ref().map(|text| Words::typed(unquoted(unwrapped(text))));
    whole.or_else(|| {
        Words::joined(
            message.parts.iter().filter_map(part).filter(|it| !it.text.is_empty()).collect(),
        )
    })
}

/// `opencode run` puts quotes around an argument that has a space in it.
fn unquoted(text: &str) -> String {
    let inner = text.trim_end().strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    let inner =
        inner.filter(|inner| inner.contains(' ') && !inner.replace("\\\"", "").contains('"'));
    inner.map_or_else(|| text.to_owned(), |inner| inner.replace("\\\"", "\""))
}

/// Returns what the person said inside the part, in answer to a tool.
fn agent(thread: &mut Thread<'_>, part: &Part) -> Vec<Words> {
    if part.r#type == "text" && part.synthetic != Some(true) {
        thread.said(part.text.as_deref().unwrap_or_default());
    }
    let tool = part.tool.as_ref().or(part.name.as_ref()).filter(|_| part.r#type == "tool");
    let (Some(tool), state) = (tool, &part.state) else { return Vec::new() };
    let (key, input) = (
        part.call_id.as_ref().unwrap_or(&part.id),
        state.input.as_ref().map_or("{}", |it| it.get()),
    );
    let exit = state.metadata.as_ref().and_then(|metadata| metadata.exit.as_i64());
    let outcome = match &*state.status {
        "error" => outcome::of_error(state.error().unwrap_or_default()),
        "completed" if exit.is_some_and(|code| code != 0) => CallOutcome::Failed,
        "completed" => CallOutcome::Ran,
        _ => CallOutcome::Unknown,
    };
    thread.called(tool, input, key);
    thread.result(key, outcome, || state.output());

    let refusal = state.error().filter(|_| outcome == CallOutcome::Stopped);
    let feedback = refusal.and_then(|error| error.split_once("the following feedback:"));
    let mut found = Vec::from_iter(feedback.map(|(_, words)| Words::rejection(words)));
    if let Some(answers) = state.metadata.as_ref().and_then(|it| it.answers.as_array()) {
        let asked: Value = serde_json::from_str(input).unwrap_or_default();
        for (n, picks) in answers.iter().enumerate() {
            let picks =
                Vec::from_iter(picks.as_array().into_iter().flatten().filter_map(Value::as_str));
            let question = &asked["questions"][n];
            found.push(Words::answer(
                n,
                &picks.join(", "),
                &question["question"],
                &question["options"],
            ));
        }
    }
    found
        .into_iter()
        .map(|words| Words { part: format!("{key} {}", words.part), ..words })
        .collect()
}
