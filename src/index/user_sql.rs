//! SQL from users. It runs under an authorizer and a time limit.

use std::time::{Duration, Instant};

use rusqlite::hooks::{AuthAction, AuthContext, Authorization};
use rusqlite::limits::Limit;
use rusqlite::{Connection, ErrorCode};
use serde::Deserialize;
use serde_json::Value;

use super::Index;
use super::row::Cell;
use crate::error::{Error, Result};

const HEAP_LIMIT: i64 = 128 << 20;
const VALUE_LIMIT: i32 = 32 << 20;

/// The rows of a query, read one at a time.
pub struct Answer<'a> {
    /// Distinct names: a repeated one gets a suffix, so that no value is lost in a JSON object.
    pub columns: Vec<String>,
    pub rows: Box<dyn Iterator<Item = Result<Vec<Value>>> + 'a>,
}

impl Iterator for Answer<'_> {
    type Item = Result<Vec<Value>>;

    fn next(&mut self) -> Option<Self::Item> {
        self.rows.next()
    }
}

impl Index {
    /// Caps SQLite's memory in the whole process, for good. So it is only for one that then runs a
    /// single query and exits.
    pub fn cap_memory(&self) -> Result<()> {
        Ok(self.db.pragma_update(None, "hard_heap_limit", HEAP_LIMIT)?)
    }

    /// Runs one read-only statement and hands its rows to `read`, all within `timeout`.
    pub fn query<T, E: From<Error>>(
        &mut self,
        sql: &str,
        timeout: Duration,
        read: impl FnOnce(Answer<'_>) -> Result<T, E>,
    ) -> Result<T, E> {
        let guard = QueryLimits::new(&mut self.db, timeout)?;
        let mut statement = guard.db.prepare(sql).map_err(|error| explain(error, timeout))?;
        if !statement.readonly() {
            return Err(Error::SqlWrites.into());
        }
        if statement.column_count() == 0 {
            return Err(Error::Sql("the query is empty".to_owned()).into());
        }
        let mut columns: Vec<String> = Vec::new();
        for name in statement.column_names() {
            let names = (1..).map(|n| if n == 1 { name.to_owned() } else { format!("{name}_{n}") });
            columns.extend(names.into_iter().find(|name| !columns.contains(name)));
        }
        let width = columns.len();
        let cells = move |row: &rusqlite::Row<'_>| {
            let cell = |n| Value::deserialize(Cell(row.get_ref_unwrap(n))).unwrap_or_default();
            Ok((0..width).map(cell).collect())
        };
        let rows = statement.query_map([], cells).map_err(|error| explain(error, timeout))?;
        let rows = Box::new(rows.map(move |row| row.map_err(|error| explain(error, timeout))));
        read(Answer { columns, rows })
    }
}

/// Holds the restrictions for as long as it lives.
struct QueryLimits<'a> {
    db: &'a mut Connection,
    value_limit: i32,
}

impl<'a> QueryLimits<'a> {
    fn new(db: &'a mut Connection, timeout: Duration) -> Result<Self> {
        let guard =
            Self { value_limit: db.set_limit(Limit::SQLITE_LIMIT_LENGTH, VALUE_LIMIT)?, db };
        let started = Instant::now();
        guard.db.progress_handler(100, Some(move || started.elapsed() > timeout))?;
        guard.db.authorizer(Some(authorize))?;
        Ok(guard)
    }
}

impl Drop for QueryLimits<'_> {
    fn drop(&mut self) {
        _ = self.db.authorizer(None::<fn(AuthContext<'_>) -> Authorization>);
        _ = self.db.progress_handler(0, None::<fn() -> bool>);
        _ = self.db.set_limit(Limit::SQLITE_LIMIT_LENGTH, self.value_limit);
    }
}

fn authorize(context: AuthContext<'_>) -> Authorization {
    const PRAGMAS: [&str; 6] =
        ["table_info", "table_xinfo", "table_list", "index_list", "index_info", "data_version"];
    let is_allowed = match context.action {
        AuthAction::Select | AuthAction::Read { .. } | AuthAction::Recursive => true,
        AuthAction::Function { function_name } => {
            !matches!(function_name, "load_extension" | "fts3_tokenizer")
        }
        AuthAction::Pragma { pragma_name, .. } => {
            PRAGMAS.contains(&pragma_name.to_lowercase().as_str())
        }
        // SQLite asks this when it first sets up a table-valued function such as json_each.
        AuthAction::Update { table_name, .. } => table_name == "sqlite_master",
        _ => false,
    };
    if is_allowed { Authorization::Allow } else { Authorization::Deny }
}

fn explain(error: rusqlite::Error, timeout: Duration) -> Error {
    let (code, message) = match &error {
        rusqlite::Error::SqlInputError { error, msg, .. } => (Some(error.code), msg.clone()),
        rusqlite::Error::MultipleStatement => (None, "a query is one statement".to_owned()),
        _ => (error.sqlite_error_code(), error.to_string()),
    };
    match code {
        _ if message.starts_with("not authorized") => Error::SqlWrites,
        Some(ErrorCode::AuthorizationForStatementDenied) => Error::SqlWrites,
        Some(ErrorCode::OperationInterrupted) => Error::SqlTimeout(timeout.as_secs_f64()),
        Some(ErrorCode::OutOfMemory) => {
            Error::TooLarge { what: "the query's memory".into(), limit: HEAP_LIMIT as u64 }
        }
        Some(ErrorCode::TooBig) => {
            Error::TooLarge { what: "a value in the query".into(), limit: VALUE_LIMIT as u64 }
        }
        Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase) => error.into(),
        _ => Error::Sql(message),
    }
}
