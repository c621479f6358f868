//! The few things in a judged history that its owner is likeliest not to know.

use std::cmp::Reverse;

use serde::Serialize;

use crate::error::Result;
use crate::index::query::rules::live_rules;
use crate::ledger::Ledger;
use crate::ops::corpus::{self, Counts, Filter, views};
use crate::ops::guard::{self, RuleRecord, Standing};
use crate::record::{Class, ItemId, Weight};

const SHOWN: usize = 3;

#[derive(Debug, Default, Serialize)]
pub struct Findings {
    pub broken: Vec<Finding>,
    /// Habits, the most asked for first.
    pub habits: Vec<Finding>,
    /// Rules that are not among the broken: the most often said, then the newest hard ones.
    pub rules: Vec<Finding>,
    pub counts: Counts,
}

#[derive(Debug, Serialize)]
pub struct Finding {
    pub item_id: ItemId,
    pub body: String,
    /// The person's own.
    pub words: String,
    pub said_at: i64,
    /// For a habit, in how many conversations.
    pub times: usize,
    pub record: Option<RuleRecord>,
}

pub fn gather(ledger: &Ledger) -> Result<Findings> {
    let (index, all) = (ledger.index(), Filter::default());
    let finding = |id: &ItemId, times| -> Result<_> {
        let item = views::item(index, id)?;
        let words = item.quote.unwrap_or(item.text_raw);
        Ok(Finding {
            item_id: item.id,
            body: item.body,
            words,
            said_at: item.at,
            times,
            record: None,
        })
    };
    let mut broken = guard::standings(ledger, None)?;
    broken.retain(|rule| rule.is_live && rule.record.breaches > 0);
    broken.truncate(SHOWN);
    let mut rules = live_rules(index, &all)?;
    let times =
        |id: &ItemId| rules.iter().find(|it| it.sayings.contains(id)).map_or(1, |it| it.times);
    let broken = Vec::from_iter(broken.into_iter().map(|it| {
        let Standing { item_id, body, words, said_at, record, .. } = it;
        Finding { times: times(&item_id), item_id, body, words, said_at, record: Some(record) }
    }));
    rules.retain(|rule| {
        rule.class != Class::Decision && !broken.iter().any(|it| rule.sayings.contains(&it.item_id))
    });
    rules.sort_by_key(|rule| Reverse((rule.times, rule.weight == Weight::Hard)));
    let habits = corpus::habits(index, &Filter { limit: Some(SHOWN), ..all })?;

    let habits = habits.iter().map(|it| finding(&it.item_id, it.conversations));
    let rules = rules.iter().take(SHOWN).map(|it| finding(&it.id, it.times));
    Ok(Findings {
        broken,
        habits: habits.collect::<Result<_>>()?,
        rules: rules.collect::<Result<_>>()?,
        counts: corpus::counts(index)?,
    })
}
