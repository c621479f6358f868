//! The time, which `HEEDED_NOW` can fix, and dates as people type them.

use std::sync::LazyLock;

use jiff::civil::{Date, DateTime};
use jiff::tz::TimeZone;
use jiff::{Span, Timestamp};

/// The time, in whole milliseconds.
pub fn now() -> Timestamp {
    let fixed = std::env::var("HEEDED_NOW").ok().and_then(|now| now.parse().ok());
    let now: Timestamp = fixed.unwrap_or_else(Timestamp::now);
    Timestamp::from_millisecond(now.as_millisecond()).unwrap_or(now)
}

/// The system's time zone. Its own file is read where it has one: finding it by name lists every
/// zone there is, which takes as long as the rest of a quick command.
pub fn zone() -> TimeZone {
    static ZONE: LazyLock<TimeZone> = LazyLock::new(|| {
        let file =
            std::fs::read("/etc/localtime").ok().filter(|_| std::env::var_os("TZ").is_none());
        file.and_then(|file| TimeZone::tzif("Local", &file).ok()).unwrap_or_else(TimeZone::system)
    });
    ZONE.clone()
}

/// The local date of a time in Unix seconds.
pub fn date(seconds: i64) -> String {
    local(seconds, "%Y-%m-%d")
}

/// The local date and time, to the minute.
pub fn minute(seconds: i64) -> String {
    local(seconds, "%Y-%m-%d %H:%M")
}

/// `3 hours ago`, for an age in seconds.
pub fn ago(age: i64) -> String {
    match age / 60 {
        ..1 => "just now".to_owned(),
        1 => "1 minute ago".to_owned(),
        minutes @ ..120 => format!("{minutes} minutes ago"),
        minutes @ ..2880 => format!("{} hours ago", minutes / 60),
        minutes => format!("{} days ago", minutes / 1440),
    }
}

fn local(seconds: i64, format: &str) -> String {
    let time = Timestamp::from_second(seconds).unwrap_or_default();
    time.to_zoned_datetime(zone()).strftime(format).to_string()
}

/// The first and last second, in Unix time, of a local day, an instant, or a time ago such as `2w`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Period {
    pub start: i64,
    pub end: i64,
}

impl std::str::FromStr for Period {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        Self::parse(text.trim(), now(), zone())
            .ok_or("expected a date such as 2026-03-01, a time such as 2026-03-01T09:00, or an age such as 2w")
    }
}

impl Period {
    fn parse(text: &str, now: Timestamp, zone: TimeZone) -> Option<Self> {
        let instant = |time: Timestamp| Self { start: time.as_second(), end: time.as_second() };
        let day = |date: Date| {
            let start = |date: Date| {
                Some(date.to_zoned_datetime(zone.clone()).ok()?.timestamp().as_second())
            };
            Some(Self { start: start(date)?, end: start(date.tomorrow().ok()?)? - 1 })
        };
        let now = now.to_zoned_datetime(zone.clone());
        if text.eq_ignore_ascii_case("today") {
            day(now.date())
        } else if text.eq_ignore_ascii_case("yesterday") {
            day(now.date().yesterday().ok()?)
        } else if let Ok(time) = text.parse() {
            Some(instant(time))
        } else if let Ok(time) = text.parse::<DateTime>() {
            match text.contains(':') {
                true => Some(instant(time.to_zoned_datetime(zone).ok()?.timestamp())),
                false => day(time.date()),
            }
        } else {
            let age: Span = text.parse().ok()?;
            Some(instant(now.checked_sub(age.abs()).ok()?.timestamp()))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_date_is_a_whole_local_day_and_an_age_counts_back() {
        let now = Timestamp::from_second(20 * 86_400).unwrap();
        let parse = |text| {
            Period::parse(text, now, TimeZone::fixed(jiff::tz::offset(1))).map(|p| (p.start, p.end))
        };
        assert_eq!(parse("1970-01-02"), Some((82_800, 169_199)));
        assert_eq!(parse("1970-01-02T00:00Z"), Some((86_400, 86_400)));
        assert_eq!(parse("2w"), Some((6 * 86_400, 6 * 86_400)));
        assert_eq!(parse("03/01/2026"), None);
    }
}
