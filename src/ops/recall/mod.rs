//! What an agent is told: a briefing when a conversation starts, and reminders as it goes on.

mod layout;
mod matching;
mod rules;

use std::collections::BTreeSet;

use serde::Serialize;

use self::layout::{Fitted, Part, Section};
use self::rules::Rule;
pub use self::rules::Rules;
use crate::clock;
use crate::error::Result;
use crate::index::Index;
use crate::ledger::Ledger;
use crate::ops::skills;
use crate::record::text::excerpt;
use crate::record::{ItemId, Weight};

/// In bytes. Claude Code cuts a hook's output at 10,000 characters and Codex at 2,500 tokens, and a
/// late briefing shares that with reminders.
pub const BUDGET: usize = 7000;
const REMINDER_BUDGET: usize = 2000;
const MOST_REMINDERS: usize = 5;
const RECENT_SECONDS: i64 = 14 * 86_400;

#[derive(Debug, Default, Serialize)]
pub struct Recall {
    pub project: Option<String>,
    pub text: String,
    /// The items in `text`, in order.
    pub items: Vec<ItemId>,
    /// Items and skills that did not fit.
    pub left_out: usize,
}

pub fn briefing(ledger: &Ledger, project: Option<&str>, budget: usize) -> Result<Recall> {
    let index = ledger.index();
    index.consistently(|| {
        let rules = Rules::of(index, project)?;
        let mut draft = Draft::new(budget);
        draft.add_rules(&rules, &rules.all.iter().collect::<Vec<_>>())?;
        for (part, kinds) in
            [(Part::Questions, &["question"][..]), (Part::Work, &["directive", "correction"][..])]
        {
            let items = recently_open(index, project, kinds, budget)?;
            let total = items.first().map_or(0, |item| item.3);
            let line = |(id, body, at, _): Open| {
                Ok((format!("{id} ({}): {}", clock::date(at), excerpt(&body, 240)), Some(id)))
            };
            draft.add(part, total, items.into_iter().map(line))?;
        }
        draft.add_skills(ledger)?;
        Ok(draft.finish(project))
    })
}

/// The few rules that `prompt` points at, of those that the conversation has not been `told`.
pub fn reminders(
    index: &Index,
    project: Option<&str>,
    prompt: &str,
    told: &BTreeSet<ItemId>,
) -> Result<Recall> {
    index.consistently(|| {
        let rules = Rules::of(index, project)?;
        let mut found = matching::matching(&rules.all, prompt);
        found.retain(|rule| !told.contains(&rule.id));
        found.truncate(MOST_REMINDERS);
        let in_order = rules.all.iter().filter(|rule| found.iter().any(|one| one.id == rule.id));
        let mut draft = Draft::new(REMINDER_BUDGET);
        draft.add_rules(&rules, &in_order.collect::<Vec<_>>())?;
        Ok(draft.finish(project))
    })
}

/// `message` as heeded's own words.
pub fn notice(message: &str) -> String {
    format!("{}{message}\n{}", layout::OPEN, layout::CLOSE)
}

/// An item's id, body and time, and how many such items there are.
type Open = (ItemId, String, i64, usize);

fn recently_open(
    index: &Index,
    project: Option<&str>,
    kinds: &[&str],
    limit: usize,
) -> Result<Vec<Open>> {
    const SQL: &str = "SELECT i.id, i.body, p.at, count(*) OVER ()
        FROM prompts p CROSS JOIN items i ON i.prompt_id = p.id
        WHERE p.project = ?1 AND p.at >= ?2 AND i.status = 'open' AND i.weight != 'retracted'
          AND i.kind IN (SELECT value FROM json_each(?3))
          AND NOT EXISTS (SELECT 1 FROM superseded s WHERE s.item_id = i.id)
        ORDER BY p.at DESC, p.turn DESC, p.id, i.position LIMIT ?4";
    let since = clock::now().as_second() - RECENT_SECONDS;
    index.rows(SQL, (project, since, kinds, limit / 32 + 1))
}

/// Gathers lines until they pass the budget, so that no more are looked up than could be shown.
struct Draft {
    budget: usize,
    used: usize,
    sections: Vec<Section>,
    items: Vec<Option<ItemId>>,
}

impl Draft {
    fn new(budget: usize) -> Self {
        Self { budget, used: 0, sections: Vec::new(), items: Vec::new() }
    }

    fn has_room(&self) -> bool {
        self.used <= self.budget
    }

    fn add_rules(&mut self, rules: &Rules, chosen: &[&Rule]) -> Result<()> {
        for (part, weight) in [(Part::Rules, Weight::Hard), (Part::Preferences, Weight::Preference)]
        {
            let chosen = chosen.iter().filter(|rule| rule.weight == weight);
            let line = |rule: &&Rule| Ok((rules.line(rule)?, Some(rule.id.clone())));
            self.add(part, chosen.clone().count(), chosen.map(line))?;
        }
        Ok(())
    }

    fn add_skills(&mut self, ledger: &Ledger) -> Result<()> {
        if !self.has_room() {
            let sql = "SELECT count(*) FROM skills WHERE NOT quarantined";
            return self.add(Part::Skills, ledger.index().count(sql, ())?, std::iter::empty());
        }
        let stub = skills::stub(ledger, skills::STUB_TOKENS)?;
        let lines = stub.text.lines().filter_map(|line| line.strip_prefix("- "));
        let total = stub.skills.len() + stub.omitted;
        self.add(Part::Skills, total, lines.map(|line| Ok((line.to_owned(), None))))
    }

    fn add(
        &mut self,
        part: Part,
        total: usize,
        mut lines: impl Iterator<Item = Result<(String, Option<ItemId>)>>,
    ) -> Result<()> {
        let mut section = Section { part, lines: Vec::new(), total };
        while self.has_room()
            && let Some((line, item)) = lines.next().transpose()?
        {
            self.used += line.len();
            section.lines.push(line);
            self.items.push(item);
        }
        self.sections.push(section);
        Ok(())
    }

    fn finish(self, project: Option<&str>) -> Recall {
        let Fitted { text, shown } = layout::fit(&self.sections, self.budget);
        let shown = shown.iter().sum();
        Recall {
            project: project.map(String::from),
            text,
            items: self.items.into_iter().take(shown).flatten().collect(),
            left_out: self.sections.iter().map(|section| section.total).sum::<usize>() - shown,
        }
    }
}
