//! The keys and topics already in use, shown to the model so that one subject keeps one name.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use super::cut;
use super::quote::words;
use crate::index::query::judging::{Name, PromptRow};
use crate::record::Class;
use crate::record::text::excerpt;

/// Each list's title and tokens. A year's ledger has more names than are worth paying for in each call.
const LISTS: [(&str, u64); 4] = [("Rules", 350), ("Habits", 450), ("Keys", 300), ("Topics", 150)];
const LONGEST_NAME: usize = 80;
const LONGEST_GLOSS: usize = 60;

#[derive(Default)]
pub(super) struct Vocabulary {
    lists: [HashMap<String, Known>; 4],
    learnt: usize,
}

#[derive(Default)]
struct Known {
    /// With a key's latest value or a topic's first wording, which makes its meaning plain.
    shown: String,
    words: Vec<String>,
    projects: HashSet<Option<String>>,
    times: usize,
    last_use: usize,
}

impl Vocabulary {
    /// Call this for items from the oldest to the newest.
    pub fn learn(&mut self, name: &Name) {
        self.learnt += 1;
        let [rules, habits, keys, topics] = &mut self.lists;
        let (list, is_glossed) = match name.class {
            Some(Class::Rule) => (rules, true),
            Some(Class::Habit) => (habits, true),
            _ => (topics, false),
        };
        for (list, text, is_glossed) in
            [(keys, &name.resolved_to, false), (list, &name.topic, is_glossed)]
        {
            let Some(text) = text.as_ref().filter(|text| text.len() <= LONGEST_NAME) else {
                continue;
            };
            let stem = text.split('=').next().unwrap_or(text).trim();
            let known = list.entry(stem.to_lowercase()).or_default();
            if !is_glossed {
                known.shown = text.clone();
            } else if known.shown.is_empty() {
                known.shown = format!("{text}: {}", excerpt(&name.body, LONGEST_GLOSS));
            }
            known.words = words(stem).map(|(_, word)| word.to_lowercase()).collect();
            known.projects.insert(name.project.clone());
            known.times += name.times;
            known.last_use = self.learnt;
        }
    }

    /// A paragraph for the end of the instructions; empty while there is nothing to show.
    pub fn paragraph(&self, prompts: &[&PromptRow]) -> String {
        let projects = prompts.iter().map(|prompt| prompt.project.clone()).collect();
        let said = prompts.iter().flat_map(|prompt| words(&prompt.text_raw));
        self.for_words(&projects, &said.map(|(_, word)| word.to_lowercase()).collect())
    }

    /// Names that were just said, are the same project's or keep coming back go first, then the latest.
    fn for_words(&self, projects: &HashSet<Option<String>>, said: &HashSet<String>) -> String {
        let lists = LISTS.iter().zip(&self.lists).filter(|(_, names)| !names.is_empty());
        let list = |(&(title, tokens), names): (&(&str, u64), &HashMap<String, Known>)| {
            let mut ranked: Vec<&Known> = names.values().collect();
            ranked.sort_by_cached_key(|name| {
                let heard = name.words.iter().filter(|word| said.contains(*word)).count();
                let halves_heard = 2 * heard / name.words.len().max(1);
                let nearby = 2 * usize::from(!name.projects.is_disjoint(projects));
                Reverse((halves_heard + nearby + usize::from(name.times > 1), name.last_use))
            });
            let chosen = cut::within(ranked.into_iter().map(|name| &name.shown), tokens, |it| it);
            format!("\n{title} in use: {}\n", serde_json::json!(chosen))
        };
        lists.map(list).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tokens::estimate_tokens;

    #[test]
    fn an_old_key_is_shown_among_thousands_when_its_subject_comes_up() {
        let mut vocabulary = Vocabulary::default();
        let others = (0..3000).map(|n| format!("subject{n}=yes"));
        for key in
            ["indent_style=tabs", "indent_style=spaces"].map(String::from).into_iter().chain(others)
        {
            vocabulary.learn(&Name { resolved_to: Some(key), ..Name::default() });
        }
        let shown = |word: &str| vocabulary.for_words(&[None].into(), &[word.to_owned()].into());
        assert!(shown("indent").starts_with("\nKeys in use: [\"indent_style=spaces\","));
        assert!(!shown("deploy").contains("indent_style"));
        assert!(estimate_tokens(&shown("")) < 350);
    }
}
