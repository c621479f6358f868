//! Finds the table in a CSV file, whatever its separator and whatever stands above its header.

use csv::{ReaderBuilder, StringRecord};

use super::row::{Column, Row};
use crate::format::Diagnostic;

const SEPARATORS: [u8; 4] = *b",;\t|";
/// With one column nothing is a separator, and people don't quote their commas.
const NO_SEPARATOR: u8 = 0x1f;
const ROWS_ABOVE_HEADER: usize = 30;
const OPEN_QUOTE: &str = "a double quote opens a cell and is never closed";
const SPACED_QUOTE: &str = "a space stands before the double quote that opens a cell; remove it";

pub struct Table<'a> {
    header: Vec<String>,
    separator: u8,
    /// The text below the header, and the line that it starts on.
    body: (&'a str, usize),
}

impl<'a> Table<'a> {
    /// The header is the row that names the most known columns, `text` among them.
    pub fn find(text: &'a str) -> Option<Self> {
        let mut best: Option<(usize, Self)> = None;
        for separator in SEPARATORS {
            for record in records((text, 1), separator).take(ROWS_ABOVE_HEADER) {
                let Ok(Record { cells: header, rest: body, .. }) = record else { continue };
                let known: Vec<_> = header.iter().filter_map(|name| Column::named(name)).collect();
                let better = best.as_ref().is_none_or(|(most, _)| known.len() > *most);
                if known.contains(&Column::Text) {
                    if better {
                        best = Some((known.len(), Self { header, separator, body }));
                    }
                    break;
                }
            }
        }
        best.map(|(_, table)| table)
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        (self.header.iter().map(String::as_str)).filter(|name| !name.is_empty())
    }

    pub fn rows(self) -> Result<Vec<Row>, Diagnostic> {
        let separator = if self.header.len() == 1 { NO_SEPARATOR } else { self.separator };
        let mut rows = Vec::new();
        for record in records(self.body, separator) {
            let Record { line, cells, .. } = record?;
            if cells.iter().all(String::is_empty) || (cells == self.header && cells.len() > 1) {
                continue;
            }
            let named = self.header.iter().rposition(|name| !name.is_empty());
            let columns = named.map_or(0, |last| last + 1);
            if cells.len() > self.header.len() && cells[columns..].iter().any(|c| !c.is_empty()) {
                let (cells, separator) = (cells.len(), char::from(separator));
                let message = format!(
                    "{cells} cells under {columns} columns; put text that holds {separator:?} in double quotes"
                );
                return Err(Diagnostic::new(line, message));
            }
            rows.push(Row::new(line, self.names_with(cells))?);
        }
        Ok(rows)
    }

    fn names_with(&self, cells: Vec<String>) -> impl Iterator<Item = (&str, String)> {
        self.header.iter().map(String::as_str).zip(cells)
    }
}

struct Record<'a> {
    line: usize,
    cells: Vec<String>,
    rest: (&'a str, usize),
}

fn records(
    (text, mut line): (&str, usize),
    separator: u8,
) -> impl Iterator<Item = Result<Record<'_>, Diagnostic>> {
    let mut builder = ReaderBuilder::new();
    builder.delimiter(separator).has_headers(false).flexible(true);
    let (mut reader, mut record) = (builder.from_reader(text.as_bytes()), StringRecord::new());
    std::iter::from_fn(move || {
        let start = reader.position().byte() as usize;
        reader.read_record(&mut record).ok().filter(|is_read| *is_read)?;
        let (raw, rest) = text[start..].split_at(reader.position().byte() as usize - start);
        let first = line + raw.len() - raw.trim_start_matches('\n').len();
        line += raw.matches('\n').count();
        // The crate would take the rows below such a quote for the rest of its cell.
        let is_open = record.as_slice().contains('\n') && raw.matches('"').count() % 2 == 1;
        let cells = record.iter().map(|cell| cell.trim().to_owned()).collect();
        let is_spaced = |cell: &str| cell.starts_with(' ') && cell.trim_start().starts_with('"');
        Some(match () {
            _ if is_open => Err(Diagnostic::new(first, OPEN_QUOTE)),
            _ if record.iter().any(is_spaced) => Err(Diagnostic::new(first, SPACED_QUOTE)),
            _ => Ok(Record { line: first, cells, rest: (rest, line) }),
        })
    })
}
