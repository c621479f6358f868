//! Finds the pieces of a purged prompt that other text repeats, and takes them out.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};
use std::ops::Range;

/// What stands where words were. It is safe at the start of a bare YAML value.
pub const PURGED: &str = "(purged)";

/// So many words in a row are a quotation, and not chance.
const RUN: usize = 5;
/// A prompt of fewer words is only looked for if it has this many characters.
const SHORTEST: usize = 12;

#[derive(Clone, Default)]
pub struct PurgedPhrases {
    /// Each run of words with spaces between them, under its first word.
    runs: HashMap<String, HashSet<String>>,
    /// Words that could be a key or a password, and so count alone.
    keys: HashSet<String>,
}

impl PurgedPhrases {
    pub fn add(&mut self, text: &str) {
        let words: Vec<&str> = words(text).into_iter().map(|span| &text[span]).collect();
        if words.concat().len() >= SHORTEST {
            for run in words.windows(RUN.min(words.len())) {
                self.runs.entry(run[0].to_owned()).or_default().insert(run.join(" "));
            }
        }
        self.keys.extend(words.into_iter().filter(|word| is_key(word)).map(String::from));
    }

    /// Without the keys that any text might hold by chance, such as `python3`.
    pub fn unmistakable(&self) -> Self {
        let is_rare = |key: &String| {
            let turns = key
                .as_bytes()
                .windows(2)
                .filter(|w| w[0].is_ascii_digit() != w[1].is_ascii_digit());
            matches!((turns.count(), key.len()), (3.., _) | (1.., 10..) | (_, 20..))
                || key.parse::<u128>().is_ok()
        };
        Self {
            runs: self.runs.clone(),
            keys: self.keys.iter().filter(|key| is_rare(key)).cloned().collect(),
        }
    }

    pub fn are_in(&self, text: &str) -> bool {
        !self.spans(text).is_empty()
    }

    pub fn remove<'a>(&self, text: &'a str) -> Cow<'a, str> {
        let spans = self.spans(text);
        if spans.is_empty() {
            return text.into();
        }
        let (mut kept, mut from) = (String::new(), 0);
        for span in spans {
            kept.extend([&text[from..span.start], PURGED]);
            from = span.end;
        }
        (kept + &text[from..]).into()
    }

    /// In order, with neighbours on one line joined.
    fn spans(&self, text: &str) -> Vec<Range<usize>> {
        let spans = words(text);
        let words: Vec<&str> = spans.iter().map(|span| &text[span.clone()]).collect();
        let mut is_echo = vec![false; words.len()];
        for (n, (&word, span)) in words.iter().zip(&spans).enumerate() {
            if let Some(runs) = self.runs.get(word) {
                let mut lengths = (1..=RUN.min(words.len() - n)).rev();
                if let Some(length) =
                    lengths.find(|length| runs.contains(&words[n..n + length].join(" ")))
                {
                    is_echo[n..n + length].fill(true);
                }
            }
            let is_cut = text[..span.start].ends_with('…') || text[span.end..].starts_with('…');
            is_echo[n] |= self.keys.contains(word)
                || (is_key(word) && self.keys.iter().any(|key| word.contains(key)))
                || (is_cut && word.len() > 3 && self.keys.iter().any(|key| key.contains(word)));
        }
        let mut found: Vec<Range<usize>> = Vec::new();
        for (n, span) in spans.into_iter().enumerate().filter(|(n, _)| is_echo[*n]) {
            match found.last_mut() {
                Some(last) if is_echo[n - 1] && text[last.end..span.start] == *" " => {
                    last.end = span.end
                }
                _ => found.push(span),
            }
        }
        found
    }
}

fn words(text: &str) -> Vec<Range<usize>> {
    let is_gap = |c: char| c.is_whitespace() || "\"'`,;:()[]{}<>=./\\|*?!…“”‘’".contains(c);
    let start = |word: &str| word.as_ptr().addr() - text.as_ptr().addr();
    let words = text.split(is_gap).filter(|word| !word.is_empty());
    words.map(|word| start(word)..start(word) + word.len()).collect()
}

fn is_key(word: &str) -> bool {
    let digits = word.bytes().filter(u8::is_ascii_digit).count();
    let letters = word.chars().filter(|c| c.is_alphabetic()).count();
    (word.len() >= 7 && digits > 0 && letters > 1) || digits >= 10 || letters >= 14
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quotations_and_keys_go_and_chance_words_stay() {
        let mut echoes = PurgedPhrases::default();
        echoes.add("log in to the staging box with Tr0ub4dor&3, then\nrestart it");
        for (text, left) in [
            ("You said: log in to the staging box.", "You said: (purged)."),
            ("export PW=Tr0ub4dor&3; ssh -pTr0ub4dor&3", "export PW=(purged); ssh (purged)"),
            ("…4dor&3 was wrong, so was Tr0ub…", "…(purged) was wrong, so was (purged)…"),
            ("I will restart the staging box", "I will restart the staging box"),
        ] {
            assert_eq!(echoes.remove(text), left);
        }
    }

    #[test]
    fn a_tools_name_is_not_unmistakable() {
        let mut echoes = PurgedPhrases::default();
        echoes.add("run python3 sha256sum Tr0ub4dor");
        let text = "python3, then sha256sum, then Tr0ub4dor";
        assert_eq!(echoes.unmistakable().remove(text), "python3, then sha256sum, then (purged)");
    }

    #[test]
    fn a_very_short_prompt_has_no_echoes() {
        let mut echoes = PurgedPhrases::default();
        echoes.add("yes, do it");
        assert!(!echoes.are_in("yes, do it"));
    }
}
