//! Imports instruction files. Unlike a transcript a file loses statements, so each is compared with
//! what the ledger has of its project.

mod compare;
mod visit;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use compare::Comparison;
use visit::Visit;

use super::{ImportFilter, Report};
use crate::error::Result;
use crate::index::query::rules::written;
use crate::ledger::Ledger;
use crate::record::Place;
use crate::sources::instructions;
use crate::sources::{FileDiagnostic, Found};
use crate::store::Transaction;

/// Reads the `named` files. Given `places`, it also finds the user's own, and those of these
/// places and of every project that the ledger knows. Returns what to note as seen.
pub(super) fn import(
    ledger: &Ledger,
    tx: &Transaction,
    filter: &ImportFilter,
    named: &[Found],
    places: Option<&BTreeSet<Place>>,
    report: &mut Report,
) -> Result<Vec<(String, String, String)>> {
    if named.is_empty() && places.is_none() {
        return Ok(Vec::new());
    }
    let (mut users, mut projects) = (instructions::user_files(), BTreeMap::<_, Vec<_>>::new());
    for Found { path, .. } in named {
        if !users.iter().any(|own| instructions::is_same(own, path)) {
            projects.entry(instructions::top_of_file(path)).or_default().push(path.clone());
        }
    }
    match places {
        Some(places) => {
            for folder in
                written::places(ledger.index())?.iter().chain(places).filter_map(folder_here)
            {
                projects.entry(instructions::top_of(folder)).or_default();
            }
        }
        None => users.retain(|own| named.iter().any(|file| instructions::is_same(own, &file.path))),
    }

    let mut comparison = Comparison::new(ledger, tx, filter)?;
    comparison.take(Visit::user(users, places.is_none())?, report)?;
    for (top, files) in projects {
        let place = crate::store::locate(&top.to_string_lossy());
        let is_kept_out = filter.keeps_out(&place, ledger.index().project_of(&place)?.as_deref());
        if files.is_empty() && is_kept_out.is_some() {
            continue;
        }
        // One repository that git refuses must not stop the others.
        match Visit::project(top.clone(), &files) {
            Ok(visit) => comparison.take(visit, report)?,
            Err(error) => {
                report.refused += files.len();
                report.problems.push(FileDiagnostic::new(&top, None, error));
            }
        }
    }
    comparison.finish()
}

fn folder_here(place: &Place) -> Option<&Path> {
    let folders = [&place.root, &place.project, &place.cwd].into_iter().flatten().map(Path::new);
    folders.into_iter().find(|folder| folder.is_absolute()).filter(|folder| folder.is_dir())
}
