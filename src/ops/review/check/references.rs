//! Records that point at nothing, make a cycle, or say what `load` would refuse.

use std::collections::HashSet;

use super::Diagnostic;
use super::lines::line_of;
use crate::error::Result;
use crate::index::query::history::{self, Unsound};
use crate::ledger::Ledger;
use crate::ops::corpus::is_quoted_from;
use crate::ops::review::files::readable;

const RULES: [&str; 6] = ["dangling", "cycle", "inert", "duplicate-id", "schema", "quote"];

/// `fresh` holds the records that a branch wrote, which have no revert or merge to blame.
pub fn diagnostics(ledger: &Ledger, fresh: &HashSet<String>) -> Result<Vec<Diagnostic>> {
    let mut rows = history::unsound(ledger.index())?;
    rows.extend(history::misquoted(ledger.index(), is_quoted_from)?);
    rows.sort_by(|one, other| one.path.cmp(&other.path));
    let mut diagnostics = Vec::new();
    for rows in rows.chunk_by(|one, next| one.path == next.path) {
        let text = readable(&ledger.read(&rows[0].path)?.unwrap_or_default());
        let is_error = |row: &Unsound| row.is_error.unwrap_or_else(|| fresh.contains(&row.record));
        // A reverted import orphans every judgement of its prompts, which is one fact and not many.
        let (orphans, others): (Vec<&Unsound>, _) =
            rows.iter().partition(|row| row.field == "prompt" && !is_error(row));
        for row in orphans.first().into_iter().chain(&others) {
            let rule = RULES.into_iter().find(|rule| *rule == row.rule).unwrap_or("schema");
            let message = match orphans.len() {
                all @ 2.. if row.field == "prompt" && !is_error(row) => {
                    format!("{}, nor are those of {} more here", row.message, all - 1)
                }
                _ => row.message.clone(),
            };
            let diagnostic = if is_error(row) { Diagnostic::error } else { Diagnostic::warning };
            diagnostics.push(diagnostic(
                rule,
                &row.path,
                line_of(&text, &row.anchor, &row.field),
                message,
            ));
        }
    }
    Ok(diagnostics)
}
