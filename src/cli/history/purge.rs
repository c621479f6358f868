use crate::cli::args::WriteArgs;
use crate::cli::{CliError, Context, Result, ui};
use crate::ops::corpus::resolve::short;
use crate::ops::review::purge::{Plan, Purged, Target};
use crate::record::text::{count, excerpt};

const FILES_SHOWN: usize = 20;

/// Remove a prompt, a conversation or a project from the files, the index and all of history, for good
#[derive(clap::Args)]
pub struct Args {
    /// The prompt, or one of its items
    #[arg(required_unless_present_any = ["words", "session", "project"])]
    id: Option<String>,

    /// Every prompt of this conversation
    #[arg(long, value_name = "S", conflicts_with_all = ["id", "project"])]
    session: Option<String>,

    /// Every prompt of this project: its name, the end of its name, or a folder in it
    #[arg(long, value_name = "P", conflicts_with = "id")]
    project: Option<String>,

    /// Also remove this exact text wherever it is, even from other prompts. May be repeated
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    words: Vec<String>,

    /// Don't ask. Needed where there is no terminal
    #[arg(long, short)]
    yes: bool,

    /// Say what would be removed, and remove nothing
    #[arg(long)]
    dry_run: bool,
}

pub fn run(context: &Context, args: &Args) -> Result {
    let ledger = context.write(&WriteArgs { dry_run: args.dry_run, branch: None })?;
    let target = (args.id.as_deref().map(Target::Prompt))
        .or(args.session.as_deref().map(Target::Conversation))
        .or(args.project.as_deref().map(Target::Project));
    let plan = Plan::new(&ledger, target, &args.words)?;
    let (ids, files) = (&plan.report.prompt_ids, &plan.report.files);
    let what = match target {
        None => "those words".to_owned(),
        Some(Target::Prompt(_)) => short(&ids[0]).to_owned(),
        Some(Target::Conversation(name) | Target::Project(name)) => {
            format!("{} of {name}", count(ids.len(), "prompt"))
        }
    };
    if !context.json {
        let items = match plan.report.items {
            0 => String::new(),
            items => format!(" and {}", count(items, "item")),
        };
        let from = count(files.len(), "file");
        ui::note(format!("This removes {what}{items} from {from}, and rewrites history:"));
        files.iter().take(FILES_SHOWN).for_each(|path| ui::note(format!("  {path}")));
        if files.len() > FILES_SHOWN {
            ui::note(format!("  and {} more; --json lists them all", files.len() - FILES_SHOWN));
        }
    }
    if !args.yes && !args.dry_run {
        if !ui::is_interactive() {
            return Err(CliError::new("a purge cannot be undone, so it needs confirmation")
                .hint("Add --yes, or --dry-run to see what it would do."));
        }
        // Only at a terminal: a log of this run must not become another copy.
        let words = plan.words().filter(|_| args.id.is_some());
        words.iter().for_each(|words| ui::note(format!("“{}”", excerpt(words, 200))));
        if !ui::confirm("It cannot be undone. Purge?")? {
            return Err(CliError::new("nothing was purged"));
        }
    }
    let written = plan.carry_out(ledger)?;
    let summary = match written.dry_run {
        true => format!("This would purge {what}."),
        false => format!(
            "Purged {what} from this clone, in {}.",
            count(written.report.commits_rewritten, "rewritten commit")
        ),
    };
    context.written(&written, summary)?;
    warn_of_copies(&written.report, written.dry_run);
    if args.project.is_some() {
        ui::hint("`heeded projects --exclude GLOB` keeps what you say there from now on out too.");
    }
    Ok(())
}

fn warn_of_copies(purged: &Purged, dry_run: bool) {
    if !purged.also_in.is_empty() {
        let ids = Vec::from_iter(purged.also_in.iter().take(10).map(|id| short(id)));
        ui::warn(format!(
            "some of the same words stay in {}: {}",
            count(purged.also_in.len(), "other place"),
            ids.join(", ")
        ));
        ui::hint("If the secret is among them, name it with --words.");
    }
    if !purged.stays_in.is_empty() {
        let places = Vec::from_iter(purged.stays_in.iter().map(String::as_str)).join(", ");
        ui::warn(format!("the words stay in ids and names, which cannot change: {places}"));
    }
    if purged.projects_renamed > 0 {
        ui::warn(format!(
            "the words name {}. Under the purged name its rules no longer reach its folder, and a new conversation there brings the name back",
            count(purged.projects_renamed, "project")
        ));
        ui::hint(
            "`heeded projects --exclude GLOB` keeps the folder out; a glob need not spell the words.",
        );
    }
    if dry_run {
        return;
    }
    ui::warn(
        "only this clone is clean. Your agent's transcript, backups, remotes and other clones may still have the words, so revoke the secret",
    );
    for (remote, branch) in purged.remote_branches.iter().filter_map(|name| name.split_once('/')) {
        ui::hint(format!(
            "To replace the remote's history, run `git push --force {remote} {branch}` in the ledger."
        ));
    }
    if !purged.remotes.is_empty() {
        ui::hint(
            "Run the same purge in every other clone: `heeded sync` refuses history from before it. A forge may keep old commits until you ask it to remove them.",
        );
    }
}
