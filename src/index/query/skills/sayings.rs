//! What the person had to say more than once.

use serde::Deserialize;

use crate::error::Result;
use crate::index::Index;
use crate::record::ItemId;

/// One prompt's words on a subject.
#[derive(Deserialize)]
pub struct Saying {
    pub body: String,
    pub topic: Option<String>,
    pub context: String,
    pub words: String,
    pub project: Option<String>,
    pub session: String,
    pub at: i64,
}

const SAID: &str = "SELECT i.id, i.kind, i.prompt_id, i.body, i.topic, p.context, p.project, p.session, p.at,
           coalesce(i.quote, p.text_raw) AS words, i.status != 'dropped' AND i.weight != 'retracted' AS stands
    FROM items i JOIN prompts p ON p.id = i.prompt_id";

/// The item, and then the other prompts that tell the agent about its topic, newest first. With no
/// topic, those that gave the same body.
pub fn sayings(index: &Index, id: &ItemId) -> Result<Vec<Saying>> {
    let sql = format!(
        "SELECT s.*, max(s.id = ?1) AS is_it FROM ({SAID}) s JOIN items it ON it.id = ?1
         WHERE s.id = ?1 OR (s.stands AND s.kind IN (it.kind, 'correction', 'parameter')
               AND iif(it.topic IS NULL, lower(s.body) = lower(it.body), s.topic = it.topic))
         GROUP BY s.prompt_id ORDER BY is_it DESC, s.at DESC"
    );
    index.rows(&sql, [id])
}

/// The corrections whose topic came up in several conversations of a project and has no live rule
/// there, by project and topic and then newest first.
pub fn repeated_corrections(index: &Index) -> Result<Vec<Saying>> {
    let sql = format!(
        "WITH said AS (SELECT * FROM ({SAID}) WHERE kind = 'correction' AND stands AND topic IS NOT NULL),
              repeated AS (SELECT project, topic FROM said GROUP BY 1, 2 HAVING count(DISTINCT session) > 1)
         SELECT s.* FROM repeated r JOIN said s ON s.topic = r.topic AND s.project IS r.project
         WHERE NOT EXISTS (SELECT 1 FROM live_parameters l
                           WHERE l.topic = r.topic AND (l.scope = 'global' OR l.project IS r.project))
         GROUP BY s.prompt_id, s.topic ORDER BY s.project, s.topic, s.at DESC"
    );
    index.rows(&sql, ())
}
