//! Small things that templates put into words.

use std::borrow::Borrow;
use std::collections::HashMap;

use askama::Template;
use jiff::tz::TimeZone;

use crate::clock;
use crate::corpus::projects;
use crate::error::Result;
use crate::index::Index;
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
    let (n, unit) = match clock::now().as_second().saturating_sub(*seconds.borrow()) {
        ..60 => return "just now".to_owned(),
        age @ ..3600 => (age / 60, "minute"),
        age @ ..172_800 => (age / 3600, "hour"),
        age => (age / 86_400, "day"),
    };
    format!("{} ago", text::count(n, unit))
}

/// As much of `words` as a row of a list holds.
pub fn line(words: &str) -> String {
    text::excerpt(words, 280)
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
        "confirm" => "Confirmed".to_owned(),
        other => sentence(&spaced(other)).trim_end_matches('.').to_owned(),
    }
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

/// Each project's name and label: the last part of the name, where no other project shares that.
pub struct Projects(pub Vec<(String, String)>);

impl Projects {
    pub fn of(index: &Index) -> Result<Self> {
        let names = projects::names(index)?;
        let mut uses = HashMap::new();
        for name in &names {
            *uses.entry(projects::short_name(name)).or_insert(0) += 1;
        }
        let labelled = names.iter().map(|name| match projects::short_name(name) {
            short if uses[short] == 1 => (name.clone(), short.to_owned()),
            _ => (name.clone(), name.clone()),
        });
        let mut all: Vec<_> = labelled.collect();
        all.sort_by_cached_key(|(_, label)| label.to_lowercase());
        Ok(Self(all))
    }

    pub fn label<'a>(&'a self, project: &'a Option<String>) -> &'a str {
        let Some(project) = project else { return "no project" };
        self.0.iter().find(|(name, _)| name == project).map_or(project, |(_, label)| label)
    }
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
