//! What an agent has on disk that the ledger lacks.

use std::collections::HashSet;
use std::path::PathBuf;

use jiff::{SignedDuration, Timestamp};
use walkdir::WalkDir;

use super::{Finding, age, ago, is_overdue};
use crate::agents::Agent;
use crate::capture::Spool;
use crate::capture::state::{State, modified, resolved};
use crate::error::Result;
use crate::install::Installed;
use crate::ledger::Ledger;
use crate::ops::import;
use crate::record::text::count;
use crate::sources;

const WARNING_BEFORE_CLEAN_UP: SignedDuration = SignedDuration::from_hours(7 * 24);
/// A transcript that has been still for this long is not waiting for its turn to end.
const QUIET: SignedDuration = SignedDuration::from_hours(1);

#[derive(Default)]
pub struct Unread {
    pub transcripts: usize,
    pub prompts: usize,
    pub expiring: usize,
}

pub fn unread(
    ledger: &Ledger,
    agent: Agent,
    installed: &Installed,
    state: &State,
    findings: &mut Vec<Finding>,
) -> Result<Unread> {
    let (own, mut folders) = (agent.transcripts().into_iter().next(), sources::usual_folders());
    folders.retain(|folder| own.as_ref().is_some_and(|own| folder.starts_with(own)));
    if folders.is_empty() {
        return Ok(Unread::default());
    }
    let on_their_way: HashSet<PathBuf> = (Spool(state).unfinished().into_iter())
        .filter(|&(_, asked)| !is_overdue(asked))
        .map(|(request, _)| resolved(&request.transcript))
        .collect();
    let mut files = import::unread(ledger, &folders)?;
    files.retain(|(path, _)| !on_their_way.contains(path));
    let times: Vec<Timestamp> = files.iter().filter_map(|(path, _)| modified(path)).collect();
    let is_expiring = |time: &&Timestamp| {
        let kept = installed.retention;
        kept.is_some_and(|kept| age(**time) > kept - WARNING_BEFORE_CLEAN_UP.min(kept / 2))
    };
    let unread = Unread {
        transcripts: files.len(),
        prompts: files.iter().map(|(_, prompts)| prompts).sum(),
        expiring: times.iter().filter(is_expiring).count(),
    };
    let Some(&oldest) = times.iter().min() else { return Ok(unread) };

    let (title, hint) = (agent.title(), "Run `heeded import`.");
    let is_ours = state.written_at(&super::fired(agent)).is_some();
    let since = Installed::since(agent).filter(|_| is_ours);
    let is_missed =
        |&time: &Timestamp| since.is_some_and(|since| time > since) && age(time) > QUIET;
    let message = format!(
        "{title} has {} in {} that the ledger lacks, the oldest last written {}",
        count(unread.prompts, "prompt"),
        count(unread.transcripts, "transcript"),
        ago(oldest)
    );
    findings.push(match times.iter().any(is_missed) {
        true => Finding::alarm(format!("{message}; its hooks missed some"), hint),
        false => Finding::warning(message, hint),
    });
    if unread.expiring > 0 {
        let transcripts = count(unread.expiring, "transcript");
        let message = format!("{title} will soon delete {transcripts} that the ledger lacks");
        findings.push(Finding::alarm(message, hint));
    }
    Ok(unread)
}

/// When the agent last wrote to a transcript. A file that holds them all changes for other reasons too.
pub fn newest(agent: Agent) -> Option<Timestamp> {
    if agent.shares_transcript() {
        return None;
    }
    let files = WalkDir::new(agent.transcripts().first()?).into_iter().flatten();
    let transcripts = files.filter(|file| file.path().extension().is_some_and(|e| e == "jsonl"));
    transcripts.filter_map(|file| modified(file.path())).max()
}
