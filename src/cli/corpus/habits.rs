use crate::cli::args::{ReadArgs, WithinArgs};
use crate::cli::table::{Table, bold, cell, dim};
use crate::cli::{Context, Result, ui};
use crate::clock;
use crate::index::Index;
use crate::ops::corpus::resolve::short;
use crate::ops::corpus::{self, Filter, Habit};
use crate::present::labels::Labels;
use crate::record::text::one_line;

/// List the ways of working that you keep asking for, and never made a rule
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    within: WithinArgs,

    /// Also those of other speakers
    #[arg(long)]
    everyone: bool,

    /// At most this many [default: 40 at a terminal, else all]
    #[arg(long, short = 'n', value_name = "N")]
    limit: Option<usize>,

    #[command(flatten)]
    read: ReadArgs,
}

pub fn run(context: &Context, args: &Args) -> Result {
    let ledger = context.read(&args.read)?;
    let a_screenful = ui::screenful(40, context.json);
    let (limit, everyone) = (args.limit.or(a_screenful), args.everyone);
    let filter = Filter { limit, everyone, ..args.within.filter(ledger.index())? };
    let habits = corpus::habits(ledger.index(), &filter)?;
    if context.json {
        return ui::json(&habits);
    }
    print(ledger.index(), &habits)?;
    if habits.is_empty() {
        ui::note("No way of working was asked for in three conversations of one project.");
        ui::hint("`heeded repeats` lists what was said in two.");
    } else {
        ui::hint(
            "`heeded remember --from-item ID` makes one a rule, and `heeded retract ID` ends it.",
        );
    }
    Ok(())
}

pub fn print(index: &Index, habits: &[Habit]) -> Result {
    let (labels, mut table) = (Labels::new(index)?, Table::new(&[]));
    for habit in habits {
        let mut dates = vec![clock::date(habit.first_at), clock::date(habit.last_at)];
        dates.dedup();
        let details = [
            Some(format!("asked for in {} conversations", habit.conversations)),
            Some(dates.join(" to ")),
            labels.of(habit.project.as_deref()).map(String::from),
            labels.by(&habit.speaker),
        ];
        table.row([
            dim(short(habit.item_id.as_str())),
            bold(one_line(&habit.topic)),
            cell(one_line(&habit.body)),
        ]);
        table.row([
            cell(""),
            cell(""),
            dim(Vec::from_iter(details.into_iter().flatten()).join(" · ")),
        ]);
    }
    table.print(1)
}
