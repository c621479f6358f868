//! A second look at every source's prompts, for what any client or plug-in may have put in them.
//!
//! Ids are derived before it, some from the words and from all that was said earlier. So this is
//! where a new kind of machine text goes: here it changes no id that was given out.

use super::thread::Draft;
use super::words::Words;
use crate::format::wrappers::{own_words, slash_command};
use crate::record::PromptId;

/// A message that is inside one of these tags. A person who names one does not close it.
const ENVELOPES: &[&str] = &[
    "agent-message",
    "agent-notification",
    "bash-input",
    "bash-notification",
    "bash-stdout",
    "ci-monitor-event",
    "cross-session-message",
    "environment_context",
    "fork-boilerplate",
    "heartbeat",
    "local-command-caveat",
    "local-command-stderr",
    "observed_from_primary_session",
    "scheduled-task",
    "subagent_notification",
    "task-notification",
    "teammate-message",
    "tick",
];

/// How a program's prompt begins, and what else it holds where a person might begin likewise.
const TEMPLATES: &[(&str, &str)] = &[
    ("# Context\n\nYour name is ", "a Maestro-managed"),
    ("--- MODE SWITCH: PROGRESS SUMMARY", ""),
    ("A previous agent produced the plan below to accomplish the user's task.", ""),
    ("Another Claude session sent a message", "</"),
    ("Automation: ", "\nAutomation ID: "),
    ("Generate a file named AGENTS.md that serves as a contributor guide", ""),
    ("Hello memory agent, you are continuing to observe", ""),
    ("PLEASE IMPLEMENT THIS PLAN:", "\n"),
    (
        "Provide a brief synopsis of what you just accomplished in this task using this exact format",
        "",
    ),
    ("This session is being continued from a previous conversation", ""),
    ("You are a Claude-Mem", ""),
    ("You are an AI agent that brings the power of Gemini directly into the terminal.", ""),
    ("[[ ## ", " ## ]]"),
    ("[Request interrupted by user", ""),
];

/// Where a program runs its own model calls.
const FOLDERS: &[&str] = &["/.claude-mem/observer-sessions"];
/// A queued message that begins with one of these begins with a folder, and not with a command.
const TOP_FOLDERS: &[&str] = &["/bin", "/etc", "/home", "/opt", "/tmp", "/usr", "/var"];

/// The reason that is given for a transcript of heeded's own request to a model.
pub const OWN_CALL: &str = "heeded's own model call";

pub(super) fn review(draft: &mut Draft) {
    if draft.machine.is_some() {
        return;
    }
    let text = own_words(&draft.text).into_owned();
    let is_command =
        |(name, _): &(&str, &str)| draft.channel == Some("queued") && !TOP_FOLDERS.contains(name);
    let words = match slash_command(text.trim()).filter(is_command) {
        Some((name, arguments)) => Words::command(name, arguments),
        None => {
            Words { channel: draft.channel, answers: draft.answers.take(), ..Words::typed(text) }
        }
    };
    let is_wrapper = words.text.trim().is_empty().then(|| "the client's own wrapper".to_owned());
    draft.machine = words.machine.or(is_wrapper).or_else(|| machine(&words.text, draft));
    (draft.channel, draft.answers) = (words.channel, words.answers);
    // A prompt's words never change, so other words are another record, of which the first is a copy.
    if draft.machine.is_none() && words.text != draft.text {
        let renamed = |id: &PromptId| {
            PromptId::new(id.as_str().split('-').next().unwrap_or_default(), &[id.as_str(), "own"])
        };
        let id = renamed(&draft.id);
        draft.former = Some(std::mem::replace(&mut draft.id, id));
        draft.copy_of = draft.copy_of.as_ref().map(renamed);
        draft.text = words.text;
    }
}

fn machine(text: &str, draft: &Draft) -> Option<String> {
    let text = text.trim_start();
    let tag = text.strip_prefix('<').and_then(|rest| rest.split([' ', '>', '\n']).next());
    let tag = tag.filter(|tag| ENVELOPES.contains(tag) && text.contains(&format!("</{tag}>")));
    let template =
        || TEMPLATES.iter().find(|(start, more)| text.starts_with(start) && text.contains(more));
    let cwd = draft.place.cwd.as_deref().unwrap_or_default().replace('\\', "/");
    let folder = || FOLDERS.iter().find(|folder| cwd.contains(*folder));
    (tag.map(|tag| format!("a program's message in <{tag}>")))
        .or_else(|| template().map(|(start, _)| format!("a program's prompt {}", start.trim())))
        .or_else(|| folder().map(|folder| format!("a program's conversation in {folder}")))
        .or_else(|| is_request(text).then(|| OWN_CALL.to_owned()))
}

/// An agent that is run by `--model-command` keeps a transcript of the request, after any words
/// that the command puts first. A person who asks about a request does not quote all of it.
fn is_request(text: &str) -> bool {
    ["{\"task\":\"judge\",\"system\":", "{\"task\":\"librarian\",\"system\":"].iter().any(|start| {
        text.split_once(start).is_some_and(|(before, rest)| {
            before.is_empty() || (rest.contains(",\"input\":") && rest.contains(",\"schema\":{"))
        })
    })
}
