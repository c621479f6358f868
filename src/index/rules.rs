//! Enters the parameters that stand in `_rules`, and picks the saying that stands for each rule.

use rusqlite::Connection;

use super::row;
use crate::error::Result;
use crate::format::terms::telling_terms;
use crate::record::RuleKey;

pub fn derive(db: &Connection) -> Result<()> {
    const STANDING: &str = "SELECT item, body, resolved_to, topic FROM temp.entered
        WHERE kind = 'parameter' AND weight != 'retracted' AND status NOT IN ('dropped', 'needs_review')";
    const ENTER: &str = "INSERT INTO _rules (item, prompt_id, item_id, weight, scope, project, at, said, reach, meaning, key, terms, class, speaker, owner)
        SELECT i.rowid, i.prompt_id, i.id, i.weight, i.scope, p.project, p.at,
               printf('%012d %06d %s %04d', p.at, p.turn, p.id, i.position),
               iif(i.scope = 'global', '*', coalesce(p.project, '')), ?2, ?3, ?4, i.class, p.speaker,
               iif(i.scope = 'global' OR p.channel = 'untracked', p.speaker, NULL)
        FROM items i CROSS JOIN prompts p ON p.id = i.prompt_id WHERE i.rowid = ?1";
    const REPEATED: &str = "INSERT OR IGNORE INTO temp.meanings SELECT r.reach, r.meaning
        FROM _rules r CROSS JOIN _rules o ON o.reach = r.reach AND o.meaning = r.meaning AND o.item != r.item
        WHERE r.item = ?1 LIMIT 1";
    type Standing = (i64, String, Option<String>, Option<String>);
    row::each(db, STANDING, (), |(item, body, setting, topic): Standing| {
        let rule = RuleKey::new(&body, setting.as_deref());
        let texts = [Some(&body), setting.as_ref(), topic.as_ref()].into_iter().flatten();
        let terms = Vec::from_iter(texts.flat_map(|text| telling_terms(text))).join(" ");
        db.prepare_cached(ENTER)?.execute((item, rule.to_string(), rule.key(), terms))?;
        db.prepare_cached(REPEATED)?.execute([item])?;
        Ok(())
    })
}

/// Sets `leads` and `yields_to` in the rules whose sayings have changed.
pub fn rank(db: &Connection) -> Result<()> {
    const BEST_FIRST: &str = "SELECT item, owner, superseded, leads, yields_to FROM _rules
        WHERE reach = ?1 AND meaning = ?2 ORDER BY weight = 'hard' DESC, said DESC";
    for rule in row::all::<(String, String)>(db, "SELECT * FROM temp.meanings", ())? {
        let mut served: Vec<Option<String>> = Vec::new();
        for (item, owner, is_superseded, led, yielded) in
            row::all::<(i64, Option<String>, bool, bool, Option<String>)>(db, BEST_FIRST, rule)?
        {
            let leads = !is_superseded && !served.contains(&None) && !served.contains(&owner);
            let others = String::from_iter(served.iter().flatten().map(|it| format!("\n{it}\n")));
            let yields_to = Some(others).filter(|it| leads && owner.is_none() && !it.is_empty());
            if (leads, &yields_to) != (led, &yielded) {
                db.prepare_cached("UPDATE _rules SET leads = ?2, yields_to = ?3 WHERE item = ?1")?
                    .execute((item, leads, yields_to))?;
            }
            served.extend(leads.then_some(owner));
        }
    }
    Ok(())
}
