//! What an import reads.

use jiff::Timestamp;
use serde::Deserialize;

use crate::error::Result;
use crate::index::Index;
use crate::record::{JudgementId, PromptId};

#[derive(Deserialize)]
pub struct StoredPrompt {
    pub steps: u32,
    pub edition: u32,
    pub is_copy: bool,
    pub text_raw: String,
    /// JSON.
    pub place: String,
}

impl Index {
    pub fn prompt_count(&self) -> Result<usize> {
        self.count("SELECT count(*) FROM prompts", ())
    }

    /// The ids and the moments that were purged or undone, with which of the two. Purged is last.
    pub fn gone_prompts(&self) -> Result<Vec<(PromptId, String)>> {
        self.rows("SELECT id, kind FROM _gone ORDER BY kind DESC", ())
    }

    /// The record of this id that read furthest.
    pub fn stored_prompt(&self, id: &PromptId) -> Result<Option<StoredPrompt>> {
        const SQL: &str = "SELECT steps, edition, copy_of IS NOT NULL AS is_copy, text_raw, place
            FROM _prompts WHERE id = ?1 ORDER BY steps DESC, edition DESC, copy_of IS NULL LIMIT 1";
        self.row(SQL, [id])
    }

    /// Whether a prompt of the conversation is a machine's for this reason.
    pub fn has_flag(&self, session: &str, flag: &str) -> Result<bool> {
        const SQL: &str = "SELECT count(*) FROM prompts WHERE session = ?1 AND machine = ?2";
        Ok(self.count(SQL, [session, flag])? > 0)
    }

    /// When each prompt of `source` with these [`crate::index::fold::words`] was said.
    pub fn times_of_words(&self, words: i64, source: &str) -> Result<Vec<i64>> {
        const SQL: &str =
            "SELECT min(at) FROM _prompts WHERE words = ?1 AND source = ?2 GROUP BY id";
        self.rows(SQL, (words, source))
    }

    /// The ids of an author's judgements and changes, and of all that was purged or undone.
    pub fn records_by_or_gone(&self, author: &str) -> Result<Vec<String>> {
        const SQL: &str = "SELECT id FROM _judgements WHERE author = ?1
            UNION SELECT id FROM _changes WHERE author = ?1 UNION SELECT id FROM _gone";
        self.rows(SQL, [author])
    }

    pub fn judgements_by(&self, author: &str) -> Result<Vec<(PromptId, JudgementId)>> {
        self.rows(
            "SELECT DISTINCT prompt, id FROM _judgements WHERE author = ?1 ORDER BY id",
            [author],
        )
    }

    /// The person's last prompt in a conversation up to that time.
    pub fn turn_at(&self, session: &str, at: Timestamp) -> Result<Option<PromptId>> {
        const SQL: &str =
            "SELECT id FROM prompts WHERE session = ?1 AND at <= ?2 AND machine IS NULL
            ORDER BY at DESC, turn DESC LIMIT 1";
        self.row(SQL, (session, at.as_second()))
    }
}
