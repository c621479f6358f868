//! The plain format, for everything else: rows with a `text`, as JSON, JSON Lines or CSV.
//!
//! People write these by hand, so one bad row refuses the file: it is mended and imported again.

mod row;
mod table;

use std::collections::{HashMap, HashSet};
use std::io::Read;

use jiff::tz::TimeZone;

use super::detect::FileHead;
use super::files;
use super::places::named_place;
use super::thread::{Parent, Thread, UNRECORDED};
use super::wire::Role;
use super::words::Words;
use super::{Importer, Input, Reading, date};
use crate::format::{Diagnostic, text, wrappers};
use crate::record::PromptId;
use row::{Column, Row};
use table::Table;

const FILE_LIMIT: u64 = 256 << 20;

pub struct Plain;

impl Importer for Plain {
    /// Much unrelated data has a `text`. So a file that is only found in a folder may have no
    /// column that heeded doesn't know.
    fn recognises(&self, file: &FileHead<'_>) -> bool {
        let names = column_names(file.head);
        let is_known = |name: &String| Column::named(name).is_some();
        // One object by itself is more likely a label or a setting than a list of prompts.
        let is_lone = file.name().ends_with(".json")
            && file.head.trim_start().starts_with('{')
            && names.iter().collect::<HashSet<_>>().len() == names.len();
        let is_only_prompts = is_data(file) && !is_lone && names.iter().all(is_known);
        has_text(&names) && (file.is_named || is_only_prompts)
    }

    fn read(&self, input: Input<'_>, reading: &mut Reading) -> Result<(), Diagnostic> {
        let mut bytes = Vec::new();
        input
            .text
            .take(FILE_LIMIT + 1)
            .read_to_end(&mut bytes)
            .map_err(|error| Diagnostic::new(1, error))?;
        if bytes.len() as u64 > FILE_LIMIT {
            return Err(Diagnostic::new(1, "the file is over the limit of 256 MiB"));
        }
        let text = text::decode_saved(&bytes)?;
        if let Err(error) = str::from_utf8(&bytes) {
            let guessed = "the text is not UTF-8, so its encoding was guessed";
            reading.problems.push(Diagnostic::at(&bytes, error.valid_up_to(), guessed));
        }
        let text = unfenced(&text);
        let rows = match Table::find(&text).filter(|_| !is_json(&text)) {
            Some(table) => table.rows()?,
            None => row::from_json(&text)?,
        };
        let dates: Vec<&Row> = rows.iter().filter(|row| row.get(Column::At).is_some()).collect();
        let cells: Vec<&str> = dates.iter().filter_map(|row| row.get(Column::At)).collect();
        let dates = date::column(&cells, input.settings.date_order)
            .map_err(|(n, error)| Diagnostic::new(dates[n].line, error))?;
        prompts(&input, &rows, dates, reading);
        Ok(())
    }
}

/// Whether a file has a `text` column, whatever else it has.
pub(super) fn could_be(file: &FileHead<'_>) -> bool {
    is_data(file) && has_text(&column_names(file.head))
}

fn is_data(file: &FileHead<'_>) -> bool {
    [".json", ".jsonl", ".ndjson", ".csv", ".tsv"].iter().any(|end| file.name().ends_with(end))
}

fn has_text(names: &[String]) -> bool {
    names.iter().any(|name| Column::named(name) == Some(Column::Text))
}

fn column_names(head: &str) -> Vec<String> {
    let head = unfenced(head);
    match is_json(&head) {
        true => row::json_keys(&head),
        false => Table::find(&head)
            .map(|table| table.names().map(String::from).collect())
            .unwrap_or_default(),
    }
}

fn is_json(text: &str) -> bool {
    text.trim_start().trim_start_matches('[').trim_start().starts_with('{')
}

/// `text` with LF line ends, and blank lines for a code fence around it and comments above it.
fn unfenced(text: &str) -> String {
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let is_above =
        |line: &&str| line.trim().is_empty() || line.starts_with("```") || line.starts_with("//");
    let above: Vec<&str> = text.split_inclusive('\n').take_while(is_above).collect();
    let rest = &text[above.iter().map(|line| line.len()).sum()..];
    let is_fenced = above.iter().any(|line| line.starts_with("```"));
    let rest = rest.trim_end().strip_suffix("```").filter(|_| is_fenced).unwrap_or(rest);
    format!("{}{rest}\n", "\n".repeat(above.len()))
}

fn prompts(input: &Input<'_>, rows: &[Row], dates: Vec<date::Written>, reading: &mut Reading) {
    let (name, zone, mut dates) = (files::stem(input.path), TimeZone::system(), dates.into_iter());
    let mut thread = Thread::new("plain", input.path, input.settings);
    let (mut opened, mut answered, mut times_said) =
        (HashSet::new(), HashSet::new(), HashMap::new());
    thread.begin(None, Parent::None, Some(files::modified(input.path)));
    for row in rows {
        let session = row.get(Column::Session).unwrap_or(&name);
        let written = row.get(Column::At).and_then(|_| dates.next());
        let at = written.map(|written| written.timestamp(&zone));
        let text = row.get(Column::Text).unwrap_or_default();
        match row.role {
            Role::Agent => {
                thread.begin(
                    Some(session),
                    if opened.insert(session) { Parent::None } else { Parent::Key(session) },
                    at,
                );
                thread.said(text);
                answered.insert(session);
                continue;
            }
            Role::Tool | Role::Client => {
                reading.leave_out("not in the user's role");
                continue;
            }
            Role::Person => {}
        }
        let (is_first, context) = (opened.insert(session), row.get(Column::Context));
        if answered.remove(session) && context.is_none() {
            thread.begin(Some(session), Parent::Key(session), at);
        } else {
            thread.begin(Some(session), Parent::None, at);
            thread.said(context.unwrap_or(if is_first { "" } else { UNRECORDED }));
        }
        // Many files number their rows from 1, so an id never stands for a prompt by itself.
        let time = written.map(|written| written.timestamp(&TimeZone::UTC).as_second().to_string());
        let identity = match row.get(Column::Id) {
            Some(id) => [id, "", "", text],
            None => [
                row.get(Column::Session),
                row.get(Column::Project),
                time.as_deref().or(context),
                Some(text),
            ]
            .map(Option::unwrap_or_default),
        };
        let identity = crate::record::digest(&identity);
        let times = times_said.entry(identity.clone()).and_modify(|times| *times += 1).or_insert(1);
        let id = PromptId::new("pl", &[&identity, &times.to_string()]);
        let words = Words::typed(wrappers::unwrapped(text));
        thread.user(words.draft(id, row.line, session, named_place(row.get(Column::Project))));
        if let Some(reply) = row.get(Column::Reply) {
            thread.said(reply);
            answered.insert(session);
        }
    }
    thread.finish_for_good(reading);
}
