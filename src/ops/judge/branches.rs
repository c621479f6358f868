//! Judgements that wait for review on other branches. They are paid for already.

use std::collections::HashMap;

use crate::error::Result;
use crate::format::records;
use crate::index::query::judging;
use crate::ledger::Ledger;
use crate::record::{Judgement, PromptId};

/// Each prompt that an unmerged branch has judged, with that branch. For a redo, only a branch that
/// replaces a judgement counts: that is the same work.
pub(super) fn judged(ledger: &Ledger, redoes: Option<&str>) -> Result<HashMap<PromptId, String>> {
    let (store, index) = (ledger.store(), ledger.index());
    let mut found = HashMap::new();
    for branch in store.unmerged_branches(ledger.snapshot())? {
        // A partial clone lacks the trees or the files of a branch that it never checked out.
        let files = store.diff(branch.fork.tree, branch.tip.tree, &["ledger/items"]);
        for file in files.unwrap_or_default() {
            let Some(blob) = file.after.filter(|blob| store.has_object(*blob)) else { continue };
            // A file that does not parse is for that branch's review to find.
            let judgements = records::decode::<Judgement>(&store.blob(blob)?).unwrap_or_default();
            for judgement in judgements {
                let counts = !judgement.noise
                    && !judgement.is_vetoed()
                    && (redoes.is_none() || !judgement.replaces.is_empty());
                if counts
                    && let Some(id) = judging::lacking(index, &judgement.prompt, &judgement.id)?
                {
                    found.entry(id).or_insert_with(|| branch.name.clone());
                }
            }
        }
    }
    Ok(found)
}
