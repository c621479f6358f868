use std::io::{self, BufWriter, Seek, Write};
use std::time::Duration;

use serde_json::{Map, Value};

use super::args::ReadArgs;
use super::table::{Table, cell};
use super::ui::{self, JsonRows};
use super::{CliError, Context, Result};
use crate::error::Error;
use crate::format::csv;
use crate::index::{self, Answer};
use crate::record::text;

const TABLE_ROWS: usize = 10_000;
const ANSWER_LIMIT: u64 = 1 << 30;

/// Run one read-only SQL statement on the index
#[derive(clap::Args)]
pub struct Args {
    /// The statement, or - to read it from stdin
    #[arg(required_unless_present = "schema", allow_hyphen_values = true)]
    sql: Option<String>,

    /// Print CSV. A cell that a spreadsheet would run as a formula gets a leading apostrophe
    #[arg(long)]
    csv: bool,

    /// List the tables and views, with their columns
    #[arg(long, conflicts_with = "sql")]
    schema: bool,

    /// Stop after this many seconds
    #[arg(long, value_name = "SECONDS", default_value = "5", value_parser = seconds)]
    timeout: Duration,

    /// Stream the answer to `heeded serve` or `heeded mcp`
    #[arg(long, hide = true)]
    frames: bool,

    #[command(flatten)]
    read: ReadArgs,
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    text.parse()
        .ok()
        .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok())
        .ok_or("expected a number of seconds")
}

pub fn run(context: &Context, args: &Args) -> Result {
    let sql = match args.sql.as_deref() {
        None => index::PUBLIC_SCHEMA.to_owned(),
        Some("-") => io::read_to_string(io::stdin())?,
        Some(sql) => sql.to_owned(),
    };
    let mut ledger = context.read(&args.read)?;
    let index = ledger.index_mut();
    index.cap_memory()?;
    if args.frames {
        return Ok(index::apart::send_frames(index, &sql, args.timeout, io::stdout().lock())?);
    } else if !context.json && !args.csv {
        return index.query(&sql, args.timeout, table)?.print(0);
    }
    // An answer is whole or absent, and a slow reader does not count against the time limit.
    let mut spool = tempfile::spooled_tempfile(8 << 20);
    index.query(&sql, args.timeout, |answer| {
        let out = BufWriter::new(Capped { out: &mut spool, written: 0 });
        if context.json { json(answer, out) } else { csv(answer, out) }
    })?;
    spool.rewind()?;
    io::copy(&mut spool, &mut io::stdout().lock())?;
    Ok(())
}

fn json(answer: Answer<'_>, out: impl Write) -> Result {
    let (columns, mut rows) = (answer.columns.clone(), JsonRows::to(out));
    for row in answer {
        rows.row(&columns.iter().cloned().zip(row?).collect::<Map<_, _>>())?;
    }
    rows.finish().map(drop)
}

fn csv(answer: Answer<'_>, out: impl Write) -> Result {
    let is_for_a_terminal = ui::stdout_is_terminal();
    let safe = |value: Value| match value {
        Value::String(text) if is_for_a_terminal => text::printable(&text).into(),
        value => value,
    };
    let mut writer = csv::Writer::new(out, &answer.columns)?;
    for row in answer {
        writer.row(&row?.into_iter().map(safe).collect::<Vec<_>>())?;
    }
    Ok(writer.finish()?.flush()?)
}

fn table(answer: Answer<'_>) -> Result<Table> {
    let mut table = Table::new(&answer.columns.iter().map(String::as_str).collect::<Vec<_>>());
    for row in answer {
        if table.len() == TABLE_ROWS {
            let message = format!("a table is limited to {}", text::count(TABLE_ROWS, "row"));
            return Err(CliError::new(message).hint("Add a LIMIT, or ask for --json or --csv."));
        }
        table.row(row?.into_iter().map(|value| match value {
            Value::Null => cell(""),
            Value::String(text) => cell(text::excerpt(&text, 400)),
            other => cell(other.to_string()),
        }));
    }
    if table.len() == 0 {
        ui::hint("There are no rows. `heeded status` says what the ledger holds.");
    }
    Ok(table)
}

struct Capped<W> {
    out: W,
    written: u64,
}

impl<W: Write> Write for Capped<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.written > ANSWER_LIMIT {
            return Err(io::Error::other(Error::TooLarge {
                what: "the answer".into(),
                limit: ANSWER_LIMIT,
            }));
        }
        self.out.write(bytes).inspect(|&length| self.written += length as u64)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}
