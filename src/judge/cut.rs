//! Shortening a text for the model. The ledger keeps all of it.

use std::borrow::Cow;

use crate::tokens::{estimate_tokens, thirds_of_a_token};

/// `text` within about `tokens`, with a mark where its middle was. People put their own words
/// before or after what they paste.
pub(super) fn middle(text: &str, tokens: u64) -> Cow<'_, str> {
    if estimate_tokens(text) <= tokens {
        return Cow::Borrowed(text);
    }
    let head = length_of(text.chars(), tokens / 2);
    let tail = text.len() - length_of(text.chars().rev(), tokens / 2);
    let missing = text[head..tail].chars().count();
    let (head, tail) = (&text[..head], &text[tail..]);
    Cow::Owned(format!("{head}\n[… {missing} characters cut …]\n{tail}"))
}

/// As many of `things` as fit in `tokens`, from the first on.
pub(super) fn within<T>(
    things: impl IntoIterator<Item = T>,
    tokens: u64,
    text: impl Fn(&T) -> &String,
) -> Vec<T> {
    let mut used = 0;
    let fits = |thing: &T| {
        used += estimate_tokens(text(thing)) + 1;
        used <= tokens
    };
    things.into_iter().take_while(fits).collect()
}

/// The bytes of as many characters as fit in `tokens`.
fn length_of(characters: impl Iterator<Item = char>, tokens: u64) -> usize {
    let mut thirds = 0;
    characters
        .take_while(|&c| {
            thirds += thirds_of_a_token(c);
            thirds <= tokens * 3
        })
        .map(char::len_utf8)
        .sum()
}

#[cfg(test)]
mod tests {
    use super::middle;

    #[test]
    fn both_ends_are_kept_and_the_cut_is_marked() {
        let text = format!("Fix it{}のログです", "x".repeat(100));
        assert_eq!(middle(&text, 4), "Fix it\n[… 103 characters cut …]\nです");
        assert_eq!(middle(&text, 1000), text);
    }
}
