use crate::cli::args::WriteArgs;
use crate::cli::{Context, Result};
use crate::ops::skills::uses;
use crate::record::{EventKind, SkillEvent};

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
    let (name, written) =
        uses::record(&mut context.write(&args.write)?, &args.name, args.event, |event| {
            SkillEvent {
                value: args.value,
                notes: args.notes.clone(),
                run_id: args.run_id.clone(),
                wave: args.wave,
                ..event
            }
        })?;
    context.written(&written, format!("Recorded {} for {name}.", args.event))
}
