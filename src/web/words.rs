//! A person's own words, with the part that an item rests on.

use std::ops::Range;

use askama::Template;

use crate::record::text;

/// How many characters are shown on either side of the quote, until the whole text is asked for.
pub const AROUND: usize = 3000;

#[derive(Template, Debug, Default, PartialEq)]
#[template(
    source = "{{ before }}{% if !quote.is_empty() %}<mark>{{ quote }}</mark>{% endif %}{{ after }}",
    ext = "html"
)]
pub struct Words {
    before: String,
    quote: String,
    after: String,
    pub is_cut: bool,
}

impl Words {
    pub fn new(said: &str, quote: Option<&str>, around: usize) -> Self {
        let said = said.trim();
        let found = quote.and_then(|quote| find(said, quote)).unwrap_or(0..0);
        let (before, after) = (&said[..found.start], &said[found.end..]);
        let start = before.char_indices().rev().nth(around).map(|(at, c)| at + c.len_utf8());
        let end = after.char_indices().nth(around).map(|(at, _)| at);
        Self {
            before: start
                .map_or(before.to_owned(), |at| format!("…{}", whole_words(&before[at..]))),
            quote: said[found].to_owned(),
            after: end.map_or(after.to_owned(), |at| format!("{}…", after[..at].trim_end())),
            is_cut: start.or(end).is_some(),
        }
    }

    /// A line or two, for a list.
    pub fn brief(said: &str, quote: &Option<String>) -> Self {
        match quote {
            Some(quote) => {
                let words = Self::new(said, Some(quote), 90);
                Self { quote: text::excerpt(&words.quote, 280), ..words }
            }
            None => Self::new(said, None, 240),
        }
    }
}

/// `text` without the broken word at its start, unless that is most of it.
fn whole_words(text: &str) -> &str {
    let gap = text.find(char::is_whitespace).filter(|&at| at < 30);
    text[gap.unwrap_or(0)..].trim_start()
}

/// Where `quote` is, whatever white space stands between its words, as `load` accepts it.
fn find(said: &str, quote: &str) -> Option<Range<usize>> {
    let quote = quote.trim();
    if let Some(start) = said.find(quote) {
        return Some(start..start + quote.len());
    }
    let quote = text::one_line(quote);
    let start = text::one_line(said).find(&quote)?;
    // Maps an offset in the single-spaced text back to `said`.
    let place = |offset: usize| {
        let mut seen = 0;
        said.split_whitespace().find_map(|word| {
            let within = offset.checked_sub(seen).filter(|&within| within <= word.len());
            seen += word.len() + 1;
            within.map(|within| word.as_ptr().addr() - said.as_ptr().addr() + within)
        })
    };
    Some(place(start)?..place(start + quote.len())?)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(said: &str, quote: &str, around: usize) -> String {
        Words::new(said, Some(quote), around).to_string()
    }

    #[test]
    fn a_quote_is_found_across_other_white_space() {
        assert_eq!(
            shown("é  use\r\n  tabs, ok", "use tabs", 99),
            "é  <mark>use\r\n  tabs</mark>, ok"
        );
        assert_eq!(shown("no match", "other", 99), "no match");
        assert_eq!(shown("blank quote", " ", 99), "blank quote");
    }

    #[test]
    fn a_long_text_is_cut_around_its_quote() {
        assert_eq!(shown("日本語のテキストです", "テキ", 2), "…語の<mark>テキ</mark>スト…");
        assert_eq!(shown("one two three four", "four", 8), "…three <mark>four</mark>");
    }
}
