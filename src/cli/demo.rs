use std::path::PathBuf;

use serde_json::json;

use super::corpus::{conflicts, habits, views};
use super::guard::breaches;
use super::{Context, Result, ui};
use crate::ops::corpus::views::View;
use crate::ops::corpus::{self, Filter};
use crate::ops::guard::{self, Level, Standing, Stop};
use crate::{demo, present};

/// Make a sample ledger from made-up conversations, and show what it answers. It needs no model
#[derive(clap::Args)]
pub struct Args {
    /// A new or empty folder [default: a temporary one]
    dir: Option<PathBuf>,
}

pub fn run(context: &Context, args: &Args) -> Result {
    let temporary =
        || tempfile::Builder::new().prefix("heeded-demo-").tempdir().map(|dir| dir.keep());
    let dir = args.dir.clone().map_or_else(temporary, Ok)?;
    let ledger = demo::build(&dir)?;
    let (index, all) = (ledger.index(), Filter::default());
    let conflicts = corpus::views::conflicts(index, &all)?;
    let (habits, broken) = (corpus::habits(index, &all)?, guard::breaches(&ledger, None, &all)?);
    ui::note(
        "A sample ledger, from made-up conversations and recorded, model-labelled judgements.",
    );
    if context.json {
        return ui::json(&json!({
            "ledger": ledger.store().dir(),
            "rules": View::AllRules.rows(index, &all)?,
            "todo": View::Todo.rows(index, &all)?,
            "questions": View::Questions.rows(index, &all)?,
            "conflicts": conflicts,
            "habits": habits,
            "breaches": broken,
        }));
    }
    let heading = |question, command| {
        ui::styled(&[(ui::BOLD, "\n"), (ui::BOLD, question), (ui::DIM, command)])
    };
    for (view, question, command) in [
        (View::Rules, "What is still binding?", "  heeded rules"),
        (View::Todo, "What did nobody act on?", "  heeded todo"),
        (View::Questions, "What was never answered?", "  heeded questions"),
    ] {
        heading(question, command)?;
        views::print(index, view, &all)?;
    }
    heading("What do you keep asking for?", "  heeded habits")?;
    habits::print(index, &habits)?;
    heading("Did the agents heed it?", "  heeded breaches")?;
    broken.iter().try_for_each(|rule| breaches::print(rule, usize::MAX))?;
    // A level is set for the whole machine, so the demo sets none.
    heading("What would a guard tell the agent?", "  heeded guard ID remind")?;
    ui::out(present::guard::for_agent(&Vec::from_iter(broken.iter().filter_map(stop))))?;
    heading("What pulls both ways?", "  heeded conflicts")?;
    conflicts::print(index, &conflicts)?;
    heading("What did the librarian do last night?", "  heeded librarian report")?;
    ui::out(
        crate::ops::skills::runs(index)?
            .last()
            .map(crate::ops::skills::log::block)
            .unwrap_or_default(),
    )?;
    let dir = dir.to_string_lossy();
    let dir = shlex::try_quote(&dir).unwrap_or_default();
    ui::hint(format!(
        "Look around with `heeded --ledger {dir} serve`, or `log`, `search` and `show`."
    ));
    ui::hint("`heeded setup` starts a ledger of your own.");
    Ok(())
}

/// The rule's latest breach, as if a guard had been in its way.
fn stop(rule: &Standing) -> Option<Stop> {
    let Standing { item_id, body, words, said_at, written_in, mut calls, .. } = rule.clone();
    let matched = calls.drain(..).next()?.excerpt;
    Some(Stop {
        item_id,
        level: Level::Remind,
        body,
        words,
        said_at,
        written_in,
        matched,
        differs: None,
    })
}
