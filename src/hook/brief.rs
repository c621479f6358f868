//! Tells the model the rules and skills that it has not heard yet.

use std::path::Path;

use super::conversation::{self, Told};
use super::{Answer, Hook};
use crate::agents::Event;
use crate::capture::fault::Stage;
use crate::error::{Error, Result};
use crate::ledger::Ledger;
use crate::ops::corpus::projects::place_of;
use crate::ops::skills::offer::{Cue, offers};
use crate::ops::{chores, health, recall};
use crate::present::{briefing, skills};
use crate::record::text::{excerpt, printable};
use crate::store::locate;

/// In bytes. Skills get what the rules have left of one answer.
const SKILL_BUDGET: usize = 4000;
const WHOLE_BUDGET: usize = 9000;

const NOT_READY: &str =
    "The person's rules could not be read just now. `heeded recall` gives them.";

impl Hook {
    /// `failure` is what has gone wrong with this event so far.
    pub(super) fn brief(&self, failure: Option<Error>) -> Answer {
        let recalled = self.noted(Stage::Recall, self.recall());
        let context = match &recalled {
            Ok(text) => text.clone(),
            Err(Error::IndexBehind) if !self.is_under_way() => briefing::notice(NOT_READY),
            Err(_) => String::new(),
        };
        let failure = failure.or(recalled.err().filter(|e| !matches!(e, Error::IndexBehind)));
        let trouble = || failure.map(|error| error.to_string()).or(health::notice(&self.state));
        let message = || match trouble() {
            Some(trouble) => {
                let trouble = printable(&excerpt(&trouble, 300));
                Some(format!("heeded is not working: {trouble}. Run `heeded status`."))
            }
            None => {
                let needs = chores::take_needs(&self.state)?.sentence()?;
                Some(format!("heeded: {needs}. See `heeded digest`."))
            }
        };
        let message = (self.event == Event::Start).then(message).flatten();
        Answer { context, message, ..Answer::default() }
    }

    fn recall(&self) -> Result<String> {
        let transcript = self.transcript();
        let conversation = self.conversation();
        let earlier = conversation.told();
        let marked = transcript.as_deref().zip(self.agent.facts().compaction_marker);
        let still_known = earlier.clone().filter(|told| {
            let is_compacted = |(transcript, marker)| {
                conversation::gained(transcript, told.transcript_len, marker).unwrap_or(false)
            };
            self.is_under_way() && !marked.is_some_and(is_compacted)
        });
        if still_known.is_none() {
            _ = conversation.forget();
        }

        if self.event == Event::Start && !self.agent.facts().listens_at_start {
            return Ok(String::new());
        }

        let ledger = self.ledger()?;
        let project = self.project(&ledger, earlier.and_then(|told| told.project))?;
        let mut text = String::new();
        let warning = recall::warning(ledger.index())?;
        let is_current = |told: &Told| told.project == project && told.warning == warning;
        let mut told = match still_known.clone().filter(is_current) {
            Some(told) => told,
            None => {
                let cwd = Path::new(self.payload.cwd.as_deref().unwrap_or_default());
                let loaded = crate::ops::corpus::written::loaded(&ledger, self.agent, cwd)?;
                let briefing =
                    recall::briefing(&ledger, project.as_deref(), recall::BUDGET, &loaded)?;
                let briefing = briefing::written(&briefing);
                text = briefing.text;
                Told {
                    project,
                    warning,
                    rules: briefing.items.into_iter().chain(loaded).collect(),
                    skills: Default::default(),
                    transcript_len: 0,
                }
            }
        };
        if self.event == Event::Prompt {
            let (project, words) = (told.project.as_deref(), self.payload.words());
            let reminders = recall::reminders(ledger.index(), project, words, &told.rules)?;
            let reminders = briefing::written(&reminders);
            text += &reminders.text;
            told.rules.extend(reminders.items);
        }
        let failed = self.payload.failed_command();
        let cue = match &failed {
            Some((command, output)) => Cue::FailedCall { command, output },
            None => Cue::Prompt(self.payload.words()),
        };
        if self.is_under_way() {
            let budget = SKILL_BUDGET.min(WHOLE_BUDGET.saturating_sub(text.len()));
            let offers = offers(&ledger, told.project.as_deref(), &cue, &told.skills, budget)?;
            text += &skills::offered(&cue, &offers);
            told.skills.extend(offers.into_iter().map(|offer| offer.name));
        }
        let file = marked.and_then(|(transcript, _)| transcript.metadata().ok());
        told.transcript_len = file.map_or(0, |file| file.len());
        if still_known.as_ref() != Some(&told) {
            // Without this the rules are only sent again. `queue` has reported the cause.
            _ = conversation.remember(&told);
        }
        Ok(text)
    }

    fn is_under_way(&self) -> bool {
        matches!(self.event, Event::Prompt | Event::Failure)
    }

    /// As an import will name it: from the folder as the agent spells it, and outside a repository
    /// a step into a subfolder stays in the project that the conversation was in.
    fn project(&self, ledger: &Ledger, so_far: Option<String>) -> Result<Option<String>> {
        let cwd = self.payload.cwd.as_deref().filter(|cwd| !cwd.is_empty());
        let place = cwd.map_or_else(|| place_of(Path::new(".")), locate);
        let is_below =
            |project: &String| cwd.is_some_and(|cwd| Path::new(cwd).starts_with(project));
        match so_far.filter(is_below).filter(|_| place.root.is_none()) {
            Some(project) => Ok(Some(project)),
            None => ledger.index().project_of(&place),
        }
    }
}
