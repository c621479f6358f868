//! What two records of one prompt have in common, however each source spells it.

use std::sync::LazyLock;

use regex::Regex;

use crate::format::wrappers::{inside, own_words, slash_command};
use crate::record::digest;

/// What Claude Code shows, and keeps in its history, in place of a paste.
pub const PLACEHOLDER: &str = r"\[Pasted text #([0-9]+)[^\]\n]*\]";

pub fn words(text: &str) -> i64 {
    u64::from_str_radix(&digest(&[&bare(text)]), 16).unwrap_or_default().cast_signed()
}

/// `text` without white space, the client's wrappers, or the name of the command that it went to.
fn bare(text: &str) -> String {
    static MARKS: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"</?pasted_content[^>\n]*>|\[Image #[0-9]+\]|</?bash-input>|^!")
            .expect("the pattern is fixed")
    });
    let text = own_words(text);
    let text = text.trim();
    let tagged =
        || Some((inside(text, "command-name")?, inside(text, "command-args").unwrap_or_default()));
    let text = match slash_command(text).or_else(|| text.starts_with("<command-").then(tagged)?) {
        Some((name, "")) => name,
        Some((_, arguments)) => arguments,
        None => text,
    };
    let text = match memchr::memchr3(b'<', b'[', b'!', text.as_bytes()) {
        Some(_) => MARKS.replace_all(text, ""),
        None => text.into(),
    };
    let mut bare = String::with_capacity(text.len());
    bare.extend(text.chars().filter(|c| !c.is_whitespace()));
    bare
}

/// Whether `whole` is `gapped` with some text in place of each placeholder.
pub fn fills(whole: &str, gapped: &str) -> bool {
    static GAP: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(&PLACEHOLDER.replace(' ', "")).expect("the pattern is fixed"));
    let (whole, gapped) = (bare(whole), bare(gapped));
    let pieces: Vec<&str> = GAP.split(&gapped).collect();
    let [first, between @ .., last] = pieces.as_slice() else { return false };
    let rest = whole.strip_prefix(first).and_then(|rest| rest.strip_suffix(last));
    between
        .iter()
        .try_fold(rest.unwrap_or_default(), |rest, piece| Some(rest.split_once(piece)?.1))
        .is_some_and(|rest| !rest.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_source_spells_the_same_words_its_own_way() {
        for spelling in [
            "/fix the  login\r\nbug",
            "<command-name>/fix</command-name>\n<command-args>the login bug</command-args>",
            "<system-reminder>x</system-reminder>\nthe login bug [Image #1]",
            "the \n\n<pasted_content id=\"7\">\nlogin\n</pasted_content id=\"7\">\n\n bug",
        ] {
            assert_eq!(words(spelling), words("the login bug"), "{spelling}");
        }
        assert_ne!(words("The login bug"), words("the login bug"));
        assert_ne!(words("/clear"), words("/exit"));
    }

    #[test]
    fn a_placeholder_stands_for_any_text() {
        let gapped = "see [Pasted text #1 +5 lines] and [Pasted text #2] ok?";
        assert!(fills("see a\nb and c ok?", gapped));
        assert!(!fills("see a\nb or c ok?", gapped));
        assert!(!fills("look a and c ok?", gapped));
        assert!(!fills("see a", "see a"));
    }
}
