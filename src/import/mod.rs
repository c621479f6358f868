//! Reads what people said from where their agents keep it. A new source is one new [`Importer`].

mod claude_code;
mod files;
mod lines;
mod places;
mod report;
mod run;
mod thread;
mod wire;
mod wrappers;

use std::io::BufRead;
use std::path::{Path, PathBuf};

use jiff::Timestamp;

pub use files::usual_folders;
pub use report::{Problem, Report};
pub use run::{Options, import};

use crate::corpus::Markers;
use crate::format::Fault;
use crate::format::config::Limits;
use crate::record::Prompt;
use report::Tally;

/// Tried in order. The first that recognises a file reads it.
static IMPORTERS: [&dyn Importer; 1] = [&claude_code::ClaudeCode];

trait Importer: Sync {
    /// Where the program keeps its conversations on this machine.
    fn usual_folders(&self) -> Vec<PathBuf>;

    /// Whether a file that starts with `head` is of this source.
    fn recognises(&self, path: &Path, head: &str) -> bool;

    /// A fault costs the rest of this file. One that costs a single record goes into `reading`.
    fn read(&self, input: Input<'_>, reading: &mut Reading) -> Result<(), Fault>;
}

struct Input<'a> {
    path: &'a Path,
    /// UTF-8 or close to it, with no byte order mark.
    text: &'a mut dyn BufRead,
    settings: &'a Settings,
}

/// What the ledger's config says about reading.
struct Settings {
    limits: Limits,
    markers: Markers,
}

/// What one file holds.
#[derive(Default)]
struct Reading {
    prompts: Vec<Prompt>,
    /// The user-role records that are not prompts, by reason.
    left_out: Tally,
    problems: Vec<Fault>,
    skill_loads: Vec<SkillLoad>,
}

/// An agent loaded a skill by itself.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SkillLoad {
    pub name: String,
    /// The source's own id of the tool call, the same in every copy of the transcript.
    pub call: String,
    pub at: Timestamp,
}

impl Reading {
    fn leave_out(&mut self, reason: &str) {
        self.left_out.add(reason, 1);
    }

    fn problem(&mut self, line: usize, message: impl ToString) {
        self.problems.push(Fault::new(line, message));
    }
}
