//! Markdown under YAML frontmatter: read as people write it, written so that anything can read it.

use std::fmt::Write;
use std::sync::LazyLock;

use regex::Regex;
use serde::Serialize;
use serde_json::{Map, Value};

use super::{Diagnostic, yaml};

/// A file that can be edited field by field. The fields left alone keep their text and comments.
#[derive(Clone, Debug, Default)]
pub struct Document {
    fields: Vec<Field>,
    pub body: String,
    /// Why the frontmatter was not valid YAML. Its fields were then read one at a time.
    pub fault: Option<Diagnostic>,
}

#[derive(Clone, Debug)]
struct Field {
    /// Empty for comments and other lines that belong to no key.
    key: String,
    value: Value,
    text: String,
}

impl Document {
    pub fn new(fields: &impl Serialize, body: &str) -> Self {
        let mut document = Self { body: body.to_owned(), ..Self::default() };
        if let Ok(Value::Object(fields)) = serde_json::to_value(fields) {
            document.fields = fields.into_iter().map(Field::from).collect();
        }
        document
    }

    /// Never fails: text with no frontmatter is all body. The body keeps its line endings.
    pub fn parse(text: &str) -> Self {
        let text = text.trim_start_matches('\u{feff}');
        let Some((opening_line, header, body)) = split(text) else {
            return Self::new(&(), text);
        };
        let mut fields = split_fields(&header);
        let fault = match yaml::from_str::<Option<Map<String, Value>>>(&header) {
            Ok(values) => {
                let values = values.unwrap_or_default();
                let keyed = fields.iter_mut().filter(|field| !field.key.is_empty());
                let keyed: Vec<_> = keyed.collect();
                if !keyed.iter().map(|field| &field.key).eq(values.keys()) {
                    return Self::new(&values, body);
                }
                for (field, (_, value)) in keyed.into_iter().zip(values) {
                    field.value = value;
                }
                None
            }
            // Prose between two horizontal rules.
            Err(_) if fields.iter().all(|field| field.key.is_empty()) => {
                return Self::new(&(), text);
            }
            Err(mut fault) => {
                fields = mend(fields);
                fault.line += opening_line;
                Some(fault)
            }
        };
        Self { fields, body: body.to_owned(), fault }
    }

    pub fn fields(&self) -> impl Iterator<Item = (&str, &Value)> {
        (self.fields.iter())
            .filter(|field| !field.key.is_empty())
            .map(|field| (field.key.as_str(), &field.value))
    }

    /// Keys match whatever their letter case, and `-` matches `_`. A null counts as absent.
    pub fn get(&self, key: &str) -> Option<&Value> {
        let field = self.fields.iter().find(|field| same_key(&field.key, key))?;
        Some(&field.value).filter(|value| !value.is_null())
    }

    /// A field of any type as text, unless it is blank.
    pub fn text(&self, key: &str) -> Option<String> {
        self.get(key).map(as_text).filter(|text| !text.is_empty())
    }

    pub fn set(&mut self, key: &str, value: impl Serialize) {
        let value = serde_json::to_value(value).expect("frontmatter is plain data");
        let new = Field::from((key.to_owned(), value));
        match self.fields.iter_mut().find(|old| same_key(&old.key, key)) {
            Some(old) => *old = new,
            None => self.fields.push(new),
        }
    }

    pub fn remove(&mut self, key: &str) {
        self.fields.retain(|field| !same_key(&field.key, key));
    }

    pub fn render(&self) -> String {
        let header: String = self.fields.iter().map(|f| f.text.as_str()).collect();
        format!("---\n{header}---\n{}", self.body)
    }
}

impl From<(String, Value)> for Field {
    fn from((key, value): (String, Value)) -> Self {
        let text = yaml::to_string(&Map::from_iter([(key.clone(), value.clone())]));
        Self { key, value, text }
    }
}

pub fn same_key(a: &str, b: &str) -> bool {
    a.replace('-', "_").eq_ignore_ascii_case(&b.replace('-', "_"))
}

/// Any value as trimmed text, with a list's elements joined by commas.
pub fn as_text(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.trim().to_owned(),
        Value::Array(values) => values.iter().map(as_text).collect::<Vec<_>>().join(", "),
        other => other.to_string(),
    }
}

/// A list's elements, or the parts of text that has commas between them.
pub fn as_list(value: Option<&Value>) -> Vec<String> {
    let mut list: Vec<String> = match value {
        Some(Value::Array(values)) => values.iter().map(as_text).collect(),
        Some(other) => (as_text(other).split(',').map(|s| s.trim().to_owned())).collect(),
        None => Vec::new(),
    };
    list.retain(|element| !element.is_empty());
    list
}

/// The line of the opening `---`, the frontmatter with plain line endings, and the body.
fn split(text: &str) -> Option<(usize, String, &str)> {
    static FENCED: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?sR)\A(\s*)---[ \t]*(?:\r\n|\n|\r)(.*?)(?m:^)---[ \t]*(?:\r\n|\n|\r|\z)")
            .expect("a valid regex")
    });
    let found = FENCED.captures(text)?;
    let header = super::skill::with_lf(&found[2]);
    let opening_line = found[1].matches('\n').count() + 1;
    Some((opening_line, header, &text[found[0].len()..]))
}

fn split_fields(header: &str) -> Vec<Field> {
    static KEY: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"^(\w[\w.-]*)[ \t]*:").expect("a valid regex"));
    let mut fields: Vec<Field> = Vec::new();
    let mut lines = header.split_inclusive('\n');
    while let Some(line) = lines.next() {
        let key = KEY.captures(line).map(|found| found[1].to_owned());
        // A comment before the next key is not part of this one, and outlives a change to it.
        let between_fields = line.starts_with('#')
            && (lines.clone().find(|line| !line.starts_with(['#', '\n'])))
                .is_none_or(|next| KEY.is_match(next));
        match fields.last_mut() {
            Some(field) if key.is_none() && !between_fields => field.text.push_str(line),
            _ => fields.push(Field {
                key: key.unwrap_or_default(),
                value: Value::Null,
                text: line.to_owned(),
            }),
        }
    }
    fields
}

/// Reads each field alone. One that is still not YAML, such as `description: Use when: x`, is the
/// text after its colon. Of two with one key the later counts.
fn mend(fields: Vec<Field>) -> Vec<Field> {
    let values = fields.into_iter().filter(|f| !f.key.is_empty()).map(|f| {
        let parsed = yaml::from_str::<Map<String, Value>>(&f.text).ok();
        let value = parsed.and_then(|mut alone| alone.remove(&f.key));
        let words = f.text.split_once(':').map_or("", |(_, words)| words);
        let words = words.split_whitespace().collect::<Vec<_>>().join(" ");
        (f.key, value.unwrap_or(Value::String(words)))
    });
    let values: Map<String, Value> = values.collect();
    values.into_iter().map(Field::from).collect()
}

/// A file in the small part of YAML that every reader of Agent Skills accepts: one line a field,
/// only strings, and no `---`, at which the reference parser splits wherever it stands.
pub fn render_portable(
    fields: &[(&str, String)],
    metadata: &[(String, String)],
    body: &str,
) -> String {
    let mut text = "---\n".to_owned();
    for (key, value) in fields {
        let _ = writeln!(text, "{key}: {}", portable(value));
    }
    if !metadata.is_empty() {
        text.push_str("metadata:\n");
    }
    for (key, value) in metadata {
        let _ = writeln!(text, "  {}: {}", portable(key), portable(value));
    }
    text + "---\n" + body
}

fn portable(text: &str) -> String {
    static PLAIN: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"^[a-z][a-z0-9]*([-_][a-z0-9]+)*$").expect("a valid regex"));
    let keywords = ["y", "n", "yes", "no", "on", "off", "true", "false", "null"];
    if PLAIN.is_match(text) && !keywords.contains(&text) {
        return text.to_owned();
    }
    let mut quoted = "\"".to_owned();
    for c in text.chars() {
        let unprintable =
            matches!(c, '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}');
        match c {
            '"' | '\\' => quoted.extend(['\\', c]),
            '\n' => quoted.push_str("\\n"),
            _ if c.is_control() || unprintable || (c == '-' && quoted.ends_with("--")) => {
                let _ = write!(quoted, "\\u{:04x}", u32::from(c));
            }
            _ => quoted.push(c),
        }
    }
    quoted + "\""
}

#[cfg(test)]
mod tests;
