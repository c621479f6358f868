//! Stops a tool call that runs into a guard. It never allows one: that is the agent's own question.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::thread;
use std::time::{Duration, Instant};

use super::Hook;
use super::answer::{Answer, Verdict};
use super::conversation::{self, Reminded};
use crate::capture::fault::Stage;
use crate::capture::state;
use crate::error::Result;
use crate::ops::guard::{self, Level, Pending, Stop};
use crate::present;

/// For a call to appear in its transcript.
const LONGEST_WAIT: Duration = Duration::from_millis(800);

impl Hook {
    pub(super) fn guard(&self) -> Answer {
        let mut stops = self.noted(Stage::Guard, self.stops()).unwrap_or_default();
        self.drop_reminders_given(&mut stops);
        let Some(strictest) = stops.first() else { return Answer::default() };
        let can_ask = self.agent.facts().can_ask && !self.payload.headless;
        let verdict = match strictest.level {
            Level::Ask if can_ask => Verdict::Ask(present::guard::for_person(&stops)),
            _ => Verdict::Deny(present::guard::for_agent(&stops)),
        };
        Answer {
            verdict: Some(verdict),
            message: present::guard::notice(&stops),
            ..Answer::default()
        }
    }

    fn stops(&self) -> Result<Vec<Stop>> {
        let (Some(action), Some(cwd)) = (self.payload.action(), self.cwd()) else {
            return Ok(Vec::new());
        };
        let pending = Pending { action: &action, cwd: &cwd, transcript: &|| self.earlier_calls() };
        guard::decide(&pending, || self.ledger())
    }

    /// Only a file that has all of this conversation's calls so far can show that a check was not run.
    fn earlier_calls(&self) -> Option<PathBuf> {
        let is_its_own = self.payload.agent_id.is_none() && !self.agent.shares_transcript();
        let transcript = self.transcript().filter(|_| is_its_own)?;
        let began = Instant::now();
        while self.agent.facts().writes_late && !self.has_reached(&transcript) {
            (began.elapsed() < LONGEST_WAIT).then(|| thread::sleep(LONGEST_WAIT / 40))?;
        }
        Some(transcript)
    }

    /// Whether `transcript` has got as far as this call. Copilot CLI names no call, only the time.
    fn has_reached(&self, transcript: &Path) -> bool {
        let has = |marker| conversation::gained(transcript, 0, marker).unwrap_or(false);
        match (&self.payload.tool_use_id, self.payload.sent_at()) {
            (Some(id), _) => has(id),
            (None, Some(at)) => has(at) || state::modified(transcript) > at.parse().ok(),
            (None, None) => true,
        }
    }

    fn cwd(&self) -> Option<String> {
        let given = self.payload.cwd.clone().filter(|cwd| !cwd.is_empty());
        given.or_else(|| Some(std::env::current_dir().ok()?.to_str()?.to_owned()))
    }

    /// A reminder that cannot be noted is not given, since it would stop every later try too.
    fn drop_reminders_given(&self, stops: &mut Vec<Stop>) {
        let reminding = stops.iter().filter(|stop| stop.level == Level::Remind);
        let mut rules: BTreeSet<_> = reminding.map(|stop| stop.item_id.clone()).collect();
        if rules.is_empty() {
            return;
        }
        let (conversation, turn) = (self.conversation(), self.payload.turn());
        let given = conversation.reminded().filter(|given| given.turn.as_deref() == turn);
        let given = given.map(|given| given.rules).unwrap_or_default();
        rules.extend(given.iter().cloned());
        let is_noted =
            conversation.remind(&Reminded { turn: turn.map(String::from), rules }).is_ok();
        stops.retain(|stop| {
            stop.level != Level::Remind || (is_noted && !given.contains(&stop.item_id))
        });
    }
}
