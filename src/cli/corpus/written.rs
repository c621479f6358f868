use crate::cli::args::ReadArgs;
use crate::cli::table::{Table, cell, dim};
use crate::cli::{Context, Result, ui};
use crate::index::query::rules::written::WrittenRule;
use crate::ops::corpus::projects;
use crate::ops::corpus::resolve::short;
use crate::ops::corpus::written::{self, Contradicted, Unwritten};
use crate::present::labels::Labels;
use crate::record::text::{EXCERPT, count, excerpt, one_line};
use crate::record::{Class, ItemId};
use crate::{clock, present};

/// Your CLAUDE.md or AGENTS.md against your history: what you contradicted, what it lacks, what agents break
#[derive(clap::Args)]
pub struct Args {
    /// Only this project, and what is global: its name, the end of its name, or a folder in it
    #[arg(long, short, value_name = "P")]
    project: Option<String>,

    #[command(flatten)]
    read: ReadArgs,
}

/// An item, its wording, and what is to be said of it.
type Line<'a> = (&'a ItemId, &'a str, String);

pub fn run(context: &Context, args: &Args) -> Result {
    let ledger = context.read(&args.read)?;
    let project =
        args.project.as_ref().map(|it| projects::resolve(ledger.index(), it)).transpose()?;
    let found = written::compare(&ledger, project.as_deref())?;
    if context.json {
        return ui::json(&found);
    }
    let labels = Labels::new(ledger.index())?;
    let of = |project: &Option<String>| {
        labels.of(project.as_deref()).map(|it| format!(" · {it}")).unwrap_or_default()
    };
    let at = |rule: &WrittenRule| format!("{}:{}{}", rule.file, rule.line, of(&rule.project));
    let contradicted = found
        .contradicted
        .iter()
        .map(|it| (&it.rule.item_id, &*it.rule.body, format!("{}\n{}", at(&it.rule), against(it))));
    section("Written, and contradicted since", contradicted.collect())?;
    let unwritten =
        found.unwritten.iter().map(|it| (&it.item_id, &*it.body, lacking(it) + &of(&it.project)));
    section("\nSaid again and again, and not written", unwritten.collect())?;
    let broken = found.broken.iter().map(|it| {
        (
            &it.rule.item_id,
            &*it.rule.body,
            format!("{}\n{}", at(&it.rule), present::guard::record(&it.record)),
        )
    });
    section("\nWritten, and broken by agents", broken.collect())?;
    if found.rules == 0 {
        ui::hint(
            "No written rule is known. `heeded update` reads your instruction files, and judges them.",
        );
    }
    Ok(())
}

fn section(title: &str, lines: Vec<Line>) -> Result {
    ui::styled(&[(ui::BOLD, title), (ui::DIM, if lines.is_empty() { ": none" } else { "" })])?;
    let mut table = Table::new(&[]);
    for (id, body, note) in lines {
        table.row([dim(short(id.as_str())), cell(one_line(body))]);
        table.row([cell(""), dim(note)]);
    }
    table.print(1)
}

fn against(Contradicted { by, exceptions, .. }: &Contradicted) -> String {
    let Some(by) = by else { return "retracted, and still in the file".to_owned() };
    let lead = match exceptions {
        0 => "but".to_owned(),
        made => format!("{}, the last", count(*made, "exception")),
    };
    format!(
        "{lead} on {}: {} ({})",
        clock::date(by.at),
        excerpt(&by.body, EXCERPT),
        short(by.item_id.as_str())
    )
}

fn lacking(rule: &Unwritten) -> String {
    let often = match rule.class {
        Class::Habit => format!("asked for in {}", count(rule.times, "conversation")),
        _ => format!("said {}", count(rule.times, "time")),
    };
    rule.file.as_ref().map_or(often.clone(), |file| format!("{often}, and not in {file}"))
}
