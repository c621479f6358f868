//! The frame around every page.

use askama::Template;
use axum::http::StatusCode;
use axum::response::{Html, IntoResponse, Response};

use super::error::{HttpError, Result};
use super::show::{self, url};
use super::site::{Notice, Site};
use crate::format::Diagnostic;
use crate::ledger::Ledger;
use crate::record::text::printable;

/// The route, name and key of each section, in groups.
const SECTIONS: [&[(&str, &str, char)]; 4] = [
    &[("./", "Morning", 'm')],
    &[
        ("rules", "Rules", 'r'),
        ("todo", "To do", 't'),
        ("questions", "Questions", 'q'),
        ("conflicts", "Conflicts", 'c'),
    ],
    &[("triage", "Triage", 'i'), ("exclusions", "Exclusions", 'e'), ("history", "History", 'h')],
    &[("skills", "Skills", 's'), ("sql", "SQL", 'l')],
];

pub struct Page {
    status: StatusCode,
    title: String,
    /// The route of the section that it belongs to.
    section: &'static str,
    /// The project that was chosen, which the links to the other sections keep.
    project: String,
    body: String,
}

#[derive(Template)]
#[template(path = "layout.html")]
struct Layout<'a> {
    page: &'a Page,
    notice: Option<Notice>,
    broken: Vec<(String, Diagnostic)>,
    is_read_only: bool,
}

#[derive(Template)]
#[template(path = "problem.html")]
struct Trouble<'a> {
    problem: &'a HttpError,
}

impl Page {
    pub fn new(section: &'static str, title: &str, body: &impl Template) -> Result<Self> {
        let (title, body) = (title.to_owned(), body.render()?);
        Ok(Self { status: StatusCode::OK, title, section, project: String::new(), body })
    }

    pub fn in_project(self, project: &str) -> Self {
        Self { project: project.to_owned(), ..self }
    }

    pub fn respond(&self, site: &Site, ledger: &Ledger) -> Result<Response> {
        let layout = Layout {
            page: self,
            notice: site.take_notice(),
            broken: ledger.index().broken_files()?,
            is_read_only: ledger.config().is_ok_and(|config| config.read_only),
        };
        layout.respond()
    }
}

impl Layout<'_> {
    fn respond(&self) -> Result<Response> {
        // Escaping stops markup. This stops the characters that would reorder or hide other text.
        Ok((self.page.status, Html(printable(&self.render()?))).into_response())
    }

    fn link(&self, route: &str) -> String {
        match route {
            "rules" | "todo" | "questions" | "conflicts" | "triage" => {
                url(route, &[("project", &self.page.project)])
            }
            _ => route.to_owned(),
        }
    }
}

pub fn problem(problem: &HttpError) -> Response {
    let framed = Page::new("", "Not done", &Trouble { problem }).and_then(|page| {
        let page = &Page { status: problem.status, ..page };
        Layout { page, notice: None, broken: Vec::new(), is_read_only: false }.respond()
    });
    framed.unwrap_or_else(|_| (problem.status, problem.message.clone()).into_response())
}
