//! Finds the rules that a prompt's words point at.
//!
//! The full-text index covers every item of every project, so a query of it slows down as the ledger
//! grows, and knows nothing of which words are rare among these rules.

use std::collections::HashMap;

use super::rules::Rule;
use crate::index::search::is_unspaced;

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
pub fn matching<'a>(rules: &'a [Rule], prompt: &str) -> Vec<&'a Rule> {
    let mut numbers = HashMap::new();
    each_term(prompt, |term| {
        let next = numbers.len();
        numbers.entry(term.to_owned()).or_insert(next);
    });
    let mut frequency = vec![0.0; numbers.len()];
    each_term(COMMON, |term| _ = numbers.remove(term));

    let mut candidates = Vec::new();
    for rule in rules {
        let mut shared: Vec<usize> = Vec::new();
        for text in [&rule.body].into_iter().chain(&rule.resolved_to).chain(&rule.topic) {
            each_term(text, |term| shared.extend(numbers.get(term)));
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

/// Each word in lower case without its ending, and each pair of characters where words run together.
fn each_term(text: &str, mut visit: impl FnMut(&str)) {
    let (mut word, mut previous) = (String::new(), None);
    for character in text.chars().chain([' ']) {
        if character.is_ascii_alphanumeric() {
            word.push(character.to_ascii_lowercase());
        } else if character.is_alphanumeric() && !is_unspaced(character) {
            word.extend(character.to_lowercase());
        } else if !word.is_empty() {
            visit(stem(&word));
            word.clear();
        }
        let unspaced = is_unspaced(character).then_some(character);
        if let Some((first, second)) = previous.zip(unspaced) {
            visit(&String::from_iter([first, second]));
        }
        previous = unspaced;
    }
}

fn stem(word: &str) -> &str {
    let word = without(without(word, &["ies", "s"]), &["ing", "ion", "ied", "ed", "e", "y"]);
    match word.as_bytes() {
        [_, _, .., a, b] if a == b && a.is_ascii_alphabetic() => &word[..word.len() - 1],
        _ => word,
    }
}

fn without<'a>(word: &'a str, endings: &[&str]) -> &'a str {
    let stem = |ending: &&str| word.strip_suffix(ending).filter(|stem| stem.len() >= 3);
    endings.iter().find_map(stem).unwrap_or(word)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn terms(text: &str) -> Vec<String> {
        let mut terms = Vec::new();
        each_term(text, |term| terms.push(term.to_owned()));
        terms
    }

    #[test]
    fn forms_of_a_word_are_one_term() {
        for forms in [
            "commit Commits committed committing",
            "migrate migration migrations",
            "dependency dependencies",
            "Größe größe",
        ] {
            let mut terms = terms(forms);
            terms.dedup();
            assert_eq!(terms.len(), 1, "{terms:?}");
        }
    }

    #[test]
    fn words_that_run_together_are_read_in_pairs() {
        assert_eq!(terms("git提交前"), ["git", "提交", "交前"]);
    }
}
