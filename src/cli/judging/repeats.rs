use serde::Serialize;

use crate::cli::args::{ReadArgs, WithinArgs};
use crate::cli::table::{Table, bold, cell, dim};
use crate::cli::{Context, Result, ui};
use crate::clock;
use crate::ops::corpus::repeats::{self, Common, Repeat};
use crate::ops::corpus::resolve::short;
use crate::present::labels::Labels;
use crate::record::text::{count, one_line, printable};
use crate::record::{Class, Kind, Scope, Weight};

const DATES_SHOWN: usize = 4;

/// List what you have had to say in several conversations, and offer to make a rule of it
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    within: WithinArgs,

    /// Only what was said in at least this many conversations
    #[arg(long, value_name = "N", default_value_t = 2, value_parser = clap::value_parser!(u32).range(2..))]
    min: u32,

    /// At most this many [default: 20 at a terminal, else all]
    #[arg(long, short = 'n', value_name = "N")]
    limit: Option<usize>,

    #[command(flatten)]
    read: ReadArgs,
}

#[derive(Serialize)]
struct Offered<'a> {
    #[serde(flatten)]
    repeat: &'a Repeat,
    /// A command that would save the person from saying it again.
    offer: Option<String>,
}

pub fn run(context: &Context, args: &Args) -> Result {
    let ledger = context.read(&args.read)?;
    let index = ledger.index();
    let found = repeats::list(index, &args.within.filter(index)?, args.min as usize)?;
    let a_screenful = ui::screenful(20, context.json);
    let shown: Vec<Offered> = (found.iter().take(args.limit.or(a_screenful).unwrap_or(usize::MAX)))
        .map(|repeat| Offered { repeat, offer: offer(repeat) })
        .collect();
    if context.json {
        return ui::json(&shown);
    }
    let labels = Labels::new(index)?;
    for Offered { repeat, offer } in &shown {
        let (mut table, body) = (Table::new(&[]), one_line(&repeat.item.body));
        let title = match repeat.is_insistent {
            true => body,
            false => format!("One topic, as in: {body}"),
        };
        table.row([bold(format!("{:>4}×", repeat.conversations)), cell(title)]);
        table.row([cell(""), dim(details(repeat, &labels))]);
        table.print(1)?;
        // Outside the table, which would break it across lines and spoil it for pasting.
        if let Some(offer) = offer {
            ui::out(format!("       {offer}"))?;
        }
    }
    if found.is_empty() {
        ui::note("Nothing was said in that many conversations.");
        ui::hint("Repeats are found among judged prompts; `heeded update` judges the new ones.");
    } else if shown.len() < found.len() {
        ui::hint(format!("`--limit {}` shows all.", found.len()));
    } else if shown.iter().all(|shown| shown.offer.is_none() && shown.repeat.rule_id.is_none()) {
        ui::hint("`heeded remember TEXT` makes a rule of what you don't want to say again.");
    }
    Ok(())
}

fn details(repeat: &Repeat, labels: &Labels) -> String {
    let mut dates: Vec<String> = repeat.dates.iter().map(|&at| clock::date(at)).collect();
    dates.dedup();
    if dates.len() > DATES_SHOWN {
        dates.splice(1..dates.len() + 1 - DATES_SHOWN, ["…".to_owned()]);
    }
    let place = match repeat.projects.len() {
        0 | 1 => labels.of(repeat.item.project.as_deref()).map(String::from),
        projects => Some(count(projects, "project")),
    };
    let parts = [
        (repeat.by != Common::Body).then(|| format!("{} {}", repeat.by, one_line(&repeat.subject))),
        (repeat.count > repeat.conversations).then(|| format!("said {} times", repeat.count)),
        Some(dates.join(", ")),
        place,
        repeat.rule_id.as_ref().map(|id| format!("already the rule {}", short(id.as_str()))),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(" · ")
}

fn offer(repeat: &Repeat) -> Option<String> {
    let Repeat { item, projects, rule_id, .. } = repeat;
    let is_everywhere = projects.len() > 1;
    if let Some(id) = rule_id {
        let is_too_narrow =
            is_everywhere && item.scope == Scope::Project && repeat.by != Common::Topic;
        return is_too_narrow.then(|| format!("heeded scope {} global", quoted(id.as_str())));
    } else if !repeat.is_insistent || item.kind == Kind::Question {
        return None;
    }
    if item.class == Some(Class::Habit) {
        let reach = if is_everywhere { " --global" } else { "" };
        return Some(format!("heeded remember{reach} --from-item {}", quoted(item.id.as_str())));
    }
    let flag = |name: &str, value: &str| format!(" --{name}={}", quoted(value));
    let flags = [
        match is_everywhere {
            true => Some(" --global".to_owned()),
            false => item.project.as_ref().map(|project| flag("project", project)),
        },
        (item.weight != Weight::Hard).then(|| flag("weight", item.weight.as_str())),
        item.resolved_to.as_ref().map(|setting| flag("resolved-to", setting)),
        item.topic.as_ref().map(|topic| flag("topic", topic)),
        item.body.trim_start().starts_with('-').then(|| " --".to_owned()),
    ];
    let flags: String = flags.into_iter().flatten().collect();
    Some(format!("heeded remember{flags} {}", quoted(&item.body)))
}

/// One word for a shell, whatever the text holds.
fn quoted(text: &str) -> String {
    let line = printable(&one_line(text));
    shlex::try_quote(&line).expect("printable text has no NUL").into_owned()
}
