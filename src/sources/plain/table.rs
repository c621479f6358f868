//! Finds the table in a CSV file, whatever its separator and whatever stands above its header.
//!
//! The cells are split here because the `csv` crate accepts a quote that is never closed, which
//! would turn the rest of a file into one prompt, and misreads a space before an opening quote.

use super::row::{Column, Row};
use crate::format::Diagnostic;

const SEPARATORS: [char; 4] = [',', ';', '\t', '|'];
const ROWS_ABOVE_HEADER: usize = 30;
const OPEN_QUOTE: &str = "a double quote opens a cell and is never closed";

pub struct Table<'a> {
    header: Vec<String>,
    rows: Cells<'a>,
}

impl<'a> Table<'a> {
    /// The header is the row that names the most known columns, `text` among them.
    pub fn find(text: &'a str) -> Option<Self> {
        let mut best: Option<(usize, Self)> = None;
        for separator in SEPARATORS {
            let mut rows = Cells { rest: text, separator, line: 1 };
            for _ in 0..ROWS_ABOVE_HEADER {
                let Ok(Some((_, header))) = rows.next_row() else { break };
                let known: Vec<_> = header.iter().filter_map(|name| Column::named(name)).collect();
                let better = best.as_ref().is_none_or(|(most, _)| known.len() > *most);
                if known.contains(&Column::Text) {
                    if better {
                        best = Some((known.len(), Self { header, rows }));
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

    pub fn rows(mut self) -> Result<Vec<Row>, Diagnostic> {
        if self.header.len() == 1 {
            // With one column nothing is a separator, and people don't quote their commas.
            self.rows.separator = '\n';
        }
        let mut rows = Vec::new();
        while let Some((line, cells)) = self.rows.next_row()? {
            if cells.iter().all(String::is_empty) || (cells == self.header && cells.len() > 1) {
                continue;
            }
            let named = self.header.iter().rposition(|name| !name.is_empty());
            let columns = named.map_or(0, |last| last + 1);
            if cells.len() > self.header.len() && cells[columns..].iter().any(|c| !c.is_empty()) {
                let (cells, separator) = (cells.len(), self.rows.separator);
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

#[derive(Clone, Copy)]
struct Cells<'a> {
    rest: &'a str,
    separator: char,
    line: usize,
}

impl Cells<'_> {
    fn next_row(&mut self) -> Result<Option<(usize, Vec<String>)>, Diagnostic> {
        if self.rest.is_empty() {
            return Ok(None);
        }
        let (line, mut cells) = (self.line, Vec::new());
        loop {
            cells.push(self.cell()?.trim().to_owned());
            let mut after = self.rest.chars();
            let ended = after.next().is_none_or(|next| next == '\n');
            self.rest = after.as_str();
            if ended {
                self.line += 1;
                return Ok(Some((line, cells)));
            }
        }
    }

    /// Takes one cell and stops before the separator or line end that follows it.
    fn cell(&mut self) -> Result<String, Diagnostic> {
        let ends = [self.separator, '\n'];
        if let Some(inside) = self.rest.trim_start_matches(' ').strip_prefix('"') {
            let close =
                closing_quote(inside).ok_or_else(|| Diagnostic::new(self.line, OPEN_QUOTE))?;
            let (quoted, after) = (&inside[..close], inside[close + 1..].trim_start_matches(' '));
            if after.is_empty() || after.starts_with(ends) {
                self.line += quoted.matches('\n').count();
                self.rest = after;
                return Ok(quoted.replace("\"\"", "\""));
            }
            // `"Live" is my answer` was typed by hand, and its quotes are part of the text.
            if quoted.contains('\n') {
                return Err(Diagnostic::new(self.line, OPEN_QUOTE));
            }
        }
        let (cell, rest) = self.rest.split_at(self.rest.find(ends).unwrap_or(self.rest.len()));
        self.rest = rest;
        Ok(cell.to_owned())
    }
}

fn closing_quote(inside: &str) -> Option<usize> {
    let mut from = 0;
    loop {
        let quote = from + inside[from..].find('"')?;
        if !inside[quote + 1..].starts_with('"') {
            return Some(quote);
        }
        from = quote + 2;
    }
}
