//! Secrets in files and in commits. A diagnostic names the kind and the place, never the secret.

use std::collections::HashSet;

use rayon::prelude::*;
use serde_json::Value;

use super::Diagnostic;
use super::lines::line_of;
use crate::error::Result;
use crate::format::{layout, records, secret};
use crate::ops::review::files::readable;
use crate::ops::review::log::introduced;
use crate::record::{Judgement, Prompt, Record};
use crate::store::{Commit, Store, abbreviated};

const THIS_LINE: &str = "this line";

/// Records are searched as the text that they stand for, since YAML's escapes hide some secrets
/// and seem to make others.
pub fn in_file(path: &str, text: &str, records: Option<&[Value]>) -> Vec<Diagnostic> {
    let Some(records) = records else {
        let line = |at: usize| 1 + text[..at].matches('\n').count();
        let found = secret::find(text).into_iter();
        return found.map(|it| diagnostic(path, line(it.span.start), THIS_LINE, it.kind)).collect();
    };
    let mut diagnostics = Vec::new();
    for record in records {
        let id = record["id"].as_str().unwrap_or_default();
        let place = record["prompt"].as_str().unwrap_or(id);
        each_text(record, &mut |value| {
            for found in secret::find(value) {
                let start = line_of(text, id, "");
                let words = value[found.span].lines().next().unwrap_or_default();
                let offset = text.lines().skip(start - 1).position(|line| line.contains(words));
                diagnostics.push(diagnostic(path, start + offset.unwrap_or(0), place, found.kind));
            }
        });
    }
    for (n, line) in (1..).zip(text.lines()) {
        let comment = line.split_once('#').filter(|(before, _)| !before.contains(['"', '\'']));
        if let Some(found) = comment.and_then(|(_, comment)| secret::find(comment).pop())
            && diagnostics.iter().all(|diagnostic| diagnostic.line != n)
        {
            diagnostics.push(diagnostic(path, n, THIS_LINE, found.kind));
        }
    }
    diagnostics
}

/// The secrets that `commits` bring, even those that a later one removes: history is pushed too.
pub fn in_commits(store: &Store, commits: &[&Commit]) -> Result<Vec<Diagnostic>> {
    let (mut diagnostics, mut files, mut seen) = (Vec::new(), Vec::new(), HashSet::new());
    for commit in commits {
        let id = abbreviated(commit.id);
        let found = in_file(&format!("the message of {id}"), &commit.message, None);
        diagnostics.extend(found);
        let new = introduced(store, commit, &layout::TOP_LEVEL)?.into_iter();
        files.extend(new.filter(|(_, blob)| seen.insert(*blob)).map(|file| (id.clone(), file)));
    }
    let blobs = store.blobs();
    let in_files = files.par_iter().map(|(commit, (path, blob))| {
        let bytes = blobs.read(*blob)?;
        let parsed = layout::record_folder(path).and_then(|_| records::values(&bytes));
        let mut found = in_file(path, &readable(&bytes), parsed.as_deref());
        found
            .iter_mut()
            .for_each(|diagnostic| diagnostic.message += &format!("; it came in commit {commit}"));
        Ok(found)
    });
    diagnostics.extend(in_files.collect::<Result<Vec<_>>>()?.into_iter().flatten());
    Ok(diagnostics)
}

/// `place` is a record, or a prompt for what was said and what it meant.
fn diagnostic(path: &str, line: usize, place: &str, kind: &str) -> Diagnostic {
    let purge = match layout::record_folder(path) {
        Some(Prompt::FOLDER | Judgement::FOLDER) if place != THIS_LINE => place,
        _ => "--words SECRET",
    };
    let message = format!("{place} holds a secret ({kind}), which `heeded purge {purge}` removes");
    Diagnostic::error("secret", path, line, message)
}

fn each_text(value: &Value, visit: &mut impl FnMut(&str)) {
    match value {
        Value::String(text) => visit(text),
        Value::Array(list) => list.iter().for_each(|value| each_text(value, visit)),
        Value::Object(map) => map.values().for_each(|value| each_text(value, visit)),
        _ => {}
    }
}
