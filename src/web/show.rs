//! Small things that templates put into words.

use std::borrow::Borrow;

use askama::Template;
use jiff::tz::TimeZone;

use crate::clock;
use crate::ledger::Ledger;
use crate::ops::corpus::ItemRow;
use crate::record::text;

/// `route` with those of `params` that have a value.
pub fn url(route: &str, params: &[(&str, &str)]) -> String {
    let given = params.iter().filter(|(_, value)| !value.is_empty());
    match form_urlencoded::Serializer::new(String::new()).extend_pairs(given).finish() {
        query if query.is_empty() => route.to_owned(),
        query => format!("{route}?{query}"),
    }
}

pub fn number(n: impl Borrow<usize>) -> String {
    text::number(*n.borrow())
}

pub fn count(n: impl Borrow<usize>, noun: &str) -> String {
    text::count(*n.borrow(), noun)
}

pub fn date(seconds: impl Borrow<i64>) -> String {
    clock::date(*seconds.borrow())
}

pub fn minute(seconds: impl Borrow<i64>) -> String {
    clock::minute(*seconds.borrow())
}

/// `Tuesday 10 March`.
pub fn today() -> String {
    clock::now().to_zoned_datetime(TimeZone::system()).strftime("%A %-d %B").to_string()
}

/// `3 hours ago`.
pub fn ago(seconds: impl Borrow<i64>) -> String {
    clock::ago(clock::now().as_second().saturating_sub(*seconds.borrow()))
}

/// As much of `words` as a row of a list holds.
pub fn line(words: &str) -> String {
    text::excerpt(words, 280)
}

/// The end of the agent's message that a prompt answered, which is where its question is.
pub fn answered(context: &str) -> String {
    text::tail(&text::one_line(context), 110)
}

/// Whether the person's words tell more than the body does, letter case and punctuation aside.
pub fn adds_to_body(item: &ItemRow) -> bool {
    fn letters(text: &str) -> impl Iterator<Item = char> {
        text.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase)
    }
    letters(&item.text_raw).ne(letters(&item.body))
}

/// `needs review`, for `needs_review`.
pub fn spaced(word: &str) -> String {
    word.replace('_', " ")
}

/// A step in the life of an item, in a few words.
pub fn change(kind: &str, value: &Option<String>) -> String {
    let value = value.as_deref().unwrap_or_default();
    match kind {
        "said" if value == "remember" => "Stated directly".to_owned(),
        "said" => format!("Said to {value}"),
        "judged" if !value.is_empty() => format!("Judged ({value})"),
        "status" => format!("Marked {}", spaced(value)),
        "weight" => format!("Weighed as {value}"),
        "scope" => format!("Given {value} scope"),
        "wording" => "Reworded".to_owned(),
        "link" => format!("Linked: {}", spaced(value)),
        "unlink" => format!("Unlinked: {}", spaced(value)),
        "exempt" => "Restored".to_owned(),
        "patterns" => "Patterns set".to_owned(),
        "confirm" => "Confirmed".to_owned(),
        other => sentence(&spaced(other)).trim_end_matches('.').to_owned(),
    }
}

/// The commit that `ledger` shows.
pub fn head(ledger: &Ledger) -> String {
    ledger.snapshot().commit.map(|id| id.to_string()).unwrap_or_default()
}

pub fn commit(id: &str) -> &str {
    id.get(..8).unwrap_or(id)
}

/// `There is no such page.`, for an error that is written to follow `error: `.
pub fn sentence(message: &str) -> String {
    let is_word =
        |word: &str| !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_lowercase());
    let mut sentence = message.trim_end_matches('.').to_owned() + ".";
    if message.split(' ').next().is_some_and(is_word) {
        sentence[..1].make_ascii_uppercase();
    }
    sentence
}

/// One of our own messages, with what stands between backticks set as code.
#[derive(Template)]
#[template(
    source = "{% for piece in text.split('`') %}{% if loop.index % 2 == 0 %}<code>{{ piece }}</code>{% else %}{{ piece }}{% endif %}{% endfor %}",
    ext = "html"
)]
pub struct Coded<'a> {
    text: &'a str,
}

pub fn coded(text: &str) -> Coded<'_> {
    Coded { text }
}
