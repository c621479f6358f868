//! One row of the plain format, and how JSON spells it.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::{Map, Value};

use crate::format::Diagnostic;
use crate::sources::lines::{LINE_LIMIT, without_lone_surrogates};
use crate::sources::values::Values;
use crate::sources::wire::Role;

#[derive(Clone, Copy, PartialEq)]
pub enum Column {
    Text,
    At,
    Context,
    Reply,
    Project,
    Session,
    Id,
    Role,
}

/// Each column's own name comes before the others that people give it, and wins over them.
const NAMES: [(&str, Column); 15] = [
    ("text", Column::Text),
    ("at", Column::At),
    ("context", Column::Context),
    ("reply", Column::Reply),
    ("project", Column::Project),
    ("session", Column::Session),
    ("id", Column::Id),
    ("role", Column::Role),
    ("textraw", Column::Text),
    ("timestamp", Column::At),
    ("createdat", Column::At),
    ("datetime", Column::At),
    ("date", Column::At),
    ("sessionid", Column::Session),
    ("conversation", Column::Session),
];

impl Column {
    pub fn named(name: &str) -> Option<Self> {
        rank(name).map(|rank| NAMES[rank].1)
    }
}

fn rank(name: &str) -> Option<usize> {
    let name = name.trim().to_lowercase().replace([' ', '_', '-'], "");
    NAMES.iter().position(|(known, _)| *known == name)
}

pub struct Row {
    pub line: usize,
    pub role: Role,
    cells: Vec<(usize, String)>,
}

impl Row {
    pub fn new<'a>(
        line: usize,
        cells: impl Iterator<Item = (&'a str, String)>,
    ) -> Result<Self, Diagnostic> {
        let mut cells: Vec<_> =
            cells.filter_map(|(name, cell)| Some((rank(name)?, cell.trim().to_owned()))).collect();
        cells.retain(|(_, cell)| !cell.is_empty());
        cells.sort_by_key(|(rank, _)| *rank);
        match cells.windows(2).find(|pair| pair[0].0 == pair[1].0) {
            Some(pair) => Err(Diagnostic::new(
                line,
                format!("two columns are called {:?}", NAMES[pair[0].0].0),
            )),
            None => {
                let row = Self { line, role: Role::Person, cells };
                let role = row.get(Column::Role).map_or(Ok(Role::Person), Role::named);
                let unknown =
                    |role| Diagnostic::new(line, format!("{role}; use user or assistant"));
                Ok(Self { role: role.map_err(unknown)?, ..row })
            }
        }
    }

    /// None where the cell is absent or blank.
    pub fn get(&self, column: Column) -> Option<&str> {
        let (_, cell) = self.cells.iter().find(|(rank, _)| NAMES[*rank].1 == column)?;
        // A spreadsheet or a data frame turns the id 12 into 12.0.
        let whole = cell
            .strip_suffix(".0")
            .filter(|number| number.bytes().all(|byte| byte.is_ascii_digit()));
        Some(whole.filter(|_| matches!(column, Column::Id | Column::Session)).unwrap_or(cell))
    }
}

pub fn from_json(text: &str) -> Result<Vec<Row>, Diagnostic> {
    let (mut values, mut bytes, mut rows) =
        (Values::new(text.as_bytes(), LINE_LIMIT as usize), Vec::new(), Vec::new());
    while let Some(line) = values.next(&mut bytes)? {
        let json = String::from_utf8_lossy(&bytes);
        let object: Map<String, Value> = serde_json::from_str(&without_lone_surrogates(&json))
            .map_err(|error| {
                let cause = error.to_string();
                Diagnostic::new(
                    line + error.line().saturating_sub(1),
                    format!(
                        "not valid JSON: {}",
                        cause.split(" at line ").next().unwrap_or(&cause)
                    ),
                )
            })?;
        let is_row = object.keys().any(|key| Column::named(key) == Some(Column::Text));
        // Many programs put one object around the list.
        match object
            .values()
            .filter_map(Value::as_array)
            .find(|list| !is_row && list.first().is_some_and(Value::is_object))
        {
            Some(list) => list
                .iter()
                .filter_map(Value::as_object)
                .try_for_each(|object| from_object(line, object).map(|row| rows.push(row)))?,
            None => rows.push(from_object(line, &object)?),
        }
    }
    match rows.iter().any(|row| row.get(Column::Text).is_some()) {
        true => Ok(rows),
        false => Err(Diagnostic::new(1, "no record has a \"text\"")),
    }
}

fn from_object(line: usize, object: &Map<String, Value>) -> Result<Row, Diagnostic> {
    let known = object.iter().filter(|(key, _)| Column::named(key).is_some());
    let cells = known.map(|(key, value)| match value {
        Value::Null => Ok((key.as_str(), String::new())),
        Value::String(text) => Ok((key.as_str(), text.clone())),
        Value::Number(number) => Ok((key.as_str(), number.to_string())),
        _ => Err(Diagnostic::new(line, format!("{key:?} has to be text or a number"))),
    });
    Row::new(line, cells.collect::<Result<Vec<_>, _>>()?.into_iter())
}

/// The keys at any depth of JSON that may be cut short.
pub fn json_keys(head: &str) -> Vec<String> {
    static STRING: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#""((?:[^"\\]|\\.)*)"\s*(:?)"#).expect("the pattern is fixed")
    });
    let keys = STRING.captures_iter(head).filter(|string| !string[2].is_empty());
    keys.map(|key| key[1].to_owned()).collect()
}
