//! Whether a call that is about to run must be stopped.

use std::path::PathBuf;

use super::levels::{Accepted, Level, Levels};
use super::machine::Machine;
use crate::error::Result;
use crate::guard::{Call, Matcher};
use crate::index::query::patterns;
use crate::index::query::rules::{self, Differing};
use crate::ledger::Ledger;
use crate::record::{Action, ItemId, Pattern};
use crate::store::locate;

/// A call that has not run yet.
pub struct Pending<'a> {
    pub action: &'a Action,
    /// The conversation's folder.
    pub cwd: &'a str,
    /// Asked for only by a pattern with `unless_after`, which without it never holds.
    pub transcript: &'a dyn Fn() -> Option<PathBuf>,
}

/// A guard that a call runs into.
#[derive(Clone, Debug)]
pub struct Stop {
    pub item_id: ItemId,
    /// Remind, ask or deny.
    pub level: Level,
    pub body: String,
    /// The person's own.
    pub words: String,
    pub said_at: i64,
    /// The instruction file, if it was written and not said.
    pub written_in: Option<String>,
    /// The part of the call that matches.
    pub matched: String,
    /// A later rule that gives the same key another value, of which the person should be told.
    pub differs: Option<Differing>,
}

/// The guards that `pending` runs into, the strictest first. Nearly every call is let through by
/// the levels' file alone: `open` is called only once an accepted pattern has matched.
pub fn decide(pending: &Pending, open: impl FnOnce() -> Result<Ledger>) -> Result<Vec<Stop>> {
    let levels = Levels::load()?;
    let call = Call::new(pending.action, pending.cwd);
    let machine = Machine::new(pending);
    let find = |pattern: &Pattern| {
        let matcher = Matcher::may_match(pattern, pending.action).then(|| Matcher::new(pattern));
        matcher?.ok()?.find(&call, &machine)
    };
    let matched: Vec<(&Accepted, String)> = (levels.0.iter())
        .filter(|accepted| accepted.level.stops())
        .filter_map(|accepted| Some((accepted, accepted.patterns.iter().find_map(find)?)))
        .collect();
    if matched.is_empty() {
        return Ok(Vec::new());
    }

    let ledger = open()?;
    let index = ledger.index();
    // A file that does not parse may hold a retraction.
    if !index.broken_files()?.is_empty() {
        return Ok(Vec::new());
    }
    let project = index.project_of(&locate(pending.cwd))?;
    let project = project.as_deref();
    let ids: Vec<_> = matched.iter().flat_map(|(accepted, _)| &accepted.items).collect();
    let mut stops = Vec::new();
    for rule in patterns::of_items(index, &ids)? {
        let accepted = levels.accepted(&rule).filter(|_| rule.is_live() && rule.binds(project));
        let Some((accepted, found)) = matched.iter().find(|(one, _)| Some(*one) == accepted) else {
            continue;
        };
        if accepted.reach.includes(&ledger, project)? {
            let main = rule.main().clone();
            stops.push(Stop {
                differs: rules::later(index, &main.id, project)?,
                item_id: main.id,
                level: accepted.level,
                body: main.body,
                words: main.words,
                said_at: main.began,
                written_in: main.written_in,
                matched: found.clone(),
            });
        }
    }
    stops.sort_by_key(|stop| std::cmp::Reverse(stop.level));
    Ok(stops)
}
