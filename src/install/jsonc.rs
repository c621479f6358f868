//! Edits to JSON with comments, by the path of a value.

use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstInputValue, CstNode, CstRootNode};
use serde_json::{Value, json};

use super::Refusal;
use super::edit::split_bom;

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

/// Claude Code's own file can hold half a surrogate pair, which JavaScript reads and the parser refuses.
const MASKS: [(&str, &str); 2] = [("\\ud", "\\/\u{e000}"), ("\\uD", "\\/\u{e001}")];

/// A path is a list of keys; in an array a key is an index.
pub struct Document<'a> {
    bom: &'a str,
    root: CstRootNode,
}

impl<'a> Document<'a> {
    pub fn parse(text: &'a str) -> Result<Self, Refusal> {
        let (bom, text) = split_bom(text);
        let text = MASKS.iter().fold(text.to_owned(), |text, (from, to)| text.replace(from, to));
        let root = CstRootNode::parse(&text, &COMMENTS_ONLY)?;
        root.object_value_or_create().ok_or(Refusal::NotJsonObject)?;
        Ok(Self { bom, root })
    }

    pub fn finish(self) -> String {
        let text = format!("{}{}", self.bom, self.root);
        MASKS.iter().fold(text, |text, (to, from)| text.replace(from, to))
    }

    pub fn has_comments(&self) -> bool {
        self.root.children().iter().any(has_comments)
    }

    pub fn get(&self, path: &[&str]) -> Option<Value> {
        self.at(path)?.to_serde_value()
    }

    /// Sets a key, making the objects above it as needed.
    pub fn set(&mut self, path: &[&str], value: Value) -> Result<(), Refusal> {
        let (key, parent) = path.split_last().ok_or(Refusal::NotJsonObject)?;
        let Some(node) = self.at(parent) else { return self.set(parent, json!({ *key: value })) };
        let object = node.as_object().ok_or_else(|| Refusal::NotObject(parent.join(".")))?;
        match member(&node, key).and_then(|member| member.as_object_prop()) {
            Some(old) if old.to_serde_value().as_ref() == Some(&value) => {}
            Some(old) => old.set_value(input(value)),
            None => _ = object.append(key, input(value)),
        }
        Ok(())
    }

    /// Adds to the end of an array: Codex remembers which hooks it trusts by their positions.
    pub fn push(&mut self, path: &[&str], value: Value) -> Result<(), Refusal> {
        let Some(node) = self.at(path) else { return self.set(path, json!([value])) };
        node.as_array().ok_or_else(|| Refusal::NotArray(path.join(".")))?.append(input(value));
        Ok(())
    }

    /// Removes a member, and with it each container above that held nothing else.
    pub fn remove(&mut self, path: &[&str]) {
        let Some((key, parent)) = path.split_last() else { return };
        let Some(container) = self.at(parent) else { return };
        let Some(member) = member(&container, key) else { return };
        member.remove();
        if container.children_exclude_trivia_and_tokens().is_empty() && !has_comments(&container) {
            self.remove(parent);
        }
    }

    fn at(&self, path: &[&str]) -> Option<CstNode> {
        path.iter().try_fold(self.root.value()?, |node, key| {
            let member = member(&node, key)?;
            member.as_object_prop().map_or(Some(member), |property| property.value())
        })
    }
}

/// Of a key that is given twice, the agents read the last.
fn member(container: &CstNode, key: &str) -> Option<CstNode> {
    let Some(object) = container.as_object() else {
        return container.as_array()?.elements().into_iter().nth(key.parse().ok()?);
    };
    let mut properties = object.properties().into_iter();
    properties.rfind(|property| property.decoded_name().as_deref() == Some(key)).map(Into::into)
}

fn has_comments(node: &CstNode) -> bool {
    node.is_comment() || node.children().iter().any(has_comments)
}

fn input(value: Value) -> CstInputValue {
    match value {
        Value::Null => CstInputValue::Null,
        Value::Bool(value) => value.into(),
        Value::Number(number) => CstInputValue::Number(number.to_string()),
        Value::String(text) => text.into(),
        Value::Array(values) => CstInputValue::Array(values.into_iter().map(input).collect()),
        Value::Object(fields) => {
            CstInputValue::Object(fields.into_iter().map(|(key, v)| (key, input(v))).collect())
        }
    }
}

#[cfg(test)]
#[path = "jsonc_tests.rs"]
mod tests;
