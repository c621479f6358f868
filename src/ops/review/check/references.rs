//! Records that point at nothing, make a cycle, or say what `load` would refuse.

use std::collections::HashSet;

use serde::Deserialize;

use super::Finding;
use super::lines::line_of;
use crate::error::Result;
use crate::ledger::Ledger;
use crate::ops::corpus::is_quoted_from;
use crate::ops::review::files::readable;

#[derive(Deserialize)]
struct Row {
    rule: String,
    is_error: Option<bool>,
    path: String,
    record: String,
    anchor: String,
    field: String,
    message: String,
}

const RULES: [&str; 6] = ["dangling", "cycle", "inert", "duplicate-id", "schema", "quote"];

/// `fresh` holds the records that a branch wrote, which have no revert or merge to blame.
pub fn findings(ledger: &Ledger, fresh: &HashSet<String>) -> Result<Vec<Finding>> {
    let mut rows: Vec<Row> = ledger.index().rows(include_str!("references.sql"), ())?;
    rows.extend(misquoted(ledger)?);
    rows.sort_by(|one, other| one.path.cmp(&other.path));
    let mut findings = Vec::new();
    for rows in rows.chunk_by(|one, next| one.path == next.path) {
        let text = readable(&ledger.read(&rows[0].path)?.unwrap_or_default());
        let is_error = |row: &Row| row.is_error.unwrap_or_else(|| fresh.contains(&row.record));
        // A reverted import orphans every judgement of its prompts, which is one fact and not many.
        let (orphans, others): (Vec<&Row>, _) =
            rows.iter().partition(|row| row.field == "prompt" && !is_error(row));
        for row in orphans.first().into_iter().chain(&others) {
            let rule = RULES.into_iter().find(|rule| *rule == row.rule).unwrap_or("schema");
            let message = match orphans.len() {
                all @ 2.. if row.field == "prompt" && !is_error(row) => {
                    format!("{}, nor are those of {} more here", row.message, all - 1)
                }
                _ => row.message.clone(),
            };
            let finding = if is_error(row) { Finding::error } else { Finding::warning };
            findings.push(finding(
                rule,
                &row.path,
                line_of(&text, &row.anchor, &row.field),
                message,
            ));
        }
    }
    Ok(findings)
}

fn misquoted(ledger: &Ledger) -> Result<Vec<Row>> {
    const SUSPECTS: &str = "SELECT f.path, j.id, i.id, i.quote, p.text_raw
        FROM items i CROSS JOIN prompts p ON p.id = i.prompt_id CROSS JOIN judgements j ON j.prompt_id = p.id
        CROSS JOIN _judgements r ON r.n = j.rowid CROSS JOIN _files f ON f.n = r.file
        WHERE i.quote IS NOT NULL AND instr(p.text_raw, i.quote) = 0";
    let suspects: Vec<(String, String, String, String, String)> =
        ledger.index().rows(SUSPECTS, ())?;
    let wrong = suspects.into_iter().filter(|(.., quote, said)| !is_quoted_from(said, quote));
    Ok(Vec::from_iter(wrong.map(|(path, record, anchor, ..)| Row {
        rule: "quote".to_owned(),
        is_error: None,
        message: format!("the quote of {anchor} is not in its prompt"),
        field: "quote".to_owned(),
        path,
        record,
        anchor,
    })))
}
