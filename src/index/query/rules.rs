//! The live rules, each once however often it was said, and the rules that differ from one.

pub mod leading;
pub mod written;

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize};

use super::views::{FILTER, Filter, ItemRow, NEWEST_FIRST};
use crate::error::Result;
use crate::index::Index;
use crate::record::{Class, ItemId, PromptId, RuleKey, Scope, Weight};

/// A rule, in the words of its newest saying. A hard saying stands for it before any preference,
/// since that one still binds.
#[derive(Clone, Debug, Deserialize)]
pub struct LiveRule {
    pub id: ItemId,
    pub prompt_id: PromptId,
    pub body: String,
    pub quote: Option<String>,
    pub class: Class,
    pub weight: Weight,
    pub scope: Scope,
    pub project: Option<String>,
    pub resolved_to: Option<String>,
    pub topic: Option<String>,
    pub at: i64,
    pub speaker: Option<String>,
    /// The instruction file, if it was written and not said.
    pub written_in: Option<String>,
    /// Every live saying, newest first. `id` is among them.
    #[serde(deserialize_with = "one_on_a_line")]
    pub sayings: Vec<ItemId>,
    /// On how many occasions it was said. A transcript can hold one twice.
    pub times: usize,
}

fn one_on_a_line<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<ItemId>, D::Error> {
    let id = |id: &str| ItemId::try_from(id.to_owned()).map_err(D::Error::custom);
    String::deserialize(from)?.lines().map(id).collect()
}

/// A row for each rule that has a saying which passes `filter`. `item` is the one that stands for it.
pub(super) fn grouped(filter: &Filter) -> String {
    // With a project, the work depends on how many rules it has, not on the size of the ledger.
    let reach = if filter.project.is_some() { leading::IN_PROJECT } else { "true" };
    if !filter.narrows_sayings() {
        return leading::grouped("_rules r", reach);
    }
    format!(
        "SELECT r.item, r.class, r.at, one.times, one.sayings, one.items FROM (
             SELECT substr(max((r.weight = 'hard') || r.said || printf('%12d', r.item)), -12) + 0 AS item,
                    count(DISTINCT p.session || p.at) AS times, json_group_array(r.item) AS items,
                    group_concat(r.item_id, char(10) ORDER BY r.said DESC) AS sayings
             FROM _rules r CROSS JOIN items i ON i.rowid = r.item CROSS JOIN prompts p ON p.id = r.prompt_id
             WHERE NOT r.superseded AND {reach} AND {FILTER} AND (:class IS NULL OR i.class = :class)
               AND (:subject IS NULL OR lower(trim(:subject)) IN (lower(trim(i.topic)), r.key))
             GROUP BY r.reach, r.meaning, nullif(r.owner, :me)) one CROSS JOIN _rules r ON r.item = one.item"
    )
}

/// Each rule that has a saying which passes `filter`, newest first, whatever the limit.
pub fn live_rules(index: &Index, filter: &Filter) -> Result<Vec<LiveRule>> {
    index.rows(&with_sayings(&grouped(filter)), filter)
}

/// Selects a [`LiveRule`] for each row of `grouped`.
fn with_sayings(grouped: &str) -> String {
    format!(
        "SELECT i.id, i.prompt_id, i.body, i.quote, i.class, i.weight, i.scope, i.resolved_to, i.topic,
                p.project, p.at, p.speaker, iif(p.source = 'instructions', p.source_file, NULL) AS written_in,
                one.times, one.sayings
         FROM ({grouped}) one CROSS JOIN items i ON i.rowid = one.item CROSS JOIN prompts p ON p.id = i.prompt_id
         ORDER BY {NEWEST_FIRST}"
    )
}

/// What a decision is about: its topic, else the key that it settles.
pub fn subject(topic: Option<&str>, resolved_to: Option<&str>) -> Option<String> {
    let key = || RuleKey::new("", resolved_to).key().map(String::from);
    topic.map(|topic| topic.trim().to_lowercase()).or_else(key)
}

/// The other sayings of the rule or habit `item`, oldest first: those that stand, and those that ended in one
/// decision with it. One that ended on its own stays ended.
pub fn other_sayings(index: &Index, item: &ItemRow) -> Result<Vec<ItemRow>> {
    const CANDIDATES: &str = "SELECT * FROM items_said WHERE id != :id AND kind = 'parameter' AND scope = :scope
          AND iif(scope = 'global', speaker IS NULL OR speaker = coalesce(:speaker, :me), project IS :project) AND id IN (
            SELECT item_id FROM _rules WHERE reach IN ('*', coalesce(:project, '')) AND meaning = :meaning
            UNION SELECT other FROM _ended_together WHERE id = :id)
        ORDER BY at, prompt_id, position";
    if item.class == Some(Class::Habit) {
        return super::habits::other_askings(index, item);
    }
    let Some(key) = item.rule_key() else { return Ok(Vec::new()) };
    let params = serde_json::json!({
        "id": item.id, "scope": item.scope, "project": item.project, "meaning": key.to_string(),
        "speaker": item.speaker,
    });
    let mut others: Vec<ItemRow> = index.rows(CANDIDATES, params)?;
    others.retain(|other| other.rule_key().as_ref() == Some(&key));
    Ok(others)
}

/// A live rule that gives another's key a different value.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Differing {
    pub id: ItemId,
    pub body: String,
    pub resolved_to: String,
    pub at: i64,
    pub speaker: Option<String>,
}

/// Whether [`later`] or [`earlier`] may find anything. They seldom do, and take long to prepare.
pub fn is_contested(index: &Index, item: &ItemId, project: Option<&str>) -> Result<bool> {
    const SQL: &str = "SELECT 1 FROM items i CROSS JOIN _rules r ON r.item = i.rowid CROSS JOIN _rules o
        WHERE i.id = ?1 AND o.leads = 1 AND o.key = r.key AND +o.reach IN (r.reach, '*', ?2) AND o.meaning != r.meaning LIMIT 1";
    Ok(index.count(SQL, (item, project))? > 0)
}

/// The last word on the key of the rule `item`, if that differs from it. Seen from a `project`, that
/// project's own rules count against a global one.
pub fn later(index: &Index, item: &ItemId, project: Option<&str>) -> Result<Option<Differing>> {
    const SQL: &str = "SELECT id, body, resolved_to, at, speaker FROM items_said WHERE id = (
        SELECT later_item_id FROM _differing WHERE item = (SELECT rowid FROM items WHERE id = :item)
          AND later_reach IN (reach, '*', :project) AND (later_owner IS NULL OR later_owner = coalesce(owner, :me))
        ORDER BY later_said DESC LIMIT 1)";
    index.row(SQL, serde_json::json!({"item": item, "project": project}))
}

/// The newest rule that `item` came after and differs from.
pub fn earlier(index: &Index, item: &ItemId, project: Option<&str>) -> Result<Option<Differing>> {
    const SQL: &str = "SELECT id, body, resolved_to, at, speaker FROM items_said WHERE id = (
        SELECT item_id FROM _differing WHERE later_item = (SELECT rowid FROM items WHERE id = :item)
          AND reach IN (later_reach, '*', :project) AND (owner IS NULL OR owner = coalesce(later_owner, :me))
        ORDER BY said DESC LIMIT 1)";
    index.row(SQL, serde_json::json!({"item": item, "project": project}))
}

impl ItemRow {
    /// None unless it is a parameter.
    pub fn rule_key(&self) -> Option<RuleKey> {
        let is_rule = self.kind == crate::record::Kind::Parameter;
        is_rule.then(|| RuleKey::new(&self.body, self.resolved_to.as_deref()))
    }
}
