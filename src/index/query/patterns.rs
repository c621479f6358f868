//! The rules that say how a tool call breaks them, ended ones too, each with all its sayings.
//! Another speaker's global rules and untracked files are not among them.

use std::collections::BTreeMap;

use serde::{Deserialize, Deserializer};

use crate::error::Result;
use crate::index::Index;
use crate::record::{ItemId, Pattern, RuleKey, Scope, Weight};

/// The `ended` of a saying that is live.
const NEVER: i64 = 1 << 62;

#[derive(Clone, Debug, Deserialize)]
pub struct Saying {
    pub id: ItemId,
    pub body: String,
    /// The quote, else the start of the prompt.
    pub words: String,
    /// The instruction file, if it was written and not said.
    pub written_in: Option<String>,
    pub weight: Weight,
    pub began: i64,
    pub ended: i64,
    /// None if it was overruled by those that the person set for the rule.
    #[serde(deserialize_with = "from_json")]
    pub patterns: Vec<Pattern>,
    /// The `seq` of the change by which the person set its patterns.
    set_at: Option<u32>,
    scope: Scope,
    project: Option<String>,
    resolved_to: Option<String>,
    /// Whom alone it binds.
    owner: Option<String>,
}

#[derive(Clone, Debug)]
pub struct CheckedRule {
    /// Oldest first, and never empty.
    pub sayings: Vec<Saying>,
}

impl CheckedRule {
    /// The saying that stands for the rule, as in `rules`.
    pub fn main(&self) -> &Saying {
        let rank = |one: &&Saying| (one.ended, one.weight == Weight::Hard);
        self.sayings.iter().max_by_key(rank).expect("a rule was said")
    }

    pub fn ids(&self) -> Vec<&ItemId> {
        self.sayings.iter().map(|saying| &saying.id).collect()
    }

    pub fn is_live(&self) -> bool {
        self.main().ended == NEVER
    }

    pub fn was_live(&self, at: i64) -> bool {
        self.sayings.iter().any(|one| (one.began..one.ended).contains(&at))
    }

    pub fn scope(&self) -> Scope {
        self.sayings[0].scope
    }

    /// None for a global rule.
    pub fn project(&self) -> Option<&str> {
        self.sayings[0].project.as_deref().filter(|_| self.scope() == Scope::Project)
    }

    pub fn binds(&self, project: Option<&str>) -> bool {
        self.scope() == Scope::Global || self.project() == project
    }

    /// Those of its sayings that are live, or of the last ones that were. Each is given once.
    pub fn patterns(&self) -> Vec<Pattern> {
        let (mut patterns, ended) = (Vec::<Pattern>::new(), self.main().ended);
        for pattern in
            self.sayings.iter().filter(|one| one.ended == ended).flat_map(|one| &one.patterns)
        {
            if patterns.iter().all(|known| known.conditions() != pattern.conditions()) {
                patterns.push(pattern.clone());
            }
        }
        patterns
    }
}

/// Every rule with a pattern.
pub fn all(index: &Index) -> Result<Vec<CheckedRule>> {
    let mut rules = around(index, "SELECT id FROM items WHERE broken_by IS NOT NULL", ())?;
    rules.retain(|rule| rule.sayings.iter().any(|one| !one.patterns.is_empty()));
    Ok(rules)
}

/// The rules of which `items` are sayings, with patterns or without.
pub fn of_items(index: &Index, items: &[&ItemId]) -> Result<Vec<CheckedRule>> {
    around(index, "SELECT value AS id FROM json_each(?1)", [items])
}

fn around(index: &Index, ids: &str, params: impl serde::Serialize) -> Result<Vec<CheckedRule>> {
    let sql = format!(
        "WITH given AS (SELECT i.rowid AS item FROM ({ids}) g CROSS JOIN items i ON i.id = g.id),
         said AS (SELECT item FROM given UNION SELECT o.item FROM given g CROSS JOIN _rules r ON r.item = g.item
                  CROSS JOIN _rules o ON o.reach = r.reach AND o.meaning = r.meaning)
         SELECT i.id, i.body, coalesce(i.quote, substr(p.text_raw, 1, 1000)) AS words, i.weight, i.scope, p.project,
                i.resolved_to, iif(p.source = 'instructions', p.source_file, NULL) AS written_in,
                iif(i.scope = 'global' OR p.channel = 'untracked', p.speaker, NULL) AS owner,
                s.began, s.ended, i.broken_by AS patterns,
                (SELECT max(seq) FROM _decisions WHERE target = i.id AND kind = 'patterns') AS set_at
         FROM said CROSS JOIN items i ON i.rowid = said.item CROSS JOIN _spans s ON s.item = said.item
         CROSS JOIN prompts p ON p.id = i.prompt_id ORDER BY p.at, p.turn, p.id, i.position"
    );
    let mut rules: BTreeMap<_, Vec<Saying>> = BTreeMap::new();
    for saying in index.rows::<Saying>(&sql, params)? {
        if !index.is_mine(saying.owner.as_deref()) {
            continue;
        }
        let reach = (saying.scope == Scope::Project).then(|| saying.project.clone());
        let meaning = RuleKey::new(&saying.body, saying.resolved_to.as_deref()).to_string();
        rules.entry((reach, meaning)).or_default().push(saying);
    }
    Ok(rules.into_values().map(overrule).collect())
}

/// What the person set last holds for the whole rule, so saying it again brings back no false alarm.
fn overrule(mut sayings: Vec<Saying>) -> CheckedRule {
    let last = sayings.iter().filter(|one| one.set_at.is_some()).max_by_key(|one| one.set_at);
    if let Some(last) = last.cloned() {
        for saying in sayings.iter_mut().filter(|one| one.ended <= last.ended) {
            saying.patterns.retain(|pattern| last.patterns.contains(pattern));
        }
    }
    CheckedRule { sayings }
}

fn from_json<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<Pattern>, D::Error> {
    let json = Option::<String>::deserialize(from)?;
    serde_json::from_str(json.as_deref().unwrap_or("[]")).map_err(serde::de::Error::custom)
}
