//! What can be said of a history at once, with no model.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use serde::Serialize;

use crate::error::Result;
use crate::index::Index;
use crate::index::query::setup::{self as query, Extent, Typed};
use crate::ops::corpus::{self, repeats};
use crate::record::text::one_line;

const MOST_PROMPTS: usize = 20_000;
const SHOWN: usize = 4;

#[derive(Debug, Default, Serialize)]
pub struct FirstLook {
    #[serde(flatten)]
    pub extent: Extent,
    /// Sentences that were typed in several conversations, the commonest first.
    pub retyped: Vec<Sentence>,
    /// Sentences that are worded like a rule, newest first. Only a judge can say if they are one.
    pub rule_like: Vec<Sentence>,
}

#[derive(Debug, Serialize)]
pub struct Sentence {
    pub words: String,
    pub conversations: usize,
    pub last_at: i64,
}

/// Once a judge has found rules, guesses from wording add nothing and are left out.
pub fn take(index: &Index) -> Result<FirstLook> {
    let mut look = FirstLook { extent: query::extent(index)?, ..FirstLook::default() };
    if corpus::counts(index)?.rules > 0 {
        return Ok(look);
    }
    let mut said: HashMap<String, (Sentence, HashSet<String>)> = HashMap::new();
    query::each_short(index, MOST_PROMPTS, |Typed { text_raw, session, at }| {
        for words in sentences(&text_raw).filter(|words| !repeats::is_bare_go_ahead(words)) {
            let key = words.trim_end_matches(['.', '!']).to_lowercase();
            let new = || (Sentence { words, conversations: 0, last_at: at }, HashSet::new());
            let (sentence, sessions) = said.entry(key).or_insert_with(new);
            sentence.conversations += usize::from(sessions.insert(session.clone()));
        }
    })?;
    let mut all = Vec::from_iter(said.into_values().map(|(sentence, _)| sentence));
    all.sort_by_cached_key(|it| (Reverse((it.conversations, it.last_at)), it.words.clone()));
    for sentence in all {
        if sentence.conversations > 1 && look.retyped.len() < SHOWN {
            look.retyped.push(sentence);
        } else if look.rule_like.len() < SHOWN && repeats::is_worded_as_rule(&sentence.words) {
            look.rule_like.push(sentence);
        }
    }
    Ok(look)
}

/// Those of four words or more that read as prose, and not as code or a log.
fn sentences(text: &str) -> impl Iterator<Item = String> {
    let is_prose = |sentence: &&str| {
        let letters = sentence.chars().filter(|c| c.is_alphabetic() || *c == ' ').count();
        sentence.starts_with(char::is_alphabetic)
            && !sentence.contains(':')
            && (4..=30).contains(&sentence.split_whitespace().count())
            && letters * 10 >= sentence.chars().count() * 9
    };
    text.lines().flat_map(|line| line.split_inclusive(". ")).filter(is_prose).map(one_line)
}
