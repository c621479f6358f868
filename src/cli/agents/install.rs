use serde_json::json;

use crate::agents::Agent;
use crate::capture::Settings;
use crate::cli::args::WriteArgs;
use crate::cli::{Context, Result, ui};
use crate::install::{Edit, Installed, Plan};
use crate::ops;
use crate::record::text::count;

#[derive(clap::Args)]
pub struct Args {
    /// claude, codex, gemini, copilot, opencode or pi
    #[arg(value_parser = super::with_hooks)]
    agent: Agent,

    /// Show the change, and make none
    #[arg(long)]
    dry_run: bool,
}

pub fn install(context: &Context, args: &Args) -> Result {
    let (agent, title) = (args.agent, args.agent.title());
    let plan = ops::install::plan(agent, &context.dir()?)?;
    if !args.dry_run {
        context.write_or_start(&WriteArgs::default())?;
    }
    if !carry_out(context, args, &plan)? {
        return Ok(());
    }
    if let Some(obstacle) = Installed::find(agent)?.obstacle {
        ui::warn(format!("{obstacle}; no hook runs until that is changed"));
    }
    if plan.edits.is_empty() {
        ui::note(format!("heeded is in {title}'s settings already."));
        return Ok(());
    }
    ui::note(format!("Installed in {title}: changed {}.", count(plan.edits.len(), "file")));
    ui::hint(agent.facts().activation);
    ui::hint("`heeded import` brings in what you said before today.");
    if !Settings::load().is_ok_and(|settings| settings.judges()) {
        ui::hint(
            "What you say becomes a rule once it is judged. Run `heeded judge`, or have it done for \
             you: `heeded setup` sets `judge_daily_usd` or `judge_daily_tokens` in your config.",
        );
    }
    Ok(())
}

pub fn uninstall(context: &Context, args: &Args) -> Result {
    let (plan, title) = (Plan::uninstall(args.agent)?, args.agent.title());
    if carry_out(context, args, &plan)? {
        ui::note(match plan.edits.len() {
            0 => format!("heeded is not in {title}'s settings."),
            n => {
                format!("Uninstalled from {title}: changed {}. The ledger stays.", count(n, "file"))
            }
        });
    }
    Ok(())
}

/// Shows the plan, and says whether it was then applied.
fn carry_out(context: &Context, args: &Args, plan: &Plan) -> Result<bool> {
    if !args.dry_run {
        plan.apply()?;
    }
    if context.json {
        let change =
            |edit: &Edit| json!({"file": edit.path.display().to_string(), "diff": edit.diff()});
        let changes: Vec<_> = plan.edits.iter().map(change).collect();
        ui::json(&json!({"agent": args.agent, "dry_run": args.dry_run, "changes": changes}))?;
    } else {
        for edit in &plan.edits {
            // A skill or a plugin is all heeded's, and printed whole it would bury the settings.
            let verb = if edit.after.is_some() { "write" } else { "remove" };
            match edit.path.extension().is_some_and(|it| it == "md" || it == "js") {
                true => ui::out(format!("{verb} {}", edit.path.display()))?,
                false => ui::out(edit.diff())?,
            }
        }
    }
    if args.dry_run {
        ui::note("This was a dry run: nothing was written.");
    }
    Ok(!args.dry_run)
}
