//! The account of an import. Every record in the user's role is in exactly one of its counts.

use serde::Serialize;

use super::Carried;
use crate::sources::{FileDiagnostic, Tally};

#[derive(Debug, Default, Serialize)]
pub struct Report {
    /// Files of a known source, changed or not.
    pub files: usize,
    /// Files that are of no known source.
    pub unrecognised: usize,
    /// Those of them that have a `text` field, and would be imported if they were named.
    pub maybe_plain: usize,
    /// Files that could not be read to their end. `problems` says why.
    pub refused: usize,
    pub imported: usize,
    /// Those of them that turned out to be a prompt which another source had given already.
    pub joined: usize,
    /// Known prompts whose reply has grown, or that an earlier release read less well.
    pub updated: usize,
    /// Prompts that had no speaker, and were found in this machine's transcripts.
    pub claimed: usize,
    pub already_there: usize,
    /// Those of `files` that are instruction files.
    pub instruction_files: usize,
    /// Known statements that have another file or commit now, that are back, and that are gone.
    pub moved: usize,
    pub returned: usize,
    pub vanished: usize,
    pub left_out: Tally,
    /// The user-role records of a shape that is not known, by client and version.
    pub unknown_shapes: Tally,
    pub secrets_replaced: usize,
    /// The prompts that were imported, by project.
    pub projects: Tally,
    pub problems: Vec<FileDiagnostic>,
    /// What came across from each earlier SQLite corpus.
    pub legacy: Vec<Carried>,
    /// Skills that agents loaded, and the uses that waited for a commit.
    pub skill_events: usize,
}
