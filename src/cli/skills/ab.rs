use std::path::PathBuf;
use std::time::Duration;

use crate::agents::SKILL_FOLDERS;
use crate::cli::args::WriteArgs;
use crate::cli::{Context, Result, ui};
use crate::format::user_config;
use crate::ops::skills;
use crate::ops::skills::ab::{self, Setup, Trial};
use crate::record::text::count;
use crate::record::{SkillName, Tally, Verdict};

/// Try a task with a skill and without it, in throwaway copies of a repository
#[derive(clap::Args)]
pub struct Args {
    name: String,

    /// Does the task. It gets the skill, in the arm that has it, and then --task on standard input
    #[arg(long, value_name = "CMD")]
    agent: String,

    /// Exits with 0 if the task was done
    #[arg(long, value_name = "CMD")]
    verify: String,

    /// What to do, unless the agent's command says
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    task: Option<String>,

    /// Each runs the agent twice
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = clap::value_parser!(u32).range(1..=10_000))]
    trials: u32,

    /// The repository to copy
    #[arg(long, value_name = "DIR", default_value = ".")]
    repo: PathBuf,

    /// Copy what git ignores too, such as node_modules
    #[arg(long)]
    copy_ignored: bool,

    /// The agent fails after this long
    #[arg(long, value_name = "SECONDS", default_value = "900", value_parser = seconds)]
    timeout: Duration,

    /// The verify command fails after this long [default: the same]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    verify_timeout: Option<Duration>,

    #[command(flatten)]
    write: WriteArgs,
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    seconds.filter(|limit| !limit.is_zero()).ok_or("expected a number of seconds above 0")
}

pub fn run(context: &Context, args: &Args) -> Result {
    let mut ledger = context.write(&args.write)?;
    let entry = skills::entry(&ledger, &args.name)?;
    let earlier = entry.tally.trials();
    warn_if_installed(&entry.skill.name);
    let setup = Setup {
        agent: args.agent.clone(),
        verify: args.verify.clone(),
        task: args.task.clone().unwrap_or_default(),
        trials: args.trials,
        repository: args.repo.clone(),
        copy_ignored: args.copy_ignored,
        agent_limit: args.timeout,
        verify_limit: args.verify_timeout.unwrap_or(args.timeout),
    };
    let mut written = ab::run(&mut ledger, entry, setup, |trial| {
        let Trial { number, with, without, outcome, .. } = trial;
        ui::note(format!("Trial {number}: {with} with it, {without} without: {outcome}"));
        for error in [with, without].into_iter().filter_map(|arm| arm.agent_error.as_ref()) {
            ui::warn(format!("the agent exited with an error: {error}"));
        }
    })?;
    if written.dry_run {
        let summary = format!("Would run the agent {}.", count(2 * args.trials, "time"));
        return context.written(&written.with(()), summary);
    }
    let report = &written.report;
    if !context.json {
        ui::out(format!("{}: {}", report.name, describe(report.tally)))?;
        match report.cost_saved_usd {
            Some(usd) if usd < 0.0 => ui::out(format!("It cost ${:.2} more in all.", -usd))?,
            Some(usd) => ui::out(format!("It saved ${usd:.2} in all."))?,
            None => {}
        }
        if earlier > 0 {
            ui::out(format!(
                "With earlier trials: {}",
                describe(skills::entry(&ledger, &args.name)?.tally)
            ))?;
        }
    }
    context.written(&written, format!("Recorded {}.", count(report.trials, "trial")))?;
    written.report.stopped.take().map_or(Ok(()), |error| Err(error.into()))
}

fn describe(tally: Tally) -> String {
    match (tally.win_rate(), tally.verdict()) {
        (None, _) => format!("{tally}. With only ties there are too few trials to tell."),
        (Some(rate), Verdict::TooFew) => {
            format!("{tally}. Win rate {rate}: too few trials to tell.")
        }
        (Some(rate), verdict) => format!("{tally}. Win rate {rate}: it {verdict}."),
    }
}

fn warn_if_installed(name: &SkillName) {
    let Ok(home) = user_config::home() else { return };
    let mut folders = SKILL_FOLDERS.iter().map(|folder| home.join(folder).join(name.as_str()));
    if let Some(folder) = folders.find(|folder| folder.exists()) {
        ui::warn(format!(
            "the agent may load {} in both arms; move it away for a fair trial",
            folder.display()
        ));
    }
}
