//! What setup says of a history, and what it asks.

use super::guard;
use crate::agents::Agent;
use crate::clock::date;
use crate::model;
use crate::ops::setup::{DailyCap, Findings, FirstLook, Sentence, Setup};
use crate::record::ItemId;
use crate::record::text::{count, excerpt, number};

pub struct Section<'a> {
    pub title: &'static str,
    pub entries: Vec<Entry<'a>>,
}

pub struct Entry<'a> {
    pub id: Option<&'a ItemId>,
    pub text: String,
    pub details: Vec<String>,
}

fn quoted(words: &str) -> String {
    format!("“{}”", excerpt(words, 160))
}

pub fn titles(agents: &[Agent]) -> String {
    let titles = Vec::from_iter(agents.iter().map(|agent| agent.title()));
    match titles.split_last() {
        Some((last, others @ [_, ..])) => format!("{} and {last}", others.join(", ")),
        _ => titles.concat(),
    }
}

impl FirstLook {
    pub fn summary(&self) -> Option<String> {
        let extent = &self.extent;
        let (first, last) = extent.first_at.zip(extent.last_at)?;
        Some(format!(
            "You typed {} in {} and {}, from {} to {}.",
            count(extent.prompts, "prompt"),
            count(extent.conversations, "conversation"),
            count(extent.projects, "project"),
            date(first),
            date(last)
        ))
    }

    pub fn sections(&self) -> [Section<'_>; 2] {
        let entry = |it: &Sentence| Entry {
            id: None,
            text: quoted(&it.words),
            details: vec![match it.conversations {
                1 => date(it.last_at),
                n => format!("said in {n} conversations, last on {}", date(it.last_at)),
            }],
        };
        let section =
            |title, all: &[Sentence]| Section { title, entries: all.iter().map(entry).collect() };
        [
            section("You typed these more than once", &self.retyped),
            section("These are worded like rules", &self.rule_like),
        ]
    }
}

impl Findings {
    pub fn sections(&self) -> [Section<'_>; 3] {
        let lists = [
            ("Your agents broke these rules", &self.broken, false),
            ("You keep asking for these, and never made them rules", &self.habits, true),
            ("These rules still bind", &self.rules, false),
        ];
        lists.map(|(title, findings, is_habit)| {
            let entries = findings.iter().map(|it| {
                let on = date(it.said_at);
                let said = match it.times {
                    n if is_habit => format!("said in {n} conversations, last on {on}"),
                    ..=1 => format!("said on {on}"),
                    n => format!("said {n} times"),
                };
                let broken = it
                    .record
                    .as_ref()
                    .map(|record| format!("; since then {}", guard::record(record)));
                let details = vec![quoted(&it.words), said + &broken.unwrap_or_default()];
                Entry { id: Some(&it.item_id), text: excerpt(&it.body, 160), details }
            });
            Section { title, entries: entries.collect() }
        })
    }

    pub fn summary(&self) -> Option<String> {
        let counts = &self.counts;
        (counts.rules + counts.habits + counts.todo + counts.open_questions > 0).then(|| {
            format!(
                "In all: {}, {}, {}, {} to do and {}.",
                count(counts.rules - counts.decisions, "rule"),
                count(counts.decisions, "decision"),
                count(counts.habits, "habit"),
                number(counts.todo),
                count(counts.open_questions, "open question")
            )
        })
    }
}

impl DailyCap {
    pub fn amount(self) -> String {
        match self {
            Self::Usd(usd) if usd > 0.0 && usd < 0.01 => format!("${usd}"),
            Self::Usd(usd) => format!("${usd:.2}"),
            Self::Tokens(tokens) => count(tokens, "token"),
        }
    }
}

impl Setup {
    /// The commands that are worth typing now, each with what it does.
    pub fn next(&self) -> Vec<(&'static str, String)> {
        let (found, counts) = (&self.findings, &self.findings.counts);
        let is_hooked = self.hooks.iter().any(|hooks| hooks.installed);
        let is_empty = counts.prompts == 0;
        let waiting = count(counts.unjudged, "prompt");
        let once = match self.no_model {
            None => "",
            Some(model::Error::NoPrice(_)) => ", given --model-price or no cap in dollars",
            Some(_) => ", once there is a model",
        };
        let steps = [
            (is_empty, "import PATH", "reads transcripts from another place".to_owned()),
            (is_empty, "demo", "shows what a ledger answers, on a sample".to_owned()),
            (counts.rules > 0, "rules", "lists all that binds".to_owned()),
            (
                !found.broken.is_empty(),
                "guard ID remind",
                "stops the next call that breaks a rule".to_owned(),
            ),
            (counts.habits > 0, "remember --from-item ID", "makes a habit a rule".to_owned()),
            (self.has_pairs_to_triage, "triage", "settles the rules that differ".to_owned()),
            (counts.open_conflicts > 0, "conflicts", "lists the rules that conflict".to_owned()),
            (counts.rules == 0, "remember TEXT", "states a rule, with no model".to_owned()),
            (
                counts.rules == 0 && !is_empty,
                "search WORDS",
                "finds anything that you said".to_owned(),
            ),
            (
                counts.unjudged > 0,
                "setup",
                format!("goes on with the {waiting} left to judge{once}"),
            ),
            (!is_hooked, "install AGENT", "has an agent briefed on your rules".to_owned()),
            (
                counts.rules > 0 && !self.judges_in_background,
                "update",
                "judges what you say from now on".to_owned(),
            ),
            (
                self.judges_in_background,
                "digest",
                "says what is new; a conversation's start tells you when to look".to_owned(),
            ),
        ];
        steps.into_iter().filter(|step| step.0).map(|(_, command, does)| (command, does)).collect()
    }
}
