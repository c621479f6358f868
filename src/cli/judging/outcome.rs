//! What a run of the judge did, for people and as JSON.

use serde::Serialize;

use crate::cli::{CliError, Context, Result, model_args, ui};
use crate::judge::{self, Held, Pause, Queue, Ran, Tally};
use crate::ledger::Written;
use crate::model::{self, Usage};
use crate::ops::corpus::resolve::short;
use crate::ops::import;
use crate::record::text::{count, excerpt};

const SET_ASIDE_SHOWN: usize = 10;

#[derive(Default, Serialize)]
pub struct Outcome {
    run: Option<String>,
    pub model: Option<String>,
    prompt_version: String,
    #[serde(skip)]
    dry_run: bool,
    #[serde(flatten)]
    pub tally: Tally,
    /// Of those judged, how many came from the replies of an interrupted run.
    pub recovered: usize,
    noise: usize,
    /// How many prompts the run set out to send.
    queued: usize,
    /// How many of those are neither judged nor set aside.
    remaining: usize,
    held: Held,
    calls: usize,
    pub estimate: Usage,
    usage: Usage,
    paused: Option<String>,
    /// Whether what paused it was `--max-cost` or `--max-tokens`.
    capped: bool,
    #[serde(skip)]
    pause: Option<Pause>,
    #[serde(skip_serializing_if = "Option::is_none")]
    import: Option<import::Report>,
}

impl Outcome {
    pub fn new(dry_run: bool) -> Self {
        Self { dry_run, prompt_version: judge::prompt_version(), ..Self::default() }
    }

    pub fn note_queue(&mut self, queue: &Queue) {
        (self.queued, self.remaining) = (queue.len(), queue.len());
        (self.noise, self.held) = (queue.noise, queue.held.clone());
        self.recovered = self.tally.judged;
        if self.recovered > 0 {
            let prompts = count(self.recovered, "prompt");
            ui::note(format!("An interrupted run had paid for {prompts}: no new call is needed."));
        }
    }

    pub fn note_run(&mut self, ran: Ran, usage: Usage) {
        let ended = self.tally.judged - self.recovered + self.tally.set_aside.len();
        self.remaining = self.queued.saturating_sub(ended);
        self.capped = matches!(ran.pause, Some(Pause::Model(model::Error::Cap(_))));
        self.paused = ran.pause.as_ref().map(Pause::to_string);
        (self.run, self.calls, self.pause, self.usage) =
            (Some(ran.run), ran.calls, ran.pause, usage);
    }

    pub fn note_import(&mut self, imported: Written<import::Report>) {
        self.tally.written += imported.written;
        self.tally.commits += usize::from(imported.commit.is_some());
        self.tally.commit = self.tally.commit.take().or(imported.commit);
        self.import = Some(imported.report);
    }

    pub fn report(mut self, context: &Context) -> Result {
        let (summary, pause) = (self.summary(), self.pause.take());
        let written = Written {
            written: self.tally.written,
            commit: self.tally.commit.take(),
            dry_run: self.dry_run,
            affected: std::mem::take(&mut self.tally.affected),
            report: self,
        };
        context.written(&written, summary)?;
        let outcome = written.report;
        if !written.affected.is_empty() {
            ui::hint("`heeded search WORDS` finds the new items, to mark or link them again.");
        }
        outcome.warn_of_set_aside();
        let waiting = count(outcome.remaining, "prompt");
        match pause {
            // Stopping at a cap is what was asked for.
            Some(Pause::Model(cap @ model::Error::Cap(_))) if outcome.calls > 0 => {
                ui::note(format!("Stopped with {waiting} to go: {cap}."));
                ui::hint("Run the command again to go on.");
            }
            Some(pause) => {
                ui::note(format!("Paused with {waiting} to go."));
                return Err(match pause {
                    Pause::Model(error) => error.into(),
                    Pause::Disk(error) => error.into(),
                    other => CliError::new(other).hint("Choose a better model with --model."),
                });
            }
            None if outcome.tally.judged > 0 && !outcome.dry_run && !context.json => {
                ui::hint(
                    "`heeded rules` lists what binds, and `heeded triage` what needs your eye.",
                );
            }
            None => {}
        }
        Ok(())
    }

    fn summary(&self) -> String {
        let Tally { judged, items, .. } = self.tally;
        let mut lines = Vec::new();
        let mut line = |n: usize, text: &dyn Fn(String) -> String| {
            lines.extend((n > 0).then(|| text(count(n, "prompt"))));
        };
        let dropped = if self.dry_run { "Would drop" } else { "Dropped" };
        line(self.noise, &|n| format!("{dropped} {n} as noise."));
        if !self.dry_run {
            line(judged, &|n| format!("Judged {n} into {}.", count(items, "item")));
        }
        line(self.held.mid_turn, &|n| {
            format!(
                "Left {n} that the agent may still be answering; --quiet-for 0 takes those too."
            )
        });
        line(self.held.by_another_run, &|n| format!("Left {n} to a run that is under way."));
        for (branch, &waiting) in &self.held.on_branches {
            line(waiting, &|n| format!("Left {n} that {branch} has judged: merge or delete it."));
        }
        if let Some(run) = self.run.as_ref().filter(|_| self.calls > 0) {
            let (calls, usage) = (count(self.calls, "call"), model_args::usage(self.usage));
            lines.push(format!("{run} made {calls}: {usage}."));
        }
        if lines.is_empty() {
            let nothing =
                if self.queued == 0 { "Nothing waits to be judged." } else { "Nothing was sent." };
            lines.push(nothing.to_owned());
        }
        lines.join("\n")
    }

    fn warn_of_set_aside(&self) {
        let set_aside = &self.tally.set_aside;
        if set_aside.is_empty() {
            return;
        }
        ui::warn(format!("set aside {} that kept failing:", count(set_aside.len(), "prompt")));
        for prompt in set_aside.iter().take(SET_ASIDE_SHOWN) {
            let id = short(prompt.prompt_id.as_str());
            ui::note(format!("  {id}  {}", excerpt(&prompt.reason, 200)));
        }
        ui::hint("`heeded judge --retry` asks again, perhaps with another --model.");
    }
}
