//! How each rule has fared, and what the person might do about it.

use std::collections::{HashMap, HashSet};

use serde::Serialize;

use super::amend;
use super::levels::{Accepted, Level, Levels, Reach};
use crate::clock;
use crate::error::{Error, Result};
use crate::index::Index;
use crate::index::query::breaches::{self, BreachRow};
use crate::index::query::patterns::{self, CheckedRule};
use crate::index::query::rules;
use crate::index::query::views::Filter;
use crate::ledger::Ledger;
use crate::record::{CallOutcome, ItemId, Pattern, Scope};

/// A rule keeps being broken once this many calls got through, in more than one conversation.
const OFTEN: usize = 3;

#[derive(Clone, Debug, Serialize)]
pub struct Standing {
    pub item_id: ItemId,
    pub body: String,
    /// The person's own.
    pub words: String,
    pub said_at: i64,
    /// The instruction file, if it was written and not said.
    pub written_in: Option<String>,
    pub scope: Scope,
    pub project: Option<String>,
    pub is_live: bool,
    pub level: Level,
    pub broken_by: Vec<Pattern>,
    #[serde(flatten)]
    pub record: RuleRecord,
    pub advice: Vec<Advice>,
    /// Newest first, excused ones too.
    #[serde(skip)]
    pub calls: Vec<BreachRow>,
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct RuleRecord {
    /// Those with no excuse, as are the next two.
    pub breaches: usize,
    pub conversations: usize,
    pub last_broken_at: Option<i64>,
    pub excused: usize,
    pub raised: Option<Raised>,
}

/// The calls that got through before a guard got its level, and since.
#[derive(Clone, Debug, Serialize)]
pub struct Raised {
    pub at: i64,
    pub before: usize,
    pub since: usize,
    pub stopped_since: usize,
    /// Fewer got through than the earlier rate would have let, and that is at least one.
    pub fell: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "advice", rename_all = "snake_case")]
pub enum Advice {
    /// It keeps being broken, and none of its breaches was dismissed.
    Raise {
        to: Level,
    },
    MostlyDismissed {
        pattern: Box<Pattern>,
        dismissed: usize,
        of: usize,
    },
    /// Its patterns or its reach are not those that the guard enforces.
    Changed {
        accepted: Vec<Pattern>,
    },
    LaterDiffers {
        item_id: ItemId,
        body: String,
    },
}

/// Each rule that has a pattern or a level and binds `project`, the most broken first.
pub fn standings(ledger: &Ledger, project: Option<&str>) -> Result<Vec<Standing>> {
    let (index, levels) = (ledger.index(), Levels::load()?);
    let mut rules = patterns::all(index)?;
    let listed: HashSet<ItemId> = rules.iter().flat_map(CheckedRule::ids).cloned().collect();
    let guarded = levels.0.iter().flat_map(|one| &one.items).filter(|id| !listed.contains(id));
    rules.extend(patterns::of_items(index, &Vec::from_iter(guarded))?);
    rules.retain(|rule| project.is_none() || rule.binds(project));
    let standings =
        index.consistently(|| rules.iter().map(|rule| of(ledger, &levels, rule)).collect());
    let mut standings: Vec<Standing> = standings?;
    standings.sort_by_key(|one| std::cmp::Reverse((one.record.breaches, one.said_at)));
    Ok(standings)
}

/// None unless `id` is a rule with a pattern or a level.
pub fn standing(ledger: &Ledger, id: &ItemId) -> Result<Option<Standing>> {
    let levels = Levels::load().unwrap_or_default();
    let is_checked =
        |rule: &CheckedRule| !rule.patterns().is_empty() || levels.accepted(rule).is_some();
    let rule = patterns::of_items(ledger.index(), &[id])?.pop().filter(is_checked);
    rule.map(|rule| of(ledger, &levels, &rule)).transpose()
}

/// The record of each rule that was ever broken, under every one of its ids.
pub fn records(index: &Index) -> Result<HashMap<ItemId, RuleRecord>> {
    // A list of rules is still worth having without the levels, and `guard` names the fault.
    let (levels, mut records) = (Levels::load().unwrap_or_default(), HashMap::new());
    for rule in patterns::of_items(index, &Vec::from_iter(&breaches::items(index)?))? {
        let calls = breaches::of_items(index, &rule.ids())?;
        let record = record(&calls, &rule, &levels);
        let ids = rule.ids().into_iter().filter(|_| !calls.is_empty());
        records.extend(ids.map(|id| (id.clone(), record.clone())));
    }
    Ok(records)
}

/// The rules about which there is advice.
pub fn advice(ledger: &Ledger) -> Result<Vec<Standing>> {
    Ok(standings(ledger, None)?.into_iter().filter(|one| !one.advice.is_empty()).collect())
}

/// The rules that were broken, each with its calls between the filter's dates. `given` may name one
/// rule, or one breach.
pub fn breaches(ledger: &Ledger, given: Option<&str>, filter: &Filter) -> Result<Vec<Standing>> {
    let (index, mut only) = (ledger.index(), None);
    let mut standings = match given {
        None => standings(ledger, filter.project.as_deref())?,
        Some(given) => {
            let rule =
                amend::rule(index, given).or_else(|error| match amend::breach(index, given) {
                    Err(Error::UnknownId { .. }) if !given.starts_with("br-") => Err(error),
                    breach => amend::rule(index, only.insert(breach?).item_id.as_str()),
                })?;
            vec![of(ledger, &Levels::load()?, &rule)?]
        }
    };
    let period = filter.since.unwrap_or(i64::MIN)..=filter.until.unwrap_or(i64::MAX);
    for standing in &mut standings {
        let is_wanted = |call: &BreachRow| only.as_ref().is_none_or(|only| only.id == call.id);
        standing.calls.retain(|call| period.contains(&call.at) && is_wanted(call));
    }
    standings.retain(|standing| given.is_some() || !standing.calls.is_empty());
    Ok(standings)
}

pub(super) fn of(ledger: &Ledger, levels: &Levels, rule: &CheckedRule) -> Result<Standing> {
    let (main, accepted) = (rule.main(), levels.accepted(rule));
    let raised = accepted.filter(|accepted| accepted.level.stops());
    let calls = breaches::of_items(ledger.index(), &rule.ids())?;
    let mut standing = Standing {
        item_id: main.id.clone(),
        body: main.body.clone(),
        words: main.words.clone(),
        said_at: main.began,
        written_in: main.written_in.clone(),
        scope: rule.scope(),
        project: rule.project().map(str::to_owned),
        is_live: rule.is_live(),
        level: levels.level(rule),
        broken_by: rule.patterns(),
        record: record(&calls, rule, levels),
        advice: Vec::new(),
        calls,
    };
    if standing.is_live && standing.level != Level::Off {
        standing.advice = standing.mostly_dismissed().chain(standing.raise()).collect();
        if let Some(accepted) = raised {
            standing.advice.extend(out_of_date(ledger, rule, accepted)?);
        }
    }
    Ok(standing)
}

fn record(calls: &[BreachRow], rule: &CheckedRule, levels: &Levels) -> RuleRecord {
    let broke: Vec<_> = calls.iter().filter(|call| !call.excused).collect();
    let raised = levels.accepted(rule).filter(|accepted| accepted.level.stops()).map(|accepted| {
        let (began, at) = (rule.sayings[0].began, accepted.since);
        let count = |is_since, is_stopped| {
            let kind = |call: &BreachRow| (call.at >= at, call.outcome == CallOutcome::Stopped);
            broke.iter().filter(|call| kind(call) == (is_since, is_stopped)).count()
        };
        let (before, since) = (count(false, false), count(true, false));
        let rate = before as f64 / (at - began).max(86_400) as f64;
        let expected = rate * (clock::now().as_second() - at) as f64;
        let fell = expected >= 1.0 && (since as f64) < expected;
        Raised { at, before, since, stopped_since: count(true, true), fell }
    });
    RuleRecord {
        breaches: broke.len(),
        conversations: HashSet::<&str>::from_iter(broke.iter().map(|call| &*call.session)).len(),
        last_broken_at: broke.first().map(|call| call.at),
        excused: calls.len() - broke.len(),
        raised,
    }
}

impl Standing {
    fn mostly_dismissed(&self) -> impl Iterator<Item = Advice> {
        self.broken_by.iter().filter_map(|pattern| {
            let key = pattern.key();
            let calls = || self.calls.iter().filter(|call| call.pattern == key);
            let (dismissed, of) = (calls().filter(|call| call.dismissed).count(), calls().count());
            let pattern = Box::new(pattern.clone());
            (dismissed >= 2 && dismissed * 2 > of).then_some(Advice::MostlyDismissed {
                pattern,
                dismissed,
                of,
            })
        })
    }

    /// A rule to which the person makes exceptions is not one to deny.
    fn raise(&self) -> Option<Advice> {
        let record = &self.record;
        let (got_through, to) = match (self.level, &record.raised) {
            (Level::Watch, _) => (record.breaches, Level::Remind),
            (Level::Remind, Some(raised)) if record.excused == 0 => (raised.since, Level::Deny),
            (Level::Remind, Some(raised)) => (raised.since, Level::Ask),
            _ => return None,
        };
        let is_clean = self.calls.iter().all(|call| !call.dismissed);
        (is_clean && got_through >= OFTEN && record.conversations > 1)
            .then_some(Advice::Raise { to })
    }
}

fn out_of_date(ledger: &Ledger, rule: &CheckedRule, accepted: &Accepted) -> Result<Vec<Advice>> {
    let keys = |patterns: &[Pattern]| HashSet::<_>::from_iter(patterns.iter().map(Pattern::key));
    let is_changed = keys(&accepted.patterns) != keys(&rule.patterns())
        || accepted.reach != Reach::of(ledger, rule)?;
    let changed = is_changed.then(|| Advice::Changed { accepted: accepted.patterns.clone() });
    let later = rules::later(ledger.index(), &rule.main().id, rule.project())?;
    let later = later.map(|later| Advice::LaterDiffers { item_id: later.id, body: later.body });
    Ok(changed.into_iter().chain(later).collect())
}
