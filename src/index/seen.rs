//! Remembers which transcripts `import` has read, so that it skips those that have not changed.

use std::collections::HashMap;

use super::Index;
use crate::error::Result;

impl Index {
    /// The stamp and the tally of each file, by path.
    pub fn seen(&self) -> Result<HashMap<String, (String, String)>> {
        let rows = self.rows("SELECT path, stamp, tally FROM _seen", ())?;
        Ok(rows.into_iter().map(|(path, stamp, tally)| (path, (stamp, tally))).collect())
    }

    /// Call it only once what the files held is committed and indexed.
    pub fn note_seen(&self, files: &[(String, String, String)]) -> Result<()> {
        if files.is_empty() {
            return Ok(());
        }
        let tx = rusqlite::Transaction::new_unchecked(
            &self.db,
            rusqlite::TransactionBehavior::Immediate,
        )?;
        for (path, stamp, tally) in files {
            tx.prepare_cached("INSERT OR REPLACE INTO _seen VALUES (?, ?, ?)")?
                .execute([path, stamp, tally])?;
        }
        Ok(tx.commit()?)
    }
}
