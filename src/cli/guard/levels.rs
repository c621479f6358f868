use std::path::PathBuf;

use super::audit::with_progress;
use crate::cli::args::WriteArgs;
use crate::cli::table::{Table, bold, cell, dim};
use crate::cli::{Context, Result, import, ui};
use crate::ops::audit;
use crate::ops::corpus::projects;
use crate::ops::corpus::resolve::short;
use crate::ops::guard::{self, Advice, Level, Setting, Standing};
use crate::record::Pattern;
use crate::record::text::{count, one_line};
use crate::{clock, present};

/// Each rule's patterns, level and record. With an id, set them or try them on your history
#[derive(clap::Args)]
pub struct Args {
    /// A rule's id, or the start of one
    id: Option<String>,

    /// On this machine: off, watch (only audit), remind (stop once a turn), ask or deny
    level: Option<Level>,

    /// How a tool call breaks the rule, such as
    /// '[{"command": "git push", "with": ["-f"], "example": "git push -f"}]'
    #[arg(long, value_name = "JSON", requires = "id")]
    broken_by: Option<String>,

    /// List every call that it would have stopped, and write nothing [default: the agents' usual folders]
    #[arg(long, value_name = "PATH", num_args = 0.., requires = "id", conflicts_with = "level")]
    replay: Option<Vec<PathBuf>>,

    /// Only this project, and what is global: its name, the end of its name, or a folder in it
    #[arg(long, short, value_name = "P", conflicts_with = "id")]
    project: Option<String>,

    /// Answer as the ledger stood at a revision, or as it had been recorded by a date
    #[arg(long, value_name = "REV_OR_DATE", conflicts_with_all = ["branch", "level", "broken_by"])]
    at: Option<String>,

    #[command(flatten)]
    write: WriteArgs,
}

pub fn run(context: &Context, args: &Args) -> Result {
    let patterns = args.broken_by.as_deref().map(guard::read_patterns).transpose()?;
    match (&args.id, &args.replay) {
        (Some(id), Some(paths)) => replay(context, args, id, patterns.as_deref(), paths),
        (Some(id), _) if patterns.is_some() || args.level.is_some() => {
            set(context, args, id, &Setting { patterns, level: args.level })
        }
        _ => list(context, args),
    }
}

fn list(context: &Context, args: &Args) -> Result {
    let ledger = context.read(&args.write.reading(args.at.clone()))?;
    let project =
        args.project.as_ref().map(|it| projects::resolve(ledger.index(), it)).transpose()?;
    let mut rules = match &args.id {
        Some(id) => guard::breaches(&ledger, Some(id), &Default::default())?,
        None => guard::standings(&ledger, project.as_deref())?,
    };
    rules.retain(|rule| rule.is_live || args.id.is_some());
    if context.json {
        return ui::json(&rules);
    }
    let mut table = Table::new(&[]);
    for rule in &rules {
        let level = match rule.level {
            _ if !rule.is_live => dim("ended"),
            level if level.stops() => bold(level.as_str()),
            level => cell(level.as_str()),
        };
        table.row([dim(short(rule.item_id.as_str())), level, cell(one_line(&rule.body))]);
        for line in details(rule) {
            table.row([cell(""), cell(""), dim(line)]);
        }
    }
    table.print(2)?;
    if rules.is_empty() {
        ui::note("No live rule has a pattern.");
        ui::hint("`heeded judge` drafts them, and `heeded guard ID --broken-by JSON` sets one.");
    }
    super::advise(&rules);
    Ok(())
}

fn details(rule: &Standing) -> Vec<String> {
    let mut lines = Vec::from_iter(rule.broken_by.iter().map(|it| format!("broken by: {it}")));
    for advice in &rule.advice {
        if let Advice::Changed { accepted } = advice {
            lines.extend(accepted.iter().map(|pattern| format!("stops now: {pattern}")));
        }
    }
    let record = present::guard::record(&rule.record);
    lines.push(if rule.broken_by.is_empty() { "it has no pattern".to_owned() } else { record });
    lines
}

fn set(context: &Context, args: &Args, id: &str, setting: &Setting) -> Result {
    let written = guard::set(&mut context.write(&args.write)?, id, setting)?;
    let (rule, id) = (&written.report, short(written.report.item_id.as_str()));
    let mut lines = vec![match setting.level {
        Some(level) => format!("{id} is at {level} on this machine: {}", one_line(&rule.body)),
        None => {
            format!("{id} has {}: {}", count(rule.broken_by.len(), "pattern"), one_line(&rule.body))
        }
    }];
    lines.extend(rule.broken_by.iter().map(|pattern| format!("  broken by: {pattern}")));
    context.written(&written, lines.join("\n"))?;
    if written.commit.is_some() && !rule.broken_by.is_empty() {
        ui::hint(format!("`heeded guard {id} --replay` shows what that matches in your history."));
    } else if setting.level.is_some_and(Level::stops) {
        ui::aside("It acts in each agent that `heeded install` has set up.");
    }
    super::advise(std::slice::from_ref(rule));
    Ok(())
}

fn replay(
    context: &Context,
    args: &Args,
    id: &str,
    patterns: Option<&[Pattern]>,
    paths: &[PathBuf],
) -> Result {
    let ledger = context.read(&args.write.reading(args.at.clone()))?;
    let replay = with_progress(|progress| audit::replay(&ledger, id, patterns, paths, progress))?;
    import::warn_of(&replay.problems);
    if context.json {
        return ui::json(&replay.stopped);
    }
    let mut table = Table::new(&[]);
    for call in &replay.stopped {
        table.row([dim(clock::minute(call.at)), cell(call.outcome.as_str()), cell(&call.excerpt)]);
    }
    table.print(2)?;
    let live = replay.stopped.iter().filter(|call| call.was_live).count();
    ui::note(format!(
        "It would have stopped {} of {} in {}, {live} of them while the rule was live.",
        replay.stopped.len(),
        count(replay.calls, "tool call"),
        count(replay.files, "transcript"),
    ));
    Ok(())
}
