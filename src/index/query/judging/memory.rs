//! What a judge is told of the ledger: the names in use, and the work that is open.

use serde::{Deserialize, Serialize};

use super::closings::is_before;
use super::{PromptRow, each_run};
use crate::error::Result;
use crate::index::Index;
use crate::record::{Class, ItemId, Kind};

/// An item's key and topic, with how many items have both.
#[derive(Default, Deserialize)]
pub struct Name {
    pub class: Option<Class>,
    pub body: String,
    pub times: usize,
    pub project: Option<String>,
    pub cwd: Option<String>,
    pub resolved_to: Option<String>,
    pub topic: Option<String>,
}

/// The keys and topics in use, from the oldest to the newest.
pub fn names(index: &Index, project: Option<&str>, redoes: Option<&str>) -> Result<Vec<Name>> {
    const SQL: &str = "SELECT p.project, p.cwd, i.resolved_to, i.topic, i.class, i.body, count(*) AS times
        FROM items i CROSS JOIN prompts p ON p.id = i.prompt_id
        WHERE coalesce(resolved_to, topic) IS NOT NULL AND status != 'dropped' AND weight != 'retracted'
          AND coalesce(run_id, '') NOT IN (SELECT value FROM json_each(?1))
          AND (?2 IS NULL OR project = ?2 OR scope = 'global')
        GROUP BY 1, 2, 3, 4, 5 ORDER BY max(at)";
    index.rows(SQL, (each_run(redoes), project))
}

/// Work or a question that a later prompt may close.
#[derive(Serialize)]
pub struct OpenItem {
    /// The same id twice: as the tables name it, and as a closing does.
    pub id: ItemId,
    pub item_id: ItemId,
    pub kind: Kind,
    pub body: String,
    pub project: Option<String>,
    pub session: String,
    pub at: i64,
    pub turn: u32,
}

impl OpenItem {
    pub fn precedes(&self, prompt: &PromptRow) -> bool {
        self.project == prompt.project
            && is_before(
                (&self.session, self.at, self.turn),
                (&prompt.session, prompt.at, prompt.turn),
            )
    }
}

/// Each with its prompt's folder. What the run that is being redone has closed is open again.
pub fn open_items(index: &Index, redoes: Option<&str>) -> Result<Vec<(OpenItem, Option<String>)>> {
    const SQL: &str = "SELECT i.id, kind, body, project, session, at, turn, cwd
        FROM items i CROSS JOIN prompts p ON p.id = i.prompt_id
        WHERE kind IN ('directive', 'correction', 'question') AND class IS NULL AND weight != 'retracted'
          AND marked_by IS NULL AND coalesce(run_id, '') NOT IN (SELECT value FROM json_each(?1))
          AND (status = 'open' OR closed_by IN (SELECT prompt_id FROM judgements 
              WHERE run_id IN (SELECT value FROM json_each(?1))))";
    let item =
        |(id, kind, body, project, session, at, turn, cwd): (ItemId, _, _, _, _, _, _, _)| {
            (OpenItem { item_id: id.clone(), id, kind, body, project, session, at, turn }, cwd)
        };
    Ok(index.rows(SQL, [each_run(redoes)])?.into_iter().map(item).collect())
}
