//! A word's value. The crate's word grammar is not used: it knows no here-documents, so it takes
//! the `)` or the backticks of a commit message inside `"$(cat <<'EOF' …)"` for shell.

use super::Walk;

impl Walk {
    /// Removes the quotes, and walks each substitution that is outside single quotes.
    pub(super) fn word(&mut self, raw: &str) -> String {
        let (mut value, mut rest, mut quoted) = (String::new(), raw, false);
        while let Some(at) = rest.find(['\'', '"', '\\', '$', '`']) {
            value.push_str(&rest[..at]);
            let (sign, after) = rest[at..].split_at(1);
            let (text, length) = match sign {
                "\"" => {
                    quoted = !quoted;
                    ("", 0)
                }
                "'" if !quoted => {
                    let inside = after.split('\'').next().unwrap_or(after);
                    (inside, inside.len() + 1)
                }
                "\\" if !quoted || after.starts_with(['$', '`', '"', '\\']) => {
                    let length = after.chars().next().map_or(0, char::len_utf8);
                    (&after[..length], length)
                }
                "$" if !quoted && after.starts_with('\'') => {
                    let inside = until(&after[1..], '\'');
                    (inside, inside.len() + 2)
                }
                "$" if after.starts_with('(') => {
                    let length = self.substitution(&after[1..]) + 1;
                    (&rest[at..=at + length], length)
                }
                "$" => self.variable(after).unwrap_or((sign, 0)),
                "`" => {
                    let inside = until(after, '`');
                    self.subshell(|walk| walk.script(&inside.replace("\\`", "`")));
                    let length = after.len().min(inside.len() + 1);
                    (&rest[at..=at + length], length)
                }
                _ => (sign, 0),
            };
            value.push_str(text);
            rest = after.get(length..).unwrap_or("");
        }
        value + rest
    }

    /// The length of what follows `$(`, up to the `)` before which it is a whole script.
    fn substitution(&mut self, text: &str) -> usize {
        // The last one comes first, as it is nearly always the one and a long message has many.
        let ends = text.rfind(')').into_iter().chain(text.match_indices(')').map(|(at, _)| at));
        for end in ends {
            if let Some(program) = self.budget.parse(&text[..end]) {
                // `$((…))` is arithmetic.
                if !(text.starts_with('(') && text[..end].ends_with(')')) {
                    self.subshell(|walk| walk.program(&program));
                }
                return end + 1;
            }
        }
        text.len()
    }

    /// The value that the line itself gave to the variable that follows `$`, and the name's length.
    fn variable(&self, text: &str) -> Option<(&str, usize)> {
        let (name, braces) = match text.strip_prefix('{') {
            Some(braced) => (braced.split('}').next()?, 2),
            None => (text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').next()?, 0),
        };
        Some((self.shell.variables.get(name)?, name.len() + braces))
    }
}

/// `text` up to the first `end` that has no backslash before it.
fn until(text: &str, end: char) -> &str {
    let mut escaped = false;
    let is_end = |c: char| {
        let found = c == end && !escaped;
        escaped = c == '\\' && !escaped;
        found
    };
    &text[..text.find(is_end).unwrap_or(text.len())]
}
