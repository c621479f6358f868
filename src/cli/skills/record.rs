use crate::cli::args::WriteArgs;
use crate::cli::{CliError, Context, Result};
use crate::ops::skills::{self, uses};
use crate::record::{EventKind, SkillEvent, SkillName};

/// Record something that happened to a skill
#[derive(clap::Args)]
pub struct Args {
    name: String,

    /// hydrated, read_miss, win, loss, tie, cost_saved or cost_burned
    event: EventKind,

    /// US dollars. Needed for cost_saved and cost_burned
    #[arg(long, value_name = "V", value_parser = amount, allow_hyphen_values = true)]
    value: Option<f64>,

    /// Anything worth keeping with it
    #[arg(long, allow_hyphen_values = true)]
    notes: Option<String>,

    /// Your label for the run that it happened in
    #[arg(long, value_name = "R")]
    run_id: Option<String>,

    /// Your number for the round of that run
    #[arg(long, value_name = "N")]
    wave: Option<u32>,

    #[command(flatten)]
    write: WriteArgs,
}

fn amount(text: &str) -> Result<f64, &'static str> {
    let amount = text.trim().trim_start_matches('$').parse().ok();
    amount
        .filter(|usd| (0.0..1e12).contains(usd))
        .ok_or("expected a number that is not negative, such as 0.25")
}

pub fn run(context: &Context, args: &Args) -> Result {
    if matches!(args.event, EventKind::CostSaved | EventKind::CostBurned) && args.value.is_none() {
        return Err(
            CliError::new(format!("{} needs an amount", args.event)).hint("Add --value USD.")
        );
    }
    let mut ledger = context.write(&args.write)?;
    let name = match (skills::entry(&ledger, &args.name), SkillName::nearest(&args.name)) {
        (Err(_), Some(missing)) if args.event == EventKind::ReadMiss => missing,
        (found, _) => found?.skill.name,
    };
    let event = SkillEvent {
        value: args.value,
        notes: args.notes.clone(),
        run_id: args.run_id.clone(),
        wave: args.wave,
        ..uses::event(name, args.event)
    };
    let written = uses::commit(&mut ledger, "skill record", std::slice::from_ref(&event))?;
    context.written(&written, format!("Recorded {} for {}.", event.event, event.skill_name))
}
