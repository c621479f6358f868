//! The folders that conversations were held in.

use serde::Deserialize;

use crate::error::Result;
use crate::index::Index;

#[derive(Deserialize)]
pub struct Folder {
    pub cwd: String,
    pub project: String,
    pub conversations: usize,
}

/// Each folder with each project that its prompts from `sources` went to.
pub fn folders(index: &Index, sources: &[&str]) -> Result<Vec<Folder>> {
    const SQL: &str = "SELECT cwd, project, count(DISTINCT session) AS conversations FROM prompts
        WHERE cwd IS NOT NULL AND project IS NOT NULL AND source IN (SELECT value FROM json_each(?1))
        GROUP BY 1, 2 ORDER BY 3 DESC, 1, 2";
    index.rows(SQL, [sources])
}

/// Every id of the prompts of a project, or of a conversation.
pub fn prompt_ids(
    index: &Index,
    project: Option<&str>,
    session: Option<&str>,
) -> Result<Vec<String>> {
    const SQL: &str = "SELECT i.id FROM prompts p JOIN prompt_ids i ON i.prompt_id = p.id
        WHERE p.project = ?1 OR p.session = ?2";
    index.rows(SQL, (project, session))
}
