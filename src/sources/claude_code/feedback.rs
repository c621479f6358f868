//! What the person typed when they rejected a tool call, a plan or the agent's questions. The
//! client hands it to the agent as that call's error.

use super::wire::Block;
use super::words::machine_start;
use crate::format::wrappers::unwrapped;
use crate::sources::words::Words;

const STAY: &str = "User chose to stay in plan mode";

pub fn in_result(result: &Block<'_>, position: usize) -> serde_json::Result<Vec<Words>> {
    let Some(text) = result.error()? else { return Ok(Vec::new()) };
    // Only at the start: the same sentences turn up inside files that the agent reads.
    let found = match text.strip_prefix(STAY) {
        Some(rest) => plan_comments(rest.split_once('\n').map_or("", |(_, rest)| rest)),
        None => {
            let Some(words) = reason(&text) else { return Ok(Vec::new()) };
            let answers = words.starts_with("The user wants to clarify").then(|| answers(words));
            let reason = Words { machine: machine_start(words), ..Words::rejection(words) };
            [reason].into_iter().chain(answers.into_iter().flatten()).collect()
        }
    };
    let named =
        |words: Words| Words { part: format!("rejection {position}{}", words.part), ..words };
    Ok(found.into_iter().filter(|words| !words.text.is_empty()).map(named).collect())
}

fn reason(text: &str) -> Option<&str> {
    let starts = ["The user doesn't want to", "Permission for this tool use was denied"];
    starts.iter().find(|start| text.starts_with(*start))?;
    let leads = ["the user said:", "reason for the rejection:"]
        .map(|lead| text.find(lead).map(|at| at + lead.len()));
    let words = text[leads.into_iter().flatten().min()?..].split("\n\nNote: The user's").next()?;
    Some(unwrapped(words).trim())
}

/// Any words on the plan as a whole, then each `[Re: "its line"] comment`.
fn plan_comments(text: &str) -> Vec<Words> {
    let text = format!("\n{text}").replacen("\nComments on the plan:", "", 1);
    let comment = |(n, part): (usize, &str)| {
        let words = match part.split_once("\"]").filter(|_| n > 0) {
            Some((line, comment)) => Words {
                answers: Some(format!("(The person rejected this, and commented on “{line}”.)")),
                ..Words::rejection(comment)
            },
            None => Words::rejection(part),
        };
        Words { part: format!(" comment {n}"), ..words }
    };
    text.split("\n[Re: \"").enumerate().map(comment).collect()
}

/// What was answered before the person chose to talk the questions over.
fn answers(template: &str) -> Vec<Words> {
    let mut found = Vec::new();
    for (n, entry) in template.split("\n- \"").enumerate().skip(1) {
        let Some((question, rest)) = entry.split_once("\"\n") else { continue };
        let (answer, notes) = rest.split_once("  User notes:").unwrap_or((rest, ""));
        let answer = answer.trim_start().strip_prefix("Answer:").unwrap_or_default();
        found.extend([("answer", answer), ("note", notes)].map(|(part, text)| Words {
            part: format!(" {part} {n}"),
            channel: Some("answer"),
            answers: Some(question.to_owned()),
            ..Words::typed(text.trim())
        }));
    }
    found
}
