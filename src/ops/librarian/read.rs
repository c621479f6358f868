//! Gathers from the ledger what the librarian works on.

use std::collections::BTreeSet;

use jiff::Timestamp;

use super::{Options, waiting};
use crate::clock;
use crate::error::{BadCandidate, Result};
use crate::format::config::{Librarian, LossyPatch};
use crate::format::skill::Queued;
use crate::format::user_config::UserConfig;
use crate::index::query::skills::{runs, trial_events};
use crate::ledger::Ledger;
use crate::librarian::{self, Evidence, LibraryDraft, PendingWork, Policy};
use crate::ops::skills::candidates::{self, Skipped};
use crate::ops::skills::entries;

/// After this many failures a candidate goes last and alone, where it can spoil no other's call.
const STRIKES: usize = 2;

pub fn library(
    ledger: &Ledger,
    queue: &[Queued],
    options: &Options,
    run: String,
    now: Timestamp,
) -> Result<LibraryDraft> {
    let uncommitted = match ledger.branch() {
        None => ledger.store().uncommitted(&["canon", "quarantine"])?,
        Some(_) => Vec::new(),
    };
    let owner = |path: &String| Some(path.split('/').nth(1)?.trim_end_matches(".md").to_owned());
    let settings: [Librarian; 2] =
        [UserConfig::load()?.section("librarian")?, ledger.config()?.librarian];
    let policy = Policy {
        hold_lossy: settings.iter().any(|set| set.lossy_patch == LossyPatch::Hold),
        hold_untrusted: !options.by_hand,
        edited: uncommitted.iter().filter_map(owner).collect(),
    };
    Ok(LibraryDraft::new(entries(ledger)?, queue, policy, run, now))
}

/// What there is to ask, and the files that cannot be sent. `tried` are the candidates that this
/// command has already failed with.
pub fn pending(
    ledger: &Ledger,
    options: &Options,
    tried: &BTreeSet<String>,
) -> Result<(PendingWork, Vec<Skipped>)> {
    let queue = candidates::queue(ledger)?;
    let library = library(ledger, &queue.waiting, options, String::new(), clock::now())?;
    let runs = runs(ledger.index())?;
    let entries = library.skills.values().map(|draft| &draft.entry);
    let evidence = Evidence::gather(entries, trial_events(ledger.index())?, &runs, library.now);

    let strikes = waiting::all_strikes(ledger, &runs);
    let strikes = |queued: &Queued| strikes.get(&queued.file).copied().filter(|&n| n >= STRIKES);
    let mut skipped = queue.skipped;
    let (mut together, too_large): (Vec<_>, Vec<_>) =
        queue.waiting.into_iter().partition(librarian::fits);
    skipped.extend(too_large.iter().map(|q| Skipped::new(&q.file, BadCandidate::TooManyTokens)));
    together.retain(|queued| !tried.contains(&queued.file));
    together.sort_by_key(strikes);
    let alone = together.split_off(together.partition_point(|queued| strikes(queued).is_none()));
    Ok((PendingWork::new(library, evidence, together, alone), skipped))
}
