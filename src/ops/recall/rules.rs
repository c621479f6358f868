//! The rules that apply in one project, and how each is put to an agent.

use std::cell::{OnceCell, RefCell};
use std::cmp::Reverse;
use std::collections::HashMap;

use serde::Deserialize;

use crate::clock;
use crate::error::Result;
use crate::index::Index;
use crate::record::text::{excerpt, one_line};
use crate::record::{ItemId, Scope, Weight};

/// In characters. One long rule must not crowd out the rest, and its id leads to the whole of it.
const LONGEST_BODY: usize = 600;
const LONGEST_WORDS: usize = 200;

#[derive(Deserialize)]
pub struct Rule {
    pub id: ItemId,
    pub body: String,
    pub weight: Weight,
    scope: Scope,
    pub resolved_to: Option<String>,
    pub topic: Option<String>,
    at: i64,
    prompt_id: String,
    position: u32,
}

impl Rule {
    fn setting(&self) -> Option<(&str, &str)> {
        let (key, value) = self.resolved_to.as_ref()?.split_once('=')?;
        Some((key.trim(), value.trim()))
    }
}

pub struct Rules<'a> {
    index: &'a Index,
    project: Option<&'a str>,
    /// Newest first.
    pub all: Vec<Rule>,
    /// The positions in `all` of the rules that set each key.
    by_key: OnceCell<HashMap<String, Vec<usize>>>,
    /// The words of the prompts that were looked up: one prompt can hold many rules.
    prompts: RefCell<HashMap<String, Option<String>>>,
}

/// The nearest rules that give a rule's key another value.
#[derive(Default)]
pub struct Differing<'a> {
    pub earlier: Option<&'a Rule>,
    pub later: Option<&'a Rule>,
}

impl<'a> Rules<'a> {
    /// With no project, the global rules alone.
    pub fn of(index: &'a Index, project: Option<&'a str>) -> Result<Self> {
        let mut all: Vec<Rule> = index.rows(include_str!("rules.sql"), [project])?;
        all.sort_unstable_by(|a, b| {
            (b.at, &a.prompt_id, a.position).cmp(&(a.at, &b.prompt_id, b.position))
        });
        Self { index, project, all, by_key: OnceCell::new(), prompts: RefCell::default() }
            .order_ties()
    }

    /// Some sources give a whole conversation one time. Only its turns say which rule is newer,
    /// which is worth a look at the prompts only where rules set the same key.
    fn order_ties(mut self) -> Result<Self> {
        for tied in self.all.chunk_by_mut(|a, b| a.at == b.at).filter(|tied| tied.len() > 1) {
            let mut keys: Vec<_> = tied.iter().filter_map(|rule| rule.setting()).collect();
            keys.sort_unstable();
            if !keys.windows(2).any(|pair| pair[0].0.eq_ignore_ascii_case(pair[1].0)) {
                continue;
            }
            let ids: Vec<_> = tied.iter().map(|rule| &rule.prompt_id).collect();
            let sql = "SELECT id, turn FROM prompts WHERE id IN (SELECT value FROM json_each(?1))";
            let turns: HashMap<String, u32> = self.index.rows(sql, (ids,))?.into_iter().collect();
            tied.sort_by_key(|rule| Reverse((turns.get(&rule.prompt_id), rule.position)));
        }
        Ok(self)
    }

    pub fn weighing(&self, weight: Weight) -> impl Iterator<Item = &Rule> {
        self.all.iter().filter(move |rule| rule.weight == weight)
    }

    pub fn differing(&self, rule: &Rule) -> Differing<'_> {
        let Some((key, value)) = rule.setting() else { return Differing::default() };
        let by_key = self.by_key.get_or_init(|| {
            let mut by_key = HashMap::<_, Vec<_>>::new();
            for (at, rule) in self.all.iter().enumerate() {
                if let Some((key, _)) = rule.setting() {
                    by_key.entry(key.to_lowercase()).or_default().push(at);
                }
            }
            by_key
        });
        let mut same_key = by_key[&key.to_lowercase()].iter().map(|&at| &self.all[at]);
        let differs = |other: &&Rule| {
            other.setting().is_some_and(|(_, other)| !other.eq_ignore_ascii_case(value))
        };
        let later =
            same_key.by_ref().take_while(|other| other.id != rule.id).filter(differs).last();
        Differing { later, earlier: same_key.find(differs) }
    }

    pub fn line(&self, rule: &Rule) -> Result<String> {
        let reach = if rule.scope == Scope::Global { ", every project" } else { "" };
        let body = excerpt(&rule.body, LONGEST_BODY);
        let mut line = format!("{} ({}{reach}): {body}", rule.id, clock::date(rule.at));
        let words = self.words(rule)?.map(|words| excerpt(&words, LONGEST_WORDS));
        if let Some(words) = words.filter(|words| !one_line(&rule.body).contains(words)) {
            line += &format!(" Their words: “{words}”");
        }
        let Differing { earlier, later } = self.differing(rule);
        let named = |other: &Rule| {
            let setting = excerpt(other.resolved_to.as_deref().unwrap_or_default(), 60);
            format!("{}, {setting}", other.id)
        };
        if let Some(later) = later {
            line += &format!(" [A later rule differs: {}]", named(later));
        } else if let Some(earlier) = earlier {
            line += &format!(" [Differs from an earlier rule: {}]", named(earlier));
        }
        Ok(line)
    }

    /// The quote, else the prompt. A prompt that also holds a dead rule, or another project's,
    /// would bring that along.
    fn words(&self, rule: &Rule) -> Result<Option<String>> {
        const SQL: &str = "SELECT substr(text_raw, 1, 1000) FROM prompts p WHERE id = ?1 AND (
            SELECT iif(p.project IS ?2,
                       sum(kind = 'parameter' OR weight = 'retracted')
                           = sum(EXISTS (SELECT 1 FROM _rules WHERE item = items.rowid AND NOT superseded)),
                       count(*) = 1)
            FROM items WHERE prompt_id = ?1)";
        let quote = self.index.row("SELECT quote FROM items WHERE id = ?1", [&rule.id])?;
        if let Some(quote) = quote.flatten() {
            return Ok(Some(quote));
        }
        let mut prompts = self.prompts.borrow_mut();
        if !prompts.contains_key(&rule.prompt_id) {
            let words = self.index.row(SQL, (&rule.prompt_id, self.project))?;
            prompts.insert(rule.prompt_id.clone(), words);
        }
        Ok(prompts[&rule.prompt_id].clone())
    }
}
