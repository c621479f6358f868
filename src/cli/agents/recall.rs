use std::path::Path;

use crate::cli::args::ReadArgs;
use crate::cli::{Context, Result, ui};
use crate::ops::corpus::projects;
use crate::ops::recall;
use crate::present::briefing;

/// Print what an agent is told when a conversation starts: rules, open items and skills
#[derive(clap::Args)]
pub struct Args {
    /// The project: its name, the end of its name, or a folder in it [default: this folder]
    #[arg(long, short, value_name = "P")]
    project: Option<String>,

    /// The most to print, in bytes. A token is about four
    #[arg(long, value_name = "N", default_value_t = recall::BUDGET)]
    budget: usize,

    #[command(flatten)]
    read: ReadArgs,
}

pub fn run(context: &Context, args: &Args) -> Result {
    let ledger = context.read(&args.read)?;
    let project = projects::given_or_at(ledger.index(), args.project.as_deref(), Path::new("."))?;
    let recall = briefing::written(&recall::briefing(
        &ledger,
        Some(&project),
        args.budget,
        &Default::default(),
    )?);
    if context.json {
        return ui::json(&recall);
    }
    match (recall.text.trim_end(), recall.left_out) {
        ("", 0) => ui::note(format!("There is nothing to recall in {project}.")),
        ("", _) => ui::note("Nothing fits in that budget."),
        (text, _) => ui::out(text)?,
    }
    Ok(())
}
