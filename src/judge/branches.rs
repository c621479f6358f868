//! Judgements that wait for review on other branches. They are paid for already.

use std::collections::HashMap;

use crate::error::Result;
use crate::format::records;
use crate::ledger::Ledger;
use crate::record::{Judgement, PromptId};

/// Each prompt that an unmerged branch has judged, with that branch. For a redo, only a branch that
/// replaces a judgement counts: that is the same work.
pub(super) fn judged(ledger: &Ledger, redoes: Option<&str>) -> Result<HashMap<PromptId, String>> {
    const CURRENT_ID: &str = "SELECT prompt_id FROM prompt_ids WHERE id = ?1
        AND NOT EXISTS (SELECT 1 FROM _judgements WHERE prompt = ?1 AND id = ?2)";
    let (store, index) = (ledger.store(), ledger.index());
    let mut found = HashMap::new();
    for branch in store.unmerged_branches(ledger.snapshot())? {
        for file in store.diff(branch.fork.tree, branch.tip.tree, &["ledger/items"])? {
            let Some(blob) = file.after else { continue };
            // A file that does not parse is for that branch's review to find.
            let judgements = records::decode::<Judgement>(&store.blob(blob)?).unwrap_or_default();
            for judgement in judgements {
                let counts = !judgement.noise
                    && !judgement.is_vetoed()
                    && (redoes.is_none() || !judgement.replaces.is_empty());
                if counts
                    && let Some(id) = index.row(CURRENT_ID, (&judgement.prompt, &judgement.id))?
                {
                    found.entry(id).or_insert_with(|| branch.name.clone());
                }
            }
        }
    }
    Ok(found)
}
