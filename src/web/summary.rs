//! A review's sections as lists of lines.

use askama::Template;

use super::diff::Diff;
use super::error::Result;
use super::paging::{PAGE, Pager};
use super::show::{self, url};
use crate::index::Index;
use crate::index::query::items::is_excluded;
use crate::ops::corpus::resolve::{self, Id};
use crate::ops::review::{FileDiff, Review, Shift};
use crate::present::labels::Labels;
use crate::present::review::{Entry, Section, sections};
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
    parts: Vec<Part<'a>>,
    pager: Option<Pager>,
}

struct Part<'a> {
    title: String,
    is_folded: bool,
    total: usize,
    lines: Vec<Line<'a>>,
}

#[derive(Default)]
struct Line<'a> {
    id: String,
    /// Whether the checkout has it, so that it can be opened.
    is_here: bool,
    text: String,
    /// Whether `text` is a prompt's own words.
    is_said: bool,
    is_excluded: bool,
    tag: Option<&'static str>,
    notes: Vec<String>,
    /// Stands in place of all the rest.
    file: Option<&'a FileDiff>,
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
        let projects = Labels::new(index)?;
        sections(review).into_iter().for_each(|section| this.add(section, &projects));
        for line in this.parts.iter_mut().flat_map(|part| &mut part.lines) {
            let id = resolve::any(index, &line.id).ok();
            // On the checkout, only what is excluded there now can be restored.
            if restore_on == Some("") && line.is_excluded {
                line.is_excluded = matches!(&id, Some(Id::Prompt(id)) if is_excluded(index, id)?);
            }
            line.is_here = id.is_some();
        }
        Ok(this)
    }

    fn add(&mut self, Section { title, noise, entries }: Section<'a>, projects: &Labels) {
        let (skip, take, is_folded) = match self.depth {
            Depth::Brief => (0, 3, noise.is_some()),
            Depth::Full => (0, 20, noise.is_some()),
            Depth::Part { title: wanted, page } if wanted == title => {
                let pager = Pager::new(self.whole(&title), page, entries.len());
                (self.pager.insert(pager).offset(), PAGE, false)
            }
            Depth::Part { .. } => return,
        };
        let lines = entries.iter().skip(skip).take(take).map(|&it| line(it, projects)).collect();
        self.parts.push(Part { title, is_folded, total: entries.len(), lines });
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
            (meaning.skill_events, "skill events"),
        ];
        let counts = counts.map(|(n, label)| (n > 0).then(|| (show::number(n), label)));
        let shifts = shifts.map(|(Shift { before, after }, label)| {
            let figure = format!("{} → {}", show::number(before), show::number(after));
            (before != after).then_some((figure, label))
        });
        counts.into_iter().chain(shifts).flatten().collect()
    }
}

fn line<'a>(entry: Entry<'a>, projects: &Labels) -> Line<'a> {
    let line = |id: &str, text: &str, notes| Line {
        id: id.to_owned(),
        text: excerpt(text, 400),
        notes,
        ..Line::default()
    };
    match entry {
        Entry::Excluded(it) => {
            let mut notes = vec![projects.label(&it.project).to_owned(), show::date(it.at)];
            let reason = it.reason.as_deref().filter(|_| !it.noise);
            notes.extend(reason.map(|reason| format!("{}: {}", it.judged_by, show::line(reason))));
            Line {
                is_said: true,
                is_excluded: true,
                ..line(it.prompt_id.as_str(), &it.text_raw, notes)
            }
        }
        Entry::Flagged(it) => {
            let notes = vec![
                show::sentence(&it.reasons),
                format!("You said “{}”", show::line(&it.text_raw)),
            ];
            line(it.id.as_str(), &it.body, notes)
        }
        Entry::Inert(it) => line(
            &it.item_id,
            &it.about,
            vec![show::change(&it.change, &it.value), it.reason.clone()],
        ),
        Entry::Rule(it) => {
            let reach =
                if it.scope == Scope::Global { it.reach() } else { projects.label(&it.project) };
            Line {
                tag: Some(it.weight.as_str()),
                ..line(
                    it.id.as_str(),
                    &it.body,
                    [reach.to_owned()].into_iter().chain(it.speaker.clone()).collect(),
                )
            }
        }
        Entry::Decided(it) => {
            let mut notes = vec![show::change(&it.change, &it.value), it.made_by.clone()];
            notes.extend(it.why.as_deref().map(show::line));
            line(&it.target, &it.about, notes)
        }
        Entry::Restored(it) => {
            Line { is_said: true, ..line(it.prompt_id.as_str(), &it.text_raw, Vec::new()) }
        }
        Entry::File(file) => Line { file: Some(file), ..Line::default() },
    }
}
