//! Runs that are worth judging again, because the instructions have changed since.

use std::collections::HashSet;

use serde::Serialize;

use super::{Options, Pool};
use crate::error::Result;
use crate::index::query::judging;
use crate::judge::{Memory, Plan, prompt_version};
use crate::ledger::Ledger;
use crate::model::{Client, Usage};
use crate::ops::corpus::Selection;
use crate::store::JsonDir;

/// In place of a run's id, this names every run that was made under other instructions.
pub const OUTDATED: &str = "old";

#[derive(Serialize)]
pub struct Outdated {
    pub prompts: usize,
    /// Of judging them again, if there is a model.
    pub estimate: Option<Usage>,
}

/// The prompts of the run that `given` names.
pub fn pool(ledger: &Ledger, given: &str) -> Result<Pool> {
    Ok(Pool::Runs(match given.trim().eq_ignore_ascii_case(OUTDATED) {
        true => outdated_runs(ledger)?.join(" "),
        false => judging::run_named(ledger.index(), given)?,
    }))
}

/// What was judged under other instructions, the first time that this is asked under these.
pub fn outdated_once(
    ledger: &Ledger,
    options: &Options,
    client: Option<&Client>,
) -> Result<Option<Outdated>> {
    let told = JsonDir::<bool>::at(ledger.store().waiting_dir().join("told"));
    let name = format!("instructions-{}", prompt_version());
    if told.get(&name).is_some() {
        return Ok(None);
    }
    let mut prompts = Vec::new();
    Selection::default().each(
        ledger.index(),
        &pool(ledger, OUTDATED)?,
        |prompt| -> Result<()> {
            prompts.push(prompt);
            Ok(())
        },
    )?;
    if !ledger.is_dry_run() {
        told.put(&name, &true)?;
    }
    let plan =
        |client| Plan::new(&prompts, client, options.limits, options.jobs, Memory::default());
    let estimate = client.map(|client| plan(client).estimate());
    Ok((!prompts.is_empty()).then_some(Outdated { prompts: prompts.len(), estimate }))
}

fn outdated_runs(ledger: &Ledger) -> Result<Vec<String>> {
    let (history, current) = (ledger.store().history(ledger.snapshot().commit)?, prompt_version());
    let runs = history.all().into_iter().flat_map(|commit| versions(&commit.message));
    let old: HashSet<&str> =
        runs.filter(|(_, version)| *version != current).map(|(run, _)| run).collect();
    let standing = judging::runs(ledger.index())?.into_iter().map(|run| run.run_id);
    Ok(standing.filter(|run| old.contains(run.as_str())).collect())
}

/// Each run with the version of its instructions. A squashed commit has the trailers of several, so
/// a version belongs to the run that was named last before it.
fn versions(message: &str) -> impl Iterator<Item = (&str, &str)> {
    let mut run = None;
    message.lines().map(str::trim).filter_map(move |line| {
        run = line.strip_prefix("Heeded-Run: ").or(run);
        run.zip(line.strip_prefix("Heeded-Prompt-Version: "))
    })
}
