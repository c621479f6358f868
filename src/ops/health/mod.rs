//! Whether capture is alive. Dead hooks cannot report themselves, so the evidence is what the agents
//! wrote while the hooks said nothing.

mod folders;
mod hooks;
mod transcripts;

use std::path::Path;

use jiff::{SignedDuration, Timestamp};
use serde::Serialize;

pub use self::folders::{SplitFolder, split_folders};
use crate::agents::Agent;
use crate::capture::fault::{BackgroundError, Stage};
use crate::capture::state::State;
use crate::capture::{self, Settings, Spool};
use crate::clock;
use crate::error::Result;
use crate::install::Installed;
use crate::ledger::Ledger;
use crate::record::text::count;

const NOTICE: &str = "notice";
/// How far past its time a capture may be before it counts as stuck.
const OVERDUE: SignedDuration = SignedDuration::from_mins(15);
const MENDED_SHOWN_FOR: SignedDuration = SignedDuration::from_hours(7 * 24);

/// Times are in Unix seconds.
#[derive(Debug, Serialize)]
pub struct Health {
    /// Whether no finding is an alarm.
    pub ok: bool,
    pub last_capture_at: Option<i64>,
    /// Transcripts that hooks have queued.
    pub waiting: usize,
    pub judges_in_background: bool,
    pub agents: Vec<AgentHealth>,
    /// Alarms first.
    pub findings: Vec<Finding>,
}

#[derive(Debug, Serialize)]
pub struct AgentHealth {
    pub agent: Agent,
    /// Whether the hooks that capture are in its settings.
    pub installed: bool,
    pub mcp_server: bool,
    pub skill: bool,
    pub last_fired_at: Option<i64>,
    /// Transcripts with prompts that are not in the ledger, nor queued.
    pub unread_transcripts: usize,
    pub unread_prompts: usize,
    /// Those of the unread transcripts that the agent will delete within a week.
    pub expiring_transcripts: usize,
}

#[derive(Debug, Serialize)]
pub struct Finding {
    /// Whether the person's words are being lost.
    pub alarm: bool,
    pub message: String,
    pub hint: String,
}

impl Finding {
    fn alarm(message: impl ToString, hint: impl ToString) -> Self {
        Self { alarm: true, message: message.to_string(), hint: hint.to_string() }
    }

    fn warning(message: impl ToString, hint: impl ToString) -> Self {
        Self { alarm: false, ..Self::alarm(message, hint) }
    }
}

/// The full examination, of the ledger at `dir`. `ledger` is None where it cannot be opened.
pub fn examine(dir: &Path, ledger: Option<&Ledger>) -> Result<Health> {
    let state = State::of_ledger(dir)?;
    let mut findings = of_capture(&state);
    let queued = Spool(&state).unfinished();
    let mut agents = Vec::new();
    for agent in Agent::ALL {
        let installed = hooks::examine(agent, dir, &state, &mut findings);
        let unread = match ledger {
            Some(ledger) => transcripts::unread(ledger, agent, &installed, &state, &mut findings)?,
            None => transcripts::Unread::default(),
        };
        let health = AgentHealth {
            agent,
            installed: installed.captures(),
            mcp_server: Installed::has_server(agent).unwrap_or(false),
            skill: agent.files()?.skill.is_file(),
            last_fired_at: state.written_at(&fired(agent)).map(Timestamp::as_second),
            unread_transcripts: unread.transcripts,
            unread_prompts: unread.prompts,
            expiring_transcripts: unread.expiring,
        };
        let has_server = health.mcp_server || agent.files()?.servers.is_none();
        if health.installed && !(has_server && health.skill) {
            let message = format!("{} lacks heeded's MCP server or its skill", agent.title());
            findings.push(Finding::warning(message, format!("Run `heeded install {agent}`.")));
        }
        agents.push(health);
    }
    let settings = Settings::load().unwrap_or_else(|error| {
        findings
            .push(Finding::warning(error, "Until that is mended, nothing is judged by itself."));
        Settings::default()
    });
    findings.extend(Stage::ALL.into_iter().filter_map(|stage| lesser_fault(stage, &state)));
    findings.sort_by_key(|finding| !finding.alarm);
    let waiting: std::collections::HashSet<_> = queued.iter().map(|(r, _)| &r.transcript).collect();
    Ok(Health {
        ok: !findings.iter().any(|finding| finding.alarm),
        last_capture_at: state.written_at(capture::LAST).map(Timestamp::as_second),
        waiting: waiting.len(),
        judges_in_background: settings.judges(),
        agents,
        findings,
    })
}

/// The alarms that take no reading of transcripts or of the ledger, for any command to pass on.
pub fn alarms(dir: &Path) -> Vec<Finding> {
    let Ok(state) = State::of_ledger(dir) else { return Vec::new() };
    let mut findings = of_capture(&state);
    for agent in Agent::ALL.into_iter().filter(|&agent| Installed::since(agent).is_some()) {
        hooks::examine(agent, dir, &state, &mut findings);
    }
    findings.retain(|finding| finding.alarm);
    findings
}

/// Keeps the first alarm for the next conversation's start, so that one agent's living hooks can
/// tell of another's dead ones.
pub fn leave_notice(dir: &Path, state: &State) -> Result<()> {
    match alarms(dir).first() {
        Some(finding) => state.write(NOTICE, &finding.message),
        None => state.remove(NOTICE),
    }
}

pub fn notice(state: &State) -> Option<String> {
    Stage::Capture.fault(state).map(|fault| failure(&fault)).or_else(|| {
        let notice = state.read(NOTICE);
        // Once: the next capture writes it again if it still holds.
        _ = state.remove(NOTICE);
        notice
    })
}

/// The entry that an agent's hooks touch.
pub fn fired(agent: Agent) -> String {
    format!("fired/{agent}")
}

fn of_capture(state: &State) -> Vec<Finding> {
    let retry = "Mend that, and `heeded capture` takes up what is waiting.";
    let failed = Stage::Capture.fault(state).map(|fault| Finding::alarm(failure(&fault), retry));
    let oldest = Spool(state).unfinished().into_iter().map(|(_, asked)| asked).min();
    let stuck = oldest
        .filter(|&asked| is_overdue(asked) && capture::is_running(state).unwrap_or(false))
        .map(|asked| {
            let message = format!("a capture that was asked for {} has not finished", ago(asked));
            Finding::alarm(message, "Another command may be holding the ledger's lock.")
        });
    failed.or(stuck).into_iter().collect()
}

fn is_overdue(asked: Timestamp) -> bool {
    age(asked) > Settings::load().unwrap_or_default().every() + OVERDUE
}

/// A fault that loses nothing by itself, or that has since been mended.
fn lesser_fault(stage: Stage, state: &State) -> Option<Finding> {
    if let Some(fault) = stage.fault(state) {
        let hint = match stage {
            Stage::Capture => return None,
            Stage::Judge => "`heeded judge` shows more.",
            Stage::Audit => "`heeded audit` shows more.",
            Stage::Librarian => "`heeded librarian --nightly` shows more.",
            Stage::Sync => "`heeded sync` shows more.",
            Stage::Guard => "The call was let through.",
            Stage::Hook | Stage::Recall => "The agent went on without heeded.",
        };
        return Some(Finding::warning(failure(&fault), hint));
    }
    let fault = stage.mended(state).filter(|fault| age(fault.at) < MENDED_SHOWN_FOR)?;
    Some(Finding::warning(failure(&fault), "It has worked since."))
}

fn failure(
    BackgroundError { stage, message, count: times, since, at }: &BackgroundError,
) -> String {
    let when = match times {
        1 => ago(*at),
        _ => format!("{}, first {} and last {}", count(*times, "time"), ago(*since), ago(*at)),
    };
    format!("{} failed {when}: {message}", stage.as_str())
}

/// By the real clock, like the times of files that it is compared with.
fn age(time: Timestamp) -> SignedDuration {
    Timestamp::now().duration_since(time)
}

pub fn ago(time: Timestamp) -> String {
    clock::ago(age(time).as_secs())
}
