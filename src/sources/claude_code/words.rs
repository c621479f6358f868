//! Finds the words in a record of the user's role, and tells who wrote them.

use serde_json::Value;

use super::wire::{Answers, Line};
use crate::format::wrappers::{inside, unwrapped};
use crate::sources::words::Words;

/// How the client's own messages begin.
const MACHINE_STARTS: [&str; 17] = [
    "<bash-input>",
    "<bash-stderr>",
    "<bash-stdout>",
    "<local-command-caveat>",
    "<local-command-stderr>",
    "<local-command-stdout>",
    "<task-notification>",
    "<teammate-message",
    "<bash-notification>",
    "<agent-notification>",
    "[Request interrupted by user",
    "Caveat: The messages below were generated",
    "Implement the following plan:",
    "Operation stopped by hook:",
    "Stop hook feedback:",
    "This session is being continued from a previous conversation",
    "The user wants to clarify these questions",
];

/// What the record's own fields say about a machine having written it.
pub fn flag(line: &Line<'_>) -> Option<String> {
    let flags = [
        (line.is_meta == Some(true), "isMeta"),
        (line.is_compact_summary == Some(true), "isCompactSummary"),
        (line.prompt_source.as_deref() == Some("system"), "promptSource: system"),
    ];
    origin(&line.origin).or(flags
        .iter()
        .find(|(is_set, _)| *is_set)
        .map(|(_, flag)| format!("the transcript's flag {flag}")))
}

pub fn origin(origin: &Value) -> Option<String> {
    let kind =
        origin["kind"].as_str().filter(|kind| !matches!(*kind, "human" | "user" | "channel"))?;
    Some(format!("the transcript's flag origin: {kind}"))
}

/// The words of a message made of these text blocks. None if heeded's own hook is all there is.
pub fn message(texts: &[String], flag: Option<String>) -> Option<Words> {
    let parts: Vec<&str> =
        texts.iter().map(|text| unwrapped(text)).filter(|text| !text.trim().is_empty()).collect();
    if parts.is_empty() {
        let text = texts.join("\n");
        let machine = flag.or(Some("the client's own wrapper".to_owned()));
        return (!text.contains("<heeded-context>")).then_some(Words {
            text,
            machine,
            ..Words::default()
        });
    }
    // After an interruption, the person's words follow the client's notice in the same record.
    let part = |text: &str| Words { machine: machine_start(text), ..Words::typed(text) };
    let words = Words::joined(parts.into_iter().map(part).collect())?;
    let text = &words.text;
    let command =
        text.trim_start().starts_with("<command-").then(|| inside(text, "command-name")).flatten();
    let words = command
        .map(|name| Words::command(name, inside(text, "command-args").unwrap_or_default()))
        .unwrap_or(words);
    Some(Words { machine: flag.or(words.machine), ..words })
}

pub fn machine_start(text: &str) -> Option<String> {
    Words::machine_start(text, &MACHINE_STARTS)
}

/// The person's answers to the agent's questions, picked or typed, each with any note on it.
pub fn answers(line: &Line<'_>) -> serde_json::Result<Vec<Words>> {
    let result = line.tool_use_result.map(|result| result.get());
    let Some(result) =
        result.filter(|result| result.starts_with('{') && result.contains("\"answers\""))
    else {
        return Ok(Vec::new());
    };
    let asked: Answers = serde_json::from_str(result)
        .or_else(|error| if error.is_data() { Ok(Answers::default()) } else { Err(error) })?;
    let mut words = Vec::new();
    for (question, answer) in &asked.answers {
        let options = asked
            .questions
            .iter()
            .filter(|asked| asked.question == *question)
            .flat_map(|asked| &asked.options);
        let options: Vec<&str> =
            options.filter_map(|option| option["label"].as_str().or(option.as_str())).collect();
        let context = if options.is_empty() {
            question.clone()
        } else {
            format!("{question} ({})", options.join(" / "))
        };
        let picks: Vec<&str> = answer
            .as_array()
            .map_or(std::slice::from_ref(answer), Vec::as_slice)
            .iter()
            .filter_map(Value::as_str)
            .collect();
        let answer = picks.join(", ");
        let note =
            asked.annotations.as_ref().and_then(|notes| notes.get(question)?["notes"].as_str());
        let note = note.filter(|note| note.trim() != answer.trim()).unwrap_or_default();
        for (part, text) in [("answer", answer.as_str()), ("note", note)]
            .into_iter()
            .filter(|(_, text)| !text.trim().is_empty())
        {
            words.push(Words {
                part: format!("{part} {question}"),
                text: text.to_owned(),
                channel: Some("answer"),
                machine: None,
                answers: Some(context.clone()),
            });
        }
    }
    Ok(words)
}
