//! A briefing as it is put together. Rules are read only for as long as its budget lasts.

use std::cmp::Reverse;
use std::collections::HashMap;

use super::{Briefing, Entry, LATELY_DAYS, LONGEST_BODY, Part, Recalled, SHORTEST_LINE, Section};
use crate::clock;
use crate::error::Result;
use crate::index::Index;
use crate::index::query::breaches::broken_since;
use crate::index::query::recall::prompt_of;
use crate::index::query::rules::leading::{self, Lead, RuleNumber};
use crate::index::query::rules::{self, LiveRule};
use crate::record::text::{excerpt, one_line};
use crate::record::{ItemId, PromptId};

/// A project gathers hundreds, which would leave no room for open work or skills. Their bodies get
/// this part of the budget, and the others come as reminders.
const DECISIONS_SHARE: usize = 4;
/// In characters.
const LONGEST_WORDS: usize = 200;
/// The fewest rules that are read at a time.
const BATCH: usize = 12;

pub(super) struct Ranked {
    rank: Reverse<(Option<usize>, i64)>,
    rule: RuleNumber,
    part: Part,
}

pub(super) struct Draft<'a> {
    index: &'a Index,
    pub briefing: Briefing,
    /// At least this many bytes.
    used: usize,
    /// One prompt can hold many rules.
    prompts: HashMap<PromptId, Option<String>>,
    broken: HashMap<ItemId, usize>,
    is_shared: bool,
}

impl<'a> Draft<'a> {
    pub fn new(index: &'a Index, project: Option<&str>, budget: usize) -> Result<Self> {
        Ok(Self {
            index,
            briefing: Briefing::empty(project, budget),
            used: 0,
            prompts: HashMap::new(),
            broken: broken_since(index, clock::now().as_second() - LATELY_DAYS * 86_400)?,
            is_shared: index.is_shared()?,
        })
    }

    pub fn add(&mut self, part: Part, total: usize, entries: impl IntoIterator<Item = Entry>) {
        let entries = entries.into_iter().collect();
        self.briefing.sections.push(Section { part, entries, total });
    }

    /// The most broken first, and then the newest.
    pub fn ranked(&self, leads: &[Lead]) -> Result<Vec<Ranked>> {
        let mut broken: HashMap<RuleNumber, usize> = HashMap::new();
        for (saying, rule) in leading::numbers(self.index, self.broken.keys())? {
            *broken.entry(rule).or_default() += self.broken[&saying];
        }
        let mut ranked = Vec::from_iter(leads.iter().map(|lead| Ranked {
            rank: Reverse((broken.get(&lead.rule).copied(), lead.at)),
            rule: lead.rule,
            part: Part::with(lead.class, lead.weight),
        }));
        ranked.sort_unstable_by_key(|it| (it.rank, it.rule));
        Ok(ranked)
    }

    /// Adds those of `rules` that belong to `part`.
    pub fn add_ranked(&mut self, part: Part, rules: &[Ranked]) -> Result<()> {
        let chosen = Vec::from_iter(rules.iter().filter(|it| it.part == part));
        let (index, mut rest) = (self.index, &chosen[..]);
        let batches = std::iter::from_fn(|| {
            // Equals stay together, since only their rows tell their order.
            let last = rest.get(BATCH - 1).or(rest.last())?;
            let batch = rest.split_off(..rest.partition_point(|it| it.rank <= last.rank))?;
            Some(leading::load(index, &Vec::from_iter(batch.iter().map(|it| it.rule))))
        });
        self.add_rules(part, chosen.len(), batches)
    }

    /// Takes from `batches` while there is room. In each, the most broken rule comes first.
    pub fn add_rules(
        &mut self,
        part: Part,
        total: usize,
        batches: impl IntoIterator<Item = Result<Vec<LiveRule>>>,
    ) -> Result<()> {
        let budget = self.briefing.budget;
        let mut share = if part == Part::Decisions { budget / DECISIONS_SHARE } else { budget };
        let (mut entries, mut batches) = (Vec::new(), batches.into_iter());
        let mut is_full = self.used > budget;
        while !is_full && let Some(mut batch) = batches.next().transpose()? {
            batch.sort_by_cached_key(|rule| Reverse(self.broken(rule)));
            for rule in batch {
                let body = SHORTEST_LINE + excerpt(&rule.body, LONGEST_BODY).len();
                let recalled = self.recalled(rule)?;
                self.used += body + recalled.words.as_ref().map_or(0, String::len);
                entries.push(Entry::Rule(Box::new(recalled)));
                is_full = self.used > budget || body > share;
                if is_full {
                    break;
                }
                share -= body;
            }
        }
        self.add(part, total, entries);
        Ok(())
    }

    fn broken(&self, rule: &LiveRule) -> usize {
        rule.sayings.iter().filter_map(|id| self.broken.get(id)).sum()
    }

    fn recalled(&mut self, rule: LiveRule) -> Result<Recalled> {
        let (index, project) = (self.index, self.briefing.project.as_deref());
        if rule.quote.is_none() && !self.prompts.contains_key(&rule.prompt_id) {
            self.prompts.insert(rule.prompt_id.clone(), prompt_of(index, &rule, project)?);
        }
        let words = rule.quote.as_ref().or_else(|| self.prompts[&rule.prompt_id].as_ref());
        let words =
            words.filter(|_| rule.written_in.is_none()).map(|it| excerpt(it, LONGEST_WORDS));
        let is_contested =
            rule.resolved_to.is_some() && rules::is_contested(index, &rule.id, project)?;
        Ok(Recalled {
            words: words.filter(|words| !one_line(&rule.body).contains(words)),
            broken: self.broken(&rule),
            speaker: rule.speaker.clone().filter(|_| self.is_shared),
            later: if is_contested { rules::later(index, &rule.id, project)? } else { None },
            earlier: if is_contested { rules::earlier(index, &rule.id, project)? } else { None },
            rule,
        })
    }
}
