//! Everything out again: the public tables as JSON, CSV or SQLite.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use crate::error::{At, Error, Result};
use crate::format::csv;
use crate::index::Index;
pub use crate::index::query::export::Table;
use crate::index::query::export::{columns, each_row};
use crate::record::words;
use crate::store::disk;

words!(Format { Json = "json", Csv = "csv", Sqlite = "sqlite" });

/// Writes everything, or one `table`, to `out`. SQLite has every table. Returns the number of rows.
pub fn to_stream<E>(
    index: &Index,
    format: Format,
    table: Option<Table>,
    out: &mut dyn Write,
) -> Result<usize, E>
where
    E: From<Error> + From<io::Error>,
{
    index.consistently(|| match (format, table) {
        (Format::Sqlite, _) => {
            let mut copy = tempfile::NamedTempFile::new()?;
            let rows = index.copy_to(copy.path(), Table::WORDS)?;
            Ok(io::copy(&mut copy, out).map(|_| rows)?)
        }
        (Format::Csv, _) => sheet(index, table, out),
        (Format::Json, Some(table)) => {
            let rows = array::<E>(index, table, out)?;
            Ok(out.write_all(b"\n").map(|()| rows)?)
        }
        (Format::Json, None) => {
            let mut rows = 0;
            for (n, table) in Table::all().enumerate() {
                write!(out, "{}\n\"{table}\": ", if n == 0 { '{' } else { ',' })?;
                rows += array::<E>(index, table, out)?;
            }
            Ok(out.write_all(b"\n}\n").map(|()| rows)?)
        }
    })
}

/// Like [`to_stream`]. CSV of everything goes to a folder, a file a table, unless `path` ends in
/// `.csv`. A file appears whole or not at all, and only its owner can read a new one.
pub fn to_path<E>(
    index: &Index,
    format: Format,
    table: Option<Table>,
    path: &Path,
) -> Result<usize, E>
where
    E: From<Error> + From<io::Error>,
{
    let is_sheet = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("csv"));
    if format == Format::Csv && table.is_none() && !is_sheet {
        disk::create_private_dir(path).at(path)?;
        let file = |table: Table| {
            to_path::<E>(index, format, Some(table), &path.join(format!("{table}.csv")))
        };
        return index.consistently(|| Table::all().map(file).sum());
    }
    let write = |file: &File| {
        let mut out = BufWriter::new(file);
        let rows = to_stream::<E>(index, format, table, &mut out)?;
        Ok(out.flush().at(path).map(|()| rows)?)
    };
    // A pipe or a device is written to, not replaced.
    if path.metadata().is_ok_and(|found| !found.is_file()) {
        return write(&File::create(path).at(path)?);
    }
    let target = disk::canonical(path).or_else(|_| std::path::absolute(path)).at(path)?;
    let draft = disk::Replacement::of(&target).at(path)?;
    let rows = write(draft.file())?;
    draft.commit().at(path)?;
    Ok(rows)
}

fn array<E: From<Error> + From<io::Error>>(
    index: &Index,
    table: Table,
    out: &mut dyn Write,
) -> Result<usize, E> {
    let mut rows = 0;
    out.write_all(b"[")?;
    each_row(index, Some(table), |row| {
        out.write_all(if rows == 0 { b"\n" } else { b",\n" })?;
        rows += 1;
        Ok::<_, E>(serde_json::to_writer(&mut *out, &row).map_err(io::Error::from)?)
    })?;
    out.write_all(if rows == 0 { b"]" } else { b"\n]" })?;
    Ok(rows)
}

fn sheet<E: From<Error> + From<io::Error>>(
    index: &Index,
    table: Option<Table>,
    out: &mut dyn Write,
) -> Result<usize, E> {
    let (mut sheet, mut rows) = (csv::Writer::new(out, &columns(index, table)?)?, 0);
    each_row(index, table, |row| {
        rows += 1;
        Ok::<_, E>(sheet.row(row.values())?)
    })?;
    sheet.finish()?;
    Ok(rows)
}
