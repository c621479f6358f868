use crate::cli::args::ReadArgs;
use crate::cli::table::{Table, cell, dim};
use crate::cli::{Context, Result, ui};
use crate::clock::{self, Period};
use crate::ops::corpus::resolve::short;
use crate::ops::digest::{self, Digest, News, Since};
use crate::ops::skills::log;
use crate::present;
use crate::record::text::{count, excerpt, number};

/// Say what is new, what was broken, and what needs your eye
#[derive(clap::Args)]
pub struct Args {
    /// What was said or done since a date (2026-03-01) or within an age (2w) [default: what was
    /// recorded since you last marked it read, else in the last 7 days]
    #[arg(long, value_name = "DATE")]
    since: Option<Period>,

    /// At most this many items of each kind [default: 10 at a terminal, else all]
    #[arg(long, short = 'n', value_name = "N")]
    limit: Option<usize>,

    /// Then start the next digest, and the morning page, from here
    #[arg(long, conflicts_with_all = ["since", "at", "branch"])]
    mark_read: bool,

    #[command(flatten)]
    read: ReadArgs,
}

pub fn run(context: &Context, args: &Args) -> Result {
    let ledger = context.read(&args.read)?;
    let since =
        args.since.map_or_else(|| Since::unread(&ledger), |period| Since::said(period.start));
    let a_screenful = ui::screenful(10, context.json);
    let limit = args.limit.or(a_screenful).unwrap_or(usize::MAX);
    let digest = digest::digest(&ledger, since, limit)?;
    if context.json {
        ui::json(&digest)?
    } else {
        print(&digest, limit)?
    }
    match ledger.snapshot().commit {
        Some(head) if args.mark_read => digest::mark_read(&ledger, &head.to_string())?,
        _ if context.json || args.since.is_some() || digest.news.is_empty() => {}
        _ => ui::hint("`heeded digest --mark-read` starts the next one from here."),
    }
    Ok(())
}

fn print(Digest { news, waiting, decide }: &Digest, limit: usize) -> Result {
    let nothing = if news.is_empty() { ": nothing new." } else { "" };
    ui::styled(&[(ui::BOLD, &news.heading()), (ui::DIM, nothing)])?;
    news.caveat().into_iter().for_each(ui::aside);
    print_news(news, limit)?;
    let asks = waiting.asks().into_iter().chain(decide.asks()).map(|ask| (ask.text, ask.command));
    let asks = Vec::from_iter(asks);
    let mut table = section("Needs your eye", asks.len() + decide.guards.len())?;
    asks.iter().for_each(|(text, command)| table.row([cell(text), dim(command)]));
    table.print(0)?;
    for rule in &decide.guards {
        ui::out(format!(
            "“{}” {}",
            excerpt(&rule.body, 120),
            present::guard::advice(rule).join(" ")
        ))?;
    }
    news.librarian.iter().try_for_each(|run| ui::out(format!("\n{}", log::block(run).trim_end())))
}

fn print_news(news: &News, limit: usize) -> Result {
    let mut table = section("Broken", news.broken.len())?;
    for rule in news.broken.iter().take(limit) {
        let (times, last) = (count(rule.calls.len(), "time"), &rule.calls[0]);
        let call = format!(
            "{times}, last on {} ({}): {}",
            clock::date(last.at),
            last.outcome,
            excerpt(&last.excerpt, 120)
        );
        table.row([dim(short(rule.item_id.as_str())), cell(excerpt(&rule.body, 200))]);
        table.row([cell(""), dim(call)]);
    }
    table.print(1)?;
    for (title, view, list) in news.lists() {
        let mut table = section(title, list.total)?;
        for item in &list.items {
            let times = item.times.filter(|&it| it > 1).map(|it| format!(" (said {it} times)"));
            table.row([
                dim(short(item.id.as_str())),
                cell(excerpt(&item.body, 200) + &times.unwrap_or_default()),
            ]);
        }
        table.print(1)?;
        if list.total > list.items.len() {
            let more =
                format!("… and {} more: heeded {view}", number(list.total - list.items.len()));
            ui::styled(&[(ui::DIM, &more)])?;
        }
    }
    Ok(())
}

/// Prints the title, unless there is nothing under it.
fn section(title: &str, total: usize) -> Result<Table> {
    if total > 0 {
        ui::out("")?;
        ui::styled(&[(ui::BOLD, title), (ui::DIM, &format!(" ({})", number(total)))])?;
    }
    Ok(Table::new(&[]))
}
