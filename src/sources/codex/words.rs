//! Tells the person's words from what Codex puts in their role.

use serde_json::Value;

use super::wire::Message;
use crate::format::wrappers::{inside, review_comments, unwrapped};
use crate::sources::words::Words;

/// How the client's own messages begin.
const MACHINE_STARTS: [&str; 24] = [
    "# AGENTS.md instructions",
    "<agent_message_board_notification",
    "<codex_delegation",
    "<codex_internal_context",
    "<context_window",
    "<current_time_reminder",
    "<environment_context>",
    "<goal_context",
    "<heartbeat",
    "<hook_prompt",
    "<image_resize_notice",
    "<permissions instructions>",
    "<realtime_delegation",
    "<recommended_plugins",
    "<skill>",
    "<startup_context",
    "<subagent_notification>",
    "<turn_aborted>",
    "<user_action>",
    "<user_instructions>",
    "<user_shell_command>",
    "Another language model started to solve this problem",
    "Warning: apply_patch was requested via",
    "Warning: The maximum number of unified exec processes",
];

/// An editor or the desktop app lists open and attached files above this heading.
const REQUEST: &str = "## My request for Codex:";
const REPLIES: &str = "send_user_message_question_reply";

/// The words of a message in the user's role. None if only images or heeded's hook are in it.
pub fn message(message: &Message) -> Option<Words> {
    let is_image_frame = |text: &str| {
        text == "</image>" || (text.starts_with("<image") && text.find('>') == Some(text.len() - 1))
    };
    let parts = message.texts().map(|(text, kind)| (unwrapped(text), kind));
    let parts = parts.filter(|(text, _)| !text.trim().is_empty() && !is_image_frame(text));
    let parts = parts
        .map(|(text, kind)| Words { machine: machine(text, kind), ..Words::typed(request(text)) });
    Words::joined(parts.collect())
}

fn machine(text: &str, kind: Option<&str>) -> Option<String> {
    let flag =
        kind.filter(|kind| !kind.starts_with("user.") && !matches!(*kind, "plain" | "unknown"));
    let flag = flag.map(|kind| format!("the transcript's flag {kind}"));
    flag.or_else(|| Words::machine_start(text, &MACHINE_STARTS))
}

fn request(text: &str) -> &str {
    let starts_wrapped = text.trim_start().starts_with(['#', '<']);
    match text.split_once(REQUEST) {
        Some((above, words)) if starts_wrapped && (above.is_empty() || above.ends_with('\n')) => {
            words.trim()
        }
        _ => text,
    }
}

/// The review comments above a request. They are a prompt of their own, as the request's id was
/// given out without them.
pub fn comments(message: &Message) -> Option<Words> {
    let above = message.texts().find_map(|(text, _)| Some(text.split_once(REQUEST)?.0))?;
    let comments = review_comments(above);
    let answers = Some("(The words are comments on lines of the agent's changes.)".to_owned());
    (!comments.is_empty()).then(|| Words { answers, ..Words::typed(comments) })
}

/// The answers in a message that replies to questions which were asked without waiting.
pub fn late_answers(text: &str) -> Option<Vec<Words>> {
    let json =
        inside(text, REPLIES).filter(|_| text.trim_start().starts_with(&format!("<{REPLIES}>")))?;
    let replies: Vec<Value> = serde_json::from_str(json).ok()?;
    let answer = |(n, reply): (usize, &Value)| {
        Some(Words::answer(n, reply["answer"].as_str()?, &reply["question"], &Value::Null))
    };
    Some(replies.iter().enumerate().filter_map(answer).collect())
}

/// What the person picked or typed for each question of a `request_user_input` call.
pub fn answers(asked: &Value, result: &Value) -> Vec<Words> {
    let questions = asked["questions"].as_array().into_iter().flatten();
    let answer = |(n, question): (usize, &Value)| {
        let entries = result["answers"][question["id"].as_str()?]["answers"].as_array()?;
        let entries = entries.iter().filter_map(Value::as_str);
        let entries: Vec<&str> =
            entries.map(|entry| entry.strip_prefix("user_note: ").unwrap_or(entry)).collect();
        let is_kept = !entries.is_empty() && question["isSecret"] != true;
        is_kept.then(|| {
            Words::answer(n, &entries.join("\n"), &question["question"], &question["options"])
        })
    };
    questions.enumerate().filter_map(answer).collect()
}

/// The first generation has its folder nowhere else.
pub fn folder(text: &str) -> Option<&str> {
    let context = inside(text, "environment_context")?;
    let labelled =
        || context.lines().find_map(|line| line.strip_prefix("Current working directory: "));
    inside(context, "cwd").or_else(labelled)
}
