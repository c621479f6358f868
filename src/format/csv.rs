//! CSV whose cells stay text when a spreadsheet opens it.

use std::io::{self, Write};

use serde_json::Value;

pub struct Writer<W: Write>(csv::Writer<W>);

impl<W: Write> Writer<W> {
    pub fn new(out: W, columns: &[String]) -> io::Result<Self> {
        let mut writer = csv::Writer::from_writer(out);
        writer.write_record(columns.iter().map(|name| as_text(name))).map_err(io_error)?;
        Ok(Self(writer))
    }

    pub fn row<'a>(&mut self, cells: impl IntoIterator<Item = &'a Value>) -> io::Result<()> {
        let cells = cells.into_iter().map(|cell| match cell {
            Value::Null => String::new(),
            Value::String(text) => as_text(text),
            other => other.to_string(),
        });
        self.0.write_record(cells).map_err(io_error)
    }

    pub fn finish(self) -> io::Result<W> {
        self.0.into_inner().map_err(|error| error.into_error())
    }
}

/// The crate's own conversion loses the kind, by which a closed pipe is known.
fn io_error(error: csv::Error) -> io::Error {
    match error.kind() {
        csv::ErrorKind::Io(cause) => io::Error::new(cause.kind(), error),
        _ => error.into(),
    }
}

/// A leading apostrophe keeps a spreadsheet from running the cell as a formula.
fn as_text(text: &str) -> String {
    let is_formula = text.starts_with(['\t', '\r', '\n'])
        || text.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    format!("{}{text}", if is_formula { "'" } else { "" })
}
