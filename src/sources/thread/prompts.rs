//! Makes the records of a thread's prompts.

use super::agent::What;
use super::turns::{Turn, Turns};
use super::{Draft, Event, Kind, Thread};
use crate::format::secret;
use crate::record::{Prompt, text, text_hash};
use crate::sources::Reading;

/// Raise it when readers give better records. The next import then writes each prompt again.
const EDITION: u32 = 1;
const PROMPT_LIMIT: usize = 8 << 20;
/// How far back an answer's question is looked for, in events.
const REACH: usize = 2000;
const OPENS: &str = "(This opens the conversation.)";
const UNANSWERED: &str = "(The agent had not said anything yet.)";

impl Thread<'_> {
    pub(super) fn prompts(&self, turns: &Turns, reading: &mut Reading) {
        let drafts = (0..self.events.len()).filter_map(|n| Some((n, self.draft(n)?)));
        for (turn, (n, draft)) in (0..).zip(drafts) {
            if draft.text.len() > PROMPT_LIMIT {
                reading
                    .problem(draft.line, "the prompt is over the limit of 8 MiB, and was left out");
                reading.leave_out("over the size limit");
            } else if draft.text.trim().is_empty() {
                reading.leave_out("no text");
            } else {
                reading.prompts.push(self.prompt(n, turn, draft, turns));
                reading.former_ids.extend(draft.former.clone().map(|id| (draft.id.clone(), id)));
            }
        }
    }

    fn prompt(&self, n: usize, position: u32, draft: &Draft, turns: &Turns) -> Prompt {
        let nothing = Turn::default();
        let turn = turns.by_prompt.get(&self.last_of_its_record(n)).unwrap_or(&nothing);
        let is_end = |event: &&usize| matches!(self.events[**event].kind, Kind::End);
        let ended = turn.events.last().filter(is_end).is_some();
        let deeds = turn.events.iter().filter(|event| !is_end(event));
        let resent = self.sent_again(n, draft).filter(|_| deeds.clone().next().is_none());
        let text_raw = secret::redact(&draft.text).into_owned();
        Prompt {
            speaker: None,
            id: draft.id.clone(),
            at: self.events[n].at,
            text_hash: text_hash(&text_raw),
            text_clean: Some(text::tidy(&text_raw)).filter(|clean| *clean != text_raw),
            text_raw,
            context: self.context(n, draft),
            reply: Some(self.reply(turn, turns)).filter(|reply| !reply.is_empty()),
            steps: (deeds.clone().count() + usize::from(ended)).try_into().unwrap_or(u32::MAX),
            replied_at: deeds.clone().next_back().map(|&event| self.events[event].at),
            ended,
            machine: draft.machine.clone(),
            channel: draft.channel.map(String::from),
            place: draft.place.clone(),
            session: draft.session.clone(),
            turn: position,
            source: self.source.to_owned(),
            source_file: self.source_file.clone(),
            copy_of: draft.copy_of.clone().or(resent.map(|again| again.id.clone())),
            edition: EDITION,
        }
    }

    /// The person's next prompt, if it has the same words and the agent did nothing in between.
    fn sent_again(&self, n: usize, draft: &Draft) -> Option<&Draft> {
        let counts = |event: &&Event| {
            matches!(event.kind, Kind::Deed(_) | Kind::Prompt { is_human: true, .. })
        };
        let later = self.events[n + 1..].iter().take(REACH).find(counts)?;
        // Without times, or answers at all, a source does not show what was withdrawn.
        let is_shown = later.at != self.events[n].at && !self.deeds.is_empty();
        let Kind::Prompt { draft: next, .. } = &later.kind else { return None };
        let is_message = matches!(draft.channel, None | Some("queued"));
        let is_same = next.text.trim() == draft.text.trim()
            && next.session == draft.session
            && (is_message || (draft.channel == Some("command") && next.answers == draft.answers));
        (is_same && next.id != draft.id && is_shown).then_some(next)
    }

    /// The agent's last message above `n`, and the last things that it did after that message.
    fn context(&self, n: usize, draft: &Draft) -> String {
        let limit = self.settings.limits.context;
        let (mut lines, mut length) = (Vec::new(), 0);
        let (mut has_message, mut follows_a_person) = (false, false);
        for above in self.above(n).take(REACH) {
            let line = match self.events[above].kind {
                Kind::Record(_) | Kind::End => continue,
                Kind::Prompt { .. } if has_message => break,
                Kind::Prompt { is_human, .. } => {
                    follows_a_person |= is_human;
                    continue;
                }
                Kind::Deed(deed) => match &self.deeds[deed].what {
                    What::Said(message) => {
                        has_message = true;
                        secret::redact(message).trim().to_owned()
                    }
                    What::Call(_) if has_message => break,
                    What::Call(_) if lines.len() >= 2 => continue,
                    What::Call(call) => {
                        let detail = text::excerpt(&secret::redact(&call.action.detail()), 100);
                        format!("[{}]", format!("{} {detail}", call.action.tool).trim())
                    }
                },
            };
            length += line.chars().count();
            lines.push(line);
            if length > limit {
                break;
            }
        }
        lines.reverse();
        let opening = if follows_a_person { UNANSWERED } else { OPENS };
        let message = if lines.is_empty() { opening } else { &lines.join("\n") };
        let question = secret::redact(draft.answers.as_deref().unwrap_or_default());
        text::tail(&format!("{message}\n{question}"), limit)
    }
}
