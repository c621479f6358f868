//! Text as the terms by which two texts are found to be about one thing.

use std::collections::HashSet;
use std::sync::LazyLock;

use frostem::{Algorithm, Stemmer};

const COMMON: &str = "a about after again all also always an and any are as at be because been before \
    but by can could did do does don each every for from get go had has have how i if in instead into \
    is it its just let like ll make me more must my need never no not now of ok okay on once one only or \
    our out over please s same should so some t than thanks that the their them then there these they \
    this those to too up us use ve want was we were what when where which while who why will with without \
    would yes you your";

/// The [`terms`] of `text`, less those that say nothing of what it is about.
pub fn telling_terms(text: &str) -> Vec<String> {
    static STEMS: LazyLock<HashSet<String>> = LazyLock::new(|| HashSet::from_iter(terms(COMMON)));
    terms(text).into_iter().filter(|term| !STEMS.contains(term)).collect()
}

/// Each word's stem in lower case, and each pair of characters where words run together.
pub fn terms(text: &str) -> Vec<String> {
    let (stemmer, text) = (Stemmer::new(Algorithm::English), text.to_lowercase());
    let words = text.split(|c: char| !c.is_alphanumeric() || is_unspaced(c));
    let stems = words.filter(|word| !word.is_empty()).map(|word| stemmer.stem(word).into_owned());
    let pairs = text.chars().zip(text.chars().skip(1));
    let pairs = pairs.filter(|&(first, second)| is_unspaced(first) && is_unspaced(second));
    stems.chain(pairs.map(|(first, second)| String::from_iter([first, second]))).collect()
}

/// Chinese, Japanese, Korean and Thai run their words together.
pub fn is_unspaced(c: char) -> bool {
    matches!(c, '\u{e00}'..='\u{e7f}' | '\u{3040}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}' | '\u{ac00}'..='\u{d7af}'
        | '\u{f900}'..='\u{faff}' | '\u{ff66}'..='\u{ff9f}' | '\u{20000}'..='\u{323af}')
}

#[cfg(test)]
mod tests {
    use super::*;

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
