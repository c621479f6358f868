//! What an agent is told: a briefing when a conversation starts, and reminders as it goes on.

mod draft;
mod matching;

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashSet};

use self::draft::Draft;
use crate::clock;
use crate::error::Result;
use crate::index::Index;
use crate::index::query::habits::{Habit, habits};
use crate::index::query::recall::{self as query, Open, OpenItem};
use crate::index::query::rules::leading;
use crate::index::query::rules::{self, Differing, LiveRule};
use crate::ledger::Ledger;
use crate::ops::corpus::Filter;
use crate::ops::skills;
use crate::record::text::excerpt;
use crate::record::{Class, ItemId, Weight};

/// In bytes. Claude Code cuts a hook's output at 10,000 characters and Codex at 2,500 tokens, and a
/// late briefing shares that with reminders.
pub const BUDGET: usize = 7000;
const REMINDER_BUDGET: usize = 2000;
const MOST_REMINDERS: usize = 5;
pub const LATELY_DAYS: i64 = 30;
const RECENT_SECONDS: i64 = 14 * 86_400;
/// In characters. One long rule must not crowd out the rest, and its id leads to the whole of it.
pub const LONGEST_BODY: usize = 600;
/// The bytes of an item's id and date.
const SHORTEST_LINE: usize = 32;

/// More than fits in the budget, but not much more: each rule costs further reads.
pub struct Briefing {
    pub project: Option<String>,
    pub budget: usize,
    pub warning: Option<String>,
    pub sections: Vec<Section>,
}

impl Briefing {
    fn empty(project: Option<&str>, budget: usize) -> Self {
        Self { project: project.map(String::from), budget, warning: None, sections: Vec::new() }
    }
}

pub struct Section {
    pub part: Part,
    /// The first of them.
    pub entries: Vec<Entry>,
    pub total: usize,
}

/// In the order in which they get the budget.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Part {
    Rules,
    Preferences,
    Habits,
    Decisions,
    Questions,
    Work,
    Skills,
}

impl Part {
    pub fn of(rule: &LiveRule) -> Self {
        Self::with(rule.class, rule.weight)
    }

    fn with(class: Class, weight: Weight) -> Self {
        match (class, weight) {
            (Class::Decision, _) => Self::Decisions,
            (_, Weight::Hard) => Self::Rules,
            _ => Self::Preferences,
        }
    }
}

pub enum Entry {
    Rule(Box<Recalled>),
    Habit(Habit),
    Open(OpenItem),
    Skill(String),
}

pub struct Recalled {
    pub rule: LiveRule,
    /// The quote, else the start of the prompt, where the person said more than the body does.
    pub words: Option<String>,
    /// How often in the last [`LATELY_DAYS`].
    pub broken: usize,
    /// Where the ledger has several.
    pub speaker: Option<String>,
    pub later: Option<Differing>,
    pub earlier: Option<Differing>,
}

/// It leaves out each rule of which a saying is `known`: the client has read that in a file.
pub fn briefing(
    ledger: &Ledger,
    project: Option<&str>,
    budget: usize,
    known: &HashSet<ItemId>,
) -> Result<Briefing> {
    let index = ledger.index();
    index.consistently(|| {
        let mut draft = Draft::new(index, project, budget)?;
        let known: HashSet<_> = leading::numbers(index, known)?.into_values().collect();
        let mut rules = leading::all(index, project)?;
        rules.retain(|lead| !known.contains(&lead.rule));
        let rules = draft.ranked(&rules)?;
        draft.add_ranked(Part::Rules, &rules)?;
        draft.add_ranked(Part::Preferences, &rules)?;
        let habits = habits(index, &only(project))?;
        draft.add(Part::Habits, habits.len(), habits.into_iter().map(Entry::Habit));
        draft.add_ranked(Part::Decisions, &rules)?;
        let (since, limit) =
            (clock::now().as_second() - RECENT_SECONDS, budget / SHORTEST_LINE + 1);
        for (part, open) in [(Part::Questions, Open::Questions), (Part::Work, Open::Work)] {
            let items = query::recently_open(index, open, project, since, limit)?;
            let total = items.first().map_or(0, |item| item.total);
            draft.add(part, total, items.into_iter().map(Entry::Open));
        }
        let stub = skills::stub(ledger, project, skills::STUB_TOKENS)?;
        let lines = stub.text.lines().filter_map(|line| line.strip_prefix("- "));
        let lines = lines.map(|line| Entry::Skill(line.to_owned()));
        draft.add(Part::Skills, stub.skills.len() + stub.omitted, lines);
        Ok(Briefing { warning: warning(index)?, ..draft.briefing })
    })
}

/// The few rules that `prompt` points at, of those that the conversation has not been `told`.
pub fn reminders(
    index: &Index,
    project: Option<&str>,
    prompt: &str,
    told: &BTreeSet<ItemId>,
) -> Result<Briefing> {
    index.consistently(|| {
        let mut found = Vec::new();
        for equals in matching::matching(index, project, prompt)? {
            let mut rules = leading::load(index, &equals)?;
            rules.retain(|rule| !rule.sayings.iter().any(|id| told.contains(id)));
            rules.sort_by_key(|rule| rule.weight);
            found.extend(rules);
            if found.len() >= MOST_REMINDERS {
                break;
            }
        }
        found.truncate(MOST_REMINDERS);
        if found.is_empty() {
            return Ok(Briefing::empty(project, REMINDER_BUDGET));
        }
        found.sort_by_key(|rule| Reverse(rule.at));
        let mut draft = Draft::new(index, project, REMINDER_BUDGET)?;
        for part in [Part::Rules, Part::Preferences, Part::Decisions] {
            let rules = Vec::from_iter(found.iter().filter(|it| Part::of(it) == part).cloned());
            draft.add_rules(part, rules.len(), [Ok(rules)])?;
        }
        Ok(draft.briefing)
    })
}

/// The rules that bind in `project`, newest first. With no project, the global ones.
pub fn rules_of(index: &Index, project: Option<&str>) -> Result<Vec<LiveRule>> {
    rules::live_rules(index, &only(project))
}

fn only(project: Option<&str>) -> Filter {
    Filter { project: Some(project.unwrap_or_default().to_owned()), ..Filter::default() }
}

/// What goes with anything that reaches an agent while a committed file does not parse. The file
/// may hold a retraction, or the alias that names the project.
pub fn warning(index: &Index) -> Result<Option<String>> {
    Ok(index.broken_files()?.first().map(|(path, fault)| {
        format!(
            "These records may be out of date or incomplete: {}:{} in the ledger does not parse. \
             `heeded check` says more.",
            excerpt(path, 120),
            fault.line
        )
    }))
}
