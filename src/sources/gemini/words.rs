//! Tells the person's words from what Gemini CLI puts in their role.

use serde_json::Value;

use crate::format::wrappers::{inside, slash_command, unwrapped};
use crate::record::CallOutcome;
use crate::sources::outcome::{of_error, of_exit};
use crate::sources::words::Words;

/// How the client's own messages begin.
const MACHINE_STARTS: [&str; 10] = [
    "<session_context>",
    "<state_snapshot>",
    "[System: ",
    "Background execution update:",
    "Here is a summary of changes in the user's editor context",
    "Here is the user's editor context",
    "I ran the following shell command:",
    "System: Please continue.",
    "System: Potential loop detected",
    "This is the Gemini CLI. We are setting up the context",
];

/// The files that a message names with `@` are pasted in after this.
const ATTACHED: &str = "\n--- Content from referenced files ---";
/// Words typed while the agent works arrive inside one of these.
const HINTS: [&str; 2] = ["User hints:\n", "User steering update:\n"];
const ASK: &str = "ask_user";
const PLAN: &str = "exit_plan_mode";

/// The words of a message with these text parts, of which the person was `shown` another version.
pub fn message(texts: &[String], shown: &str) -> Option<Words> {
    let mut parts = Vec::new();
    for text in texts {
        let own = text.split(ATTACHED).next().unwrap_or_default();
        parts.extend(Some(unwrapped(own)).filter(|own| !own.trim().is_empty()).map(part));
        if own.len() < text.len() {
            break;
        }
    }
    let (words, shown) = (Words::joined(parts)?, unwrapped(shown).trim());
    Some(match slash_command(shown) {
        _ if words.machine.is_some() || shown.is_empty() => words,
        Some((name, arguments)) => Words::command(name, arguments),
        None if shown.contains('@') || words.text.contains(shown) => words,
        // When the client or a hook makes the agent go on, the first prompt is still the one shown.
        None => Words { machine: Some("the client's own continuation".to_owned()), ..words },
    })
}

fn part(text: &str) -> Words {
    match inside(text, "user_input").filter(|_| HINTS.iter().any(|start| text.starts_with(start))) {
        Some(hint) => Words { channel: Some("queued"), ..Words::typed(hint) },
        None => {
            Words { machine: Words::machine_start(text, &MACHINE_STARTS), ..Words::typed(text) }
        }
    }
}

/// Drops a tool call's output, which can be large, unless it failed or the person's words may be in it.
pub fn slim(call: &mut Value) {
    let keeps_result = call["name"] == ASK || call["name"] == PLAN || error(call).is_some();
    if let Some(call) = call.as_object_mut() {
        call.retain(|key, _| {
            matches!(key.as_str(), "id" | "name" | "args" | "status")
                || (keeps_result && key == "result")
        });
    }
}

/// A command that fails is still a `success` of the shell tool.
pub fn error(call: &Value) -> Option<&str> {
    let response = &call["result"][0]["functionResponse"]["response"];
    let has_failed = |output: &&str| {
        let last = output.rfind("\nExit Code: ").map_or("", |at| &output[at..]);
        call["args"]["command"].is_string() && of_exit(last, ": ") == Some(CallOutcome::Failed)
    };
    response["error"].as_str().or(response["output"].as_str().filter(has_failed))
}

pub fn outcome(call: &Value) -> CallOutcome {
    match (call["status"].as_str(), error(call)) {
        (Some("cancelled"), _) => CallOutcome::Stopped,
        (_, Some(error)) => of_error(error),
        (Some("error"), _) => CallOutcome::Failed,
        (Some("success"), _) => CallOutcome::Ran,
        _ => CallOutcome::Unknown,
    }
}

/// The person's answers to the agent's questions, or their reason for rejecting its plan.
pub fn in_result(call: &Value) -> Vec<Words> {
    let output =
        call["result"][0]["functionResponse"]["response"]["output"].as_str().unwrap_or_default();
    let mut found = Vec::new();
    if let Some(feedback) = output.strip_prefix("Plan rejected. User feedback: ") {
        let text = feedback.split("\n\nThe plan is stored at: ").next().unwrap_or_default();
        let answers = Some("(The person rejected this.)".to_owned());
        found.push(Words { channel: Some("rejection"), answers, ..Words::typed(text) });
    }
    let result: Value = serde_json::from_str(output).unwrap_or_default();
    for (n, asked) in call["args"]["questions"].as_array().into_iter().flatten().enumerate() {
        let answer = result["answers"][n.to_string()].as_str();
        found.extend(
            answer.map(|answer| Words::answer(n, answer, &asked["question"], &asked["options"])),
        );
    }
    let call = call["id"].as_str().unwrap_or_default();
    found
        .into_iter()
        .map(|words| Words { part: format!("{call} {}", words.part), ..words })
        .collect()
}

/// The first folder that the client's opening message lists.
pub fn workspace(opening: &str) -> Option<String> {
    let (_, folders) =
        inside(opening, "session_context")?.split_once("**Workspace Directories:**\n")?;
    Some(folders.lines().next()?.trim().strip_prefix("- ")?.to_owned())
}
