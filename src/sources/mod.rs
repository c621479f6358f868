//! Reads what people said from where their agents keep it. A new source is one new [`Importer`].

mod action;
mod activity;
mod aider;
mod archive;
mod authorship;
mod chatgpt;
mod claude_code;
mod claude_history;
mod claude_web;
mod codex;
mod copilot;
mod cursor;
mod date;
mod detect;
mod files;
mod gemini;
pub mod instructions;
mod legacy;
mod lines;
mod loads;
mod opencode;
mod outcome;
mod pi;
mod places;
mod plain;
mod records;
mod tally;
mod thread;
mod unpack;
mod values;
mod wire;
mod words;

use std::collections::HashMap;
use std::io::{self, BufRead};
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use action::action;
pub use activity::activity;
pub use authorship::OWN_CALL;
pub use date::DateOrder;
#[cfg(any(fuzzing, test))]
pub use detect::fuzz;
pub use detect::{LOOKS_PLAIN, Outcome, read};
pub use files::{FileDiagnostic, Found, find, modified, usual_folders};
pub use legacy::{AUTHOR as LEGACY_AUTHOR, Adjusted, Corpus};
pub use loads::Load;
pub use tally::Tally;

use crate::format::Diagnostic;
use crate::format::config::{Config, Limits};
use crate::format::markers::Markers;
use crate::index::foreign::Database;
use crate::record::{Prompt, PromptId, Step};
use detect::FileHead;

/// Tried in order. The first that recognises a file reads it, and the plain format is last.
static IMPORTERS: [&dyn Importer; 11] = [
    &claude_code::ClaudeCode,
    &codex::Codex,
    &claude_history::ClaudeHistory,
    &gemini::Gemini,
    &chatgpt::ChatGpt,
    &claude_web::ClaudeWeb,
    &copilot::Copilot,
    &opencode::OpenCode,
    &pi::Pi,
    &cursor::Cursor,
    &aider::Aider,
];

trait Importer: Sync {
    /// Where the program keeps its conversations on this machine.
    fn usual_folders(&self) -> Vec<PathBuf> {
        Vec::new()
    }

    /// Whether the file is of this source.
    fn recognises(&self, file: &FileHead<'_>) -> bool;

    /// A fault costs the rest of this file. One that costs a single record goes into `reading`.
    fn read(&self, input: Input<'_>, reading: &mut Reading) -> Result<(), Diagnostic>;

    /// False if the database is not of this source.
    fn read_database(
        &self,
        _: (&Database, &Path),
        _: &Settings,
        _: &mut Reading,
    ) -> io::Result<bool> {
        Ok(false)
    }
}

struct Input<'a> {
    path: &'a Path,
    /// The start of `text`.
    head: &'a str,
    /// UTF-8 or close to it, with no byte order mark.
    text: &'a mut dyn BufRead,
    settings: &'a Settings,
}

/// What the ledger's config and the user say about reading.
#[derive(Clone)]
pub struct Settings {
    limits: Limits,
    markers: Arc<Markers>,
    pub date_order: Option<DateOrder>,
    /// Whether a reading is for the agent's steps, whole, in place of the prompts.
    wants_steps: bool,
}

impl Settings {
    pub fn new(config: &Config) -> Self {
        let markers = Arc::new(Markers::new(&config.noise));
        Self { limits: config.limits, markers, date_order: None, wants_steps: false }
    }
}

/// What one file holds.
#[derive(Default)]
pub struct Reading {
    pub prompts: Vec<Prompt>,
    /// The id that an earlier release gave to a prompt, with a program's text in its words.
    pub former_ids: HashMap<PromptId, PromptId>,
    pub steps: Vec<Step>,
    /// The user-role records of a shape that the reader does not know, by client and version.
    pub unknown_shapes: Tally,
    /// The source that is being read, and the version of its client as the file last gave it.
    client: (&'static str, String),
    /// The user-role records that are not prompts, by reason.
    pub left_out: Tally,
    pub problems: Vec<Diagnostic>,
    /// Whether the last of `problems` ended the reading.
    pub is_refused: bool,
    pub skill_loads: Vec<Load>,
    pub corpus: Option<legacy::Corpus>,
}

impl Reading {
    fn leave_out(&mut self, reason: &str) {
        self.left_out.add(reason, 1);
    }

    /// Notes the version of the client that wrote the records which follow.
    fn written_by(&mut self, source: &'static str, version: Option<&str>) {
        self.client.0 = source;
        if let Some(version) = version.filter(|version| *version != self.client.1) {
            self.client.1 = crate::record::text::excerpt(version, 40);
        }
    }

    /// Leaves out a record in the user's role that may hold words in a way that is not known yet.
    fn unknown_shape(&mut self, line: usize) {
        if self.unknown_shapes.total() == 0 {
            self.problem(line, "records in the user's role of an unknown shape were skipped");
        }
        self.leave_out("unknown shape");
        self.count_unknown_shape();
    }

    fn count_unknown_shape(&mut self) {
        let (source, version) = &self.client;
        self.unknown_shapes.add(format!("{source} {version}").trim(), 1);
    }

    /// The role of that name. An unknown one is reported once, and its messages are skipped.
    fn role(&mut self, line: usize, word: &str) -> Option<wire::Role> {
        let skipped = |unknown| format!("{unknown}, so its messages were skipped");
        let role = wire::Role::named(word).map_err(skipped);
        if role.is_err() {
            self.count_unknown_shape();
        }
        match &role {
            Err(message) if self.problems.iter().all(|known| known.message != *message) => {
                self.problem(line, message)
            }
            _ => {}
        }
        role.ok()
    }

    fn problem(&mut self, line: usize, message: impl ToString) {
        self.problems.push(Diagnostic::new(line, message));
    }
}
