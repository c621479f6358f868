//! What narrows a list, and the way through its pages.

use askama::Template;
use serde::Deserialize;

use super::error::{HttpError, Result};
use super::show::{self, url};
use crate::index::{Index, search};
use crate::ops::corpus::{Filter, projects};

pub const PAGE: usize = 50;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct ListFilter {
    pub q: String,
    pub project: String,
    pub weight: String,
    pub class: String,
    pub subject: String,
    pub reason: String,
    /// Not empty for the wider view: every repeat of a rule, or every open item.
    pub all: String,
    /// From 1.
    pub page: u32,
}

impl ListFilter {
    /// A filter for every page at once.
    pub fn filter(&self, index: &Index) -> Result<Filter> {
        let project = given(&self.project).map(|name| projects::resolve(index, name));
        // A search for punctuation alone matches nothing, as an empty phrase does.
        let words = |q| search::all_starting(q).unwrap_or("\"\"".to_owned());
        Ok(Filter {
            project: project.transpose()?,
            weight: given(&self.weight).map(str::parse).transpose().map_err(HttpError::refused)?,
            class: given(&self.class).map(str::parse).transpose().map_err(HttpError::refused)?,
            subject: given(&self.subject).map(String::from),
            words: given(&self.q).map(words),
            ..Filter::default()
        })
    }

    pub fn is_narrowed(&self) -> bool {
        [&self.q, &self.project, &self.weight, &self.class, &self.subject]
            .into_iter()
            .any(|value| given(value).is_some())
    }

    /// The address of the first page.
    pub fn url(&self, route: &str) -> String {
        let Self { q, project, weight, class, subject, reason, all, .. } = self;
        let params: [(_, &str); _] = [
            ("q", q),
            ("project", project),
            ("weight", weight),
            ("class", class),
            ("subject", subject),
            ("reason", reason),
            ("all", all),
        ];
        url(route, &params)
    }

    pub fn pager(&self, route: &str, total: usize) -> Pager {
        Pager::new(self.url(route), self.page, total)
    }
}

pub fn given(value: &str) -> Option<&str> {
    Some(value).filter(|value| !value.trim().is_empty())
}

#[derive(Template)]
#[template(path = "pager.html")]
pub struct Pager {
    first: String,
    page: usize,
    pages: usize,
    pub total: usize,
    /// Whether `total` is only what is known so far.
    is_open_ended: bool,
}

impl Pager {
    /// A page past the end is the last one, since an action can shorten the list.
    pub fn new(first: String, page: u32, total: usize) -> Self {
        let pages = total.div_ceil(PAGE).max(1);
        Self { first, page: (page as usize).clamp(1, pages), pages, total, is_open_ended: false }
    }

    /// One page of a list that is too slow to count. `fetch` is given an offset and a limit.
    pub fn open_ended<T, E>(
        first: String,
        page: u32,
        fetch: impl FnOnce(usize, usize) -> Result<Vec<T>, E>,
    ) -> Result<(Self, Vec<T>), E> {
        let page = page.max(1) as usize;
        let offset = (page - 1).saturating_mul(PAGE);
        let mut rows = fetch(offset, PAGE + 1)?;
        let pages = page + usize::from(rows.len() > PAGE);
        rows.truncate(PAGE);
        Ok((Self { first, page, pages, total: offset + rows.len(), is_open_ended: true }, rows))
    }

    pub fn offset(&self) -> usize {
        (self.page - 1).saturating_mul(PAGE)
    }

    /// This page of `all`.
    pub fn of<'a, T>(&self, all: &'a [T]) -> &'a [T] {
        all.chunks(PAGE).nth(self.page - 1).unwrap_or_default()
    }

    fn to(&self, page: usize) -> String {
        format!("{}{}page={page}", self.first, if self.first.contains('?') { '&' } else { '?' })
    }

    fn position(&self) -> String {
        let (from, to) = (self.offset() + 1, self.total.min(self.offset() + PAGE));
        match self.is_open_ended {
            true => format!("Page {}", show::number(self.page)),
            false => {
                let [from, to, total] = [from, to, self.total].map(show::number);
                format!("{from}–{to} of {total}")
            }
        }
    }
}
