//! A disposable SQLite mirror of one commit. This is the only rusqlite.
//!
//! The records of each file are kept as they are. The public tables are derived from them, for
//! just the prompts that a commit touches, so the state depends on the tree alone. There are no
//! migrations: an index of any other schema is rebuilt.

pub mod apart;
mod catch_up;
mod derive;
mod doubts;
mod export;
mod file;
pub mod fold;
pub mod foreign;
mod insert;
mod links;
mod open;
mod projects;
pub mod query;
mod row;
mod rules;
pub mod search;
mod seen;
mod skills;
mod speakers;
mod user_sql;

use std::path::PathBuf;

use rusqlite::Connection;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

pub use catch_up::Step;
pub use open::discard;
pub use projects::Projects;
pub use user_sql::Answer;

use crate::error::Result;
use crate::format::Diagnostic;

/// Lists the tables and views that scripts may rely on.
pub const PUBLIC_SCHEMA: &str = "SELECT name, type, (SELECT group_concat(c.name, ', ') FROM pragma_table_info(s.name) c) AS columns
    FROM sqlite_schema s WHERE type IN ('table', 'view') AND name NOT GLOB '_*' AND name NOT GLOB 'sqlite_*' ORDER BY type, rowid";

pub struct Index {
    db: Connection,
    /// None for a scratch index, which is gone when it is dropped.
    path: Option<PathBuf>,
    /// The speaker on this machine, as `prompts` spells them.
    reader: Option<String>,
}

/// A decision or a link that is recorded and has no effect.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Inert {
    pub id: String,
    pub change: String,
    pub item_id: String,
    pub other_item_id: Option<String>,
    pub value: Option<String>,
    pub about: String,
    pub reason: String,
}

impl Index {
    /// Hands each row of `sql` to `visit`, as a struct by column name, a tuple, or its one value.
    ///
    /// `params` is `()`, an array or a tuple for `?1`, or a struct for `:name`. A list among them
    /// is bound as JSON, for `json_each`. Beside a struct, `:me` is the reader.
    fn each<T: DeserializeOwned, E: From<crate::error::Error>>(
        &self,
        sql: &str,
        params: impl Serialize,
        visit: impl FnMut(T) -> Result<(), E>,
    ) -> Result<(), E> {
        row::each(&self.db, sql, self.with_reader(params), visit)
    }

    fn rows<T: DeserializeOwned>(&self, sql: &str, params: impl Serialize) -> Result<Vec<T>> {
        row::all(&self.db, sql, self.with_reader(params))
    }

    fn with_reader(&self, params: impl Serialize) -> serde_json::Value {
        let mut params = serde_json::json!(params);
        if let Some(named) = params.as_object_mut() {
            named.insert("me".to_owned(), self.reader.clone().into());
        }
        params
    }

    /// The first row of a query that has few.
    fn row<T: DeserializeOwned>(&self, sql: &str, params: impl Serialize) -> Result<Option<T>> {
        Ok(self.rows(sql, params)?.into_iter().next())
    }

    /// The value of a query that counts.
    fn count(&self, sql: &str, params: impl Serialize) -> Result<usize> {
        Ok(self.row::<Option<usize>>(sql, params)?.flatten().unwrap_or(0))
    }

    /// Runs many reads on one state, which also saves SQLite a lock for each.
    pub fn consistently<T, E: From<crate::error::Error>>(
        &self,
        reads: impl FnOnce() -> Result<T, E>,
    ) -> Result<T, E> {
        let begun = self.db.is_autocommit().then(|| self.db.unchecked_transaction()).transpose();
        let _held = begun.map_err(crate::error::Error::from)?;
        reads()
    }

    pub fn broken_files(&self) -> Result<Vec<(String, Diagnostic)>> {
        let rows = self.rows("SELECT path, line, message FROM broken_files ORDER BY path", ())?;
        Ok(rows
            .into_iter()
            .map(|(path, line, message)| (path, Diagnostic { line, message }))
            .collect())
    }

    pub fn inert(&self) -> Result<Vec<Inert>> {
        self.rows("SELECT * FROM inert ORDER BY item_id, id", ())
    }
}
