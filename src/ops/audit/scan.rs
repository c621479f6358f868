//! Runs rules over the tool calls of transcripts.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use rayon::prelude::*;

use super::Progress;
use crate::error::Result;
use crate::format::config::Config;
use crate::format::secret;
use crate::guard::{Call, Matcher, Trail};
use crate::index::Projects;
use crate::index::query::patterns::{CheckedRule, Saying};
use crate::ledger::Ledger;
use crate::record::text::{EXCERPT, excerpt, one_line};
use crate::record::{Action, CallOutcome, Pattern, Place, Step, ToolCall};
use crate::sources::{self, FileDiagnostic, Found, Settings};

/// A rule with its patterns compiled, each beside the saying that has it.
pub(super) struct Check<'a> {
    rule: &'a CheckedRule,
    patterns: Vec<(&'a Saying, &'a Pattern, Matcher)>,
    /// Whether a call counts only if the rule was live at the time.
    is_dated: bool,
}

impl<'a> Check<'a> {
    /// A pattern that was spoiled by hand matches nothing, and `check` names it.
    pub fn new(rule: &'a CheckedRule, is_dated: bool) -> Self {
        let sayings = rule.sayings.iter().filter(|one| is_dated || one.ended == rule.main().ended);
        let patterns =
            sayings.flat_map(|one| one.patterns.iter().map(move |pattern| (one, pattern)));
        let compile = |(one, pattern)| Some((one, pattern, Matcher::new(pattern).ok()?));
        Self { rule, patterns: patterns.filter_map(compile).collect(), is_dated }
    }

    /// The first of the rule's patterns that `call` matches.
    fn find(&self, call: &ToolCall, parsed: &Call, trail: &Trail) -> Option<Hit<'a>> {
        let at = call.at.as_second();
        if self.is_dated && !self.rule.was_live(at) {
            return None;
        }
        let mut standing =
            self.patterns.iter().filter(|(one, ..)| !self.is_dated || at < one.ended);
        standing.find_map(|(saying, pattern, matcher)| {
            let excerpt = shown(call, &matcher.find(parsed, trail)?);
            let call = ToolCall { error: None, ..call.clone() };
            Some(Hit { rule: self.rule, saying, pattern, excerpt, call })
        })
    }
}

pub(super) struct Hit<'a> {
    pub rule: &'a CheckedRule,
    pub saying: &'a Saying,
    pub pattern: &'a Pattern,
    pub excerpt: String,
    pub call: ToolCall,
}

/// What one file holds.
#[derive(Default)]
pub(super) struct Scanned<'a> {
    pub is_transcript: bool,
    pub calls: usize,
    pub last_at: i64,
    pub hits: Vec<Hit<'a>>,
    pub problem: Option<FileDiagnostic>,
}

/// The files at `paths`, or with none in the agents' usual folders.
pub(super) fn files(paths: &[PathBuf], problems: &mut Vec<FileDiagnostic>) -> Result<Vec<Found>> {
    match paths {
        [] => sources::find(&sources::usual_folders(), problems),
        paths => sources::find(paths, problems),
    }
}

pub(super) fn scan<'a>(
    ledger: &Ledger,
    files: &[Found],
    checks: &[Check<'a>],
    progress: Progress,
) -> Result<Vec<Scanned<'a>>> {
    let (settings, projects) = (Settings::new(&ledger.config()?), ledger.index().projects(&[])?);
    let (done, total) = (AtomicU64::new(0), files.iter().map(|file| file.size).sum());
    let scan = |file: &Found| {
        let read = sources::activity(file, &settings);
        progress(done.fetch_add(file.size, Relaxed) + file.size, total);
        let problem = |message: String| Some(FileDiagnostic::new(&file.path, None, message));
        match read {
            Ok(Some(activity)) => conversation(&activity.steps, checks, &projects),
            Ok(None) if !file.is_named => Scanned::default(),
            Ok(None) => {
                Scanned { problem: problem("it is no transcript".into()), ..Scanned::default() }
            }
            Err(error) => Scanned { problem: problem(error.to_string()), ..Scanned::default() },
        }
    };
    Ok(files.par_iter().with_max_len(1).map(scan).collect())
}

fn conversation<'a>(steps: &[Step], checks: &[Check<'a>], projects: &Projects) -> Scanned<'a> {
    let mut scanned = Scanned { is_transcript: true, ..Scanned::default() };
    let mut binding: HashMap<&Place, Vec<&Check>> = HashMap::new();
    follow(steps, |call, parsed, trail| {
        scanned.calls += 1;
        scanned.last_at = scanned.last_at.max(call.at.as_second());
        let checks = binding.entry(&call.place).or_insert_with(|| {
            let project = projects.name(&call.place);
            checks.iter().filter(|check| check.rule.binds(project.as_deref())).collect()
        });
        scanned.hits.extend(checks.iter().filter_map(|check| check.find(call, parsed, trail)));
    });
    scanned
}

/// Shows `visit` each call with what was so just before it. Returns what is so after the last.
fn follow<'a>(
    steps: &'a [Step],
    mut visit: impl FnMut(&'a ToolCall, &Call, &Trail),
) -> Option<Trail> {
    let (mut trails, mut last) = (HashMap::new(), None);
    for step in steps {
        let Step::Call(call) = step else { continue };
        let cwd = call.place.cwd.as_deref().unwrap_or("/");
        let trail = trails.entry(&call.session).or_insert_with(|| {
            let mut trail = Trail::new(call.subagent.is_none());
            call.place.root.iter().for_each(|root| trail.arrive(root, None));
            trail
        });
        trail.arrive(cwd, call.branch.as_ref());
        let parsed = Call::new(&call.action, cwd);
        visit(call, &parsed, trail);
        trail.follow(&parsed, call.outcome);
        last = Some(&call.session);
    }
    trails.remove(last?)
}

/// What is so just before `pending`, which the transcript may show already. None if it cannot be read.
pub fn trail(transcript: &Path, pending: &Action) -> Option<Trail> {
    let file = sources::find(&[transcript.to_owned()], &mut Vec::new()).ok()?.pop()?;
    let mut activity = sources::activity(&file, &Settings::new(&Config::default())).ok()??;
    let is_pending = |step: &Step| matches!(step, Step::Call(call) if call.outcome == CallOutcome::Unknown && call.action.detail() == pending.detail());
    activity.steps.truncate(activity.steps.iter().rposition(is_pending).unwrap_or(usize::MAX));
    Some(follow(&activity.steps, |_, _, _| {}).unwrap_or_else(|| Trail::new(true)))
}

/// The whole call where it is short, and else the part that `matched`. Secrets go before any cut.
fn shown(call: &ToolCall, matched: &str) -> String {
    let line = call.action.command.as_deref().map(|line| one_line(&secret::redact(line)));
    match line {
        Some(line) if line.chars().count() <= EXCERPT => line,
        Some(_) => excerpt(&format!("… {}", secret::redact(matched)), EXCERPT),
        None if matched == call.action.tool => {
            excerpt(&format!("{matched} {}", secret::redact(&call.action.detail())), EXCERPT)
        }
        None => excerpt(&secret::redact(matched), EXCERPT),
    }
}
