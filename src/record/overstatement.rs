//! Signs that a model's reading is stronger than the person's words. The lists are English.

use std::cell::OnceCell;

/// Words that make a rule absolute, each with the ways in which a person may have said as much.
#[rustfmt::skip]
const ABSOLUTES: [(&str, &[&str]); 4] = [
    ("never", &["never", "ever", "no circumstance", "no circumstances"]),
    ("always", &["always", "every time", "each time", "whenever", "at all times"]),
    ("must", &["must", "mustn", "has to", "had to", "have to", "need to", "needs to", "required", "mandatory", "never", "always"]),
    ("only", &["only", "nothing but", "nothing else", "exclusively", "solely"]),
];
#[rustfmt::skip]
const HEDGES: &[&str] = &[
    "maybe", "perhaps", "probably", "possibly", "might", "ideally", "preferably", "prefer", "i'd rather",
    "would rather", "i think", "i guess", "i suppose", "i wonder", "i feel like", "i lean", "leaning",
    "i tend to", "not sure", "if possible", "where possible", "when possible", "if you can",
    "would be nice", "nice to have", "imo",
];
/// How far a sentence is followed on each side of a quote, in bytes.
const REACH: usize = 200;
const SENTENCE_ENDS: [&str; 4] = [". ", "? ", "! ", "\n"];

/// The words in `body` that make it absolute.
pub fn absolutes(body: &str) -> Vec<&'static str> {
    let body = body.to_ascii_lowercase();
    ABSOLUTES.iter().map(|(word, _)| *word).filter(|word| has(&body, word, joins_a_name)).collect()
}

/// One prompt. It can hold hundreds of rules, so what is true of all of it is worked out once.
pub struct Said {
    text: String,
    absolutes: [OnceCell<bool>; ABSOLUTES.len()],
    hedges: OnceCell<Vec<&'static str>>,
}

impl Said {
    pub fn new(text: &str) -> Self {
        Self { text: plain(text), absolutes: Default::default(), hedges: OnceCell::new() }
    }

    /// Whether the person said `absolute`, which is one of [`absolutes`], or as much.
    pub fn supports(&self, absolute: &str) -> bool {
        let is_said = |way| has(&self.text, way, u8::is_ascii_lowercase);
        (ABSOLUTES.iter().zip(&self.absolutes)).any(|((word, ways), known)| {
            *word == absolute && *known.get_or_init(|| ways.iter().copied().any(is_said))
        })
    }

    /// The hedges in the sentence of `quote`, since a judge may leave the "maybe" out of it.
    /// With no quote, those in the whole prompt.
    pub fn hedges(&self, quote: Option<&str>) -> Vec<&'static str> {
        let within =
            |text| HEDGES.iter().copied().filter(|it| has(text, it, joins_a_name)).collect();
        match quote.and_then(|quote| self.sentence(quote)) {
            Some(sentence) => within(sentence),
            None => self.hedges.get_or_init(|| within(&self.text)).clone(),
        }
    }

    fn sentence(&self, quote: &str) -> Option<&str> {
        let (text, quote) = (&self.text, plain(quote));
        let quote =
            Some(quote.trim_end_matches(['.', '!', '?', ' '])).filter(|it| !it.is_empty())?;
        let (start, length) = (text.find(quote)?, quote.len());
        let before = &text[text.ceil_char_boundary(start.saturating_sub(REACH))..start];
        let after = &text[start + length..text.floor_char_boundary(start + length + REACH)];
        let lead = SENTENCE_ENDS.iter().filter_map(|end| before.rsplit(end).next()).map(str::len);
        let tail = SENTENCE_ENDS.iter().filter_map(|end| after.split(end).next()).map(str::len);
        Some(&text[start - lead.min()?..start + length + tail.min()?])
    }
}

fn plain(text: &str) -> String {
    text.to_ascii_lowercase().replace('’', "'")
}

/// As in read-only, or prefer-const.
fn joins_a_name(byte: &u8) -> bool {
    byte.is_ascii_lowercase() || matches!(byte, b'_' | b'-')
}

/// Whether `words` are in `text` with nothing on either side that `continues` them.
fn has(text: &str, words: &str, continues: fn(&u8) -> bool) -> bool {
    let bytes = text.as_bytes();
    // `contains` is several times as quick as the search for every place.
    text.contains(words)
        && text.match_indices(words).any(|(at, _)| {
            let sides = [bytes[..at].last(), bytes.get(at + words.len())];
            !sides.into_iter().flatten().any(continues)
        })
}
