//! The agent's side of a turn, in as few tokens as a verdict needs. The person's words stay whole.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::{Value, json};

use crate::clock;
use crate::index::query::judging::{OpenItem, PromptRow};
use crate::record::text::{excerpt, one_line, tail};

/// In characters. An answer means what the question and its options say.
const QUESTION: usize = 800;
const CONTEXT: usize = 320;
/// For each line of tool calls, and for all of them.
const DEED: usize = 90;
const DEEDS: usize = 220;
/// An agent's message has the gist at its start, and what is left to do at its end.
const GIST: usize = 240;
const ENDING: usize = 300;

/// `text` on one line, without markdown's emphasis, rules and table borders.
fn plain(text: &str) -> String {
    static MARKUP: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?m)\*\*|`+|^#+ |[-─━═|: ]*[-─━═]{3,}[-─━═|:]*").expect("a valid regex")
    });
    one_line(&MARKUP.replace_all(text, "")).replace('—', "-").replace('"', "'")
}

pub(super) fn context(prompt: &PromptRow) -> String {
    let context = plain(&prompt.context);
    let asks = prompt.channel.as_deref().is_some_and(|it| matches!(it, "answer" | "rejection"))
        || context.contains(['?', '？', '؟']);
    tail(&context, if asks || prompt.is_written() { QUESTION } else { CONTEXT })
}

/// Where the `next` prompt is shown too, its context is how this reply ends.
pub(super) fn reply(prompt: &PromptRow, next: Option<&PromptRow>) -> String {
    let (deeds, said) = parts(prompt);
    let gist = excerpt(&said, GIST);
    let said = match next {
        Some(next) if context(next).contains(gist.trim_end_matches('…')) => "…".to_owned(),
        Some(_) => gist,
        None if said.chars().count() <= GIST + ENDING => said,
        None => format!("{gist} {}", tail(&said, ENDING)),
    };
    let is_empty = prompt.reply.as_deref().is_none_or(|reply| reply.trim().is_empty());
    if is_empty { String::new() } else { format!("{deeds} {said}").trim().to_owned() }
}

/// The lines of tool calls, and the words.
fn parts(prompt: &PromptRow) -> (String, String) {
    let lines = prompt.reply.as_deref().unwrap_or_default().lines();
    let (mut deeds, said): (Vec<&str>, Vec<&str>) =
        lines.partition(|line| line.starts_with('[') && line.ends_with(']'));
    // What the agent only looked at shows nothing to be done.
    if deeds.extract_if(.., |line| line.starts_with("[used ")).count() > 0 && deeds.is_empty() {
        deeds.push("[looked around]");
    }
    let share = (DEEDS / deeds.len().max(1)).clamp(DEED / 2, 2 * DEED);
    let short = |line: &&str| format!("{}]", excerpt(&plain(&line[..line.len() - 1]), share));
    let latest = &deeds[deeds.len().saturating_sub(DEEDS / share + 1)..];
    (latest.iter().map(short).collect(), plain(&said.join("\n")))
}

/// A turn that is not to be judged, as evidence for those before it.
pub(super) fn turn(prompt: &PromptRow) -> String {
    let (_, said) = parts(prompt);
    format!("{} → {}", excerpt(&prompt.text_raw, GIST / 2), excerpt(&said, GIST / 2))
}

pub(super) fn item(item: &OpenItem) -> Value {
    json!({"item_id": item.item_id, "said": clock::date(item.at), item.kind.as_str(): excerpt(&item.body, 200)})
}
