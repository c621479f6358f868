//! A whole turn within the bound of `reply`: a few lines on what was done, then what was said.

use super::agent::What;
use super::turns::{Turn, Turns};
use super::{Kind, Thread, evidence};
use crate::format::secret;
use crate::record::text;

/// A smaller piece of a message says nothing.
const WORTH_SHOWING: usize = 160;

struct Message<'a> {
    text: &'a str,
    /// The agent stopped after it, and did not go on to a tool.
    is_answer: bool,
}

impl Thread<'_> {
    pub(super) fn reply(&self, turn: &Turn, turns: &Turns) -> String {
        let deed = |event: usize| match self.events[event].kind {
            Kind::Deed(deed) => Some(deed),
            _ => None,
        };
        let (mut messages, mut calls) = (Vec::new(), turn.delegated.clone());
        for (n, &event) in turn.events.iter().enumerate() {
            match deed(event).map(|deed| (deed, &self.deeds[deed].what)) {
                Some((_, What::Said(text))) => {
                    let goes_on = |&next: &usize| {
                        deed(next).is_some()
                            && turns.owners[next].nearest == turns.owners[event].nearest
                    };
                    let is_answer = !turn.events.get(n + 1).is_some_and(goes_on);
                    messages.push(Message { text, is_answer });
                }
                Some((deed, What::Call(_))) => calls.push(deed),
                None => {}
            }
        }
        calls.sort_unstable();
        let calls = calls.into_iter().filter_map(|deed| match &self.deeds[deed].what {
            What::Call(call) => Some((&call.action, call.outcome)),
            What::Said(_) => None,
        });

        let limit = self.settings.limits.reply;
        let answers = messages.iter().filter(|message| message.is_answer);
        let answered: usize = answers.map(|message| message.text.len() + 1).sum();
        let mut lines = evidence::lines(calls, (limit * 2 / 5).max(limit.saturating_sub(answered)));
        let used: usize = lines.iter().map(|line| line.chars().count() + 1).sum();
        lines.extend(said(&messages, limit.saturating_sub(used)));
        lines.join("\n")
    }
}

/// The last message, and the first answer if machine text made the agent go on after it. Then the
/// other answers and the other messages, latest first, while there is room.
fn said(messages: &[Message<'_>], limit: usize) -> Vec<String> {
    let Some(last) = messages.len().checked_sub(1) else { return Vec::new() };
    let first = messages.iter().position(|message| message.is_answer).unwrap_or(last);
    let mut order: Vec<usize> = (0..last).rev().filter(|&n| n != first).collect();
    order.sort_by_key(|&n| !messages[n].is_answer);

    let (mut shown, mut room) = (Vec::new(), limit + 1);
    let mut show = |n: usize, share: usize, room: &mut usize| {
        let text = ends(&secret::redact(messages[n].text), share.saturating_sub(1));
        *room = room.saturating_sub(text.chars().count() + 1);
        shown.extend((!text.is_empty()).then_some((n, text)));
    };
    if first != last {
        show(first, (room / 2).max(room.saturating_sub(messages[last].text.len() + 1)), &mut room);
    }
    show(last, room, &mut room);
    for n in order {
        if room <= WORTH_SHOWING.min(messages[n].text.len()) {
            break;
        }
        show(n, room, &mut room);
    }
    shown.sort();
    shown.into_iter().map(|(_, text)| text).collect()
}

/// `text` in at most `limit` characters: its start, which has the gist, and its end.
pub(super) fn ends(text: &str, limit: usize) -> String {
    let text = text.trim();
    if text.chars().nth(limit).is_none() {
        return text.to_owned();
    } else if limit < 12 {
        return text.chars().take(limit).collect();
    }
    let start = &text[..text.char_indices().nth(limit * 3 / 5).map_or(0, |(at, _)| at)];
    let word = start.rfind(char::is_whitespace).filter(|at| start.len() - at < 30);
    let start = start[..word.unwrap_or(start.len())].trim_end();
    format!("{start} {}", text::tail(text, limit - start.chars().count() - 1))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_answer_and_the_last_word_both_stay_within_any_bound() {
        let long = format!("Released. {} Anything else?", "Step went well. ".repeat(200));
        let texts = [("Looking.", false), ("Renamed it.", true), (&long, false), (&long, true)];
        let messages = texts.map(|(text, is_answer)| Message { text, is_answer });
        for limit in 0..400 {
            assert!(said(&messages, limit).join("\n").chars().count() <= limit, "{limit}");
        }
        let shown = said(&messages, 200).join("\n");
        assert!(shown.starts_with("Renamed it.\nReleased.") && shown.ends_with("else?"), "{shown}");
    }
}
