//! A review as lists of lines, in the order that `heeded review` has: the doubtful first.

use askama::Template;

use super::diff::Diff;
use super::error::Result;
use super::paging::{PAGE, Pager};
use super::show::{self, Projects, url};
use crate::index::{Index, Inert};
use crate::ops::corpus::resolve;
use crate::ops::review::{Decided, Exclusion, Review, Rule, Said, Shift};
use crate::record::Scope;
use crate::record::text::excerpt;

#[derive(Clone, Copy, PartialEq)]
pub enum Depth<'a> {
    Brief,
    Full,
    Part { title: &'a str, page: u32 },
}

#[derive(Template)]
#[template(path = "summary.html")]
pub struct Summary<'a> {
    review: &'a Review,
    depth: Depth<'a>,
    /// The address of the full summary.
    address: String,
    /// Where an exclusion can be restored: on a branch, or on HEAD if the name is empty.
    restore_on: Option<&'a str>,
    parts: Vec<Part>,
    pager: Option<Pager>,
}

struct Part {
    title: String,
    is_folded: bool,
    total: usize,
    lines: Vec<Line>,
}

#[derive(Default)]
struct Line {
    id: String,
    /// Whether the checkout has it, so that it can be opened.
    is_here: bool,
    text: String,
    /// Whether `text` is a prompt's own words.
    is_said: bool,
    is_excluded: bool,
    tag: Option<&'static str>,
    notes: Vec<String>,
}

impl<'a> Summary<'a> {
    pub fn new(
        index: &Index,
        review: &'a Review,
        depth: Depth<'a>,
        address: String,
        restore_on: Option<&'a str>,
    ) -> Result<Self> {
        let mut this = Self { review, depth, address, restore_on, parts: Vec::new(), pager: None };
        let (meaning, projects) = (&review.meaning, &Projects::of(index)?);
        let (excluded, rule) = (|row: &_| excluded(row, projects), |row: &_| rule(row, projects));
        this.add("Dropped by a judge", false, meaning.judges_drops(), excluded);
        this.add("Rules that enter", false, &meaning.rules_entering, rule);
        this.add("Rules that leave", false, &meaning.rules_leaving, rule);
        this.add("Decisions left without effect", false, &meaning.inert, inert);
        this.add("No longer excluded", false, &meaning.restored, said);
        let is_brief = depth == Depth::Brief;
        this.add("Decisions", is_brief, &meaning.decisions, decided);
        this.add("Decisions taken back", is_brief, &meaning.decisions_removed, decided);
        for (reason, group) in meaning.noise().into_iter().filter(|_| !is_brief) {
            this.add(&format!("Noise: {reason}"), true, group, excluded);
        }
        for line in this.parts.iter_mut().flat_map(|part| &mut part.lines) {
            line.is_here = resolve::any(index, &line.id).is_ok();
        }
        Ok(this)
    }

    fn add<T>(&mut self, title: &str, is_folded: bool, rows: &[T], line: impl Fn(&T) -> Line) {
        let (skip, take, is_folded) = match self.depth {
            _ if rows.is_empty() => return,
            Depth::Brief => (0, 3, is_folded),
            Depth::Full => (0, 20, is_folded),
            Depth::Part { title: wanted, page } if wanted == title => {
                let pager = Pager::new(self.whole(title), page, rows.len());
                (self.pager.insert(pager).offset(), PAGE, false)
            }
            Depth::Part { .. } => return,
        };
        let lines = rows.iter().skip(skip).take(take).map(line).collect();
        self.parts.push(Part { title: title.to_owned(), is_folded, total: rows.len(), lines });
    }

    /// The address of every line of one part.
    fn whole(&self, title: &str) -> String {
        let part = url("", &[("part", title)]);
        format!(
            "{}{}",
            self.address,
            if self.address.contains('?') { part.replace('?', "&") } else { part }
        )
    }

    /// The counts that moved, each with its label.
    fn figures(&self) -> Vec<(String, &'static str)> {
        let meaning = &self.review.meaning;
        let counts = [
            (meaning.prompts_added, "prompts added"),
            (meaning.prompts_removed, "prompts removed"),
            (meaning.judged, "judged"),
            (meaning.requeued, "back in the queue"),
            (meaning.exclusions.len(), "excluded"),
        ];
        let shifts = [
            (meaning.possibility_count, "hard rules"),
            (meaning.open_questions, "open questions"),
            (meaning.unacknowledged, "open items"),
        ];
        let counts = counts.map(|(n, label)| (n > 0).then(|| (show::number(n), label)));
        let shifts = shifts.map(|(Shift { before, after }, label)| {
            let figure = format!("{} → {}", show::number(before), show::number(after));
            (before != after).then_some((figure, label))
        });
        counts.into_iter().chain(shifts).flatten().collect()
    }
}

fn excluded(row: &Exclusion, projects: &Projects) -> Line {
    let mut notes = vec![projects.label(&row.project).to_owned(), show::date(row.at)];
    if !row.noise {
        let reason = show::line(row.reason.as_deref().unwrap_or_default());
        notes.push(format!("{}: {reason}", row.judged_by));
    }
    let (id, text) = (row.prompt_id.to_string(), excerpt(&row.text_raw, 400));
    Line { id, text, is_said: true, is_excluded: true, notes, ..Line::default() }
}

fn said(row: &Said) -> Line {
    let (id, text) = (row.prompt_id.to_string(), show::line(&row.text_raw));
    Line { id, text, is_said: true, ..Line::default() }
}

fn rule(row: &Rule, projects: &Projects) -> Line {
    let reach = match row.scope {
        Scope::Global => "every project",
        Scope::Project => projects.label(&row.project),
    };
    let (id, text, tag) = (row.id.to_string(), show::line(&row.body), Some(row.weight.as_str()));
    Line { id, text, tag, notes: vec![reach.to_owned()], ..Line::default() }
}

fn decided(row: &Decided) -> Line {
    let mut notes = vec![show::change(&row.change, &row.value), row.made_by.clone()];
    notes.extend(row.why.as_deref().map(show::line));
    Line { id: row.target.clone(), text: show::line(&row.about), notes, ..Line::default() }
}

fn inert(row: &Inert) -> Line {
    let notes = vec![show::change(&row.change, &row.value), row.reason.clone()];
    Line { id: row.item_id.clone(), text: show::line(&row.about), notes, ..Line::default() }
}
