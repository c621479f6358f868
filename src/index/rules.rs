//! Enters the parameters that stand in `_rules`, and picks the saying that stands for each rule.

use rusqlite::types::ValueRef;
use rusqlite::{Connection, params_from_iter};

use super::row;
use crate::error::{Error, Result};
use crate::format::terms::telling_terms;
use crate::record::RuleKey;

pub fn derive(db: &Connection) -> Result<()> {
    const STANDING: &str = "SELECT i.body, i.resolved_to, i.topic,
               i.item, i.prompt_id, i.id, i.weight, i.scope, p.project, p.at,
               printf('%012d %06d %s %04d', p.at, p.turn, p.id, i.position),
               iif(i.scope = 'global', '*', coalesce(p.project, '')), i.class, p.speaker,
               iif(i.scope = 'global' OR p.channel = 'untracked', p.speaker, NULL)
        FROM temp.entered i CROSS JOIN prompts p ON p.id = i.prompt_id
        WHERE i.kind = 'parameter' AND i.weight != 'retracted' AND i.status NOT IN ('dropped', 'needs_review')";
    // With a SELECT for its values, SQLite would save each page that a row changes, for each row.
    const ENTER: &str = "INSERT INTO _rules (meaning, key, terms, item, prompt_id, item_id, weight, scope, project, at, said, reach, class, speaker, owner)
        VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)";
    const REPEATED: &str = "INSERT OR IGNORE INTO temp.meanings SELECT r.reach, r.meaning
        FROM temp.counted c CROSS JOIN _items i ON i.judgement = c.n CROSS JOIN _rules r ON r.item = i.n
        WHERE EXISTS (SELECT 1 FROM _rules WHERE reach = r.reach AND meaning = r.meaning AND item != r.item)";
    let mut is_any = false;
    row::each_raw(db, STANDING, (), |row| {
        let (body, setting, topic): (String, Option<String>, Option<String>) = row.try_into()?;
        let rule = RuleKey::new(&body, setting.as_deref());
        let texts = [Some(&body), setting.as_ref(), topic.as_ref()].into_iter().flatten();
        let terms = Vec::from_iter(texts.flat_map(|text| telling_terms(text))).join(" ");
        let meaning = rule.to_string();
        let found = [Some(&*meaning), rule.key(), Some(&*terms)].map(ValueRef::from);
        let copied = (found.len()..row.as_ref().column_count()).map(|n| row.get_ref_unwrap(n));
        db.prepare_cached(ENTER)?.execute(params_from_iter(found.into_iter().chain(copied)))?;
        is_any = true;
        Ok::<_, Error>(())
    })?;
    if is_any {
        db.execute(REPEATED, [])?;
    }
    Ok(())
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
