//! Where a skill is offered.

use super::Entry;
use crate::error::Result;
use crate::guard::paths;
use crate::index::Index;
use crate::record::Place;

/// Keeps the live skills that apply in `project`. With none, those that apply everywhere.
pub fn offered_in(index: &Index, project: Option<&str>, mut all: Vec<Entry>) -> Result<Vec<Entry>> {
    all.retain(|entry| !entry.quarantined);
    if all.iter().all(|entry| entry.skill.applies_to.projects.is_empty()) {
        return Ok(all);
    }
    // Since the skill was written, its project may have gained an alias or a remote.
    let namer = index.projects(&[])?;
    let is_here = |written: &String| {
        let place = match paths::is_absolute(written) {
            true => Place { cwd: Some(written.clone()), ..Place::default() },
            false => Place { project: Some(written.clone()), ..Place::default() },
        };
        project.is_some_and(|here| here == written || namer.name(&place).as_deref() == Some(here))
    };
    all.retain(|entry| {
        let projects = &entry.skill.applies_to.projects;
        projects.is_empty() || projects.iter().any(is_here)
    });
    Ok(all)
}
