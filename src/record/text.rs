//! Cutting and tidying people's text.

/// The length of the excerpt that a record carries of the words it is about.
pub const EXCERPT: usize = 240;

/// `text` on one line, with single spaces.
pub fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// The start of `text` on one line, in at most `limit` characters.
pub fn excerpt(text: &str, limit: usize) -> String {
    let mut line = String::with_capacity(text.len().min(limit));
    let mut length = 0;
    for word in text.split_whitespace() {
        if length > 0 {
            line.push(' ');
            length += 1;
        }
        line.push_str(word);
        length += word.chars().count();
        if length > limit {
            let end = line.char_indices().nth(limit.saturating_sub(1));
            return format!("{}…", line[..end.map_or(0, |(at, _)| at)].trim_end());
        }
    }
    line
}

/// The end of `text` in at most `limit` characters, from the start of a word where one is near.
pub fn tail(text: &str, limit: usize) -> String {
    let text = text.trim();
    if text.len() <= limit || text.chars().nth(limit).is_none() {
        return text.to_owned();
    }
    let start = text.char_indices().rev().nth(limit.saturating_sub(2));
    let end = &text[start.map_or(0, |(at, _)| at)..];
    let word = end.find(char::is_whitespace).filter(|&at| at < 30);
    format!("…{}", end[word.unwrap_or(0)..].trim_start().trim_start_matches('…'))
}

/// `text` with LF line ends, no trailing spaces and no runs of blank lines.
pub fn tidy(text: &str) -> String {
    let mut tidied = String::with_capacity(text.len());
    for line in text.trim().lines().map(str::trim_end) {
        if !(line.is_empty() && tidied.ends_with("\n\n")) {
            tidied.push_str(line);
            tidied.push('\n');
        }
    }
    tidied.pop();
    tidied
}

/// `1 rule`, `2 rules`, `1,200 rules`.
pub fn count(n: impl TryInto<u64>, noun: &str) -> String {
    let n = n.try_into().unwrap_or(u64::MAX);
    format!("{} {noun}{}", number(n), if n == 1 { "" } else { "s" })
}

/// `12,500`.
pub fn number(n: impl TryInto<u64>) -> String {
    let mut digits = n.try_into().unwrap_or(u64::MAX).to_string();
    for at in (1..digits.len()).rev().skip(2).step_by(3) {
        digits.insert(at, ',');
    }
    digits
}

/// Whether `character` could move a terminal's cursor or reorder the text around it.
pub fn is_unprintable(character: char) -> bool {
    let reorders = matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    reorders || (character.is_control() && !matches!(character, '\n' | '\t'))
}

/// `text` with each unprintable character spelled out, such as `\x1b`.
pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in text.replace("\r\n", "\n").chars() {
        match u32::from(character) {
            _ if !is_unprintable(character) => shown.push(character),
            code @ ..=0xff => shown.push_str(&format!("\\x{code:02x}")),
            code => shown.push_str(&format!("\\u{code:04x}")),
        }
    }
    shown
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cuts_stay_within_their_limit_and_are_marked() {
        assert_eq!(excerpt("one\n  two", 7), "one two");
        assert_eq!(excerpt("one two three", 7), "one tw…");
        assert_eq!(excerpt("日本語のテキスト", 4), "日本語…");
        assert_eq!(tail("live or refreshed preview?", 14), "…preview?");
        assert_eq!(tail("日本語のテキスト", 5), "…テキスト");
        assert_eq!(tail("日本語", 3), "日本語");
        assert_eq!(tail("an earlier line\n…cut before", 14), "…cut before");
    }

    #[test]
    fn numbers_are_grouped() {
        let shown = [0, 999, 1000, 12_500, 1_000_000].map(number);
        assert_eq!(shown, ["0", "999", "1,000", "12,500", "1,000,000"]);
    }

    #[test]
    fn escapes_are_spelled_out() {
        assert_eq!(printable("a\x1b[2J\u{9b}\u{202e}\r\nb"), "a\\x1b[2J\\x9b\\u202e\nb");
    }
}
