use crate::cli::args::WriteArgs;
use crate::cli::{CliError, Context, Result, ui};
use crate::ops::review::sync::sync;
use crate::record::text::count;

/// Fetch from a git remote, merge, and push
#[derive(clap::Args)]
pub struct Args {
    /// The remote [default: the one that the branch tracks, else origin]
    remote: Option<String>,

    /// Don't ask at a terminal before the first push
    #[arg(long, short)]
    yes: bool,

    #[command(flatten)]
    write: WriteArgs,
}

pub fn run(context: &Context, args: &Args) -> Result {
    let mut ledger = context.write(&args.write)?;
    let asks = !args.yes && !args.write.dry_run && ui::is_interactive();
    let written = sync(&mut ledger, args.remote.as_deref(), &mut |url| {
        ui::warn(format!(
            "this ledger holds your private words to your agents, and whoever can read {url} will read them"
        ));
        !asks || ui::confirm("Push it there?").unwrap_or(false)
    })?;
    let synced = &written.report;
    let (pulled, pushed) = (count(synced.pulled, "commit"), count(synced.pushed, "commit"));
    let upstream = format!("{}/{}", synced.remote, synced.branch);
    let summary = match (synced.pulled + synced.pushed, written.dry_run) {
        (0, _) if !synced.held_back => format!("Up to date with {upstream}."),
        (_, true) => format!("This would pull {pulled} from {upstream}, and push {pushed}."),
        (_, false) => format!("Pulled {pulled} from {upstream}, and pushed {pushed}."),
    };
    context.fetched(&written, summary)?;
    if synced.held_back { Err(CliError::new("nothing was pushed")) } else { Ok(()) }
}
