//! What an importer found in a record of the user's role.

use serde_json::Value;

use super::thread::Draft;
use crate::record::{Place, PromptId};

/// One thing that was said. A record can hold several.
#[derive(Default)]
pub(super) struct Words {
    /// Tells it from the others of its record. Empty for the message itself.
    pub part: String,
    pub text: String,
    pub channel: Option<&'static str>,
    pub machine: Option<String>,
    pub answers: Option<String>,
}

impl Words {
    pub fn typed(text: impl Into<String>) -> Self {
        Self { text: text.into(), ..Self::default() }
    }

    /// The arguments of a slash command, or the command itself as noise if it has none.
    pub fn command(name: &str, arguments: &str) -> Self {
        let words = match arguments.trim() {
            "" => Self {
                machine: Some("a command with no words of its own".to_owned()),
                ..Self::typed(name)
            },
            arguments => Self {
                answers: Some(format!("(The words are the arguments of {name}.)")),
                ..Self::typed(arguments)
            },
        };
        Self { channel: Some("command"), ..words }
    }

    /// The answer to the `n`th question of a call. An option is a string or has a `label`.
    pub fn answer(n: usize, text: &str, question: &Value, options: &Value) -> Self {
        let options = options.as_array().into_iter().flatten();
        let options: Vec<&str> =
            options.filter_map(|option| option["label"].as_str().or(option.as_str())).collect();
        let question = question.as_str().unwrap_or_default();
        let asked = if options.is_empty() {
            question.to_owned()
        } else {
            format!("{question} ({})", options.join(" / "))
        };
        Self {
            part: format!("answer {n}"),
            channel: Some("answer"),
            answers: Some(asked),
            ..Self::typed(text)
        }
    }

    /// The reason that the person gave for rejecting a call or a plan.
    pub fn rejection(text: &str) -> Self {
        let answers = Some("(The person rejected this.)".to_owned());
        Self { channel: Some("rejection"), answers, ..Self::typed(text.trim()) }
    }

    /// The parts of one message. What a machine added is left out if the person wrote any of it.
    pub fn joined(mut parts: Vec<Self>) -> Option<Self> {
        if parts.iter().any(|part| part.machine.is_none()) {
            parts.retain(|part| part.machine.is_none());
        }
        parts
            .into_iter()
            .reduce(|all, part| Self { text: format!("{}\n{}", all.text, part.text), ..all })
    }

    /// The reason to give for a text that starts like one of the client's own.
    pub fn machine_start(text: &str, starts: &[&str]) -> Option<String> {
        let start = starts.iter().find(|start| text.trim_start().starts_with(*start))?;
        Some(format!("the client's own text {start}"))
    }

    pub fn draft(self, id: PromptId, line: usize, session: &str, place: Place) -> Draft {
        let Self { text, channel, machine, answers, .. } = self;
        let (session, former, copy_of) = (session.to_owned(), None, None);
        Draft { id, former, copy_of, text, line, session, place, channel, machine, answers }
    }
}
