//! The keys and topics already in use, shown to the model so that one subject keeps one name.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use super::quote::words;
use crate::tokens::estimate_tokens;

/// For each of the two lists. A year's ledger has more names than are worth paying for in each call.
const LIST_TOKENS: u64 = 600;
const LONGEST_NAME: usize = 80;

#[derive(Default)]
pub struct Vocabulary {
    keys: HashMap<String, Name>,
    topics: HashMap<String, Name>,
    learnt: usize,
}

#[derive(Default)]
struct Name {
    /// A key is shown with its latest value, which makes its meaning plain.
    shown: String,
    words: Vec<String>,
    projects: HashSet<String>,
    last_use: usize,
}

impl Vocabulary {
    /// Call this for items from the oldest to the newest.
    pub fn learn(&mut self, project: &str, resolved_to: Option<&str>, topic: Option<&str>) {
        self.learnt += 1;
        for (names, shown) in [(&mut self.keys, resolved_to), (&mut self.topics, topic)] {
            let Some(shown) = shown.filter(|shown| shown.len() <= LONGEST_NAME) else {
                continue;
            };
            let stem = shown.split('=').next().unwrap_or(shown).trim();
            let name = names.entry(stem.to_lowercase()).or_default();
            name.shown = shown.to_owned();
            name.words = words(stem).map(|(_, word)| word.to_lowercase()).collect();
            name.projects.insert(project.to_owned());
            name.last_use = self.learnt;
        }
    }

    /// A paragraph for the end of the instructions; empty while there is nothing to show.
    /// `prompts` gives each one's project and words.
    pub fn paragraph<'a>(&self, prompts: impl Iterator<Item = (&'a str, &'a str)>) -> String {
        let (mut projects, mut said) = (HashSet::new(), HashSet::new());
        for (project, text) in prompts {
            projects.insert(project.to_owned());
            said.extend(words(text).map(|(_, word)| word.to_lowercase()));
        }
        [("Keys", &self.keys), ("Topics", &self.topics)]
            .into_iter()
            .filter(|(_, names)| !names.is_empty())
            .map(|(title, names)| {
                let chosen = serde_json::json!(likeliest(names, &projects, &said));
                format!("\n{title} in use: {chosen}\n")
            })
            .collect()
    }
}

/// Names whose words were just said come first, then the same project's, then the most recent.
fn likeliest<'a>(
    names: &'a HashMap<String, Name>,
    projects: &HashSet<String>,
    said: &HashSet<String>,
) -> Vec<&'a str> {
    let mut ranked: Vec<&Name> = names.values().collect();
    ranked.sort_by_cached_key(|name| {
        let heard = name.words.iter().filter(|word| said.contains(*word)).count();
        let halves_heard = 2 * heard / name.words.len().max(1);
        let nearby = !name.projects.is_disjoint(projects);
        Reverse((halves_heard + usize::from(nearby), name.last_use))
    });
    let mut tokens = 0;
    (ranked.into_iter().map(|name| name.shown.as_str()))
        .take_while(|shown| {
            tokens += estimate_tokens(shown) + 1;
            tokens <= LIST_TOKENS
        })
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_old_key_is_shown_among_thousands_when_its_subject_comes_up() {
        let mut vocabulary = Vocabulary::default();
        vocabulary.learn("shop", Some("indent_style=tabs"), None);
        vocabulary.learn("shop", Some("indent_style=spaces"), None);
        for n in 0..3000 {
            vocabulary.learn("shop", Some(&format!("subject{n}=yes")), None);
        }
        let shown = |text| vocabulary.paragraph([("shop", text)].into_iter());
        assert!(shown("Indent with two").starts_with("\nKeys in use: [\"indent_style=spaces\","));
        assert!(!shown("Deploy on Fridays").contains("indent_style"));
        assert!(estimate_tokens(&shown("")) < LIST_TOKENS + 50);
    }
}
