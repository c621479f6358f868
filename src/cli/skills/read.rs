use std::path::Path;

use serde::Serialize;

use crate::cli::args::ReadArgs;
use crate::cli::table::{Table, bold, cell, dim, number};
use crate::cli::{Context, Result, ui};
use crate::ops::corpus::projects;
use crate::ops::skills::{self, Entry, STUB_TOKENS, proposals, uses};
use crate::record::text::{count, excerpt};

/// List the skills, best record first
#[derive(clap::Args)]
pub struct ListArgs {
    /// Only those in quarantine
    #[arg(long)]
    quarantined: bool,

    #[command(flatten)]
    read: ReadArgs,
}

/// Print a skill's body, and count that as a use
#[derive(clap::Args)]
pub struct ShowArgs {
    name: String,

    /// Look without counting a use. This shows a quarantined skill too
    #[arg(long)]
    peek: bool,

    #[command(flatten)]
    read: ReadArgs,
}

/// Search the names, descriptions, triggers and bodies of live skills
#[derive(clap::Args)]
pub struct SearchArgs {
    #[arg(required = true)]
    words: Vec<String>,

    /// At most this many
    #[arg(long, short = 'n', value_name = "N", default_value_t = 10)]
    limit: usize,

    #[command(flatten)]
    read: ReadArgs,
}

/// Print the short index of skills that an agent gets up front
#[derive(clap::Args)]
pub struct StubArgs {
    /// The most tokens that it may take
    #[arg(long, value_name = "TOKENS", default_value_t = STUB_TOKENS)]
    budget: u64,

    /// Its name, the end of its name, or a folder in it [default: the one you are in]
    #[arg(long, short, value_name = "P")]
    project: Option<String>,

    #[command(flatten)]
    read: ReadArgs,
}

pub fn list(context: &Context, args: &ListArgs) -> Result {
    let ledger = context.read(&args.read)?;
    let mut entries = skills::entries(&ledger)?;
    entries.retain(|entry| entry.quarantined || !args.quarantined);
    print(context, &entries)?;
    if context.json {
        return Ok(());
    } else if entries.is_empty() && args.quarantined {
        ui::note("No skill is in quarantine.");
    } else if entries.is_empty() {
        ui::note("There are no skills yet.");
        ui::hint(
            "`heeded skill import PATH` brings some in, and `heeded librarian` makes them from candidates.",
        );
    }
    if let waiting @ 1.. = uses::waiting(&ledger)?.len() {
        ui::aside(format!(
            "Not counted until the next import or librarian run: {}.",
            count(waiting, "event")
        ));
    }
    if let held @ 1.. = proposals::pending(&ledger)?.len() {
        ui::hint(format!("`heeded skill proposals` shows {} held for you.", count(held, "change")));
    }
    Ok(())
}

pub fn show(context: &Context, args: &ShowArgs) -> Result {
    #[derive(Serialize)]
    struct Shown<'a> {
        #[serde(flatten)]
        entry: &'a Entry,
        body: &'a str,
        files: &'a [std::path::PathBuf],
    }
    let ledger = context.read(&args.read)?;
    let entry = if args.peek {
        skills::entry(&ledger, &args.name)
    } else {
        skills::read(&ledger, &args.name)
    }?;
    let folder = entry.folder().attachments(&entry.skill.name);
    let files = ledger.store().list(ledger.snapshot(), &folder)?;
    let files = Vec::from_iter(files.iter().map(|file| ledger.store().dir().join(file)));
    let body = &entry.skill.body;
    if context.json {
        return ui::json(&Shown { entry: &entry, body, files: &files });
    }
    ui::out(body.trim_matches('\n'))?;
    if !files.is_empty() {
        let folder = ledger.store().dir().join(folder);
        ui::aside(format!("It comes with {} in {}.", count(files.len(), "file"), folder.display()));
    }
    Ok(())
}

pub fn search(context: &Context, args: &SearchArgs) -> Result {
    let found = skills::search(&context.read(&args.read)?, &args.words.join(" "), args.limit)?;
    if found.is_empty() && !context.json {
        ui::note("No live skill has those words.");
    }
    print(context, &found)
}

pub fn stub(context: &Context, args: &StubArgs) -> Result {
    let ledger = context.read(&args.read)?;
    let project = projects::given_or_at(ledger.index(), args.project.as_deref(), Path::new("."))?;
    let stub = skills::stub(&ledger, Some(&project), args.budget)?;
    if context.json {
        return ui::json(&stub);
    }
    match (stub.text.trim_end(), stub.omitted) {
        ("", 0) => ui::note("There are no live skills for this project."),
        ("", _) => ui::note(format!("No skill fits in {}.", count(args.budget, "token"))),
        (text, _) => ui::out(text)?,
    }
    Ok(())
}

fn print(context: &Context, entries: &[Entry]) -> Result {
    if context.json {
        return ui::json(&entries);
    } else if entries.is_empty() {
        return Ok(());
    }
    let mut table = Table::new(&["skill", "uses", "won", "lost", "win rate", "description"]);
    for entry in entries {
        let marks = [(entry.quarantined, "[quarantined] "), (entry.skill.pinned, "[pinned] ")];
        let mut marks: String =
            marks.into_iter().filter_map(|(holds, mark)| holds.then_some(mark)).collect();
        for project in &entry.skill.applies_to.projects {
            marks += &format!("[{}] ", project.rsplit(['/', '\\']).next().unwrap_or(project));
        }
        table.row([
            if entry.quarantined { dim } else { bold }(entry.skill.name.as_str()),
            number(entry.uses),
            number(entry.tally.wins),
            number(entry.tally.losses),
            cell(entry.win_rate.map(|rate| rate.to_string()).unwrap_or_default()),
            cell(marks + &excerpt(&entry.skill.description, 120)),
        ]);
    }
    table.print(5)?;
    let observed = entries.iter().filter_map(|entry| Some((&entry.skill.name, entry.observed?)));
    for (n, (name, observed)) in observed.enumerate() {
        ui::out(format!("{}{name}: {observed}", if n == 0 { "\n" } else { "" }))?;
    }
    Ok(())
}
