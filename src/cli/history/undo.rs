use crate::cli::args::WriteArgs;
use crate::cli::{CliError, Context, Result, ui};
use crate::ops::review::{self, Review, Target, Undone};
use crate::record::text::count;
use crate::store::abbreviated;

/// Take an operation back, after saying what will change. It stays undone, on every clone
#[derive(clap::Args)]
pub struct Args {
    /// A commit from `heeded log` [default: the newest operation that still stands]
    #[arg(group = "target")]
    commit: Option<String>,

    /// Everything that this run of the judge or the librarian committed
    #[arg(long, group = "target", value_name = "RUN")]
    run: Option<String>,

    /// Everything that this model judged
    #[arg(long, group = "target", value_name = "MODEL")]
    model: Option<String>,

    /// Don't ask at a terminal
    #[arg(long, short)]
    yes: bool,

    #[command(flatten)]
    write: WriteArgs,
}

#[derive(serde::Serialize)]
struct Report {
    undone: Vec<review::Entry>,
    /// What changes, as `review` gives it.
    review: Review,
}

pub fn run(context: &Context, args: &Args) -> Result {
    let mut ledger = context.write(&args.write)?;
    if !args.write.dry_run {
        ledger.ensure_writable()?;
    }
    let target = args.commit.clone().map(Target::Commit).or(args.run.clone().map(Target::Run));
    let target = target.or(args.model.clone().map(Target::Model)).unwrap_or(Target::Last);
    let mut foreseen = review::preview_undo(&mut ledger, &target)?;
    let preview = std::mem::take(&mut foreseen.report);
    // Another operation may be committed while the person reads.
    let target = match (target, preview.commits.first()) {
        (Target::Last, Some(last)) => Target::Commit(last.commit.clone()),
        (target, _) => target,
    };
    if !context.json && !preview.commits.is_empty() {
        super::review::print(&preview, false)?;
    }
    let asks = !args.yes && !args.write.dry_run && !context.json && ui::is_interactive();
    if asks && !preview.commits.is_empty() && !ui::confirm("Undo this?")? {
        return Err(CliError::new("nothing was undone"));
    }
    let mut written = match args.write.dry_run {
        true => foreseen.with(Undone { undone: preview.commits.clone() }),
        false => review::undo(&mut ledger, &target)?,
    };
    let Undone { undone } = std::mem::take(&mut written.report);
    let what = match &undone[..] {
        [one] => abbreviated(&one.commit),
        [] => count(preview.meaning.requeued, "judgement"),
        many => count(many.len(), "operation"),
    };
    let summary = match (written.written, written.dry_run) {
        (0, _) => "That is undone already.".to_owned(),
        (_, true) => format!("This would undo {what}."),
        (_, false) => format!("Undid {what}."),
    };
    let written = written.with(Report { undone, review: preview });
    context.written(&written, summary)?;
    if let (Some(commit), false) = (&written.commit, context.json) {
        ui::hint(format!("`heeded undo {}` brings it back.", abbreviated(commit)));
    }
    Ok(())
}
