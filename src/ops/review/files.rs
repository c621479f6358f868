//! The diffs of the files that people read whole: skills, candidates and the config.

use std::collections::BTreeSet;

use serde::Serialize;

use crate::error::Result;
use crate::format::{layout, text};
use crate::ops::skills::candidates::{DROPPED, PROCESSED};
use crate::record::SkillFolder;

#[derive(Debug, Serialize)]
pub struct FileDiff {
    /// A skill's name, a candidate's file, or `heeded.toml`.
    pub name: String,
    /// `added`, `changed`, `quarantined`, `restored` or `removed`.
    pub change: &'static str,
    /// The hunks of a unified diff. Empty if the file only moved.
    pub diff: String,
}

#[derive(Debug, Default, Serialize)]
pub struct FileDiffs {
    pub skills: Vec<FileDiff>,
    /// Those that were added, edited or deleted. A decided one has only moved, and is in the log.
    pub candidates: Vec<FileDiff>,
    /// The edit of `heeded.toml`, whose markers and exclusions decide what is dropped later.
    pub config: Option<FileDiff>,
}

type Sides = [Option<Vec<u8>>; 2];

/// Such files among the changed `paths`. `read` gives a file before and after.
pub(super) fn diffs(
    paths: impl Iterator<Item = String>,
    read: impl Fn(&str) -> Result<Sides>,
) -> Result<FileDiffs> {
    let paths: Vec<String> = paths.collect();
    let names: BTreeSet<&str> = paths.iter().filter_map(|path| skill_name(path)).collect();
    let mut skills = Vec::new();
    for name in names {
        let [was_live, is_live] = read(&format!("canon/{name}.md"))?;
        let [was_out, is_out] = read(&format!("quarantine/{name}.md"))?;
        let change = match [&was_live, &was_out, &is_live, &is_out].map(Option::is_some) {
            [false, false, ..] => "added",
            [.., false, false] => "removed",
            [true, _, false, true] => "quarantined",
            [false, true, true, _] => "restored",
            _ => "changed",
        };
        let diff = unified([was_live.or(was_out), is_live.or(is_out)]);
        skills.push(FileDiff { name: name.to_owned(), change, diff });
    }
    let mut candidates = Vec::new();
    let filed =
        paths.iter().filter(|path| path.starts_with(PROCESSED) || path.starts_with(DROPPED));
    let filed: BTreeSet<_> = filed.map(|path| path.rsplit('/').next()).collect();
    for path in paths.iter().filter(|path| !filed.contains(&path.rsplit('/').next())) {
        let name = path.strip_prefix("candidates/").filter(|name| !name.starts_with('.'));
        let Some(name) = name else { continue };
        let sides = read(path)?;
        let change = match sides {
            [None, _] => "added",
            [_, None] => "removed",
            _ => "changed",
        };
        candidates.push(FileDiff { name: name.to_owned(), change, diff: unified(sides) });
    }
    let config = match paths.iter().any(|path| path == layout::CONFIG) {
        true => Some(read(layout::CONFIG)?).filter(|[before, _]| before.is_some()),
        false => None,
    };
    let name = layout::CONFIG.to_owned();
    let config = config.map(|sides| FileDiff { name, change: "changed", diff: unified(sides) });
    Ok(FileDiffs { skills, candidates, config })
}

/// The name of the skill at `path`, live or quarantined.
pub(super) fn skill_name(path: &str) -> Option<&str> {
    SkillFolder::of(path).map(|(_, name)| name)
}

fn unified(sides: Sides) -> String {
    let [before, after] = sides.map(|bytes| readable(&bytes.unwrap_or_default()));
    let diff = similar::TextDiff::from_lines(&before, &after);
    diff.unified_diff().context_radius(2).missing_newline_hint(false).to_string()
}

/// The text of a file with LF line ends, whatever is wrong with its encoding.
pub(super) fn readable(bytes: &[u8]) -> String {
    text::decode(bytes).unwrap_or_else(|_| String::from_utf8_lossy(bytes)).replace("\r\n", "\n")
}
