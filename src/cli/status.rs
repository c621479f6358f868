use serde::Serialize;

use super::args::ReadArgs;
use super::table::{Table, cell, dim};
use super::{Context, Result, ui};
use crate::corpus::{self, Counts};
use crate::format::layout;
use crate::record::text::{count, number};

/// Say how the ledger is doing, and what needs you
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    read: ReadArgs,
}

#[derive(Serialize)]
struct Status {
    ledger: String,
    branch: Option<String>,
    commit: Option<String>,
    read_only: bool,
    #[serde(flatten)]
    counts: Counts,
    uncommitted: Vec<String>,
    broken_files: Vec<String>,
    inert: usize,
}

pub fn run(context: &Context, args: &Args) -> Result {
    let ledger = context.read(&args.read)?;
    let (store, index) = (ledger.store(), ledger.index());
    let status = Status {
        ledger: store.dir().display().to_string(),
        branch: ledger.branch().map(String::from).or(store.current_branch()?),
        commit: ledger.snapshot().commit.map(|commit| commit.to_string()),
        read_only: ledger.config().is_ok_and(|config| config.read_only),
        counts: corpus::counts(index)?,
        uncommitted: store.uncommitted(&layout::TOP_LEVEL)?,
        broken_files: index.broken_files()?.into_iter().map(|(path, _)| path).collect(),
        inert: index.inert()?.len(),
    };
    if context.json {
        return ui::json(&status);
    }
    let counts = &status.counts;
    let mut table = Table::new(&[]);
    let mut line = |name, text: String| table.row([dim(name), cell(text)]);
    line(
        "ledger",
        format!("{}{}", status.ledger, if status.read_only { " (read-only)" } else { "" }),
    );
    line(
        "prompts",
        format!(
            "{}: {} unjudged, {} excluded",
            number(counts.prompts),
            number(counts.unjudged),
            number(counts.excluded)
        ),
    );
    line(
        "rules",
        format!(
            "{} live, {} of them hard",
            number(counts.live_parameters),
            number(counts.possibility_count)
        ),
    );
    line(
        "open",
        format!(
            "{} to do, {}, {}",
            number(counts.todo),
            count(counts.open_questions, "question"),
            count(counts.open_conflicts, "conflict")
        ),
    );
    table.print(1)?;
    for path in &status.uncommitted {
        ui::warn(format!("{path} has uncommitted edits, which don't count yet"));
    }
    if status.inert > 0 {
        ui::warn(format!(
            "{} without effect; `heeded check` lists them",
            count(status.inert, "decision")
        ));
    }
    if counts.prompts == 0 {
        ui::hint("`heeded import` reads your agents' transcripts.");
    } else if counts.unjudged > 0 {
        ui::hint("`heeded judge` finds what the unjudged prompts meant.");
    }
    Ok(())
}
