//! What a run of the judge did, for people and as JSON.

use serde::Serialize;

use crate::cli::{CliError, Context, Result, model_args, ui};
use crate::ledger::Written;
use crate::ops::audit::Audit;
use crate::ops::corpus::resolve::short;
use crate::ops::import;
use crate::ops::judge::{Judged, Pause};
use crate::record::text::{count, excerpt};

const SET_ASIDE_SHOWN: usize = 10;

#[derive(Serialize)]
struct Outcome<'a> {
    #[serde(flatten)]
    judged: &'a Judged,
    #[serde(skip_serializing_if = "Option::is_none")]
    import: Option<import::Report>,
    #[serde(skip_serializing_if = "Option::is_none")]
    audit: Option<Audit>,
}

pub fn report(
    context: &Context,
    mut written: Written<Judged>,
    update: Option<(Written<import::Report>, Written<Audit>)>,
) -> Result {
    let mut judged = std::mem::take(&mut written.report);
    if let Some((imported, audited)) = &update {
        written.written += imported.written + audited.written;
        judged.commits += [&imported.commit, &audited.commit].into_iter().flatten().count();
        written.commit = audited.commit.clone().or(written.commit).or(imported.commit.clone());
    }
    if judged.recovered > 0 {
        let prompts = count(judged.recovered, "prompt");
        ui::note(format!("An interrupted run had paid for {prompts}: no new call is needed."));
    }
    let (import, audit) =
        update.map(|(imported, audited)| (imported.report, audited.report)).unzip();
    let pause = judged.pause.take();
    let written = written.with(Outcome { judged: &judged, import, audit });
    context.written(&written, summary(&judged, written.dry_run))?;
    if !written.affected.is_empty() {
        ui::hint("`heeded search WORDS` finds the new items, to mark or link them again.");
    }
    warn_of_set_aside(&judged);
    if let Some(old) = &judged.outdated {
        let cost = old.estimate.map_or("--dry-run gives the cost".to_owned(), |usage| {
            format!("about {}", model_args::usage(usage))
        });
        ui::note(format!(
            "Earlier instructions judged {}. Today's also find decisions, habits and finished work.",
            count(old.prompts, "prompt")
        ));
        ui::hint(format!("`heeded judge --redo old` judges them again: {cost}."));
    }
    let waiting = count(judged.remaining, "prompt");
    match pause {
        // Stopping at a cap is what was asked for.
        Some(cap) if judged.capped && judged.calls > 0 => {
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
        None if judged.judged > 0 && !written.dry_run && !context.json => {
            ui::hint("`heeded rules` lists what binds, and `heeded triage` what needs your eye.");
        }
        None => {}
    }
    Ok(())
}

fn summary(judged: &Judged, dry_run: bool) -> String {
    let (held, mut lines) = (&judged.held, Vec::new());
    let mut line = |n: usize, text: &dyn Fn(String) -> String| {
        lines.extend((n > 0).then(|| text(count(n, "prompt"))));
    };
    let dropped = if dry_run { "Would drop" } else { "Dropped" };
    line(judged.noise, &|n| format!("{dropped} {n} as noise."));
    if !dry_run {
        let closed = (judged.closed > 0)
            .then(|| format!(", and closed {}", count(judged.closed, "earlier item")));
        let (items, closed) = (count(judged.items, "item"), closed.unwrap_or_default());
        line(judged.judged, &|n| format!("Judged {n} into {items}{closed}."));
    }
    line(held.mid_turn, &|n| {
        format!("Left {n} that the agent may still be answering; --quiet-for 0 takes those too.")
    });
    line(held.by_another_run, &|n| format!("Left {n} to a run that is under way."));
    line(held.of_others, &|n| format!("Left {n} that others said; --everyone takes those too."));
    line(held.excluded, &|n| format!("Left {n} from projects that heeded.toml excludes."));
    for (branch, &waiting) in &held.on_branches {
        line(waiting, &|n| format!("Left {n} that {branch} has judged: merge or delete it."));
    }
    if let Some(run) = judged.run.as_ref().filter(|_| judged.calls > 0) {
        let (calls, usage) = (count(judged.calls, "call"), model_args::usage(judged.usage));
        lines.push(format!("{run} made {calls}: {usage}."));
    }
    match (lines.is_empty(), judged.queued) {
        (false, _) => lines.join("\n"),
        (true, 0) => "Nothing waits to be judged.".to_owned(),
        (true, _) => "Nothing was sent.".to_owned(),
    }
}

fn warn_of_set_aside(Judged { set_aside, .. }: &Judged) {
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
