//! The frame around every page.

use askama::Template;
use axum::http::StatusCode;
use axum::response::{Html, IntoResponse, Response};

use super::error::{HttpError, Result};
use super::show::{self, url};
use super::site::Notice;
use super::ticket;
use crate::format::Diagnostic;
use crate::ledger::Ledger;
use crate::record::text::printable;

/// The route, name and key of each section, in groups.
const SECTIONS: [&[(&str, &str, char)]; 4] = [
    &[("./", "Morning", 'm')],
    &[
        ("rules", "Rules", 'r'),
        ("habits", "Habits", 'a'),
        ("guards", "Guards", 'b'),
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
    /// The review branch that its actions write to, in place of the one that is checked out.
    branch: Option<String>,
    body: String,
}

#[derive(Template)]
#[template(path = "layout.html")]
struct Layout<'a> {
    page: &'a Page,
    notice: Option<Notice>,
    broken: Vec<(String, Diagnostic)>,
    is_read_only: bool,
    /// The branch that the page's actions write to.
    branch: Option<String>,
}

#[derive(Template)]
#[template(path = "problem.html")]
struct Trouble<'a> {
    title: &'a str,
    problem: &'a HttpError,
}

impl Page {
    pub fn new(section: &'static str, title: &str, body: &impl Template) -> Result<Self> {
        let (title, body) = (title.to_owned(), body.render()?);
        Ok(Self {
            status: StatusCode::OK,
            title,
            section,
            project: String::new(),
            branch: None,
            body,
        })
    }

    pub fn in_project(self, project: &str) -> Self {
        Self { project: project.to_owned(), ..self }
    }

    pub fn on_branch(self, branch: Option<String>) -> Self {
        Self { branch, ..self }
    }

    pub fn respond(&self, notice: Option<Notice>, ledger: &Ledger) -> Result<Response> {
        let layout = Layout {
            page: self,
            notice,
            broken: ledger.index().broken_files()?,
            is_read_only: ledger.config().is_ok_and(|config| config.read_only),
            branch: self.branch.clone().or(ledger.store().current_branch()?),
        };
        Ok(self.answer(&ticket::issue(&layout.render()?, ledger)?))
    }

    fn answer(&self, html: &str) -> Response {
        // Escaping stops markup. This stops the characters that would reorder or hide other text.
        (self.status, Html(printable(html))).into_response()
    }
}

impl Layout<'_> {
    fn link(&self, route: &str) -> String {
        match route {
            "rules" | "habits" | "guards" | "todo" | "questions" | "conflicts" | "triage" => {
                url(route, &[("project", &self.page.project)])
            }
            _ => route.to_owned(),
        }
    }
}

pub fn problem(problem: &HttpError) -> Response {
    let title = if problem.status == StatusCode::NOT_FOUND { "Not found" } else { "Not done" };
    let framed = Page::new("", title, &Trouble { title, problem }).and_then(|page| {
        let page = &Page { status: problem.status, ..page };
        let layout =
            Layout { page, notice: None, broken: Vec::new(), is_read_only: false, branch: None };
        Ok(page.answer(&layout.render()?))
    });
    framed.unwrap_or_else(|_| (problem.status, problem.message.clone()).into_response())
}
