//! Gives each of the agent's events to the prompt that it follows.

use std::collections::{HashMap, HashSet};

use super::{Kind, Thread};

/// The prompts above an event. Several answers given at once go by the last of them.
#[derive(Clone, Copy, Default)]
pub struct Owners {
    pub nearest: Option<usize>,
    /// A person's prompt keeps what follows it across machine text.
    human: Option<usize>,
}

impl Owners {
    fn each(self) -> impl Iterator<Item = usize> {
        self.nearest.into_iter().chain(self.human.filter(|_| self.human != self.nearest))
    }
}

/// What followed one prompt.
#[derive(Default)]
pub struct Turn {
    /// The agent's own events, each after those above it.
    pub events: Vec<usize>,
    /// The deeds of its subagents.
    pub delegated: Vec<usize>,
}

pub struct Turns {
    pub owners: Vec<Owners>,
    pub by_prompt: HashMap<usize, Turn>,
}

impl Turns {
    pub fn of(thread: &Thread<'_>) -> Self {
        let events = &thread.events;
        let mut owners: Vec<Option<Owners>> = vec![None; events.len()];
        let mut by_prompt: HashMap<usize, Turn> = HashMap::new();
        let mut unknown = Vec::new();
        for start in 0..events.len() {
            let mut next = Some(start);
            while let Some(n) = next.filter(|&n| owners[n].is_none()) {
                // Marking it now is what ends a cycle of parents.
                owners[n] = Some(Owners::default());
                unknown.push(n);
                next = events[n].parent;
            }
            let mut found = next.and_then(|n| owners[n]).unwrap_or_default();
            for n in unknown.drain(..).rev() {
                match events[n].kind {
                    Kind::Prompt { is_human, .. } => {
                        found.nearest = Some(thread.last_of_its_record(n));
                        found.human = if is_human { found.nearest } else { found.human };
                    }
                    Kind::Deed(_) | Kind::End => {
                        found.each().for_each(|at| by_prompt.entry(at).or_default().events.push(n));
                    }
                    Kind::Record(_) => {}
                }
                owners[n] = Some(found);
            }
        }
        let owners: Vec<Owners> = owners.into_iter().flatten().collect();
        for (n, deed) in thread.deeds.iter().enumerate().filter(|(_, deed)| deed.is_delegated) {
            for prompt in deed.event.into_iter().flat_map(|event| owners[event].each()) {
                by_prompt.entry(prompt).or_default().delegated.push(n);
            }
        }
        if let Some(current) = &thread.current {
            let path = |n: usize| [n].into_iter().chain(thread.above(n)).take(events.len());
            let shown: HashSet<usize> =
                thread.ends.get(current).into_iter().flat_map(|&n| path(n)).collect();
            // Of several answers to one prompt, the one that is shown counts, else the last.
            for (prompt, turn) in &mut by_prompt {
                let last = turn.events.iter().rfind(|n| shown.contains(n)).or(turn.events.last());
                let kept = last.into_iter().flat_map(|&n| path(n)).take_while(|n| n != prompt);
                let kept: HashSet<usize> = kept.collect();
                turn.events.retain(|n| kept.contains(n));
            }
        }
        Self { owners, by_prompt }
    }

    /// The person's prompt that an event serves, else the machine's.
    pub fn prompt_of(&self, event: usize) -> Option<usize> {
        self.owners[event].human.or(self.owners[event].nearest)
    }
}

impl Thread<'_> {
    pub(super) fn last_of_its_record(&self, n: usize) -> usize {
        let is_prompt = |event: &&super::Event| matches!(event.kind, Kind::Prompt { .. });
        n + self.events[n + 1..].iter().take_while(is_prompt).count()
    }
}
