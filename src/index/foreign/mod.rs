//! Reads other programs' SQLite databases, which they may have open. It never writes to one.

mod agents;
mod legacy;

use std::collections::BTreeSet;
use std::fmt::Write;
use std::fs::File;
use std::io::{Error, Read, Result};
use std::path::Path;
use std::time::{Duration, Instant};

use rusqlite::config::DbConfig;
use rusqlite::types::ValueRef;
use rusqlite::{Connection, OpenFlags, Params};

pub use legacy::{COUNT, Key, OldViews};

pub const MAGIC: &[u8] = b"SQLite format 3\0";

/// A view is SQL that came with the file, and may never finish.
const VIEW_TIME: Duration = Duration::from_secs(20);

/// SQLite lets any column hold anything, so every cell is read as text and checked by the importer.
pub type Row<const N: usize> = [Option<String>; N];

pub struct Database(Connection);

impl Database {
    pub fn open(path: &Path) -> Result<Self> {
        let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI;
        let db = Self(Connection::open_with_flags(uri(path)?, flags).map_err(unreadable)?);
        (db.0.set_db_config(DbConfig::SQLITE_DBCONFIG_TRUSTED_SCHEMA, false))
            .map_err(unreadable)?;
        Ok(db)
    }

    /// The columns of a table or view, in lower case. Empty when there is none of that name.
    pub fn columns(&self, table: &str) -> Result<BTreeSet<String>> {
        let sql = "SELECT lower(name) FROM pragma_table_info(?1)";
        let mut statement = self.0.prepare_cached(sql).map_err(unreadable)?;
        let names = statement.query_map([table], |row| row.get(0));
        names.and_then(Iterator::collect).map_err(unreadable)
    }

    /// Every row of `table`, in the order of writing. What the table lacks is `None`.
    pub fn table<const N: usize>(&self, table: &str, columns: [&str; N]) -> Result<Vec<Row<N>>> {
        let present = self.columns(table)?;
        if present.is_empty() {
            return Ok(Vec::new());
        }
        let columns = columns.map(|name| if present.contains(name) { name } else { "NULL" });
        self.select(&format!("SELECT {} FROM {table} NOT INDEXED", columns.join(", ")), [])
    }

    fn select<const N: usize>(&self, sql: &str, params: impl Params) -> Result<Vec<Row<N>>> {
        let mut statement = self.0.prepare_cached(sql).map_err(unreadable)?;
        let rows = statement.query_map(params, |row| {
            Ok(std::array::from_fn(|column| row.get_ref(column).ok().and_then(as_text)))
        });
        rows.and_then(Iterator::collect).map_err(unreadable)
    }

    /// Like [`Self::select`], for SQL that reads the file's own views.
    fn select_from_view<const N: usize>(&mut self, sql: &str) -> Result<Vec<Row<N>>> {
        let deadline = Instant::now() + VIEW_TIME;
        let stop = move || Instant::now() > deadline;
        self.0.progress_handler(100_000, Some(stop)).map_err(unreadable)?;
        let rows = self.select(sql, []);
        self.0.progress_handler(0, None::<fn() -> bool>).map_err(unreadable)?;
        rows
    }
}

fn as_text(cell: ValueRef<'_>) -> Option<String> {
    match cell {
        ValueRef::Null => None,
        ValueRef::Integer(number) => Some(number.to_string()),
        ValueRef::Real(number) => Some(number.to_string()),
        ValueRef::Text(bytes) | ValueRef::Blob(bytes) => {
            Some(String::from_utf8_lossy(bytes).into())
        }
    }
}

fn unreadable(error: rusqlite::Error) -> Error {
    Error::other(format!("the database cannot be read: {error}"))
}

/// Even a read-only connection leaves `-wal` and `-shm` files beside a database in WAL mode. With
/// no log there, nobody has it open and nothing is pending, so it can be read as immutable.
fn uri(path: &Path) -> Result<String> {
    let path = path.canonicalize()?;
    let mut header = [0; 19];
    File::open(&path).and_then(|mut file| file.read_exact(&mut header))?;
    let mut log = path.clone().into_os_string();
    log.push("-wal");
    let at_rest = header[18] == 2 && !Path::new(&log).exists();

    let mut uri = String::from("file:");
    for &byte in path.as_os_str().as_encoded_bytes() {
        match byte {
            b'/' | b'.' | b'0'..=b'9' | b'a'..=b'z' | b'A'..=b'Z' => uri.push(byte.into()),
            _ => _ = write!(uri, "%{byte:02X}"),
        }
    }
    Ok(uri + if at_rest { "?immutable=1" } else { "" })
}
