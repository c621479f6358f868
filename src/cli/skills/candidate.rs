use std::io::{IsTerminal, Read};
use std::path::{Path, PathBuf};

use crate::cli::args::{ReadArgs, WriteArgs};
use crate::cli::table::{Table, cell, dim};
use crate::cli::{CliError, Context, Result, ui};
use crate::clock;
use crate::error::At;
use crate::format::skill;
use crate::format::skill::Queued;
use crate::ops::corpus::{projects, resolve};
use crate::ops::import;
use crate::ops::skills::candidates::{self, Added, Gathered, Skipped};
use crate::record::text::{count, excerpt};
use crate::record::{Candidate, CandidateKind};

#[derive(clap::Subcommand)]
pub enum Command {
    Add(AddArgs),
    Find(FindArgs),
    Harvest(HarvestArgs),
    /// List the candidates that wait, oldest first
    List(ReadArgs),
}

/// Propose a skill, in up to 5 KB of markdown
#[derive(clap::Args)]
pub struct AddArgs {
    /// The body [default: standard input]
    file: Option<PathBuf>,

    /// When the skill would help
    #[arg(long, short, value_name = "T", allow_hyphen_values = true)]
    trigger: Option<String>,

    /// Make it from an item, with the other times that you spoke on that item's topic
    #[arg(long, value_name = "ID", conflicts_with = "file")]
    from_item: Option<String>,

    /// skill, tool-recipe or heuristic
    #[arg(long)]
    kind: Option<CandidateKind>,

    /// Where it was learned [default: the project you are in, if the ledger knows it]
    #[arg(long, short, value_name = "P")]
    project: Option<String>,

    /// It belongs to no one project
    #[arg(long, short, conflicts_with = "project")]
    global: bool,

    #[command(flatten)]
    origin: Origin,

    #[command(flatten)]
    write: WriteArgs,
}

/// Propose the errors that agents keep meeting, and the corrections that you keep making
#[derive(clap::Args)]
pub struct FindArgs {
    /// Transcripts, or folders of them [default: the agents' usual folders]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,

    #[command(flatten)]
    write: WriteArgs,
}

/// Take the `### SKILL CANDIDATE` blocks from agents' output or transcripts, each once
#[derive(clap::Args)]
pub struct HarvestArgs {
    /// Files, folders or `-` [default: what is piped in, else the agents' usual folders]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,

    #[command(flatten)]
    origin: Origin,

    #[command(flatten)]
    write: WriteArgs,
}

#[derive(clap::Args)]
struct Origin {
    /// Who proposes it
    #[arg(long, value_name = "WHO")]
    proposed_by: Option<String>,

    /// Your label for the run that it comes from
    #[arg(long, value_name = "R")]
    run_id: Option<String>,

    /// Your number for the round of that run
    #[arg(long, value_name = "N")]
    wave: Option<u32>,
}

impl Origin {
    fn laid_over(&self, candidate: Candidate, proposer: &str) -> Candidate {
        let named = Some(candidate.proposed_by.clone()).filter(|who| who != Candidate::ANONYMOUS);
        Candidate {
            proposed_by: self.proposed_by.clone().or(named).unwrap_or_else(|| proposer.to_owned()),
            run_id: self.run_id.clone().or(candidate.run_id.clone()),
            wave: self.wave.unwrap_or(candidate.wave),
            ..candidate
        }
    }
}

impl Command {
    pub fn run(&self, context: &Context) -> Result {
        match self {
            Self::Add(args) => add(context, args),
            Self::Find(args) => find(context, args),
            Self::Harvest(args) => harvest(context, args),
            Self::List(args) => list(context, args),
        }
    }
}

fn add(context: &Context, args: &AddArgs) -> Result {
    let mut ledger = context.write_or_start(&args.write)?;
    let mut candidate = match &args.from_item {
        Some(id) => {
            candidates::from_item(&ledger, &resolve::item(ledger.index(), id)?, clock::now())?
        }
        None => read(args.file.as_deref().unwrap_or(Path::new("-")))?,
    };
    candidate = args.origin.laid_over(candidate, &ledger.store().user());
    candidate.trigger = args.trigger.clone().unwrap_or(candidate.trigger);
    candidate.kind = args.kind.unwrap_or(candidate.kind);
    candidate.projects = match &args.project {
        Some(given) => vec![projects::resolve(ledger.index(), given)?],
        None if args.global => Vec::new(),
        None if candidate.projects.is_empty() => candidates::project_here(&ledger)?,
        None => candidate.projects,
    };
    let written = candidates::add(&mut ledger, candidate)?;
    context.written(
        &written,
        match &written.report {
            Added { path, is_new: true } => format!("Added {path}."),
            Added { path, .. } => format!("That was proposed before, as {path}."),
        },
    )
}

fn read(file: &Path) -> Result<Candidate> {
    let (name, source): (&Path, Box<dyn Read>) = match file == Path::new("-") {
        true => (Path::new("standard input"), Box::new(std::io::stdin())),
        false => (file, Box::new(std::fs::File::open(file).at(file)?)),
    };
    if file == Path::new("-") && std::io::stdin().is_terminal() {
        ui::aside("Type the body, and end it with Ctrl-D.");
    }
    let mut bytes = Vec::new();
    source.take(skill::LARGEST_CANDIDATE_FILE + 1).read_to_end(&mut bytes).at(name)?;
    let refusal = |why| {
        CliError::new(format!("{}: {why}", name.display()))
            .hint("A candidate is up to 5 KB of markdown.")
    };
    skill::decode_candidate(&bytes, clock::now()).map_err(refusal)
}

fn harvest(context: &Context, args: &HarvestArgs) -> Result {
    let mut ledger = context.write_or_start(&args.write)?;
    let template = args.origin.laid_over(Candidate::new("", "", clock::now()), "agent");
    let paths = match &args.paths[..] {
        [] if is_piped() => vec!["-".into()],
        [] => import::usual_folders().into_iter().filter(|path| path.is_dir()).collect(),
        paths => paths.to_vec(),
    };
    let written = candidates::harvest(&mut ledger, &paths, &template)?;
    context.written(&written, summary("Harvested", &written.report))
}

fn find(context: &Context, args: &FindArgs) -> Result {
    let mut ledger = context.write_or_start(&args.write)?;
    let paths = if args.paths.is_empty() { import::usual_folders() } else { args.paths.clone() };
    let spinner = ui::spinner("Reading tool calls");
    let written = candidates::find(&mut ledger, &paths)?;
    drop(spinner);
    written.report.added.iter().filter(|_| !context.json).try_for_each(ui::out)?;
    context.written(&written, summary("Found", &written.report))?;
    if written.commit.is_some() && !written.report.added.is_empty() && !context.json {
        ui::hint("`heeded librarian` decides which of them become skills.");
    }
    Ok(())
}

/// Warns of what was skipped, and sums up the rest.
pub fn summary(verb: &str, gathered: &Gathered) -> String {
    warn_of(&gathered.skipped, "");
    let others = [
        (gathered.known, "had been taken before"),
        (gathered.excluded, "came from excluded projects"),
    ];
    let others: String =
        others.iter().filter(|(n, _)| *n > 0).map(|(n, what)| format!("; {n} {what}")).collect();
    format!("{verb} {}{others}.", count(gathered.added.len(), "candidate"))
}

/// Under cron, standard input is the null device, which is no more an input than a terminal is.
fn is_piped() -> bool {
    #[cfg(unix)]
    if std::fs::metadata("/dev/stdin")
        .is_ok_and(|stdin| std::os::unix::fs::FileTypeExt::is_char_device(&stdin.file_type()))
    {
        return false;
    }
    !std::io::stdin().is_terminal()
}

fn list(context: &Context, args: &ReadArgs) -> Result {
    let queue = candidates::queue(&context.read(args)?)?;
    warn_of(&queue.skipped, "candidates/");
    if context.json {
        return ui::json(&queue.waiting);
    } else if queue.waiting.is_empty() {
        ui::note("No candidate waits.");
        return Ok(());
    }
    let mut table = Table::new(&["file", "date", "kind", "trigger"]);
    for Queued { file, candidate } in &queue.waiting {
        let date = clock::date(candidate.created_at.as_second());
        table.row([
            cell(file),
            dim(date),
            dim(candidate.kind.as_str()),
            cell(excerpt(&candidate.trigger, 120)),
        ]);
    }
    table.print(3)
}

pub fn warn_of(skipped: &[Skipped], folder: &str) {
    for Skipped { file, reason } in skipped {
        ui::warn(format!("skipped {folder}{file}: {reason}"));
    }
}
