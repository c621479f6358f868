//! Which matching calls the ledger may hold: exclusions, purges and undos bind them as they do prompts.

use std::collections::HashSet;

use super::scan::Hit;
use crate::error::Result;
use crate::format::echo::PURGED;
use crate::index::query::breaches;
use crate::index::{Projects, fold};
use crate::ledger::Ledger;
use crate::ops::import::ImportFilter;
use crate::record::{Breach, CallOutcome};

pub(super) struct Admission<'a> {
    ledger: &'a Ledger,
    filter: ImportFilter,
    projects: Projects,
    gone: HashSet<String>,
}

impl<'a> Admission<'a> {
    pub fn new(ledger: &'a Ledger) -> Result<Self> {
        let index = ledger.index();
        Ok(Self {
            ledger,
            filter: ImportFilter::new(ledger, ledger.config()?)?,
            projects: index.projects(&[])?,
            gone: breaches::gone(index)?,
        })
    }

    /// Whether the exclusions are the committed ones.
    pub fn is_settled(&self) -> bool {
        self.filter.is_settled
    }

    pub fn was_undone(&self, hit: &Hit) -> bool {
        hit.rule.sayings.iter().any(|one| {
            let mut ids = one.patterns.iter().map(|it| Breach::id(&hit.call.id, &one.id, it));
            ids.any(|id| self.gone.contains(id.as_str()))
        })
    }

    /// Each call once for each rule, with its turn. A resumed conversation repeats its calls.
    pub fn admit<'r>(&self, mut hits: Vec<Hit<'r>>) -> Result<Vec<Hit<'r>>> {
        hits.sort_by_key(|hit| hit.call.outcome == CallOutcome::Unknown);
        let (mut admitted, mut seen) = (Vec::new(), HashSet::new());
        for mut hit in hits {
            let call = &mut hit.call;
            let is_purged = |at| self.gone.contains(fold::moment(&call.session, at).as_str());
            let follows_a_purge = self.filter.tombstones.times().any(is_purged);
            if !seen.insert((call.id.clone(), &hit.rule.main().id))
                || call
                    .turn
                    .as_ref()
                    .map_or(follows_a_purge, |turn| self.gone.contains(turn.as_str()))
                || self
                    .filter
                    .keeps_out(&call.place, self.projects.name(&call.place).as_deref())
                    .is_some()
            {
                continue;
            }
            if call.turn.is_none() {
                call.turn = self.ledger.index().turn_at(&call.session, call.at)?;
            }
            // The call may repeat the purged words, which are no longer there to compare it with.
            if follows_a_purge {
                hit.excerpt = format!("{} {PURGED}", hit.pattern);
            }
            admitted.push(hit);
        }
        Ok(admitted)
    }
}
