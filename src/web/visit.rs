//! Where the ledger stood when the person last looked.

use serde::{Deserialize, Serialize};

use crate::clock;
use crate::format::layout;
use crate::ledger::Ledger;
use crate::store::disk;

const FILE: &str = "visit.json";
/// After this many seconds away, a look is a new visit. A reload must not wipe the news.
const AWAY: i64 = 30 * 60;

#[derive(Clone, Serialize, Deserialize)]
pub struct Look {
    pub commit: String,
    /// Unix seconds.
    pub at: i64,
}

#[derive(Serialize, Deserialize)]
struct Visit {
    /// The last look of the visit before this one.
    previous: Option<Look>,
    latest: Look,
}

/// Notes this look, and returns the end of the previous visit, if git still has its commit.
pub fn arrive(ledger: &Ledger) -> Option<Look> {
    let latest = look(ledger)?;
    let saved = std::fs::read(ledger.store().dir().join(layout::CACHE).join(FILE)).ok();
    let saved = saved.and_then(|bytes| serde_json::from_slice::<Visit>(&bytes).ok());
    let previous = saved.and_then(|visit| match latest.at.saturating_sub(visit.latest.at) > AWAY {
        true => Some(visit.latest),
        false => visit.previous,
    });
    save(ledger, &Visit { previous: previous.clone(), latest });
    previous.filter(|look| ledger.store().revision(&look.commit).is_ok())
}

/// Counts everything up to `commit` as seen.
pub fn catch_up(ledger: &Ledger, commit: &str) {
    let look = Look { commit: commit.to_owned(), at: clock::now().as_second() };
    save(ledger, &Visit { previous: Some(look.clone()), latest: look });
}

fn look(ledger: &Ledger) -> Option<Look> {
    Some(Look { commit: ledger.snapshot().commit?.to_string(), at: clock::now().as_second() })
}

/// A ledger on a read-only disk can still be read, each time as if for the first.
fn save(ledger: &Ledger, visit: &Visit) {
    let path = ledger.store().dir().join(layout::CACHE).join(FILE);
    _ = disk::replace(&path, serde_json::json!(visit).to_string().as_bytes());
}
