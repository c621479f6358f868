//! Judgements as a judge hands them in: JSON, read tolerantly and with every fault named.

use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::value::RawValue;
use serde_json::{Map, Value};

use super::{Diagnostic, text};
use crate::error::EntryFault;
use crate::record::{Class, ClosedAs, Kind, Pattern, Scope, Status, Weight};

/// The largest judged file, in bytes.
pub const LIMIT: u64 = 256 << 20;

/// The judgement of one prompt.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Entry {
    pub prompt_id: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub text_clean: Option<String>,
    pub items: Vec<EntryItem>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub closes: Vec<EntryClosing>,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct EntryClosing {
    pub item_id: String,
    pub status: ClosedAs,
    pub evidence: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct EntryItem {
    pub kind: Kind,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub class: Option<Class>,
    pub body: String,
    pub weight: Weight,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub status: Option<Status>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub status_reason: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub resolved_to: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub topic: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub quote: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scope: Option<Scope>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub broken_by: Vec<Pattern>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(skip)]
    pub suggested_global: Option<bool>,
}

impl EntryFault {
    /// Whether it is in a pattern or a closing, without which the entry still stands.
    pub fn is_in_an_extra(&self) -> bool {
        self.field.starts_with("closes") || self.field.contains(".broken_by")
    }
}

/// An entry as far as it could be read. A pattern or a closing that could not be read is left out.
/// With any other fault it is only good for finding more faults.
#[derive(Debug)]
pub struct Parsed {
    pub entry: Entry,
    pub faults: Vec<EntryFault>,
}

/// Reads an array of entries, JSON Lines, or an object around the array, bare or in a code fence.
/// Entries are parsed as they are asked for: a whole file as JSON values is ten times its size.
pub fn entries(text: &str) -> Result<impl Iterator<Item = Result<Parsed, Diagnostic>>, Diagnostic> {
    let (lines_before, json) = unfenced(text);
    if json.trim().is_empty() {
        return Err(Diagnostic::new(1, "the file is empty"));
    }
    let mut parts = Vec::new();
    for document in serde_json::Deserializer::from_str(json).into_iter::<&RawValue>() {
        let document = document.map_err(|error| fault(lines_before, &error))?;
        parts.extend(
            serde_json::from_str::<Vec<&RawValue>>(document.get())
                .unwrap_or_else(|_| vec![document]),
        );
    }
    let values = parts.into_iter().flat_map(move |part| match serde_json::from_str(part.get()) {
        Ok(value) => unwrapped(value).into_iter().map(Ok).collect(),
        Err(error) => {
            let offset = part.get().as_ptr().addr() - text.as_ptr().addr();
            vec![Err(fault(text[..offset].matches('\n').count(), &error))]
        }
    });
    Ok(values.enumerate().map(|(position, value)| Ok(entry(value?, position))))
}

/// The prompt ids in what `extract` printed.
pub fn batch(bytes: &[u8]) -> Result<Vec<String>, Diagnostic> {
    #[derive(serde::Deserialize)]
    struct Row {
        id: String,
    }
    let rows: Vec<Row> =
        serde_json::from_str(&text::decode(bytes)?).map_err(|error| fault(0, &error))?;
    Ok(rows.into_iter().map(|row| row.id).collect())
}

fn fault(lines_before: usize, error: &serde_json::Error) -> Diagnostic {
    let cause = error.to_string();
    let cause = cause.split(" at line ").next().unwrap_or(&cause);
    Diagnostic::new(
        lines_before + error.line(),
        match cause {
            _ if cause.starts_with("recursion limit") => {
                "nesting is limited to 128 levels".to_owned()
            }
            _ if error.is_data() => cause.to_owned(),
            _ => format!("not valid JSON: {cause}"),
        },
    )
}

fn unfenced(text: &str) -> (usize, &str) {
    if text.trim_start().starts_with(['[', '{']) {
        return (0, text);
    }
    let inside = text.split_once("```").and_then(|(before, rest)| {
        let (_language, rest) = rest.split_once('\n')?;
        let end = rest.rfind("```").unwrap_or(rest.len());
        Some((before.matches('\n').count() + 1, rest[..end].trim_end_matches('`')))
    });
    inside.unwrap_or((0, text))
}

/// Structured-output modes put the array inside an object.
fn unwrapped(mut value: Value) -> Vec<Value> {
    let is_entry = |value: &Value| value.get("prompt_id").is_some();
    let only_field = value.as_object_mut().filter(|map| map.len() == 1);
    match only_field.and_then(|map| map.values_mut().next()) {
        Some(Value::Array(list)) if list.iter().any(is_entry) => std::mem::take(list),
        _ => vec![value],
    }
}

/// Reads the entry at `position`, counted from 0.
pub fn entry(value: Value, position: usize) -> Parsed {
    let mut faults = Vec::new();
    let mut fields = Fields::new(value, String::new(), &mut faults);
    let prompt_id = fields.required::<String>("prompt_id").map(|id| id.trim().to_owned());
    let text_clean = fields.optional("text_clean");
    let items: Option<Vec<Value>> = fields.required("items");
    if items.as_ref().is_some_and(Vec::is_empty) {
        fields.fault("items", "is empty; a prompt worth nothing gets one dropped thought");
    }
    let closes = (fields.list("closes").into_iter().enumerate())
        .filter_map(|(n, value)| closing(Fields::new(value, format!("closes[{n}]."), &mut faults)))
        .collect();
    let items = (items.into_iter().flatten().enumerate())
        .map(|(n, value)| item(Fields::new(value, format!("items[{n}]."), &mut faults)))
        .collect();
    let prompt_id = prompt_id.unwrap_or_else(|| format!("entry {}", position + 1));
    let faults = (faults.into_iter())
        .map(|(field, message)| EntryFault { prompt_id: prompt_id.clone(), field, message })
        .collect();
    Parsed { entry: Entry { prompt_id, text_clean, items, closes }, faults }
}

fn closing(mut fields: Fields<'_>) -> Option<EntryClosing> {
    let (item_id, status) = (fields.required::<String>("item_id"), fields.required("status"));
    let evidence = fields.required("evidence")?;
    Some(EntryClosing { item_id: item_id?.trim().to_owned(), status: status?, evidence })
}

fn item(mut fields: Fields<'_>) -> EntryItem {
    let kind = fields.map.get("kind").and_then(Value::as_str);
    let kind = if kind.is_some_and(|kind| kind.trim().eq_ignore_ascii_case("preference")) {
        fields.map.remove("kind");
        fields.fault("kind", "preference is a weight, not a kind: use parameter with that weight");
        None
    } else {
        fields.required("kind")
    };
    let broken_by = (fields.list("broken_by").into_iter().enumerate())
        .filter_map(|(n, value)| fields.parse(&format!("broken_by[{n}]"), value))
        .collect();
    let item = EntryItem {
        kind: kind.unwrap_or(Kind::Parameter),
        class: fields.optional("class"),
        broken_by,
        body: fields.required("body").unwrap_or_default(),
        weight: fields.required("weight").unwrap_or(Weight::Retracted),
        status: fields.optional("status"),
        status_reason: fields.optional("status_reason"),
        resolved_to: fields.optional("resolved_to"),
        topic: fields.optional("topic"),
        quote: fields.optional("quote"),
        scope: fields.optional("scope"),
        suggested_global: fields.optional("suggested_global"),
    };
    if item.status == Some(Status::Dropped) && item.status_reason.is_none() {
        fields.fault("status_reason", "is needed when the status is dropped");
    }
    if item.resolved_to.is_some() && !item.kind.constrains() {
        let message = format!("is only for what constrains, and a {} does not", item.kind);
        fields.fault("resolved_to", message);
    }
    if let Some((class, kind)) = item.class.zip(kind).filter(|(class, kind)| class.kind() != *kind)
    {
        fields.fault(
            "class",
            format!("{class} is only for a {}, and this is a {kind}", class.kind()),
        );
    }
    if !item.broken_by.is_empty() && item.kind != Kind::Parameter {
        fields.fault("broken_by", format!("is only for a parameter, and this is a {}", item.kind));
    }
    item
}

/// An object whose fields are taken one by one, so that one fault does not hide the next.
struct Fields<'a> {
    map: Map<String, Value>,
    prefix: String,
    faults: &'a mut Vec<(String, String)>,
}

impl<'a> Fields<'a> {
    fn new(value: Value, prefix: String, faults: &'a mut Vec<(String, String)>) -> Self {
        let is_absent =
            |value: &Value| value.is_null() || value.as_str().is_some_and(|s| s.trim().is_empty());
        let map = match value {
            Value::Object(map) => (map.into_iter())
                .filter(|(_, value)| !is_absent(value))
                .map(|(key, value)| (key.trim().to_lowercase(), value))
                .collect(),
            _ => Map::new(),
        };
        Self { map, prefix, faults }
    }

    fn fault(&mut self, field: &str, message: impl ToString) {
        self.faults.push((format!("{}{field}", self.prefix), message.to_string()));
    }

    fn optional<T: DeserializeOwned>(&mut self, field: &str) -> Option<T> {
        let value = self.map.remove(field)?;
        self.parse(field, value)
    }

    /// A lone object is a list of one.
    fn list(&mut self, field: &str) -> Vec<Value> {
        match self.map.remove(field) {
            Some(Value::Array(list)) => list,
            other => Vec::from_iter(other),
        }
    }

    fn parse<T: DeserializeOwned>(&mut self, field: &str, value: Value) -> Option<T> {
        serde_json::from_value(value).map_err(|error| self.fault(field, error)).ok()
    }

    fn required<T: DeserializeOwned>(&mut self, field: &str) -> Option<T> {
        if !self.map.contains_key(field) {
            self.fault(field, "is missing or blank");
        }
        self.optional(field)
    }
}
