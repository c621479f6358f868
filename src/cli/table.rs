//! Tables with no rules, that fit the terminal. In a pipe nothing is wrapped, so that grep works.

use std::io::Write;

use comfy_table::{Attribute, Cell, CellAlignment, ColumnConstraint, ContentArrangement, presets};

use super::{Result, ui};
use crate::record::text::printable;

pub struct Table {
    table: comfy_table::Table,
}

/// The width to fit: `COLUMNS`, else the terminal's.
pub fn width() -> Option<u16> {
    let asked = std::env::var("COLUMNS").ok().and_then(|columns| columns.parse().ok());
    let terminal = || {
        ui::stdout_is_terminal().then(crossterm::terminal::size)?.ok().map(|(columns, _)| columns)
    };
    asked.or_else(terminal).filter(|&columns| columns > 0)
}

pub fn cell(text: impl AsRef<str>) -> Cell {
    Cell::new(printable(text.as_ref()).replace('\t', "  "))
}

pub fn dim(text: impl AsRef<str>) -> Cell {
    cell(text).add_attribute(Attribute::Dim)
}

pub fn bold(text: impl AsRef<str>) -> Cell {
    cell(text).add_attribute(Attribute::Bold)
}

pub fn number(n: impl TryInto<u64>) -> Cell {
    cell(crate::record::text::number(n)).set_alignment(CellAlignment::Right)
}

impl Table {
    /// With no `header`, the table has none.
    pub fn new(header: &[&str]) -> Self {
        let mut table = comfy_table::Table::new();
        // Styles are always drawn, and the stream strips them where they don't belong.
        table.load_style(presets::NOTHING).force_no_tty().enforce_styling().style_text_only();
        if let Some(width) = width() {
            table.set_content_arrangement(ContentArrangement::Dynamic).set_width(width);
        }
        if !header.is_empty() {
            table.set_header(header.iter().map(dim));
        }
        Self { table }
    }

    pub fn row(&mut self, cells: impl IntoIterator<Item = Cell>) {
        self.table.add_row(cells);
    }

    pub fn len(&self) -> usize {
        self.table.row_count()
    }

    /// [`Self::print`], once there are many rows, so that a very long list needs little memory.
    pub fn print_if_long(&mut self, unwrapped: usize) -> Result {
        if self.len() >= 2000 { self.print(unwrapped) } else { Ok(()) }
    }

    /// Prints the rows so far. The first `unwrapped` columns, which hold ids, are never broken.
    pub fn print(&mut self, unwrapped: usize) -> Result {
        for (n, column) in self.table.column_iter_mut().enumerate() {
            column.set_padding((0, 2));
            if n < unwrapped {
                column.set_constraint(ColumnConstraint::ContentWidth);
            }
        }
        let text: String =
            self.table.lines().map(|line| format!("{}\n", line.trim_end())).collect();
        let mut out =
            anstream::AutoStream::new(Vec::new(), anstream::AutoStream::choice(&std::io::stdout()));
        out.write_all(text.as_bytes())?;
        let text = String::from_utf8_lossy(&out.into_inner())
            .lines()
            .map(|line| format!("{}\n", line.trim_end()))
            .collect::<String>();
        *self = Self::new(&[]);
        Ok(anstream::stdout().write_all(text.as_bytes())?)
    }
}
