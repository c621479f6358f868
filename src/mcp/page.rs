//! Keeping every result small enough for an agent's context.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::ops::corpus::Filter;

const DEFAULT_ROWS: usize = 20;
const MOST_ROWS: usize = 100;
/// Clients start to cut or warn at about 10,000 tokens.
pub const MOST_BYTES: usize = 24_000;
const LONGEST_TEXT: usize = 2_000;

#[derive(Clone, Copy, Default, Deserialize, JsonSchema)]
pub struct Page {
    /// The most rows to return: 20 unless given, and never over 100.
    limit: Option<usize>,
    /// How many rows to skip. For the next page, pass the last result's `next_offset`.
    offset: Option<usize>,
}

impl Page {
    pub fn offset(self) -> usize {
        self.offset.unwrap_or(0).min(u32::MAX as usize)
    }

    fn limit(self) -> usize {
        self.limit.unwrap_or(DEFAULT_ROWS).clamp(1, MOST_ROWS)
    }

    /// One more than the page holds, to know if there is another.
    pub fn rows_needed(self) -> usize {
        self.limit() + 1
    }

    pub fn narrow(self, filter: Filter) -> Filter {
        Filter { limit: Some(self.rows_needed()), offset: self.offset(), ..filter }
    }

    /// This page of `rows`, which start at its offset. It ends early rather than grow too large.
    pub fn of(self, rows: impl IntoIterator<Item = impl Serialize>) -> Value {
        let (mut page, mut bytes, mut next_offset) = (Vec::new(), 0, None);
        for row in rows {
            let row = bounded(json!(row));
            bytes += row.to_string().len() + 1;
            if page.len() == self.limit() || (bytes > MOST_BYTES && !page.is_empty()) {
                next_offset = Some(self.offset() + page.len());
                break;
            }
            page.push(row);
        }
        json!({"rows": page, "next_offset": next_offset})
    }
}

/// `value` with its long texts and lists cut, each saying so, as far as it takes to fit.
pub fn bounded(value: Value) -> Value {
    let limits = std::iter::successors(Some(LONGEST_TEXT), |n| (*n > 20).then_some(n / 2));
    limits
        .map(|limit| cut(&value, limit))
        .find(|cut| cut.to_string().len() <= MOST_BYTES)
        .unwrap_or_else(|| json!({"error": "this row is too wide: ask for fewer columns"}))
}

fn cut(value: &Value, limit: usize) -> Value {
    match value {
        Value::String(text) => match text.char_indices().nth(limit) {
            Some((end, _)) => {
                let rest = text[end..].chars().count();
                json!(format!("{}… [{rest} more characters]", &text[..end]))
            }
            None => value.clone(),
        },
        Value::Array(list) => {
            let kept = list.len().min(limit.div_ceil(20));
            let more =
                (kept < list.len()).then(|| json!(format!("… [{} more]", list.len() - kept)));
            list[..kept].iter().map(|v| cut(v, limit)).chain(more).collect()
        }
        Value::Object(fields) => {
            (fields.iter()).map(|(name, value)| (name.clone(), cut(value, limit))).collect()
        }
        _ => value.clone(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pages_stay_small_and_together_hold_each_row_once() {
        let rows: Vec<_> = (0..250).map(|n| json!({"n": n, "text": "語".repeat(n * 40)})).collect();
        let (mut seen, mut offset) = (Vec::new(), Some(0));
        while offset.is_some() {
            let page = Page { limit: Some(usize::MAX), offset }.of(&rows[offset.unwrap()..]);
            assert!(page.to_string().len() < MOST_BYTES + 100);
            seen.extend(page["rows"].as_array().unwrap().iter().map(|row| row["n"].clone()));
            offset = serde_json::from_value(page["next_offset"].clone()).unwrap();
        }
        assert_eq!(seen, (0..250).collect::<Vec<_>>());
    }

    #[test]
    fn a_cut_says_how_much_is_missing() {
        let cut = bounded(json!({"text": "é".repeat(2005), "list": vec![0; 103]}));
        assert!(cut["text"].as_str().unwrap().ends_with("é… [5 more characters]"));
        assert_eq!(cut["list"][100], "… [3 more]");
    }
}
