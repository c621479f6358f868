//! Validates a ledger, and with a base also what a branch does to it.

mod branch;
mod content;
mod lines;
mod references;
mod secrets;

use std::collections::{BTreeSet, HashSet};

use serde::Serialize;

pub(super) use secrets::in_commits as secrets_in_commits;

use super::error::Result;
use crate::format::layout;
use crate::ledger::{Ledger, View};
use crate::ops::skills;
use crate::record::words;

words!(Severity { Error = "error", Warning = "warning" });

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Diagnostic {
    pub severity: Severity,
    /// From the ledger's folder.
    pub file: String,
    pub line: usize,
    /// The kind of diagnostic, such as `secret`.
    pub rule: &'static str,
    pub message: String,
}

#[derive(Debug, Serialize)]
pub struct Report {
    pub files: usize,
    pub errors: usize,
    pub warnings: usize,
    /// Errors first, by file and line.
    #[serde(rename = "findings")]
    pub diagnostics: Vec<Diagnostic>,
}

impl Diagnostic {
    fn error(rule: &'static str, file: &str, line: usize, message: impl ToString) -> Self {
        let (file, message) = (file.to_owned(), message.to_string());
        Self { severity: Severity::Error, file, line, rule, message }
    }

    fn warning(rule: &'static str, file: &str, line: usize, message: impl ToString) -> Self {
        Self { severity: Severity::Warning, ..Self::error(rule, file, line, message) }
    }
}

/// Checks what `ledger` shows. A record that points at nothing may be the trace of a revert, and is
/// a warning. It is an error if it was written since `base`.
pub fn check(ledger: &Ledger, base: Option<&str>) -> Result<Report> {
    let files = ledger.store().diff(None, ledger.snapshot().tree, &layout::TOP_LEVEL)?;
    let mut diagnostics = BTreeSet::from_iter(content::diagnostics(ledger, &files)?);
    let mut fresh = HashSet::new();
    if let Some(base) = base {
        let seen: HashSet<_> =
            diagnostics.iter().map(|it| (it.file.clone(), it.line, it.rule)).collect();
        let found = branch::diagnostics(ledger, base, &mut fresh)?.into_iter();
        diagnostics.extend(found.filter(|it| !seen.contains(&(it.file.clone(), it.line, it.rule))));
    }
    diagnostics.extend(references::diagnostics(ledger, &fresh)?);
    diagnostics.extend(around_the_files(ledger)?);
    let errors =
        diagnostics.iter().filter(|diagnostic| diagnostic.severity == Severity::Error).count();
    let (warnings, diagnostics) = (diagnostics.len() - errors, Vec::from_iter(diagnostics));
    Ok(Report { files: files.len(), errors, warnings, diagnostics })
}

fn around_the_files(ledger: &Ledger) -> Result<Vec<Diagnostic>> {
    let (store, mut diagnostics) = (ledger.store(), Vec::new());
    for (path, fault) in ledger.index().broken_files()? {
        let rule = if fault.message.contains("merge conflict") { "conflict" } else { "schema" };
        let message = format!("{}; the file is left out until it is mended", fault.message);
        diagnostics.push(Diagnostic::error(rule, &path, fault.line, message));
    }
    if *ledger.view() == View::Head {
        let message = match store.in_progress() {
            Some(operation) => {
                format!("is part of an unfinished git {operation}, and doesn't count yet")
            }
            None => "has uncommitted edits, which don't count yet".to_owned(),
        };
        let edited = store.uncommitted(&layout::TOP_LEVEL)?.into_iter();
        diagnostics
            .extend(edited.map(|path| Diagnostic::warning("uncommitted", &path, 1, &message)));
    }
    for skipped in skills::candidates::queue(ledger)?.skipped {
        let path = format!("candidates/{}", skipped.file);
        diagnostics.push(Diagnostic::warning("candidate", &path, 1, skipped.reason));
    }
    let log =
        ledger.read(layout::LIBRARIAN_LOG).ok().flatten().map(|log| super::files::readable(&log));
    let rendered = skills::log::render(&skills::runs(ledger.index())?);
    if let Some(log) = log.filter(|log| *log != rendered) {
        let same =
            log.lines().zip(rendered.lines()).take_while(|(is, wanted)| is == wanted).count();
        let message =
            "differs from ledger/runs/; the next librarian, undo or sync renders it afresh";
        diagnostics.push(Diagnostic::warning("log", layout::LIBRARIAN_LOG, same + 1, message));
    }
    Ok(diagnostics)
}
