//! What an agent is told: a briefing when a conversation starts, and reminders as it goes on.

mod matching;

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap, HashSet};

use crate::clock;
use crate::error::Result;
use crate::index::Index;
use crate::index::query::breaches::broken_since;
use crate::index::query::habits::{Habit, habits};
use crate::index::query::recall::{self as query, Open, OpenItem};
use crate::index::query::rules::{self, Differing, LiveRule};
use crate::ledger::Ledger;
use crate::ops::corpus::Filter;
use crate::ops::skills;
use crate::record::text::excerpt;
use crate::record::{Class, ItemId, PromptId, Weight};

/// In bytes. Claude Code cuts a hook's output at 10,000 characters and Codex at 2,500 tokens, and a
/// late briefing shares that with reminders.
pub const BUDGET: usize = 7000;
const REMINDER_BUDGET: usize = 2000;
const MOST_REMINDERS: usize = 5;
/// A project gathers hundreds, which would leave no room for open work or skills. Their bodies get
/// this part of the budget, and the others come as reminders.
const DECISIONS_SHARE: usize = 4;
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
        match (rule.class, rule.weight) {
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
    /// The quote, else the prompt.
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
        let mut rules = rules_of(index, project)?;
        rules.retain(|rule| !rule.sayings.iter().any(|id| known.contains(id)));
        draft.add_rules(Part::Rules, &rules)?;
        draft.add_rules(Part::Preferences, &rules)?;
        let habits = habits(index, &only(project))?;
        draft.add(Part::Habits, habits.len(), habits.into_iter().map(Entry::Habit));
        draft.add_rules(Part::Decisions, &rules)?;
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
        let mut rules = rules_of(index, project)?;
        let found = matching::matching(&rules, prompt).into_iter();
        let found = found.filter(|rule| !rule.sayings.iter().any(|id| told.contains(id)));
        let found: Vec<ItemId> = found.take(MOST_REMINDERS).map(|rule| rule.id.clone()).collect();
        rules.retain(|rule| found.contains(&rule.id));
        let mut draft = Draft::new(index, project, REMINDER_BUDGET)?;
        for part in [Part::Rules, Part::Preferences, Part::Decisions] {
            draft.add_rules(part, &rules)?;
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

struct Draft<'a> {
    index: &'a Index,
    briefing: Briefing,
    /// At least this many bytes.
    used: usize,
    /// One prompt can hold many rules.
    prompts: HashMap<PromptId, Option<String>>,
    broken: HashMap<ItemId, usize>,
}

impl<'a> Draft<'a> {
    fn new(index: &'a Index, project: Option<&str>, budget: usize) -> Result<Self> {
        let project = project.map(String::from);
        let briefing = Briefing { project, budget, warning: None, sections: Vec::new() };
        let broken = broken_since(index, clock::now().as_second() - LATELY_DAYS * 86_400)?;
        Ok(Self { index, briefing, used: 0, prompts: HashMap::new(), broken })
    }

    fn add(&mut self, part: Part, total: usize, entries: impl IntoIterator<Item = Entry>) {
        let entries = entries.into_iter().collect();
        self.briefing.sections.push(Section { part, entries, total });
    }

    fn add_rules(&mut self, part: Part, rules: &[LiveRule]) -> Result<()> {
        let mut chosen: Vec<_> = rules.iter().filter(|rule| Part::of(rule) == part).collect();
        chosen.sort_by_cached_key(|rule| Reverse(self.broken(rule)));
        let budget = self.briefing.budget;
        let until = if part == Part::Decisions {
            budget.min(self.used + budget / DECISIONS_SHARE)
        } else {
            budget
        };
        let mut entries = Vec::new();
        for rule in &chosen {
            if self.used <= until {
                self.used += SHORTEST_LINE + excerpt(&rule.body, LONGEST_BODY).len();
                entries.push(Entry::Rule(Box::new(self.recalled(rule)?)));
            }
        }
        self.add(part, chosen.len(), entries);
        Ok(())
    }

    fn broken(&self, rule: &LiveRule) -> usize {
        rule.sayings.iter().filter_map(|id| self.broken.get(id)).sum()
    }

    fn recalled(&mut self, rule: &LiveRule) -> Result<Recalled> {
        let (index, project) = (self.index, self.briefing.project.as_deref());
        if rule.quote.is_none() && !self.prompts.contains_key(&rule.prompt_id) {
            self.prompts.insert(rule.prompt_id.clone(), query::prompt_of(index, rule, project)?);
        }
        let has_key = rule.resolved_to.is_some();
        Ok(Recalled {
            words: rule.quote.clone().or_else(|| self.prompts[&rule.prompt_id].clone()),
            broken: self.broken(rule),
            speaker: if rule.speaker.is_some() && index.is_shared()? {
                rule.speaker.clone()
            } else {
                None
            },
            later: if has_key { rules::later(index, &rule.id, project)? } else { None },
            earlier: if has_key { rules::earlier(index, &rule.id, project)? } else { None },
            rule: rule.clone(),
        })
    }
}
