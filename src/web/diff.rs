//! Two texts, as the lines that differ and a few around them.

use std::time::Duration;

use askama::Template;
use similar::{ChangeTag, TextDiff};

#[derive(Template)]
#[template(path = "diff.html")]
pub struct Diff {
    hunks: Vec<Vec<(ChangeTag, String)>>,
    pub added: usize,
    pub removed: usize,
}

impl Diff {
    pub fn new(before: &str, after: &str) -> Self {
        // Line ends are made alike, so that only the words can differ.
        let [before, after] = [before, after].map(|text| text.lines().collect::<Vec<_>>());
        let diff =
            TextDiff::configure().timeout(Duration::from_secs(1)).diff_slices(&before, &after);
        let lines = |hunk: Vec<_>| -> Vec<_> {
            let changes = hunk.iter().flat_map(|op| diff.iter_changes(op));
            changes.map(|change| (change.tag(), change.value().to_owned())).collect()
        };
        Self::of(diff.grouped_ops(3).into_iter().map(lines).collect())
    }

    /// From the hunks of a unified diff.
    pub fn from_unified(text: &str) -> Self {
        let mut hunks: Vec<Vec<_>> = Vec::new();
        for line in text.lines() {
            let tag = match line.as_bytes().first() {
                Some(b'@') => {
                    hunks.push(Vec::new());
                    continue;
                }
                Some(b'+') => ChangeTag::Insert,
                Some(b'-') => ChangeTag::Delete,
                _ => ChangeTag::Equal,
            };
            if let Some(hunk) = hunks.last_mut() {
                hunk.push((tag, line.get(1..).unwrap_or(line).to_owned()));
            }
        }
        Self::of(hunks)
    }

    fn of(hunks: Vec<Vec<(ChangeTag, String)>>) -> Self {
        let count = |tag| hunks.iter().flatten().filter(|line| line.0 == tag).count();
        Self { added: count(ChangeTag::Insert), removed: count(ChangeTag::Delete), hunks }
    }
}
