//! What is committed before a run, so that reverting the run leaves it alone.

use crate::error::{Error, Result};
use crate::format::layout::LIBRARIAN_LOG;
use crate::ledger::{Ledger, Written};
use crate::ops::skills::candidates::{self, DROPPED, PROCESSED, dated};
use crate::ops::skills::{log, runs, uses};
use crate::record::text::count;
use crate::store::Message;

/// Commits saved candidates and waiting uses, if there are any.
pub fn prepare(ledger: &mut Ledger) -> Result<Written<()>> {
    // The run would be refused for this after it was paid for.
    if ledger.branch().is_none()
        && let Some(log) = ledger.store().uncommitted(&[LIBRARIAN_LOG])?.pop()
        && ledger.store().read_uncommitted(&log)?.is_some()
    {
        return Err(Error::Uncommitted(log));
    }
    let written = ledger.write(|ledger, tx| {
        let mut queue = candidates::queue(ledger)?;
        let saved = queue.collect_saved(tx)?;
        let gathered = [(saved, "candidate"), (uses::gather(ledger, tx)?, "skill event")];
        let gathered = gathered.into_iter().filter(|(n, _)| *n > 0).map(|(n, what)| count(n, what));
        let subject = match Vec::from_iter(gathered).join(" and ") {
            nothing if nothing.is_empty() => "Prepare for the librarian".to_owned(),
            gathered => format!("Collect {gathered}"),
        };
        tx.describe(Message::new("candidate collect", subject));
        // Reverting the commit that made the log would delete it.
        if ledger.read(LIBRARIAN_LOG)?.is_none() {
            log::write(tx, &runs(ledger.index())?)?;
        }
        // Git takes a folder that a revert empties for a renamed one, and moves later runs' files
        // with it. In someone else's repository, that is not ours to turn off.
        if !ledger.store().is_own_repository() && !queue.waiting.is_empty() {
            for folder in [PROCESSED, DROPPED] {
                tx.write(&format!("{}/.gitkeep", dated(folder, tx.now())), b"")?;
            }
        }
        Result::<()>::Ok(())
    })?;
    uses::settle(ledger);
    Ok(written)
}
