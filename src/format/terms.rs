//! Text as the terms by which two texts are found to be about one thing.

use frostem::{Algorithm, Stemmer};

/// Each word's stem in lower case, and each pair of characters where words run together.
pub fn terms(text: &str) -> Vec<String> {
    terms_of(text, |_| true)
}

/// Leaves out the words that are not `wanted`, which saves stemming them.
pub fn terms_of(text: &str, wanted: impl Fn(&str) -> bool) -> Vec<String> {
    let (stemmer, text) = (Stemmer::new(Algorithm::English), text.to_lowercase());
    let words = text.split(|c: char| !c.is_alphanumeric() || is_unspaced(c));
    let stems = words
        .filter(|word| !word.is_empty() && wanted(word))
        .map(|word| stemmer.stem(word).into_owned());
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
