//! Finding a model's quotation in the person's words.

use std::sync::LazyLock;

use regex::Regex;
use unicode_normalization::UnicodeNormalization;

/// The stretch of `text` that says `quote`, exactly as it was typed.
///
/// Models tidy what they copy: case, line breaks, curly quotation marks. The words themselves must
/// all be there, in order, and that is worth more than a second call to get the commas right.
pub(super) fn locate<'a>(text: &'a str, quote: &str) -> Option<&'a str> {
    let quote = quote.trim();
    if let Some(start) = text.find(quote).filter(|_| !quote.is_empty()) {
        return Some(&text[start..start + quote.len()]);
    }
    let wanted: Vec<String> = words(quote).map(|(_, word)| folded(word)).collect();
    if wanted.is_empty() {
        return None;
    }
    let said: Vec<_> =
        (words(text)).map(|(start, word)| (start..start + word.len(), folded(word))).collect();
    let found = (said.windows(wanted.len()))
        .find(|window| window.iter().map(|(_, word)| word).eq(&wanted))?;
    Some(&text[found.first()?.0.start..found.last()?.0.end])
}

fn folded(word: &str) -> String {
    word.nfkc().flat_map(char::to_lowercase).collect()
}

/// Each word with its offset. In scripts written without spaces, each character is a word.
pub(super) fn words(text: &str) -> impl Iterator<Item = (usize, &str)> {
    static WORD: LazyLock<Regex> = LazyLock::new(|| {
        let unspaced = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}";
        Regex::new(&format!(r"[{unspaced}]\p{{Mark}}*|[\w--[_{unspaced}]]+"))
            .expect("a valid regex")
    });
    WORD.find_iter(text).map(|word| (word.start(), word.as_str()))
}

#[cfg(test)]
mod tests {
    use super::locate;

    #[test]
    fn a_tidied_quote_is_traced_to_what_was_typed() {
        let text = "ok so DON’T  push\r\nto main, ever";
        assert_eq!(locate(text, "Don't push to main."), Some("DON’T  push\r\nto main"));
        assert_eq!(locate("no cafe\u{301} here", "No café"), Some("no cafe\u{301}"));
        assert_eq!(locate(text, "main, ever"), Some("main, ever"));
        assert_eq!(locate("请用中文，不要用英文", "中文, 不要"), Some("中文，不要"));
    }

    #[test]
    fn a_quote_with_a_word_added_changed_or_left_out_is_not_found() {
        for quote in ["never push to main", "do push to main", "Push to mai.", "", "…"] {
            assert_eq!(locate("do not push to main", quote), None, "{quote}");
        }
    }
}
