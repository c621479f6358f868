//! How the rules in instruction files stand to what was said and done since.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::repeats::{Agreeing, Apart};
use crate::agents::Agent;
use crate::error::Result;
use crate::format::user_config;
use crate::index::Index;
use crate::index::query::habits::habits;
use crate::index::query::rules;
use crate::index::query::rules::written::{self, Against, WrittenRule};
use crate::index::query::views::Filter;
use crate::ledger::Ledger;
use crate::ops::guard::{self, RuleRecord};
use crate::record::{Class, ItemId, PromptId, RuleKey, Scope, Weight};
use crate::sources::instructions::{self, Document};
use crate::store::locate;

/// Once is a remark, or the exception that proves the rule.
const REPEATEDLY: usize = 2;

#[derive(Default, Serialize)]
pub struct Comparison {
    /// How many written rules there are.
    pub rules: usize,
    pub contradicted: Vec<Contradicted>,
    pub unwritten: Vec<Unwritten>,
    pub broken: Vec<Broken>,
}

#[derive(Serialize)]
pub struct Contradicted {
    #[serde(flatten)]
    pub rule: WrittenRule,
    /// What was said against it last. None if it was only retracted.
    pub by: Option<Against>,
    /// How many exceptions were made to it, if nothing else goes against it.
    pub exceptions: usize,
}

#[derive(Serialize)]
pub struct Unwritten {
    pub item_id: ItemId,
    pub body: String,
    pub class: Class,
    pub project: Option<String>,
    pub times: usize,
    /// The file that has the most of that project's rules, or of the global ones.
    pub file: Option<String>,
}

#[derive(Serialize)]
pub struct Broken {
    #[serde(flatten)]
    pub rule: WrittenRule,
    #[serde(flatten)]
    pub record: RuleRecord,
}

pub fn compare(ledger: &Ledger, project: Option<&str>) -> Result<Comparison> {
    let index = ledger.index();
    let mut written = written::rules(index, project)?;
    find_lines(ledger, &mut written)?;
    let (exceptions, records) = (written::exceptions(index)?, guard::records(index)?);
    let mut comparison = Comparison { rules: written.len(), ..Comparison::default() };
    for rule in &written {
        comparison.contradicted.extend(contradicted(index, rule, project, &exceptions)?);
        let record = records.get(&rule.item_id).filter(|record| record.breaches > 0).cloned();
        comparison.broken.extend(record.map(|record| Broken { rule: rule.clone(), record }));
    }
    comparison.broken.sort_by_key(|broken| std::cmp::Reverse(broken.record.breaches));
    comparison.unwritten = unwritten(index, project, &written)?;
    Ok(comparison)
}

fn contradicted(
    index: &Index,
    rule: &WrittenRule,
    project: Option<&str>,
    exceptions: &[Against],
) -> Result<Option<Contradicted>> {
    let later = rules::later(index, &rule.item_id, project)?;
    let later = later.map(|it| Against {
        item_id: it.id,
        body: it.body,
        at: it.at,
        topic: None,
        project: None,
    });
    let by = later.or(written::linked_against(index, &rule.item_id)?);
    if by.is_some() || rule.weight == Weight::Retracted {
        return Ok(Some(Contradicted { rule: rule.clone(), by, exceptions: 0 }));
    }
    let is_made =
        |it: &&Against| it.at > rule.at && rule.binds(&it.project) && rule.is_about(&it.topic);
    let made: Vec<_> = exceptions.iter().filter(is_made).collect();
    let (by, exceptions) = (made.first().copied().cloned(), made.len());
    Ok((exceptions >= REPEATEDLY).then(|| Contradicted { rule: rule.clone(), by, exceptions }))
}

/// Habits, and rules that were said again, whose key and topic no file has. The most said come first.
fn unwritten(
    index: &Index,
    project: Option<&str>,
    written: &[WrittenRule],
) -> Result<Vec<Unwritten>> {
    let filter = Filter { project: project.map(str::to_owned), ..Filter::default() };
    let (mut found, mut topics) = (Vec::<Unwritten>::new(), HashMap::new());
    let apart = Apart::new(index)?;
    for rule in rules::live_rules(index, &Filter { class: Some(Class::Rule), ..filter.clone() })? {
        let key = RuleKey::new(&rule.body, rule.resolved_to.as_deref());
        let project = rule.project.filter(|_| rule.scope == Scope::Project);
        let has_it = |it: &WrittenRule| {
            let own = RuleKey::new(&it.body, it.resolved_to.as_deref());
            own == key
                || own.key().is_some_and(|own| key.key() == Some(own))
                || it.is_about(&rule.topic)
        };
        if written.iter().any(|it| it.binds(&project) && has_it(it)) {
            continue;
        }
        let topic = rule.topic.map_or_else(|| key.to_string(), |topic| topic.to_lowercase());
        let (at, agreeing) =
            topics.entry((project.clone(), topic)).or_insert((found.len(), Agreeing::default()));
        if !agreeing.admits(&rule.sayings, key, &apart) {
            continue;
        }
        match found.get_mut(*at) {
            Some(newer) => newer.times += rule.times,
            None => {
                let (item_id, body, times) = (rule.id, rule.body, rule.times);
                found.push(Unwritten {
                    item_id,
                    body,
                    class: Class::Rule,
                    project,
                    times,
                    file: None,
                });
            }
        }
    }
    found.retain(|rule| rule.times >= REPEATEDLY);
    found.extend(habits(index, &filter)?.into_iter().map(|habit| {
        let (item_id, body, project) = (habit.item_id, habit.body, habit.project);
        Unwritten {
            item_id,
            body,
            class: Class::Habit,
            project,
            times: habit.conversations,
            file: None,
        }
    }));
    for rule in &mut found {
        let own: Vec<_> = written.iter().filter(|it| it.project == rule.project).collect();
        let largest = own.chunk_by(|a, b| a.file == b.file).max_by_key(|file| file.len());
        rule.file = largest.map(|file| file[0].file.clone());
    }
    found.sort_by_key(|rule| std::cmp::Reverse(rule.times));
    Ok(found)
}

impl WrittenRule {
    fn binds(&self, project: &Option<String>) -> bool {
        self.scope == Scope::Global || self.project == *project
    }

    fn is_about(&self, topic: &Option<String>) -> bool {
        self.topic
            .as_ref()
            .zip(topic.as_ref())
            .is_some_and(|(own, other)| own.eq_ignore_ascii_case(other))
    }
}

/// Moving a statement records nothing, so its line is taken from the file where this machine has it.
fn find_lines(ledger: &Ledger, rules: &mut [WrittenRule]) -> Result<()> {
    let here = instructions::top_of(&std::env::current_dir().unwrap_or_default());
    let this_project = ledger.index().project_of(&locate(&here.to_string_lossy()))?;
    for rules in rules.chunk_by_mut(|a, b| (&a.project, &a.file) == (&b.project, &b.file)) {
        let WrittenRule { top, file, project, .. } = &rules[0];
        let top = match top {
            Some(_) if *project == this_project => here.clone(),
            Some(top) => PathBuf::from(top),
            None => user_config::home()?,
        };
        let document =
            instructions::read(&top.join(file.trim_start_matches("~/"))).unwrap_or_default();
        let lines: HashMap<_, _> =
            statements(ledger, &top, &[document])?.into_iter().rev().collect();
        for rule in rules {
            rule.line = lines.get(&rule.prompt_id).copied().unwrap_or(rule.line);
        }
    }
    Ok(())
}

/// Each statement's line, under its id in the project of `folder` and under that in the user's own files.
fn statements(
    ledger: &Ledger,
    folder: &Path,
    documents: &[Document],
) -> Result<Vec<(PromptId, u32)>> {
    let place = locate(&instructions::top_of(folder).to_string_lossy());
    let speaker = ledger.speaker()?.unwrap_or_default();
    let all = documents.iter().flat_map(|document| &document.statements);
    let homes = [instructions::home_of(&place), &speaker];
    Ok(all.flat_map(|it| homes.map(|home| (instructions::id(home, it), it.line))).collect())
}

/// The items of the statements in `documents`, which are of the project of `folder` or the user's own.
pub fn items_in(ledger: &Ledger, folder: &Path, documents: &[Document]) -> Result<HashSet<ItemId>> {
    let ids = Vec::from_iter(statements(ledger, folder, documents)?.into_iter().map(|(id, _)| id));
    written::items_of(ledger.index(), &ids)
}

/// The items that `agent` has read by itself, in a conversation that starts in `cwd`.
pub fn loaded(ledger: &Ledger, agent: Agent, cwd: &Path) -> Result<HashSet<ItemId>> {
    match cwd.is_absolute() && written::is_any(ledger.index())? {
        true => items_in(ledger, cwd, &instructions::loaded_by(agent, cwd)),
        false => Ok(HashSet::new()),
    }
}
