//! Words typed while the agent works. Some versions hand them to the agent without a record of
//! their own, and then the log of the queue is the only trace.

use jiff::Timestamp;

#[derive(Default)]
pub struct Queue(Vec<Queued>);

pub struct Queued {
    pub text: String,
    pub at: Option<Timestamp>,
    pub line: usize,
    /// When it left the queue for the agent.
    taken: Option<Timestamp>,
}

impl Queue {
    pub fn log(&mut self, operation: &str, text: String, at: Option<Timestamp>, line: usize) {
        let is_meant =
            |queued: &Queued| queued.taken.is_none() && (text.is_empty() || queued.text == text);
        match (operation, self.0.iter().position(is_meant)) {
            ("enqueue", _) => self.0.push(Queued { text, at, line, taken: None }),
            ("remove", Some(n)) => self.0[n].taken = at,
            // It becomes an ordinary message.
            ("dequeue", Some(n)) => drop(self.0.remove(n)),
            // The person took it back to edit it.
            ("popAll", _) => self.0.retain(|queued| queued.taken.is_some()),
            _ => {}
        }
    }

    /// `text` has arrived in a record of its own. Several messages can arrive as one, line by line.
    pub fn delivered(&mut self, text: &str) {
        let mut rest = format!("\n{}\n", text.trim());
        self.0.retain(|queued| {
            let found = rest.find(&format!("\n{}\n", queued.text.trim()));
            found
                .inspect(|at| rest.replace_range(*at..=at + queued.text.trim().len(), ""))
                .is_none()
        });
    }

    /// What the agent was given with no record, before it spoke `at` that time. The log is written
    /// ahead of the conversation, so only the times tell that no record can still follow.
    pub fn undelivered(&mut self, at: Option<Timestamp>) -> Vec<Queued> {
        self.0.extract_if(.., |queued| queued.taken.is_some() && queued.taken < at).collect()
    }
}
