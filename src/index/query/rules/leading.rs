//! The live rules by the saying that stands for each, so that a reader pays only for those it takes.

use std::collections::HashMap;

use serde_json::json;

use super::{LiveRule, with_sayings};
use crate::error::Result;
use crate::index::{Index, row};
use crate::record::{Class, ItemId, Weight};

/// Names a rule within one read of the index.
pub type RuleNumber = i64;

/// Whether the saying `r` stands for a rule that binds the reader.
pub const LEADS: &str = "r.leads = 1 AND (r.owner IS NULL OR r.owner = :me)
    AND (r.yields_to IS NULL OR :me IS NULL OR NOT instr(r.yields_to, char(10) || :me || char(10)))";
/// Whether `r` binds in `:project`. No project is named '', so that stands for the global rules alone.
pub(super) const IN_PROJECT: &str = "r.reach IN (nullif(:project, ''), '*')";
/// Whether `o` is a saying of the rule of `r` that binds the reader.
const SAME_RULE: &str = "o.reach = r.reach AND o.meaning = r.meaning AND o.superseded = 0 AND coalesce(o.owner, :me) IS :me";

/// What [`super::grouped`] gives for the rules `r` of `source` that meet `condition`.
pub(super) fn grouped(source: &str, condition: &str) -> String {
    // Each DISTINCT sets up a table, and most rules were said once.
    format!(
        "SELECT r.item, r.class, r.at,
                (SELECT group_concat(item_id, char(10))
                 FROM (SELECT item_id FROM _rules o WHERE {SAME_RULE} ORDER BY o.said DESC)) AS sayings,
                (SELECT json_group_array(o.item) FROM _rules o WHERE {SAME_RULE}) AS items,
                iif(EXISTS (SELECT 1 FROM _rules o WHERE {SAME_RULE} AND o.item != r.item), (
                    SELECT count(DISTINCT p.session || p.at) FROM _rules o CROSS JOIN prompts p ON p.id = o.prompt_id
                    WHERE {SAME_RULE}), 1) AS times
         FROM {source} WHERE {condition} AND {LEADS}"
    )
}

pub struct Lead {
    pub rule: RuleNumber,
    pub class: Class,
    pub weight: Weight,
    pub at: i64,
}

/// The rules that bind in `project`, in no order. With no project, the global ones.
pub fn all(index: &Index, project: Option<&str>) -> Result<Vec<Lead>> {
    let mut leads = Vec::new();
    scan(index, project, "r.item, r.class = 'decision', r.weight = 'hard', r.at", |row| {
        let (rule, is_decision, is_hard, at) = row.try_into()?;
        let class = if is_decision { Class::Decision } else { Class::Rule };
        let weight = if is_hard { Weight::Hard } else { Weight::Preference };
        leads.push(Lead { rule, class, weight, at });
        Ok(())
    })?;
    Ok(leads)
}

/// Shows `visit` the same rules with their [`telling_terms`](crate::format::terms::telling_terms),
/// which have spaces between them.
pub fn each_with_terms(
    index: &Index,
    project: Option<&str>,
    mut visit: impl FnMut(RuleNumber, &[u8]),
) -> Result<()> {
    scan(index, project, "r.item, r.terms", |row| {
        visit(row.get(0)?, row.get_ref(1)?.as_bytes().unwrap_or_default());
        Ok(())
    })
}

fn scan(
    index: &Index,
    project: Option<&str>,
    columns: &str,
    visit: impl FnMut(&rusqlite::Row<'_>) -> Result<()>,
) -> Result<()> {
    let sql = format!("SELECT {columns} FROM _rules r WHERE {IN_PROJECT} AND {LEADS}");
    row::each_raw(&index.db, &sql, index.with_reader(json!({"project": project})), visit)
}

/// These rules whole, newest first.
pub fn load(index: &Index, rules: &[RuleNumber]) -> Result<Vec<LiveRule>> {
    let sql = with_sayings(&grouped("json_each(:rules) CROSS JOIN _rules r", "r.item = value"));
    index.rows(&sql, json!({"rules": rules}))
}

/// The rule of each of `sayings` that is live.
pub fn numbers<'a>(
    index: &Index,
    sayings: impl IntoIterator<Item = &'a ItemId>,
) -> Result<HashMap<ItemId, RuleNumber>> {
    let sayings = Vec::from_iter(sayings);
    if sayings.is_empty() {
        return Ok(HashMap::new());
    }
    let sql = format!(
        "SELECT i.id, r.item FROM json_each(:sayings) given CROSS JOIN items i ON i.id = given.value
         CROSS JOIN _rules o ON o.item = i.rowid CROSS JOIN _rules r INDEXED BY _rules_same
         WHERE {SAME_RULE} AND {LEADS}"
    );
    Ok(index.rows(&sql, json!({"sayings": sayings}))?.into_iter().collect())
}

/// The rules of each key that has several values in one reach. What is global counts in every `project`.
pub fn contested(index: &Index, project: Option<&str>) -> Result<Vec<(String, Vec<RuleNumber>)>> {
    let sql = format!(
        "SELECT * FROM (SELECT r.reach, r.key, json_group_array(r.item) FROM _rules r INDEXED BY _rules_of_key
                        WHERE r.key IS NOT NULL AND (:project IS NULL OR {IN_PROJECT}) AND {LEADS}
                        GROUP BY r.key, r.reach HAVING count(*) > 1) ORDER BY 1, 2"
    );
    let keys: Vec<(String, String, String)> = index.rows(&sql, json!({"project": project}))?;
    let rules = |json: &str| serde_json::from_str(json).expect("SQLite wrote a list of numbers");
    Ok(keys.into_iter().map(|(_, key, json)| (key, rules(&json))).collect())
}

pub fn last_said_first(index: &Index, rules: &[RuleNumber]) -> Result<Vec<RuleNumber>> {
    let sql = format!(
        "SELECT r.item FROM json_each(:rules) CROSS JOIN _rules r ON r.item = value
         ORDER BY (SELECT max(o.said) FROM _rules o WHERE {SAME_RULE}) DESC"
    );
    index.rows(&sql, json!({"rules": rules}))
}
