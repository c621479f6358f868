//! What a guard would have stopped, had it always been there.

use std::path::PathBuf;

use serde::Serialize;

use super::Progress;
use super::admission::Admission;
use super::scan::{self, Check, Hit};
use crate::error::{GuardError, Result};
use crate::ledger::Ledger;
use crate::ops::guard;
use crate::record::{CallOutcome, ItemId, Pattern, PromptId};
use crate::sources::FileDiagnostic;

#[derive(Debug, Default)]
pub struct Replay {
    pub files: usize,
    pub calls: usize,
    /// Oldest first.
    pub stopped: Vec<Replayed>,
    pub problems: Vec<FileDiagnostic>,
}

#[derive(Debug, Serialize)]
pub struct Replayed {
    pub item_id: ItemId,
    pub prompt_id: Option<PromptId>,
    pub at: i64,
    pub session: String,
    pub source: &'static str,
    pub tool: String,
    pub excerpt: String,
    pub outcome: CallOutcome,
    /// Whether the rule had been said by then, and not yet ended.
    pub was_live: bool,
}

/// Tries the rule's patterns, or else those given, on every call in its reach. Nothing is written.
pub fn replay(
    ledger: &Ledger,
    given: &str,
    patterns: Option<&[Pattern]>,
    paths: &[PathBuf],
    progress: Progress,
) -> Result<Replay> {
    let mut rule = guard::rule(ledger.index(), given)?;
    if let Some(patterns) = patterns {
        rule.sayings.iter_mut().for_each(|saying| saying.patterns = patterns.to_vec());
    }
    if rule.patterns().is_empty() {
        return Err(GuardError::NoPatterns(rule.main().id.clone()).into());
    }
    let (mut replay, mut hits) = (Replay::default(), Vec::new());
    let files = scan::files(paths, &mut replay.problems)?;
    for scanned in scan::scan(ledger, &files, &[Check::new(&rule, false)], progress)? {
        replay.files += usize::from(scanned.is_transcript);
        replay.calls += scanned.calls;
        replay.problems.extend(scanned.problem);
        hits.extend(scanned.hits);
    }
    let mut hits = Admission::new(ledger)?.admit(hits)?;
    hits.sort_by_key(|hit| hit.call.at);
    replay.stopped.extend(hits.into_iter().map(|Hit { rule, excerpt, call, .. }| Replayed {
        item_id: rule.main().id.clone(),
        prompt_id: call.turn,
        at: call.at.as_second(),
        session: call.session,
        source: call.source,
        tool: call.action.tool,
        excerpt,
        outcome: call.outcome,
        was_live: rule.was_live(call.at.as_second()),
    }));
    Ok(replay)
}
