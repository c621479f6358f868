//! Tools over the skill library.

use std::path::Path;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::Tool;
use super::page::{MOST_BYTES, Page, bounded};
use crate::clock;
use crate::error::Result;
use crate::ledger::Ledger;
use crate::ops::corpus::projects;
use crate::ops::skills::{self, Entry, candidates};
use crate::record::{Candidate, CandidateKind};

#[derive(Deserialize, JsonSchema)]
pub struct Search {
    /// What the task is about.
    words: String,
    /// A project's name or a folder in it, or "*" for all projects. Unless given, the one you are in.
    project: Option<String>,
    #[serde(flatten)]
    page: Page,
}

impl Tool for Search {
    const NAME: &str = "skill_search";
    const DESCRIPTION: &str = "Find skills that agents have learned for a task, best match first.";

    fn run(self, ledger: &mut Ledger, _: &str) -> Result<Value> {
        let (index, mut found) = (ledger.index(), skills::search(ledger, &self.words, usize::MAX)?);
        if self.project.as_deref() != Some("*") {
            let project = projects::given_or_at(index, self.project.as_deref(), Path::new("."))?;
            found = skills::offered_in(index, Some(&project), found)?;
        }
        Ok(self.page.of(found.iter().skip(self.page.offset()).map(summary)))
    }
}

fn summary(entry: &Entry) -> Value {
    let skill = &entry.skill;
    json!({"name": skill.name, "description": skill.description, "record": entry.evidence()})
}

#[derive(Deserialize, JsonSchema)]
pub struct Read {
    name: String,
    /// To go on with a long skill, pass the last result's `next_offset`.
    offset: Option<usize>,
}

impl Tool for Read {
    const NAME: &str = "skill_read";
    const DESCRIPTION: &str = "Read a skill in order to use it. This counts as one use.";

    fn run(self, ledger: &mut Ledger, _: &str) -> Result<Value> {
        let entry = match self.offset.unwrap_or(0) {
            0 => skills::read(ledger, &self.name)?,
            _ => skills::live(ledger, &self.name)?,
        };
        let body = &entry.skill.body;
        let start = body.floor_char_boundary(self.offset.unwrap_or(0));
        let end = body.floor_char_boundary(start + MOST_BYTES * 2 / 3);
        let mut result = bounded(summary(&entry));
        result["body"] = body[start..end].into();
        result["next_offset"] = (end < body.len()).then_some(end).into();
        Ok(result)
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct Propose {
    /// When the lesson applies, in one line.
    trigger: String,
    /// The lesson, in Markdown of up to 5 KB.
    body: String,
    kind: Option<CandidateKind>,
}

impl Tool for Propose {
    const NAME: &str = "propose_candidate";
    const DESCRIPTION: &str = "Propose something that you learned the hard way, and that would help \
        in a different task, as a skill. The librarian decides later whether to keep it.";
    const WRITES: bool = true;

    fn run(self, ledger: &mut Ledger, caller: &str) -> Result<Value> {
        let candidate = Candidate {
            kind: self.kind.unwrap_or_default(),
            proposed_by: caller.to_owned(),
            projects: candidates::project_here(ledger)?,
            ..Candidate::new(&self.trigger, &self.body, clock::now())
        };
        Ok(json!(candidates::add(ledger, candidate)?))
    }
}
