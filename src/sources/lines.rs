//! JSON Lines as agents really write them. A bad line costs that line and no more.

use std::borrow::Cow;
use std::io::{BufRead, Read};
use std::sync::LazyLock;

use regex::{Captures, Regex};
use serde_json::error::Category;

use super::Reading;
use crate::format::Diagnostic;

pub(super) const LINE_LIMIT: u64 = 128 << 20;

/// Hands each line that is not blank to `record`, with its number. `record` must change nothing
/// before it fails: it may be given the line again, repaired.
pub(super) fn each(
    text: &mut dyn BufRead,
    reading: &mut Reading,
    mut record: impl FnMut(&str, usize, &mut Reading) -> serde_json::Result<()>,
) -> Result<(), Diagnostic> {
    let mut bytes = Vec::new();
    for number in 1.. {
        bytes.clear();
        let read = (&mut *text).take(LINE_LIMIT + 1).read_until(b'\n', &mut bytes);
        if read.map_err(|error| Diagnostic::new(number, error))? == 0 {
            break;
        }
        let is_whole = bytes.ends_with(b"\n");
        if bytes.len() as u64 > LINE_LIMIT && !is_whole {
            text.skip_until(b'\n').map_err(|error| Diagnostic::new(number, error))?;
            reading.problem(number, "the line is over the limit of 128 MiB, and was skipped");
            reading.leave_out("unreadable");
            continue;
        }
        one(&bytes, number, is_whole, reading, &mut record);
    }
    Ok(())
}

/// Hands one record to `record`, and accounts for it if it cannot be read.
pub(super) fn one(
    bytes: &[u8],
    number: usize,
    is_whole: bool,
    reading: &mut Reading,
    record: &mut impl FnMut(&str, usize, &mut Reading) -> serde_json::Result<()>,
) {
    let line = decode(bytes, number, reading);
    let line = line
        .trim_start_matches('\u{feff}')
        .trim_matches(|c: char| c.is_ascii_whitespace() || c == '\0');
    if !line.is_empty()
        && let Err(error) = record(line, number, reading)
    {
        retry(line, number, (error, is_whole), reading, record);
    }
}

/// A record that stands alone. One that cannot be read is accounted for like a bad line.
pub(super) fn parsed<T: serde::de::DeserializeOwned>(
    json: &[u8],
    reading: &mut Reading,
) -> Option<T> {
    let mut found = None;
    one(json, 1, true, reading, &mut |json, _, _| {
        serde_json::from_str(json).map(|it| found = Some(it))
    });
    found
}

pub(super) fn decode<'a>(bytes: &'a [u8], number: usize, reading: &mut Reading) -> Cow<'a, str> {
    std::str::from_utf8(bytes).map(Cow::from).unwrap_or_else(|_| {
        reading.problem(number, "invalid UTF-8 was replaced with U+FFFD");
        String::from_utf8_lossy(bytes)
    })
}

fn retry(
    line: &str,
    number: usize,
    (error, is_whole): (serde_json::Error, bool),
    reading: &mut Reading,
    record: &mut impl FnMut(&str, usize, &mut Reading) -> serde_json::Result<()>,
) {
    let repaired = without_lone_surrogates(line);
    if repaired != line && record(&repaired, number, reading).is_ok() {
        return reading.problem(number, "a lone surrogate was replaced with U+FFFD");
    }
    // Two processes that append at once can leave two records on one line.
    let records =
        serde_json::Deserializer::from_str(&repaired).into_iter::<&serde_json::value::RawValue>();
    let records: Vec<_> =
        records.map_while(Result::ok).take_while(|record| record.get().starts_with('{')).collect();
    if records.len() > 1
        && records.iter().filter(|one| record(one.get(), number, reading).is_ok()).count()
            == records.len()
    {
        return;
    }
    let cause = error.to_string();
    let cause = cause.split(" at line ").next().unwrap_or(&cause);
    if error.is_data() && line.contains("\"user") {
        let record: serde_json::Value = serde_json::from_str(&repaired).unwrap_or_default();
        reading.written_by(reading.client.0, record["version"].as_str());
        reading.count_unknown_shape();
    }
    reading.leave_out("unreadable");
    reading.problem(
        number,
        match error.classify() {
            Category::Eof if !is_whole => {
                "the last line is cut short; it is read once it is whole".to_owned()
            }
            _ if cause.starts_with("recursion limit") => {
                "the line is nested past the limit of 128 levels, and was skipped".to_owned()
            }
            Category::Data => format!(
                "the record has an unknown shape, and was skipped: {}",
                crate::record::text::excerpt(cause, 120)
            ),
            _ => format!("the line is not valid JSON, and was skipped: {cause}"),
        },
    );
}

/// JavaScript cuts strings between the halves of an emoji, and writes the half that is left.
pub(super) fn without_lone_surrogates(json: &str) -> Cow<'_, str> {
    static ESCAPE: LazyLock<Regex> = LazyLock::new(|| {
        let pair = r"\\u[dD][89abAB][[:xdigit:]]{2}\\u[dD][c-fC-F][[:xdigit:]]{2}";
        Regex::new(&format!(r"\\\\|{pair}|(\\u[dD][89a-fA-F][[:xdigit:]]{{2}})"))
            .expect("the pattern is fixed")
    });
    ESCAPE.replace_all(json, |escape: &Captures<'_>| {
        escape.get(1).map_or(escape[0].to_owned(), |_| r"\ufffd".to_owned())
    })
}
