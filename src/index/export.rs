//! Copies what is public in the index to a database that stands by itself.

use std::path::Path;

use rusqlite::types::Value;
use rusqlite::{Connection, params_from_iter};

use super::Index;
use crate::error::Result;

/// The index answers these two from a private table, so the copy spells them out.
const RULES: &str = "
    CREATE VIEW live_parameters AS SELECT * FROM items_said
    WHERE kind = 'parameter' AND weight != 'retracted' AND status NOT IN ('dropped', 'needs_review')
      AND id NOT IN (SELECT item_id FROM superseded);
    CREATE VIEW possibility_count AS SELECT count(*) AS count FROM live_parameters WHERE weight = 'hard';
    CREATE INDEX items_by_id ON items (id);
    CREATE INDEX items_by_prompt ON items (prompt_id);";
/// Views that rest on private tables in more ways, so the copy has their rows.
const ANSWERS: [&str; 2] = ["habits", "later_differs"];
const VIEWS: [&str; 6] =
    ["items_said", "unacknowledged", "open_questions", "superseded", "conflicts", "exclusions"];

impl Index {
    /// Writes `tables` and the views over them to the empty file at `path`. Returns the rows.
    pub fn copy_to(&self, path: &Path, tables: &[&str]) -> Result<usize> {
        let mut copy = Connection::open(path)?;
        let (copy, mut rows) = (copy.transaction()?, 0);
        for table in tables.iter().chain(&ANSWERS) {
            let mut select = self.db.prepare(&format!("SELECT * FROM {table}"))?;
            let columns: Vec<String> = select.column_names().map(String::from).collect();
            let untyped = || format!("CREATE TABLE {table} ({})", columns.join(", "));
            copy.execute_batch(&self.definition("table", table)?.unwrap_or_else(untyped))?;
            let mut insert = copy.prepare(&format!(
                "INSERT INTO {table} VALUES ({})",
                vec!["?"; columns.len()].join(", ")
            ))?;
            for cells in
                select.query_map([], |row| (0..columns.len()).map(|n| row.get(n)).collect())?
            {
                insert.execute(params_from_iter::<Vec<Value>>(cells?))?;
                rows += usize::from(tables.contains(table));
            }
        }
        for view in VIEWS {
            copy.execute_batch(&self.definition("view", view)?.unwrap_or_default())?;
        }
        copy.execute_batch(RULES)?;
        copy.commit()?;
        Ok(rows)
    }

    fn definition(&self, kind: &str, name: &str) -> Result<Option<String>> {
        self.row("SELECT sql FROM sqlite_schema WHERE type = ?1 AND name = ?2", [kind, name])
    }
}
