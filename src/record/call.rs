//! What an agent did and said, as its transcript or a hook shows it. None of this is stored, so
//! secrets are still in it.

use jiff::Timestamp;

use super::{Place, PromptId, RecordId, words};

/// What a tool was asked to do, in the same terms for every client.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Action {
    /// The client's own name for the tool.
    pub tool: String,
    /// The whole line, if the tool is a shell.
    pub command: Option<String>,
    /// The folder that the call itself names to run in. It may be relative.
    pub folder: Option<String>,
    pub edits: Vec<FileEdit>,
    /// For any other tool, the argument that best says what it was about: a path, a query, a URL.
    pub subject: String,
}

/// A file that a call writes, changes or deletes.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct FileEdit {
    /// As the call spells it. It may be relative.
    pub path: String,
    /// The new text. A replacement repeats its surroundings here and in `removed`.
    pub added: String,
    /// The text that `added` replaces, where the call gives it.
    pub removed: String,
}

words!(
    #[derive(Default)]
    CallOutcome {
        Ran = "ran",
        Failed = "failed",
        /// The person, a hook or the client refused it, so it never ran.
        Stopped = "stopped",
        #[default]
        Unknown = "unknown",
    }
);

/// The branch that a transcript last named.
#[derive(Clone, Debug, PartialEq)]
pub struct Branch {
    /// `HEAD` if none was checked out.
    pub name: String,
    /// Named on the call's own record, or since the call before it. Otherwise it is carried from
    /// an earlier record, and a call in between may have left the branch.
    pub is_fresh: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ToolCall {
    /// The same on every machine, and in every copy of the transcript.
    pub id: RecordId,
    /// The person's prompt that it serves. A subagent's own file does not have that: there it is
    /// the last prompt of `session` before `at`.
    pub turn: Option<PromptId>,
    pub at: Timestamp,
    /// For a subagent, the conversation that started it.
    pub session: String,
    pub subagent: Option<String>,
    pub source: &'static str,
    /// Its `cwd` is the conversation's folder at the time, to which `action` is relative.
    pub place: Place,
    pub branch: Option<Branch>,
    pub action: Action,
    pub outcome: CallOutcome,
    /// The start of the output, and its end if it is long, when the call failed or was stopped.
    pub error: Option<String>,
}

/// A whole message of an agent's.
#[derive(Clone, Debug, PartialEq)]
pub struct AgentText {
    pub at: Timestamp,
    pub session: String,
    pub subagent: Option<String>,
    pub place: Place,
    pub text: String,
}

#[derive(Clone, Debug, PartialEq)]
#[expect(clippy::large_enum_variant, reason = "most steps are calls")]
pub enum Step {
    Said(AgentText),
    Call(ToolCall),
}

impl Action {
    /// The subject, else the command, else the edited paths.
    pub fn detail(&self) -> String {
        let paths = || Vec::from_iter(self.edits.iter().map(|edit| &*edit.path)).join(", ");
        match &self.command {
            _ if !self.subject.is_empty() => self.subject.clone(),
            Some(command) => command.clone(),
            None => paths(),
        }
    }
}
