//! How many tokens a text costs a model, without a tokeniser.

/// Three ASCII characters, or one of any other kind, to a token. Tokenisers differ, and an estimate
/// that guards a bill should err high.
pub fn estimate_tokens(text: &str) -> u64 {
    text.chars().map(thirds_of_a_token).sum::<u64>().div_ceil(3)
}

pub fn thirds_of_a_token(character: char) -> u64 {
    if character.is_ascii() { 1 } else { 3 }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn other_scripts_count_for_more_than_ascii() {
        assert_eq!(estimate_tokens("use tabs"), 3);
        assert_eq!(estimate_tokens("タブを使う"), 5);
    }
}
