//! Read-only SQL, under the same guards as `heeded query`.

use std::time::{Duration, Instant};

use askama::Template;
use axum::http::header;
use axum::response::{IntoResponse, Response};
use serde::Deserialize;
use serde_json::Value;

use crate::error::Error;
use crate::format::csv;
use crate::index::query::history;
use crate::index::{Answer, apart};
use crate::ledger::Ledger;
use crate::record::text;
use crate::web::error::{HttpError, Result};
use crate::web::layout::Page;
use crate::web::paging::given;
use crate::web::show;
use crate::web::site::Site;

const TIME_LIMIT: Duration = Duration::from_secs(5);
const SHOWN_ROWS: usize = 500;
const CSV_LIMIT: usize = 128 << 20;

#[derive(Deserialize)]
pub struct Params {
    #[serde(default)]
    q: String,
}

#[derive(Template)]
#[template(path = "sql.html")]
struct Sql<'a> {
    q: &'a str,
    outcome: Option<Result<Table, Error>>,
    milliseconds: usize,
    /// The name and the columns of each public table and view.
    schema: Vec<(String, String)>,
}

struct Table {
    columns: Vec<String>,
    rows: Vec<Vec<Value>>,
    has_more: bool,
}

impl Table {
    fn is_numeric(&self, column: &usize) -> bool {
        self.rows.iter().any(|row| row[*column].is_number())
    }
}

pub fn show(_: &Site, ledger: &mut Ledger, Params { q }: &Params) -> Result<Page> {
    let schema = history::schema(ledger.index())?;
    let started = Instant::now();
    let outcome = given(q).map(|sql| apart::query(ledger.store().dir(), sql, TIME_LIMIT, table));
    if let Some(Err(error @ Error::DamagedIndex(_))) = outcome {
        return Err(error.into());
    }
    let milliseconds = started.elapsed().as_millis().try_into().unwrap_or(usize::MAX);
    Page::new("sql", "SQL", &Sql { q, outcome, milliseconds, schema })
}

fn table(mut answer: Answer<'_>) -> Result<Table, Error> {
    let brief = |cell| match cell {
        Value::String(words) => text::excerpt(&words, 400).into(),
        other => other,
    };
    let rows = answer.by_ref().take(SHOWN_ROWS);
    let rows =
        rows.map(|row| Ok(row?.into_iter().map(brief).collect())).collect::<Result<_, Error>>()?;
    Ok(Table { has_more: answer.next().is_some(), columns: answer.columns, rows })
}

/// The whole answer, or a refusal: never a file that is cut short.
pub fn csv(ledger: &mut Ledger, Params { q }: &Params) -> Result<Response> {
    let file = apart::query(ledger.store().dir(), q, TIME_LIMIT, |answer| {
        let (mut writer, mut size) = (csv::Writer::new(Vec::new(), &answer.columns)?, 0);
        for row in answer {
            let row = row?;
            size += row.iter().map(|cell| cell.as_str().map_or(8, str::len) + 1).sum::<usize>();
            if size > CSV_LIMIT {
                return Err(
                    Error::TooLarge { what: "the file".into(), limit: CSV_LIMIT as u64 }.into()
                );
            }
            writer.row(&row)?;
        }
        Ok::<_, HttpError>(writer.finish()?)
    })?;
    let headers = [
        (header::CONTENT_TYPE, "text/csv; charset=utf-8"),
        (header::CONTENT_DISPOSITION, "attachment; filename=\"heeded.csv\""),
    ];
    Ok((headers, file).into_response())
}

/// Whether a column holds ids that the item page can open.
fn opens(column: &str, cell: &str) -> bool {
    column.ends_with("prompt_id") || (column.ends_with("id") && cell.starts_with("it-"))
}

/// The title and the statement of each example.
fn examples() -> impl Iterator<Item = (&'static str, &'static str)> {
    include_str!("examples.sql").split("-- ").filter_map(|example| example.trim().split_once('\n'))
}
