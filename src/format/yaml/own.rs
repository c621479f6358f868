//! A shortcut for files that are exactly as heeded wrote them, which nearly all are.
//!
//! It only guesses at the value. The guess is kept if writing it gives the very same text, and what
//! is written always reads back as itself: so this can be slow, but not wrong. It is several times
//! as fast as the full parser, which is where rebuilding an index would spend most of its time.

use serde_json::{Map, Value};

use super::value_to_string;

const DEPTH: usize = 16;

pub fn from_str(yaml: &str) -> Option<Value> {
    let value = Cursor(yaml).node(0)?;
    (value_to_string(&value) == yaml).then_some(value)
}

/// The text that is left.
struct Cursor<'a>(&'a str);

impl<'a> Cursor<'a> {
    fn node(&mut self, indent: usize) -> Option<Value> {
        if indent > 2 * DEPTH {
            None
        } else if self.0.starts_with("- ") {
            let mut list = Vec::new();
            while self.eat("- ") {
                list.push(self.node(indent + 2)?);
                _ = indent == 0 && self.eat("\n");
                if !self.eat_indent(indent, |next| next.starts_with("- ")) {
                    break;
                }
            }
            Some(list.into())
        } else if self.key().is_some() {
            self.map(indent)
        } else {
            self.scalar(indent)
        }
    }

    fn map(&mut self, indent: usize) -> Option<Value> {
        let mut map = Map::with_capacity(16);
        loop {
            let key = self.key()?;
            self.0 = &self.0[key.len() + 1..];
            let value = match self.eat(" ") {
                true => self.scalar(indent + 2)?,
                false => (self.eat("\n") && self.eat_indent(indent + 2, |_| true))
                    .then(|| self.node(indent + 2))??,
            };
            map.insert(key.to_owned(), value);
            if !self.eat_indent(indent, |next| Cursor(next).key().is_some()) {
                return Some(map.into());
            }
        }
    }

    fn key(&self) -> Option<&'a str> {
        let end = self.0.bytes().position(|byte| !(byte.is_ascii_lowercase() || byte == b'_'))?;
        matches!(self.0.as_bytes()[end..], [b':', b' ' | b'\n', ..]).then(|| &self.0[..end])
    }

    fn scalar(&mut self, indent: usize) -> Option<Value> {
        let line = self.line()?;
        match line.bytes().next()? {
            b'\'' => Some(match line[1..].strip_suffix('\'')? {
                text if text.contains('\'') => text.replace("''", "'").into(),
                text => text.into(),
            }),
            b'"' | b'0'..=b'9' | b'-' | b'[' | b'{' => serde_json::from_str(line).ok(),
            b'|' => self.block(indent, line.ends_with('-')).map(Value::from),
            _ if matches!(line, "true" | "false" | "null") => serde_json::from_str(line).ok(),
            _ => Some(line.into()),
        }
    }

    fn block(&mut self, indent: usize, is_stripped: bool) -> Option<String> {
        let mut text = String::new();
        loop {
            let mut ahead = Cursor(self.0.trim_start_matches('\n'));
            let blank_lines = &self.0[..self.0.len() - ahead.0.len()];
            if indent == 0 || !ahead.eat_indent(indent, |_| true) {
                text.truncate(text.len().checked_sub(usize::from(is_stripped))?);
                return Some(text);
            }
            text.extend([blank_lines, ahead.line()?, "\n"]);
            self.0 = ahead.0;
        }
    }

    fn line(&mut self) -> Option<&'a str> {
        let (line, rest) = self.0.split_at(memchr::memchr(b'\n', self.0.as_bytes())?);
        self.0 = &rest[1..];
        Some(line)
    }

    fn eat(&mut self, prefix: &str) -> bool {
        self.0.strip_prefix(prefix).map(|rest| self.0 = rest).is_some()
    }

    /// Steps over `indent` spaces, if what follows them is wanted.
    fn eat_indent(&mut self, indent: usize, is_wanted: impl Fn(&'a str) -> bool) -> bool {
        let split = self.0.split_at_checked(indent);
        let split = split
            .filter(|(spaces, rest)| spaces.bytes().all(|byte| byte == b' ') && is_wanted(rest));
        split.map(|(_, rest)| self.0 = rest).is_some()
    }
}
