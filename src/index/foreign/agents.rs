//! The tables in which OpenCode and Cursor keep conversations. Nothing else of theirs is read.

use std::io;

use super::{Database, Row};

/// OpenCode keeps the file's name from one version to the next, so a file can have both.
#[derive(Clone, Copy)]
pub enum OpenCodeVersion {
    One,
    Two,
}

/// Its kind where that is a column, its JSON, and the JSON of each part.
type Message = (Option<String>, String, Vec<String>);

impl Database {
    /// The id, folder, parent and client version of each session. None if it is not OpenCode's.
    pub fn opencode_sessions(&self) -> io::Result<Option<Vec<(OpenCodeVersion, Row<4>)>>> {
        let mut sessions: Option<Vec<_>> = None;
        for (version, table, messages) in [
            (OpenCodeVersion::One, "session", "message"),
            (OpenCodeVersion::Two, "session_v2", "session_message"),
        ] {
            if self.columns(table)?.contains("directory")
                && self.columns(messages)?.contains("data")
            {
                let rows = self.table(table, ["id", "directory", "parent_id", "version"])?;
                sessions.get_or_insert_default().extend(rows.into_iter().map(|row| (version, row)));
            }
        }
        Ok(sessions)
    }

    pub fn opencode_messages(
        &self,
        version: OpenCodeVersion,
        session: &str,
    ) -> io::Result<Vec<Message>> {
        let (messages, parts) = match version {
            OpenCodeVersion::One => (
                "SELECT id, NULL, data FROM message WHERE session_id = ?1 ORDER BY time_created, id",
                Some("SELECT data FROM part WHERE message_id = ?1 ORDER BY id"),
            ),
            OpenCodeVersion::Two => (
                "SELECT id, type, data FROM session_message WHERE session_id = ?1 ORDER BY seq",
                (!self.columns("session_part")?.is_empty()).then_some(
                    "SELECT data FROM session_part WHERE message_id = ?1 ORDER BY ordinal",
                ),
            ),
        };
        let with_parts = |[id, kind, data]: Row<3>| {
            let parts = parts.map(|sql| self.select::<1>(sql, [id])).transpose()?;
            Ok((
                kind,
                data.unwrap_or_default(),
                parts.into_iter().flatten().flatten().flatten().collect(),
            ))
        };
        self.select(messages, [session])?.into_iter().map(with_parts).collect()
    }

    /// The keys that begin with `prefix`. None if it is not Cursor's.
    pub fn cursor_keys(&self, prefix: &str) -> io::Result<Option<Vec<String>>> {
        const SQL: &str =
            "SELECT key FROM cursorDiskKV WHERE key >= ?1 AND key < ?1 || char(127) ORDER BY key";
        if self.columns("cursorDiskKV")?.is_empty() {
            return Ok(None);
        }
        Ok(Some(self.select::<1>(SQL, [prefix])?.into_iter().flatten().flatten().collect()))
    }

    pub fn cursor_value(&self, key: &str) -> io::Result<Option<String>> {
        let rows = self.select("SELECT value FROM cursorDiskKV WHERE key = ?1", [key])?;
        Ok(rows.into_iter().find_map(|[value]| value))
    }
}
