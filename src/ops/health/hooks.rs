//! Whether an agent's hooks are in place, and firing.

use std::path::Path;

use jiff::SignedDuration;

use super::{Finding, ago, fired, transcripts};
use crate::agents::Agent;
use crate::capture::state::{State, resolved};
use crate::install::Installed;

/// No hook fires while an agent works on one turn, and this is longer than nearly any.
const LONGEST_TURN: SignedDuration = SignedDuration::from_hours(6);

pub fn examine(agent: Agent, dir: &Path, state: &State, findings: &mut Vec<Finding>) -> Installed {
    let title = agent.title();
    let (since, last_fired) = (Installed::since(agent), state.written_at(&fired(agent)));
    let reinstall = format!("Run `heeded install {agent}`.");
    let installed = match Installed::find(agent) {
        Ok(installed) => installed,
        Err(error) => {
            let finding =
                Finding::alarm(error, format!("{title} runs no hooks until it is mended."));
            findings.extend(since.map(|_| finding));
            return Installed::default();
        }
    };
    let launchers = || installed.hooks.iter().map(|(_, launcher)| launcher);
    let ledgers = launchers().filter_map(|launcher| launcher.ledger.as_deref());
    let elsewhere = { ledgers }.find(|ledger| resolved(Path::new(ledger)) != resolved(dir));
    let programs = launchers().map(|launcher| Path::new(&launcher.program));
    let gone = { programs }.find(|program| program.is_absolute() && !program.is_file());

    let finding = if installed.hooks.is_empty() && since.is_none() {
        None
    } else if let Some(ledger) = elsewhere {
        let message = format!("{title}'s hooks write to another ledger, {ledger}");
        Some(Finding::warning(message, format!("`heeded install {agent}` moves them to this one.")))
    } else if !installed.captures() {
        Some(Finding::alarm(
            format!("heeded's hooks are missing from {title}'s settings"),
            reinstall,
        ))
    } else if let Some(program) = gone {
        let message = format!("{title}'s hooks run {}, which is gone", program.display());
        Some(Finding::alarm(message, reinstall))
    } else if let Some(obstacle) = &installed.obstacle {
        Some(Finding::alarm(obstacle, format!("{title} runs no hooks until that is changed.")))
    } else {
        let last_fired = last_fired.filter(|&fired| Some(fired) >= since);
        let expected_by = last_fired.map(|fired| fired + LONGEST_TURN).or(since);
        let used = expected_by.and_then(|by| transcripts::newest(agent).filter(|&used| used > by));
        used.map(|used| {
            let silence = match last_fired {
                Some(fired) => format!("last fired {}", ago(fired)),
                None => "have not fired since they were installed".to_owned(),
            };
            let message = format!("{title} was used {}, but its hooks {silence}", ago(used));
            Finding::alarm(
                message,
                format!("{} Then run `heeded import`.", agent.facts().activation),
            )
        })
    };
    let is_older = installed.captures() && installed.hooks.len() < agent.facts().events.len();
    let older =
        format!("{title} lacks some of heeded's hooks, such as the one that guards its calls");
    let upgrade =
        is_older.then(|| Finding::warning(older, format!("Run `heeded install {agent}`.")));
    findings.extend(finding.or(upgrade));
    installed
}
