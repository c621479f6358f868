//! Finds the rules that a prompt's words point at.
//!
//! The full-text index covers every item of every project, so a query of it slows down as the ledger
//! grows, and knows nothing of which words are rare among these rules.

use std::collections::HashMap;

use crate::format::terms::{terms, terms_of};
use crate::index::query::rules::LiveRule;

/// A rule matches when the words that it shares with the prompt would be expected, by chance, in no
/// more than this many rules. One rare word is enough, and so are several ordinary ones.
const TELLING: f64 = 8.0;

const COMMON: &str = "a about after again all also always an and any are as at be because been before \
    but by can could did do does don each every for from get go had has have how i if in instead into \
    is it its just let like ll make me more must my need never no not now of ok okay on once one only or \
    our out over please s same should so some t than thanks that the their them then there these they \
    this those to too up us use ve want was we were what when where which while who why will with without \
    would yes you your";

/// The rules that match, best first. Among equals, hard rules lead and then the order is kept.
pub fn matching<'a>(rules: &'a [LiveRule], prompt: &str) -> Vec<&'a LiveRule> {
    let mut numbers = HashMap::new();
    for term in terms(prompt) {
        let next = numbers.len();
        numbers.entry(term).or_insert(next);
    }
    let mut frequency = vec![0.0; numbers.len()];
    terms(COMMON).iter().for_each(|term| _ = numbers.remove(term));

    // A stem begins as its word does.
    let beginning = |word: &str| word.bytes().take(2).fold(0, |n, byte| n << 8 | usize::from(byte));
    let mut begins = vec![false; 1 << 16];
    numbers.keys().for_each(|term| begins[beginning(term)] = true);

    let mut candidates = Vec::new();
    for rule in rules {
        let mut shared: Vec<usize> = Vec::new();
        for text in [&rule.body].into_iter().chain(&rule.resolved_to).chain(&rule.topic) {
            let terms = terms_of(text, |word| begins[beginning(word)]);
            shared.extend(terms.iter().filter_map(|term| numbers.get(term)));
        }
        shared.sort_unstable();
        shared.dedup();
        shared.iter().for_each(|&term| frequency[term] += 1.0);
        candidates.extend((!shared.is_empty()).then_some((rule, shared)));
    }

    let total = rules.len() as f64;
    let expected =
        |shared: &[usize]| shared.iter().fold(total, |n, &term| n * frequency[term] / total);
    let mut found: Vec<_> = (candidates.into_iter())
        .map(|(rule, shared)| (expected(&shared), rule))
        .filter(|&(expected, _)| expected <= TELLING + 1e-9)
        .collect();
    found.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.weight.cmp(&b.1.weight)));
    found.into_iter().map(|(_, rule)| rule).collect()
}
