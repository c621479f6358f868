//! What only the comparison with a base can show.

use std::collections::{BTreeSet, HashSet};

use serde_json::Value;

use super::lines::line_of;
use super::{Diagnostic, secrets};
use crate::format::{layout, records};
use crate::index::query::history::{not_gone, prompt_records};
use crate::ledger::Ledger;
use crate::ops::review::error::Result;
use crate::ops::review::files::readable;
use crate::ops::review::{log, range};
use crate::record::text::count;
use crate::record::text_hash;

/// Also puts into `fresh` the id of each record that the branch wrote or edited.
pub fn diagnostics(
    ledger: &Ledger,
    base: &str,
    fresh: &mut HashSet<String>,
) -> Result<Vec<Diagnostic>> {
    let (store, head) = (ledger.store(), ledger.snapshot());
    let base = store.revision(base)?;
    let history = store.history(base.commit.into_iter().chain(head.commit))?;
    let fork = range::fork(store, &history, &base, head)?;
    let mut diagnostics = secrets::in_commits(store, &history.range(base.commit, head.commit))?;
    let parse = |id: Option<_>| -> Result<Vec<Value>> {
        let bytes = id.map(|id| store.blob(id)).transpose()?;
        Ok(bytes.and_then(|bytes| records::values(&bytes)).unwrap_or_default())
    };
    let (mut old, mut new) = (HashSet::new(), Vec::new());
    for file in log::changed_files(store, &fork, head)? {
        match layout::record_folder(&file.path) {
            Some("prompts") => {
                diagnostics.extend(rewritten(ledger, &file.path, &parse(file.before)?)?)
            }
            Some(_) => {
                old.extend(parse(file.before)?.into_iter().map(without_veto));
                new.extend(parse(file.after)?.into_iter().map(without_veto));
            }
            None => {}
        }
    }
    new.retain(|record| !old.contains(record));
    fresh.extend(new.iter().filter_map(|record| record["id"].as_str().map(String::from)));
    Ok(diagnostics)
}

fn without_veto(mut record: Value) -> Value {
    record.as_object_mut().map(|fields| fields.shift_remove("keep"));
    record
}

/// Holds the base's `prompts` against the branch's, wherever they are now. A hash that was edited
/// along with its text fools the plain check, and not this.
fn rewritten(ledger: &Ledger, path: &str, prompts: &[Value]) -> Result<Vec<Diagnostic>> {
    let (index, mut diagnostics, mut absent) = (ledger.index(), Vec::new(), BTreeSet::new());
    for prompt in prompts {
        let id = prompt["id"].as_str().unwrap_or_default();
        let now = prompt_records(index, id)?;
        absent.extend(now.is_empty().then(|| id.to_owned()));
        // Putting edited words back as they were is no edit.
        let is_edited =
            |text: &str| prompt["text_raw"] != text && prompt["text_hash"] != text_hash(text);
        for (path, _) in now.iter().filter(|(_, text)| is_edited(text)) {
            let line = line_of(&readable(&ledger.read(path)?.unwrap_or_default()), id, "text_raw");
            let message = format!("text_raw of {id} was edited: it differs from the base");
            diagnostics.push(Diagnostic::error("text-raw", path, line, message));
        }
    }
    let removed = not_gone(index, &absent)?.len();
    if removed > 0 {
        let message = format!(
            "removes {}, which the next import may bring back; `heeded undo` lasts",
            count(removed, "prompt")
        );
        diagnostics.push(Diagnostic::warning("removed", path, 1, message));
    }
    Ok(diagnostics)
}
