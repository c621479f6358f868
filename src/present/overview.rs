//! Where things stand, and what to do next, in a few lines.

use super::digest::{Ask, Route, ask};
use super::setup::titles;
use crate::ops::chores::Needs;
use crate::ops::overview::Overview;
use crate::record::text::{count, number};

impl Needs {
    /// Counts only, so that it can be shown in any project. None if nothing needs the person.
    pub fn sentence(&self) -> Option<String> {
        let parts = [
            (self.breaches, count(self.breaches, "call") + " broke a rule"),
            (self.differing, count(self.differing, "rule") + " at odds with a later one"),
            (self.conflicts, count(self.conflicts, "open conflict")),
            (self.guards, count(self.guards, "guard") + " to decide on"),
            (self.proposals, count(self.proposals, "proposal") + " for skills"),
            (self.reviews, count(self.reviews, "review") + " waiting"),
        ];
        let parts = Vec::from_iter(parts.into_iter().filter(|part| part.0 > 0).map(|part| part.1));
        (!parts.is_empty()).then(|| parts.join(", "))
    }
}

impl Overview {
    pub fn summary(&self) -> [String; 2] {
        let counts = &self.counts;
        let holds = format!(
            "{}, {}, {} and {} to do, from {}.",
            count(counts.rules - counts.decisions, "rule"),
            count(counts.decisions, "decision"),
            count(counts.habits, "habit"),
            number(counts.todo),
            count(counts.prompts, "prompt")
        );
        let agents = titles(&self.hooked);
        let capture = match (self.alarms.first(), self.judges_in_background) {
            (Some(alarm), _) => format!("CAPTURE IS NOT WORKING: {}.", alarm.message),
            _ if self.hooked.is_empty() => "No agent has heeded's hooks.".to_owned(),
            (_, true) => format!("What you say to {agents} is captured and judged by itself."),
            (_, false) => format!("What you say to {agents} is captured, and waits to be judged."),
        };
        [holds, capture]
    }

    /// The most pressing first.
    pub fn asks(&self) -> Vec<Ask> {
        let (counts, needs) = (&self.counts, self.needs.sentence());
        let is_set_up = !self.hooked.is_empty() && self.has_cap;
        let step = |n, text: &str, command| ask(n, text.to_owned(), command, Route::None);
        let asks = [
            step(self.alarms.len(), "Why capture has stopped", "status"),
            step(needs.iter().len(), needs.as_deref().unwrap_or_default(), "digest"),
            step(usize::from(!is_set_up), "Have capture and judging happen by themselves", "setup"),
            step(counts.unjudged, &(count(counts.unjudged, "prompt") + " to judge"), "judge"),
            step(self.unpushed, &(count(self.unpushed, "commit") + " not pushed"), "sync"),
            step(usize::from(needs.is_none() && counts.items > 0), "What is new", "digest"),
            step(counts.rules, "What binds", "rules"),
        ];
        asks.into_iter().flatten().collect()
    }
}
