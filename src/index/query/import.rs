//! What an import reads.

use jiff::Timestamp;

use crate::error::Result;
use crate::index::Index;
use crate::record::PromptId;

impl Index {
    /// The person's last prompt in a conversation up to that time.
    pub fn turn_at(&self, session: &str, at: Timestamp) -> Result<Option<PromptId>> {
        const SQL: &str =
            "SELECT id FROM prompts WHERE session = ?1 AND at <= ?2 AND machine IS NULL
            ORDER BY at DESC, turn DESC LIMIT 1";
        self.row(SQL, (session, at.as_second()))
    }
}
