//! Importing the transcripts that hooks have queued.

use std::path::{Path, PathBuf};

use serde::Serialize;

use crate::capture::fault::Stage;
use crate::capture::state::State;
use crate::capture::{LAST, Request, Spool};
use crate::error::{Error, Result};
use crate::ledger::{self, Ledger, View, Written};
use crate::ops::import::{self, Options, Report};
use crate::ops::{audit, corpus};

#[derive(Debug, Default, Serialize)]
pub struct Captured {
    pub transcripts: usize,
    pub imported: usize,
    pub written: usize,
    /// The last that it made.
    pub commit: Option<String>,
    #[serde(skip)]
    unreadable: Option<Error>,
}

impl Captured {
    fn add(&mut self, Written { written, commit, report, .. }: Written<Report>) {
        self.transcripts += report.files;
        self.imported += report.imported;
        self.written += written;
        self.commit = commit.or(self.commit.take());
        // A fault with a line costs one record. One without costs the whole conversation.
        if let Some(problem) = report.problems.iter().find(|problem| problem.line.is_none()) {
            self.unreadable = Some(Error::Io {
                path: problem.file.clone().into(),
                source: std::io::Error::other(problem.message.clone()),
            });
        }
    }
}

/// Imports everything that is waiting, now.
pub fn capture(dir: &Path, unattended: bool) -> Result<Captured> {
    let state = State::of_ledger(dir)?;
    let _alone = state.lock("capture.lock")?;
    let outcome = ledger::mending(|| import_spool(dir, &state, unattended));
    Stage::Capture.note(&state, &outcome);
    outcome
}

fn import_spool(dir: &Path, state: &State, unattended: bool) -> Result<Captured> {
    let spool = Spool(state);
    let taken = spool.take()?;
    let mut ledger = Ledger::open(dir)?;
    if unattended {
        ledger.set_unattended();
    }
    let mut captured = Captured::default();
    for by_machine in [true, false] {
        let requests = taken.iter().map(|(_, request)| request);
        if let Some(written) = import_some(&mut ledger, requests, by_machine)? {
            captured.add(written);
        }
    }
    taken.iter().try_for_each(|(name, _)| spool.finish(name))?;
    let paths = taken.into_iter().map(|(_, request)| request.transcript);
    let paths: Vec<_> = paths.filter(|path| path.is_file()).flat_map(with_subagents).collect();
    if !paths.is_empty() {
        // The words are safe by now, and the next audit makes up for this one.
        Stage::Audit.note(state, &audit::audit(&mut ledger, &paths, &|_, _| {}));
    }
    if let Some(problem) = captured.unreadable {
        return Err(problem);
    }
    if captured.transcripts > 0 {
        state.touch(LAST)?;
    }
    Ok(captured)
}

/// Claude Code keeps a conversation's subagents in a folder of the same name.
fn with_subagents(transcript: PathBuf) -> impl Iterator<Item = PathBuf> {
    let folder = transcript.with_extension("").join("subagents");
    [transcript].into_iter().chain(folder.is_dir().then_some(folder))
}

/// Imports the waiting conversations that an orchestrator wrote. Only a hook saw who wrote them, so
/// any other import must come after this.
pub fn mark_machines(ledger: &mut Ledger) -> Result<()> {
    let Ok(state) = State::of_ledger(ledger.store().dir()) else { return Ok(()) };
    if *ledger.view() == View::Head && !ledger.is_dry_run() {
        let waiting = Spool(&state).unfinished();
        import_some(ledger, waiting.iter().map(|(request, _)| request), true)?;
    }
    Ok(())
}

fn import_some<'a>(
    ledger: &mut Ledger,
    requests: impl Iterator<Item = &'a Request>,
    by_machine: bool,
) -> Result<Option<Written<Report>>> {
    // A conversation that ends before its first prompt, or is not saved, has no transcript.
    let paths: Vec<PathBuf> = requests
        .filter(|request| request.by_machine == by_machine)
        .filter_map(|request| saved(&request.transcript))
        .collect();
    if paths.is_empty() {
        return Ok(None);
    }
    let options = Options { paths, by_an_agent: by_machine, ..Options::default() };
    let written = import::import(ledger, &options)?;
    if by_machine {
        corpus::drop_noise(ledger, None)?;
    }
    Ok(Some(written))
}

/// Once it has entered a work tree, Claude Code can name a folder beside the one that it writes to.
fn saved(named: &Path) -> Option<PathBuf> {
    let beside = || {
        // Only a name that is a conversation's id tells whose file it is.
        let name = named.file_name().filter(|name| name.len() >= 36)?;
        let folders = named.parent()?.parent()?.read_dir().ok()?.flatten();
        folders.map(|folder| folder.path().join(name)).find(|path| path.is_file())
    };
    named.is_file().then(|| named.to_owned()).or_else(beside)
}
