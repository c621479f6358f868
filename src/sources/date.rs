//! Dates as people, spreadsheets and scripts write them. Nothing is guessed: `01/02/2026` is read
//! only when the other dates of its column, or the user, say which number is the day.

use std::sync::LazyLock;

use jiff::civil::{Date, DateTime, Time};
use jiff::fmt::strtime::BrokenDownTime;
use jiff::tz::{Offset, TimeZone};
use jiff::{SignedDuration, Timestamp};
use regex::Regex;

use crate::record::words;

words!(
/// Which way round a date of three numbers is written.
DateOrder { Dmy = "dmy", Mdy = "mdy", Ymd = "ymd" });

const ORDERS: [DateOrder; 3] = [DateOrder::Dmy, DateOrder::Mdy, DateOrder::Ymd];

/// A time as it was written, with its offset if it had one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Written {
    civil: DateTime,
    offset: Option<Offset>,
}

impl Written {
    /// The instant, taking a time without an offset to be in `zone`.
    pub fn timestamp(self, zone: &TimeZone) -> Timestamp {
        let zone = self.offset.map_or_else(|| zone.clone(), TimeZone::fixed);
        zone.to_timestamp(self.civil).unwrap_or_default()
    }
}

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum DateError {
    #[error("{0:?} is not a date; write it like 2026-01-31 or 2026-01-31T09:30:00Z")]
    Unreadable(String),
    #[error(
        "the date {text:?} is ambiguous: it could be {one} or {other}; \
         pass --date-order dmy, mdy or ymd, or write it like {one}"
    )]
    Ambiguous { text: String, one: Date, other: Date },
    #[error("the date {0:?} is not in the same order of day and month as the others")]
    Mixed(String),
    #[error("the date {0:?} is not in the order given with --date-order")]
    NotAsStated(String),
}

/// Reads the dates of one column. An error comes with the position of the cell that caused it.
pub fn column(
    cells: &[&str],
    stated: Option<DateOrder>,
) -> Result<Vec<Written>, (usize, DateError)> {
    let mut orders = stated.map_or(ORDERS.to_vec(), |order| vec![order]);
    for (index, cell) in cells.iter().enumerate() {
        orders.retain(|&order| read(cell, order).is_some());
        if orders.is_empty() {
            let fault = match stated {
                _ if ORDERS.iter().all(|&order| read(cell, order).is_none()) => {
                    DateError::Unreadable
                }
                Some(_) => DateError::NotAsStated,
                None => DateError::Mixed,
            };
            return Err((index, fault((*cell).to_owned())));
        }
    }
    let agreed = |(index, cell): (usize, &&str)| {
        let mut readings = orders.iter().filter_map(|&order| read(cell, order));
        let first = readings.next().expect("only orders that read every cell are left");
        let Some(second) = readings.find(|reading| *reading != first) else {
            return Ok(first);
        };
        let (text, one, other) = ((*cell).to_owned(), first.civil.date(), second.civil.date());
        Err((index, DateError::Ambiguous { text, one, other }))
    };
    cells.iter().enumerate().map(agreed).collect()
}

/// Reads a date that has no column to explain it.
pub fn single(text: &str) -> Result<Written, DateError> {
    (column(&[text], None).map(|dates| dates[0])).map_err(|(_, fault)| fault)
}

fn read(text: &str, order: DateOrder) -> Option<Written> {
    let text = text.trim();
    if let Ok(at) = text.parse::<Timestamp>() {
        return Some(utc(at));
    }
    if text.replacen(['.', ','], "", 1).bytes().all(|byte| byte.is_ascii_digit()) {
        return number(text);
    }
    let text = text.to_lowercase();
    let text = FILLER.replace_all(&text, "$1$2 ");
    let hour = text.find(':').map(|at| text[..at].trim_end_matches(|c: char| c.is_ascii_digit()));
    let (day, clock) = text.split_at(hour.map_or(text.len(), str::len));
    let day = day.split(|c: char| !c.is_alphanumeric());
    let day = day.filter(|part| !part.is_empty()).collect::<Vec<_>>().join("/");
    let clock: String = clock.split_whitespace().collect::<Vec<_>>().join(" ").replace(".m.", "m");
    let (time, rest) =
        match CLOCKS.iter().find_map(|it| BrokenDownTime::parse_prefix(it, &clock).ok()) {
            Some((time, length)) => (time.to_time().ok()?, clock[length..].trim()),
            None => (Time::midnight(), &*clock),
        };
    // C's `ctime` puts the year last.
    let (day, zone) = match rest.parse::<u16>() {
        Ok(year) if !rest.starts_with('+') => (format!("{day}/{year}"), ""),
        _ => (day, rest),
    };
    let ordered: &[&str] = match order {
        DateOrder::Dmy => &["%d/%m/%Y", "%d/%m/%y"],
        DateOrder::Mdy => &["%m/%d/%Y", "%m/%d/%y"],
        DateOrder::Ymd => &["%y/%m/%d"],
    };
    let mut dates = ordered.iter().chain(&DAYS).flat_map(|format| Date::strptime(format, &day));
    let civil = dates
        .find(|date| (1970..2200).contains(&date.year()))?
        .to_datetime(time.with().subsec_nanosecond(0).build().ok()?);
    Some(Written { civil, offset: if zone.is_empty() { None } else { Some(offset(zone)?) } })
}

/// Weekdays, a zone's name in brackets, the ends of ordinals and of months' names, and the like.
static FILLER: LazyLock<Regex> = LazyLock::new(|| {
    let filler = r"(?x) \(.*\) | [年月日] | \b(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]* | at | of)\b
        | ([0-9])(?:st|nd|rd|th|t) | \b(jan|feb|mar|apr|jun|jul|aug|sep|oct|nov|dec)[a-z]+";
    Regex::new(filler).expect("the pattern is fixed")
});
const DAYS: [&str; 6] = ["%Y/%m/%d", "%Y/%b/%d", "%d/%b/%Y", "%b/%d/%Y", "%d/%b/%y", "%b/%d/%y"];
const CLOCKS: [&str; 4] = ["%I:%M:%S%.f %p", "%I:%M %p", "%H:%M:%S%.f", "%H:%M"];

/// Not a zone's abbreviation: CST and IST each mean three different offsets.
fn offset(zone: &str) -> Option<Offset> {
    let rest = ["utc", "gmt", "z"].iter().find_map(|name| zone.strip_prefix(name));
    match rest.unwrap_or(zone).trim() {
        "" => Some(Offset::UTC),
        hours if hours.len() <= 3 && hours.starts_with(['+', '-']) => {
            Offset::from_hours(hours.parse().ok()?).ok()
        }
        both => ["%z", "%:z"].iter().find_map(|it| BrokenDownTime::parse(it, both).ok()?.offset()),
    }
}

fn utc(at: Timestamp) -> Written {
    let (civil, offset) = (Offset::UTC.to_datetime(at), Some(Offset::UTC));
    Written { civil, offset }
}

/// The size of a number tells its unit, since nobody talked to an agent in 1970 or in 2600.
fn number(text: &str) -> Option<Written> {
    let local = |civil| Some(Written { civil, offset: None });
    let value: f64 = text.replace(',', ".").parse().ok()?;
    let seconds = match value {
        1_900.0..2_200.0 | 190_000.0..220_000.0 => return None,
        20_000.0..80_000.0 => {
            let since = SignedDuration::from_secs((value * 86_400.0).round() as i64);
            let spreadsheet_epoch = jiff::civil::datetime(1899, 12, 30, 0, 0, 0, 0);
            return local(spreadsheet_epoch.checked_add(since).ok()?);
        }
        1e6..1e8 => return local(Date::strptime("%Y%m%d", text).ok()?.into()),
        1.9e11..2.2e11 => return local(DateTime::strptime("%Y%m%d%H%M", text).ok()?),
        1.9e13..2.2e13 => return local(DateTime::strptime("%Y%m%d%H%M%S", text).ok()?),
        ..1e10 => value,
        1e11..1e13 => value / 1e3,
        1e14..1e16 => value / 1e6,
        1e17..1e19 => value / 1e9,
        _ => return None,
    };
    Timestamp::from_second(seconds as i64).ok().map(utc)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn iso(written: Written) -> String {
        let zone = TimeZone::fixed(Offset::constant(1));
        written.timestamp(&zone).strftime("%FT%TZ").to_string()
    }

    #[test]
    fn every_spelling_of_one_instant_agrees() {
        for text in [
            "2026-01-31T14:30:00Z",
            "2026-01-31 14:30:00.250+00:00",
            "2026-01-31 20:00 +0530",
            "2026-01-31 14:30:00 UTC",
            "2026-01-31 09:30:00 GMT-5",
            "2026-01-31T15:30",
            "2026/01/31 15:30:00",
            "2026年1月31日 15:30",
            "31.01.2026, 15:30",
            "1/31/26 3:30 PM",
            "1/31/2026, 3:30:00\u{202f}p.m.",
            "January 31st, 2026 at 3:30pm",
            "31-Jan-26 15:30",
            "Sat, 31 Jan 2026 14:30:00 GMT",
            "Sat Jan 31 15:30:00 2026",
            "Sat Jan 31 2026 15:30:00 GMT+0100 (Central European Standard Time)",
            "1769869800",
            "1769869800.5",
            "1769869800000",
            "1769869800000000",
            "20260131153000",
            "46053.6458333333",
            "46053,6458333333",
        ] {
            assert_eq!(single(text).map(iso).as_deref(), Ok("2026-01-31T14:30:00Z"), "{text}");
        }
    }

    #[test]
    fn midnight_and_noon_keep_their_halves() {
        assert_eq!(iso(single("2026-01-31 12:05 AM Z").unwrap()), "2026-01-31T00:05:00Z");
        assert_eq!(iso(single("2026-01-31 12:05 PM Z").unwrap()), "2026-01-31T12:05:00Z");
    }

    #[test]
    fn what_is_not_a_whole_date_is_refused() {
        for text in [
            "yesterday",
            "2026",
            "202601",
            "Jan 2026",
            "31 Jan",
            "15:30",
            "2026-02-30",
            "1.77E+09",
            "2026-01-31 15:30 CST",
            "2026-01-31 25:00",
            "31012026",
            "########",
            "",
        ] {
            assert_eq!(single(text), Err(DateError::Unreadable(text.into())));
        }
    }

    #[test]
    fn a_column_settles_the_order_or_is_refused() {
        let first =
            |cells: &[&str], order| column(cells, order).map(|dates| dates[0].civil.month());
        assert_eq!(first(&["01/02/2026", "13/02/2026"], None), Ok(2));
        assert_eq!(first(&["01/02/2026", "02/13/2026"], None), Ok(1));
        assert_eq!(first(&["01/02/2026"], Some(DateOrder::Dmy)), Ok(2));
        assert_eq!(first(&["03/03/2026"], None), Ok(3));
        for unclear in ["01/02/2026", "01.02.2026", "26/01/05"] {
            let found = first(&["2026-02-13", unclear], None);
            assert!(matches!(found, Err((1, DateError::Ambiguous { .. }))), "{unclear}");
        }
        let mixed = first(&["13/01/2026", "01/13/2026"], None);
        assert_eq!(mixed, Err((1, DateError::Mixed("01/13/2026".into()))));
    }
}
