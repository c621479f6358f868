//! Tells from a tool's result how its call ended.

use crate::record::CallOutcome;

/// How the results begin of calls that the person, a hook or the client refused.
const REFUSALS: &[&str] = &[
    "[Operation Cancelled]",
    "[Request interrupted by user",
    "Blocked:",
    "Cancelled:",
    "Claude requested permissions",
    "Command blocked by PreToolUse hook",
    "Denied by preToolUse hook",
    "Hook PreToolUse",
    "Operation stopped by hook",
    "Permission for this",
    "Permission to use",
    "PreToolUse:",
    "Sibling tool call errored",
    "The user doesn't want to",
    "The user has specified a rule",
    "The user rejected",
    "This command requires approval",
    "Tool call blocked by PreToolUse hook",
    "Tool execution blocked",
    "User chose to stay in plan mode",
    "aborted by user",
    "exec command rejected",
    "patch rejected",
];

/// The outcome of a call whose result is the error `text`.
pub(super) fn of_error(text: &str) -> CallOutcome {
    let text = text.trim_start().trim_start_matches("<tool_use_error>");
    match REFUSALS.iter().any(|start| text.starts_with(start)) {
        true => CallOutcome::Stopped,
        false => CallOutcome::Failed,
    }
}

/// The outcome that an exit code after `label` gives.
pub(super) fn of_exit(text: &str, label: &str) -> Option<CallOutcome> {
    let (_, code) = text.split_once(label)?;
    match code.bytes().next()? {
        b'0' => Some(CallOutcome::Ran),
        b'1'..=b'9' | b'-' => Some(CallOutcome::Failed),
        _ => None,
    }
}
