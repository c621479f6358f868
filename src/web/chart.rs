//! Counts over time, as SVG.

use std::borrow::Borrow;

use askama::Template;

use super::show;
use crate::index::query::digest::Week;
use crate::ops::corpus::trend::Point;

const WIDTH: f64 = 300.0;
const HEIGHT: f64 = 100.0;

#[derive(Template)]
#[template(path = "chart.html")]
pub struct Chart {
    name: &'static str,
    link: &'static str,
    /// Which of the three colours it has.
    tone: &'static str,
    /// The date and the count at each point, of which there are at least two.
    points: Vec<(String, usize)>,
    now: usize,
    peak: usize,
}

impl Chart {
    pub fn all(trend: &[Point]) -> [Self; 3] {
        let chart = |name, link, tone, count: fn(&Point) -> usize| {
            let points: Vec<_> = trend.iter().map(|at| (show::date(at.at), count(at))).collect();
            let now = points.last().map_or(0, |point| point.1);
            let peak = points.iter().map(|point| point.1).max().unwrap_or(0);
            Self { name, link, tone, points, now, peak }
        };
        [
            chart("Hard rules", "rules?weight=hard&all=1", "rules", |point| point.hard_rules),
            chart("Open questions", "questions", "questions", |point| point.open_questions),
            chart("Not acted on", "todo", "todo", |point| point.todo),
        ]
    }

    fn step(&self) -> f64 {
        WIDTH / (self.points.len().max(2) - 1) as f64
    }

    /// The left edge of the strip in which a pointer means point `n`.
    fn strip(&self, n: &usize) -> String {
        format!("{:.1}", (*n as f64 - 0.5) * self.step())
    }

    fn line(&self) -> String {
        let y = |count| HEIGHT - 1.0 - (HEIGHT - 4.0) * count as f64 / self.peak.max(1) as f64;
        let corner = |(n, (_, count)): (usize, &(String, usize))| {
            format!("{:.1},{:.1}", n as f64 * self.step(), y(*count))
        };
        self.points.iter().enumerate().map(corner).collect::<Vec<_>>().join(" ")
    }
}

/// Repeats and breaches, as a pair of bars a week.
#[derive(Template)]
#[template(path = "weeks.html")]
pub struct Weekly<'a> {
    weeks: &'a [Week],
    peak: usize,
}

impl<'a> Weekly<'a> {
    pub fn of(weeks: &'a [Week]) -> Self {
        Self {
            weeks,
            peak: weeks
                .iter()
                .map(|it| it.repeats.max(it.breaches + it.stopped))
                .max()
                .unwrap_or(0),
        }
    }

    fn height(&self, count: impl Borrow<usize>) -> usize {
        (100 * count.borrow()).div_ceil(self.peak.max(1))
    }

    /// The sums of the last four weeks, and of the four before them, where the ledger is that old.
    fn lately(&self) -> impl Iterator<Item = (&'static str, Week)> {
        let sum = |weeks: &[Week]| {
            let of = |count: fn(&Week) -> usize| weeks.iter().map(count).sum();
            Week {
                prompts: of(|it| it.prompts),
                repeats: of(|it| it.repeats),
                breaches: of(|it| it.breaches),
                stopped: of(|it| it.stopped),
                ..weeks[0]
            }
        };
        ["Last four weeks", "The four before"].into_iter().zip(self.weeks.rchunks_exact(4).map(sum))
    }
}

/// By its noon, which is Monday nearly everywhere.
fn monday(week: &Week) -> String {
    show::date(week.start + 43_200)
}
