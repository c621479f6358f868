use serde_json::json;

use super::{Context, Result, ui};
use crate::format::layout;
use crate::ledger::Ledger;
use crate::ops::corpus;
use crate::record::text::count;

/// Rebuild the index from the committed files. Every command catches up by itself, so this is never needed
#[derive(clap::Args)]
#[group(id = "reindex")]
pub struct Args {}

pub fn run(context: &Context, _: &Args) -> Result {
    let spinner = ui::spinner("Building the index");
    let ledger = Ledger::reindexed(&context.dir()?)?;
    drop(spinner);
    let counts = corpus::counts(ledger.index())?;
    let uncommitted = ledger.store().uncommitted(&layout::TOP_LEVEL)?;
    super::context::warn_of_broken_files(&ledger)?;
    for path in &uncommitted {
        ui::warn(format!("{path} has uncommitted edits, which don't count yet"));
    }
    match context.json {
        true => ui::json(
            &json!({"prompts": counts.prompts, "items": counts.items, "uncommitted": uncommitted}),
        )?,
        false => ui::note(format!(
            "Indexed {} and {}.",
            count(counts.prompts, "prompt"),
            count(counts.items, "item")
        )),
    }
    Ok(())
}
