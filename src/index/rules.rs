//! Enters the parameters that stand in `_rules`, each under its [`RuleKey`].

use rusqlite::Connection;

use super::row;
use crate::error::Result;
use crate::record::RuleKey;

pub fn derive(db: &Connection) -> Result<()> {
    const STANDING: &str = "SELECT i.rowid, i.body, i.resolved_to
        FROM temp.counted c CROSS JOIN _items r ON r.judgement = c.n CROSS JOIN items i ON i.rowid = r.n
        WHERE i.kind = 'parameter' AND i.weight != 'retracted' AND i.status NOT IN ('dropped', 'needs_review')";
    const ENTER: &str = "INSERT INTO _rules (item, prompt_id, item_id, weight, scope, project, at, said, reach, meaning, key, class, speaker, owner)
        SELECT i.rowid, i.prompt_id, i.id, i.weight, i.scope, p.project, p.at,
               printf('%012d %06d %s %04d', p.at, p.turn, p.id, i.position),
               iif(i.scope = 'global', '*', coalesce(p.project, '')), ?2, ?3, i.class, p.speaker,
               iif(i.scope = 'global' OR p.channel = 'untracked', p.speaker, NULL)
        FROM items i CROSS JOIN prompts p ON p.id = i.prompt_id WHERE i.rowid = ?1";
    row::each(db, STANDING, (), |(item, body, setting): (i64, String, Option<String>)| {
        let rule = RuleKey::new(&body, setting.as_deref());
        db.prepare_cached(ENTER)?.execute((item, rule.to_string(), rule.key()))?;
        Ok(())
    })
}
