//! Words typed while the agent works. Some versions hand them to the agent without a record of
//! their own, and then the log of the queue is the only trace.
//!
//! The log often does not say which entry left, and entries can pass each other. So a departure
//! waits for the record that shows whose it was, and only those without one are guessed at.

use jiff::Timestamp;

use crate::format::wrappers::slash_command;
use crate::index::fold::words;

/// A text this long is not found inside another message by chance.
const DISTINCT: usize = 40;

#[derive(Default)]
pub struct Queue {
    entries: Vec<Queued>,
    /// Departures that named no text.
    unnamed: Vec<(Way, Option<Timestamp>)>,
    /// Records that came before the log of their departure.
    early: Vec<Way>,
}

pub struct Queued {
    pub text: String,
    pub at: Option<Timestamp>,
    pub line: usize,
    /// When it left the queue for the agent.
    taken: Option<Timestamp>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Way {
    /// Handed over inside a turn. A slash command waits for the turn's end, if it can.
    MidTurn,
    /// Sent as an ordinary message.
    Message,
}

impl Queue {
    pub fn log(&mut self, operation: &str, text: String, at: Option<Timestamp>, line: usize) {
        let way = match operation {
            "enqueue" => return self.entries.push(Queued { text, at, line, taken: None }),
            // The person took it back to edit it.
            "popAll" => {
                self.guess(|_| true);
                return self.entries.retain(|queued| queued.taken.is_some());
            }
            "remove" => Way::MidTurn,
            "dequeue" => Way::Message,
            _ => return,
        };
        if !text.is_empty() {
            let named = self.entries.iter().position(|it| it.taken.is_none() && it.text == text);
            named.into_iter().for_each(|n| self.depart(n, way, at));
        } else if let Some(n) = self.early.iter().position(|early| *early == way) {
            self.early.remove(n);
        } else {
            self.unnamed.push((way, at));
        }
    }

    /// `text` has arrived in a record of its own. Several messages can arrive as one, line by line.
    pub fn delivered(&mut self, text: &str, way: Way) {
        if self.entries.is_empty() {
            return;
        }
        let mut rest = format!("\n{}\n", text.trim());
        let whole = words(text);
        let is_within = |queued: &mut Queued| {
            let own = queued.text.trim();
            let own = if own.len() < DISTINCT { format!("\n{own}\n") } else { own.to_owned() };
            let found = rest.find(&own);
            found.inspect(|&at| rest.replace_range(at..at + own.len(), "\n")).is_some()
        };
        let found: Vec<Queued> = match self.entries.iter().position(|it| words(&it.text) == whole) {
            Some(n) => vec![self.entries.remove(n)],
            None => self.entries.extract_if(.., is_within).collect(),
        };
        for _ in found.iter().filter(|queued| queued.taken.is_none()) {
            let same = self.unnamed.iter().position(|(left, _)| *left == way);
            // Some versions log `remove` for what they then send as a message.
            match same.or((!self.unnamed.is_empty()).then_some(0)) {
                Some(n) => drop(self.unnamed.remove(n)),
                None => self.early.push(way),
            }
        }
    }

    /// What the agent was given with no record, before it spoke `at` that time. The log is written
    /// ahead of the conversation, so only the times tell that no record can still follow.
    pub fn undelivered(&mut self, at: Option<Timestamp>) -> Vec<Queued> {
        self.early.clear();
        self.guess(|left| left < at);
        self.entries.extract_if(.., |queued| queued.taken.is_some() && queued.taken < at).collect()
    }

    /// Gives each unnamed departure that `is_due` to the oldest entry that can have left that way.
    fn guess(&mut self, is_due: impl Fn(Option<Timestamp>) -> bool) {
        let due: Vec<_> = self.unnamed.extract_if(.., |(_, at)| is_due(*at)).collect();
        for (way, at) in due {
            let waiting = self.entries.iter().enumerate();
            let waiting = waiting.filter(|(_, queued)| queued.taken.is_none() && queued.at <= at);
            let waits =
                |queued: &Queued| way == Way::MidTurn && slash_command(&queued.text).is_some();
            if let Some((n, _)) = waiting.min_by_key(|(_, queued)| waits(queued)) {
                self.depart(n, way, at);
            }
        }
    }

    fn depart(&mut self, n: usize, way: Way, at: Option<Timestamp>) {
        match way {
            Way::MidTurn => self.entries[n].taken = at,
            Way::Message => drop(self.entries.remove(n)),
        }
    }
}
