use std::sync::{Mutex, PoisonError};

use indicatif::ProgressBar;

use super::args::WriteArgs;
use super::model_args::{self, ModelArgs};
use super::table::{Table, cell, dim};
use super::{CliError, Context, Result, import, ui};
use crate::model;
use crate::ops::corpus::resolve::short;
use crate::ops::judge::{Judged, Pause};
use crate::ops::setup::{self, Guide, Hooks, Options, Question, Step, Work};
use crate::present::setup::{Section, titles};
use crate::record::text::count;

/// Start here: import, judge, audit, and install the hooks. It asks before it spends or installs
#[derive(clap::Args)]
pub struct Args {
    /// The daily cap to offer for work in the background; 0 for none [default: 1, or --max-cost if less]
    #[arg(long, value_name = "USD", value_parser = model_args::dollars)]
    daily_cost: Option<f64>,

    #[command(flatten)]
    model: ModelArgs,
}

pub fn run(context: &Context, args: &Args) -> Result {
    let (model, mut caps) = (args.model.settings()?, args.model.caps());
    if args.daily_cost.is_some_and(|usd| usd > 0.0) {
        // Any cap in dollars has a model with no price refused.
        caps.max_cost.get_or_insert(f64::INFINITY);
    }
    let mut ledger = context.start_or_write(&WriteArgs::default())?;
    let terminal = Terminal { json: context.json, model: &args.model, bar: Mutex::default() };
    let options = Options { model, caps, daily_usd: args.daily_cost };
    let mut written = setup::setup(&mut ledger, &options, &terminal)?;
    if context.json {
        ui::json(&written)?;
    } else {
        ui::styled(&[(ui::BOLD, "\nNext")])?;
        let mut table = Table::new(&[]);
        for (command, does) in written.report.next() {
            table.row([cell(format!("  heeded {command}")), dim(does)]);
        }
        table.print(1)?;
    }
    let report = &mut written.report;
    let pause = report.judge.take().filter(|judged| !judged.capped).and_then(|judged| judged.pause);
    match (pause, report.no_model.take()) {
        (Some(Pause::Model(error)), _) => Err(error.into()),
        (Some(pause), _) => Err(CliError::new(pause)),
        (_, Some(error)) if !matches!(error, model::Error::NoModel) => Err(error.into()),
        _ if report.hooks.iter().any(|hooks| hooks.problem.is_some()) => Err(CliError::Reported),
        _ => Ok(()),
    }
}

struct Terminal<'a> {
    json: bool,
    model: &'a ModelArgs,
    bar: Mutex<Option<ProgressBar>>,
}

impl Guide for Terminal<'_> {
    type Error = CliError;

    fn tell(&self, step: Step) -> Result {
        self.bar.lock().unwrap_or_else(PoisonError::into_inner).take();
        match step {
            Step::Found([]) => ui::note("Found no coding agent on this machine."),
            Step::Found(agents) => ui::note(format!("Found {}.", titles(agents))),
            Step::Imported(report) => {
                import::warn_of(&report.problems);
                if report.secrets_replaced > 0 {
                    let secrets = count(report.secrets_replaced, "secret");
                    ui::note(format!("Replaced {secrets} before anything was stored."));
                }
            }
            Step::Looked(look, imported) => {
                let nothing = match imported.files {
                    0 => "There is no history to read yet.",
                    _ => "Your history has no prompt of yours, unless in an excluded project.",
                };
                ui::note(look.summary().as_deref().unwrap_or(nothing));
                self.print(&look.sections())?;
            }
            Step::NoModel(error @ model::Error::NoModel) => {
                ui::note(format!("\nNothing was judged: {error}."));
                ui::hint(model_args::hint(error));
            }
            Step::NoModel(error) => ui::note(format!("\nNothing was judged: {error}.")),
            Step::Judged(judged) => judged_it(judged),
            Step::Audited(audit) if audit.files > 0 => ui::note(format!(
                "Checked {} against {} that a call can break.",
                count(audit.calls, "tool call"),
                count(audit.rules, "rule")
            )),
            Step::Audited(_) => {}
            Step::Findings(findings) => {
                self.print(&findings.sections())?;
                findings.summary().into_iter().for_each(|all| ui::note(format!("\n{all}")));
            }
            Step::Hooked(hooks) => hooked(hooks),
            Step::Capped(cap) => ui::note(format!(
                "Set a cap of {} a day, under [capture] in your config.",
                cap.amount()
            )),
        }
        Ok(())
    }

    fn ask(&self, question: Question) -> Result<bool> {
        ui::note("");
        let question = match question {
            Question::Send(client, estimate) => {
                let (prompts, calls) =
                    (count(estimate.prompts, "prompt"), count(estimate.calls, "call"));
                ui::note(
                    "A model reads each prompt once, to find your rules, decisions and open work.",
                );
                self.model.announce(client, &format!("{prompts} in {calls}"), estimate.usage);
                ui::aside("`heeded projects --exclude GLOB` keeps a project from it.");
                "Send them, the newest first? You can stop, and go on later.".to_owned()
            }
            Question::Hooks(agents) => format!(
                "Add hooks to {}, so that each conversation is captured and starts with your rules?",
                titles(agents)
            ),
            Question::DailyCap(client, cap) => format!(
                "Let {} judge new prompts and keep skills in the background, for at most {} a day?",
                client.name(),
                cap.amount()
            ),
        };
        if !self.model.yes && ui::is_interactive() {
            return ui::confirm(&question);
        }
        let answer = if self.model.yes { "yes" } else { "no (there is no terminal; --yes agrees)" };
        ui::note(format!("{question} {answer}"));
        Ok(self.model.yes)
    }

    fn progress(&self, work: Work, done: u64, of: u64) {
        let label = match work {
            Work::Import => "Importing",
            Work::Judge => "Judging",
            Work::Audit => "Reading tool calls",
        };
        let mut bar = self.bar.lock().unwrap_or_else(PoisonError::into_inner);
        let bar = bar.get_or_insert_with(|| ui::progress(label));
        bar.set_length(of);
        bar.set_position(done);
    }
}

impl Terminal<'_> {
    fn print(&self, sections: &[Section]) -> Result {
        for section in sections.iter().filter(|it| !self.json && !it.entries.is_empty()) {
            ui::styled(&[(ui::BOLD, "\n"), (ui::BOLD, section.title)])?;
            let mut table = Table::new(&[]);
            for entry in &section.entries {
                let id = entry.id.map_or(String::new(), |id| format!("  {}", short(id.as_str())));
                table.row([dim(id), cell(&entry.text)]);
                entry.details.iter().for_each(|detail| table.row([cell(""), dim(detail)]));
            }
            table.print(1)?;
        }
        Ok(())
    }
}

fn judged_it(judged: &Judged) {
    let (prompts, usage) = (count(judged.judged, "prompt"), model_args::usage(judged.usage));
    ui::note(format!("Judged {prompts} in {}: {usage}.", count(judged.calls, "call")));
    if let Some(pause) = &judged.pause {
        ui::note(format!("Stopped with {} to go: {pause}.", count(judged.remaining, "prompt")));
    }
    if !judged.set_aside.is_empty() {
        let prompts = count(judged.set_aside.len(), "prompt");
        ui::warn(format!("set aside {prompts} that kept failing; `heeded status` says why"));
    }
}

fn hooked(&Hooks { agent, installed, changed, ref problem }: &Hooks) {
    let title = agent.title();
    match problem {
        Some(problem) => ui::warn(format!("no hook runs in {title} yet: {problem}")),
        None if changed => ui::note(format!("Installed in {title}. {}", agent.facts().activation)),
        None if installed => ui::note(format!("{title} has the hooks already.")),
        None => {}
    }
}
