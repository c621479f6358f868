use serde::Serialize;

use crate::cli::args::{FilterArgs, WriteArgs};
use crate::cli::table::{Table, cell, dim};
use crate::cli::ui::{self, BOLD, DIM};
use crate::cli::{CliError, Context, Result};
use crate::index::query::breaches::BreachRow;
use crate::ops::corpus::resolve::short;
use crate::ops::guard::{self, Standing};
use crate::record::text::{EXCERPT, count, excerpt, one_line};
use crate::{clock, present};

/// Of each rule, where several are shown.
const CALLS_SHOWN: usize = 5;

/// The tool calls that broke each rule: how often, when, and the words that they broke
#[derive(clap::Args)]
pub struct Args {
    /// One rule or one breach. With --dismiss, any number of breaches
    #[arg(value_name = "ID")]
    ids: Vec<String>,

    /// Mark these breaches as false alarms
    #[arg(long, requires = "ids", conflicts_with = "at")]
    dismiss: bool,

    /// Why they are
    #[arg(long, requires = "dismiss")]
    reason: Option<String>,

    /// Only this project, and what is global: its name, the end of its name, or a folder in it
    #[arg(long, short, value_name = "P")]
    project: Option<String>,

    /// Only calls since a date (2026-03-01) or within an age (2w)
    #[arg(long, value_name = "DATE")]
    since: Option<clock::Period>,

    /// Answer as the ledger stood at a revision, or as it had been recorded by a date
    #[arg(long, value_name = "REV_OR_DATE", conflicts_with = "branch")]
    at: Option<String>,

    #[command(flatten)]
    write: WriteArgs,
}

#[derive(Serialize)]
struct Broken<'a> {
    #[serde(flatten)]
    rule: &'a Standing,
    calls: &'a [BreachRow],
}

pub fn run(context: &Context, args: &Args) -> Result {
    if args.dismiss {
        let written =
            guard::dismiss(&mut context.write(&args.write)?, &args.ids, args.reason.as_deref())?;
        return context.written(&written, format!("Dismissed {}.", count(written.written, "call")));
    }
    if args.ids.len() > 1 {
        return Err(CliError::new("name one rule or one breach, or add --dismiss"));
    }
    let ledger = context.read(&args.write.reading(args.at.clone()))?;
    let filter =
        FilterArgs { project: args.project.clone(), since: args.since, ..Default::default() };
    let given = args.ids.first().map(String::as_str);
    let rules = guard::breaches(&ledger, given, &filter.filter(ledger.index(), context.json)?)?;
    if context.json {
        return ui::json(&Vec::from_iter(
            rules.iter().map(|rule| Broken { rule, calls: &rule.calls }),
        ));
    }
    for (n, rule) in rules.iter().enumerate() {
        if n > 0 {
            ui::out("")?;
        }
        print(rule, if given.is_some() { usize::MAX } else { CALLS_SHOWN })?;
    }
    if rules.is_empty() {
        ui::note(if filter.is_narrowed() { "Nothing matches." } else { "No breach is recorded." });
        ui::hint(
            "`heeded audit` looks for them, and `heeded guard` lists the rules that it can check.",
        );
    }
    super::advise(&rules);
    Ok(())
}

pub fn print(rule: &Standing, most: usize) -> Result {
    let id = short(rule.item_id.as_str());
    let ended = if rule.is_live { "" } else { " (no longer binding)" };
    ui::styled(&[(DIM, id), (BOLD, &format!("  {}", one_line(&rule.body))), (DIM, ended)])?;
    let file =
        rule.written_in.as_ref().map(|file| format!(" · written in {file}")).unwrap_or_default();
    let words =
        format!("  {}{file} · “{}”", clock::date(rule.said_at), excerpt(&rule.words, EXCERPT));
    ui::styled(&[(DIM, &words)])?;
    ui::out(format!("  {}", present::guard::record(&rule.record)))?;
    // Where not all fit, those with no excuse come first.
    let mut shown = Vec::from_iter(&rule.calls);
    shown.sort_by_key(|call| call.excused);
    shown.truncate(most);
    shown.sort_by_key(|call| std::cmp::Reverse(call.at));
    let (mut table, longest) = (Table::new(&[]), if most == CALLS_SHOWN { 100 } else { EXCERPT });
    for call in shown {
        let state = match (call.dismissed, call.excused) {
            (true, _) => "dismissed",
            (_, true) => "excused",
            _ => call.outcome.as_str(),
        };
        let id = format!("  {}", short(call.id.as_str()));
        table.row([
            dim(id),
            dim(clock::minute(call.at)),
            cell(state),
            cell(excerpt(&call.excerpt, longest)),
        ]);
    }
    table.print(3)?;
    if rule.calls.len() > most {
        let more = format!("  and {} more: heeded breaches {id}", rule.calls.len() - most);
        ui::styled(&[(DIM, &more)])?;
    }
    Ok(())
}
