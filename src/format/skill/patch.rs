//! Applying a patch to a skill's file, and measuring what it did.

use std::collections::HashMap;
use std::fmt;

use jiff::Timestamp;

use super::with_lf;
use crate::format::frontmatter::Document;
use crate::record::text::count;
use crate::record::{KnownError, Origin, Patch, PatchMode, Skill};

/// Lines with words on them. One that only moved is neither added nor lost.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub struct Difference {
    pub added: usize,
    pub lost: usize,
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} added", count(self.added, "line"))?;
        if self.lost > 0 {
            write!(f, ", {} lost", count(self.lost, "line"))?;
        }
        Ok(())
    }
}

pub fn patched_body(body: &str, patch: &Patch) -> String {
    let kept = body.trim_end_matches(['\r', '\n']);
    match patch.mode {
        PatchMode::Append if body.contains("\r\n") => {
            format!("{kept}\r\n\r\n{}", patch.patch_body.replace('\n', "\r\n"))
        }
        PatchMode::Append if !kept.is_empty() => format!("{kept}\n\n{}", patch.patch_body),
        _ => patch.patch_body.clone(),
    }
}

pub fn apply(skill: &mut Skill, file: &mut Document, patch: &Patch, now: Timestamp) {
    file.body = patched_body(&file.body, patch);
    skill.body = with_lf(&file.body);
    skill.version = skill.version.saturating_add(1);
    skill.patched_at = Some(now);
    if let Some(description) = &patch.description {
        skill.description.clone_from(description);
        file.set("description", description);
    }
    file.set("version", skill.version);
    file.set("patched_at", now);
}

/// Adds the projects and errors of `origin`, and returns whether any was new. A skill that applies
/// everywhere goes on doing so.
pub fn join(skill: &mut Skill, file: &mut Document, origin: &Origin, now: Timestamp) -> bool {
    let before = (skill.applies_to.projects.len(), skill.known_errors.len());
    let projects = &mut skill.applies_to.projects;
    for project in origin.projects.iter().filter(|_| before.0 > 0) {
        projects.extend((!projects.contains(project)).then(|| project.clone()));
    }
    for new in &origin.known_errors {
        let is_same =
            |known: &KnownError| (&known.program, &known.error) == (&new.program, &new.error);
        if !skill.known_errors.iter().any(is_same) {
            skill.known_errors.push(KnownError { since: Some(now), ..new.clone() });
        }
    }
    let after = (projects.len(), skill.known_errors.len());
    if after.0 > before.0 {
        let mut applies_to = file.get("applies_to").cloned().unwrap_or_default();
        applies_to["projects"] = projects.clone().into();
        file.set("applies_to", applies_to);
    }
    if after.1 > before.1 {
        file.set("known_errors", &skill.known_errors);
    }
    after != before
}

pub fn difference(old: &str, new: &str) -> Difference {
    let mut balance: HashMap<&str, isize> = HashMap::new();
    for (text, sign) in [(old, -1), (new, 1)] {
        for line in text.lines().map(str::trim).filter(|line| !line.is_empty()) {
            *balance.entry(line).or_default() += sign;
        }
    }
    let total = |sign: isize| (balance.values().map(|n| (n * sign).max(0).unsigned_abs())).sum();
    Difference { added: total(1), lost: total(-1) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_lines_that_are_gone_count_as_lost() {
        let measured = difference("a\nb\n\nb\nc\r\n", "c\n  b\nd\n");
        assert_eq!(measured, Difference { added: 1, lost: 2 });
    }
}
