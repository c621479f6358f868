//! Edits to JSON with comments that leave every other byte where it was.
//!
//! The parser's own editing API reformats the neighbours of a change, so this splices the text.

use std::ops::Range;

use jsonc_parser::ast::Value as Node;
use jsonc_parser::common::Ranged;
use jsonc_parser::tokens::Token;
use jsonc_parser::{CollectOptions, CommentCollectionStrategy, ParseOptions, ParseResult};
use serde::Serialize;
use serde_json::ser::{PrettyFormatter, Serializer};
use serde_json::{Value, json};

use crate::install::edit::{newline_of, split_bom};

/// No agent reads more than this, so anything looser is a mistake that its owner should hear of.
const COMMENTS_ONLY: ParseOptions = ParseOptions {
    allow_comments: true,
    allow_loose_object_property_names: false,
    allow_trailing_commas: false,
    allow_missing_commas: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

/// A path is a list of keys; in an array a key is an index.
pub struct Document<'a> {
    bom: &'a str,
    text: String,
}

impl<'a> Document<'a> {
    pub fn parse(text: &'a str) -> Result<Self, String> {
        let (bom, text) = split_bom(text);
        let text = match parse(&masked(text))?.value {
            Some(Node::Object(_)) => text.to_owned(),
            Some(_) => return Err("it is not a JSON object".to_owned()),
            None if text.trim().is_empty() => "{}\n".to_owned(),
            None => format!("{text}{0}{{}}{0}", newline_of(text)),
        };
        Ok(Self { bom, text })
    }

    pub fn finish(self) -> String {
        format!("{}{}", self.bom, self.text)
    }

    pub fn has_comments(&self) -> bool {
        !self.tokens(is_comment).is_empty()
    }

    pub fn get(&self, path: &[&str]) -> Option<Value> {
        self.at(path, value_of)
    }

    /// Sets a key, making the objects above it as needed.
    pub fn set(&mut self, path: &[&str], value: Value) -> Result<(), String> {
        let (key, parent) = path.split_last().ok_or("the whole file cannot be set")?;
        if let Some((range, old)) = self.at(path, |node| (span(node), value_of(node))) {
            if old != value {
                let text = self.render(&value, Some(&self.indent_at(range.start)));
                self.text.replace_range(range, &text);
            }
            return Ok(());
        }
        match self.at(parent, |node| node.as_object().is_some()) {
            Some(true) => self.append(parent, Some(key), &value),
            Some(false) => Err(format!("`{}` is not an object", parent.join("."))),
            None => self.set(parent, json!({ *key: value })),
        }
    }

    /// Adds to the end of an array: Codex remembers which hooks it trusts by their positions.
    pub fn push(&mut self, path: &[&str], value: Value) -> Result<(), String> {
        match self.at(path, |node| node.as_array().is_some()) {
            Some(true) => self.append(path, None, &value),
            Some(false) => Err(format!("`{}` is not an array", path.join("."))),
            None => self.set(path, json!([value])),
        }
    }

    /// Removes a member, and with it each container above that held nothing else.
    pub fn remove(&mut self, path: &[&str]) {
        let Some((key, parent)) = path.split_last() else {
            return;
        };
        let found = self.at(parent, |node| Some((span(node), members(node), position(node, key)?)));
        let Some((container, members, at)) = found.flatten() else {
            return;
        };
        let member = &members[at];
        let comments = self.tokens(is_comment);
        let commented = (comments.iter())
            .any(|comment| container.contains(&comment.start) && !member.contains(&comment.start));
        if members.len() == 1 && !commented {
            if parent.is_empty() {
                return self.text.replace_range(container, "{}");
            }
            return self.remove(parent);
        }

        let mut start = self.text[..member.start].trim_end().len();
        let rest_of_line = self.text[member.end..].lines().next().unwrap_or_default();
        if comments.iter().any(|comment| comment.contains(&(start - 1)))
            && !rest_of_line.trim_matches([' ', '\t', ',']).is_empty()
        {
            // What follows must not be drawn up into a `//` comment.
            start = member.start;
        }
        let gap = members[at.min(members.len().saturating_sub(2))].end;
        let comma = (self.tokens(|token| matches!(token, Token::Comma)).into_iter())
            .find(|comma| members.len() > 1 && comma.start >= gap);
        let mut cuts: Vec<_> = comma.into_iter().chain(Some(start..member.end)).collect();
        cuts.sort_by_key(|cut| cut.start);
        for cut in cuts.into_iter().rev() {
            self.text.replace_range(cut, "");
        }
    }

    fn append(&mut self, path: &[&str], key: Option<&str>, value: &Value) -> Result<(), String> {
        let (container, members) = (self.at(path, |node| (span(node), members(node))))
            .ok_or_else(|| format!("`{}` is missing", path.join(".")))?;
        let key = key.map_or(String::new(), |key| format!("{}: ", json!(key)));
        let newline = newline_of(&self.text);
        let on_one_line = !self.text[container.clone()].contains('\n');
        let outer = self.indent_at(container.start);
        let inner = outer.clone() + self.indent_unit();
        let addition = if on_one_line && !members.is_empty() {
            format!(" {key}{}", self.render(value, None))
        } else {
            let value = self.render(value, Some(&inner));
            let close = if on_one_line { format!("{newline}{outer}") } else { String::new() };
            format!("{newline}{inner}{key}{value}{close}")
        };
        let end = self.text[..container.end - 1].trim_end().len();
        self.text.insert_str(end, &addition);
        if let Some(last) = members.last() {
            self.text.insert(last.end, ',');
        }
        Ok(())
    }

    /// On several lines under `indent`, or else on one.
    fn render(&self, value: &Value, indent: Option<&str>) -> String {
        let Some(indent) = indent else {
            return value.to_string();
        };
        let formatter = PrettyFormatter::with_indent(self.indent_unit().as_bytes());
        let mut out = Serializer::with_formatter(Vec::new(), formatter);
        value.serialize(&mut out).expect("JSON goes into memory");
        String::from_utf8_lossy(&out.into_inner())
            .replace('\n', &format!("{}{indent}", newline_of(&self.text)))
    }

    fn indent_at(&self, offset: usize) -> String {
        let line = self.text[..offset].rsplit('\n').next().unwrap_or_default();
        indent_of(line).to_owned()
    }

    fn indent_unit(&self) -> &str {
        let first_key = (self.text.lines()).find(|line| line.trim_start().starts_with('"'));
        first_key.map_or("  ", indent_of)
    }

    fn at<T>(&self, path: &[&str], read: impl FnOnce(&Node) -> T) -> Option<T> {
        let text = masked(&self.text);
        let root = parse(&text).ok()?.value?;
        let node = path.iter().try_fold(&root, |node, key| match node {
            Node::Object(object) => Some(&object.properties[position(node, key)?].value),
            Node::Array(array) => Some(&array.elements[position(node, key)?]),
            _ => None,
        });
        node.map(read)
    }

    fn tokens(&self, wanted: fn(&Token) -> bool) -> Vec<Range<usize>> {
        let text = masked(&self.text);
        let tokens = parse(&text).ok().and_then(|parsed| parsed.tokens);
        (tokens.iter().flatten())
            .filter(|found| wanted(&found.token))
            .map(|found| span(&found.range))
            .collect()
    }
}

/// `text` at the same length with no surrogate escapes. Claude Code's own file can hold half of
/// one, which JavaScript reads and the parser refuses.
fn masked(text: &str) -> String {
    text.replace("\\ud", "\\u0").replace("\\uD", "\\u0")
}

fn parse(text: &str) -> Result<ParseResult<'_>, String> {
    let collect = CollectOptions { comments: CommentCollectionStrategy::AsTokens, tokens: true };
    jsonc_parser::parse_to_ast(text, &collect, &COMMENTS_ONLY).map_err(|error| error.to_string())
}

fn is_comment(token: &Token) -> bool {
    matches!(token, Token::CommentLine(_) | Token::CommentBlock(_))
}

fn indent_of(line: &str) -> &str {
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

fn span(node: &impl Ranged) -> Range<usize> {
    node.start()..node.end()
}

fn members(node: &Node) -> Vec<Range<usize>> {
    match node {
        Node::Object(object) => object.properties.iter().map(span).collect(),
        Node::Array(array) => array.elements.iter().map(span).collect(),
        _ => Vec::new(),
    }
}

/// Of a key that is given twice, the agents read the last.
fn position(node: &Node, key: &str) -> Option<usize> {
    match node {
        Node::Object(object) => (object.properties.iter()).rposition(|p| p.name.as_str() == key),
        Node::Array(array) => key.parse().ok().filter(|&at| at < array.elements.len()),
        _ => None,
    }
}

fn value_of(node: &Node) -> Value {
    node.clone().into()
}

#[cfg(test)]
#[path = "jsonc_tests.rs"]
mod tests;
