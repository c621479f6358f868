//! Stamps what an import brings with who said it.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use crate::error::{Error, Result};
use crate::index::query::items;
use crate::ledger::Ledger;
use crate::record::{Change, Decision, Prompt, PromptId, RecordId};
use crate::sources;
use crate::store::{Transaction, disk};

/// An instruction file says itself whose its statements are.
const WRITTEN: &str = "instructions";

pub(super) struct Stamp {
    pub speaker: Option<String>,
    /// The agents' folders on this machine. A file from elsewhere may be anybody's.
    own_folders: Vec<PathBuf>,
    /// By file: prompts that were imported with no speaker, and which conversation they are of.
    claims: Vec<(Vec<PromptId>, String)>,
    claimed: HashSet<PromptId>,
}

impl Stamp {
    pub fn new(ledger: &Ledger) -> Result<Self> {
        let speaker = match ledger.speaker() {
            // A config that does not parse must not cost a capture. Once it is mended, an import claims these.
            Err(Error::File { .. }) => None,
            speaker => speaker?,
        };
        let folders = speaker.iter().flat_map(|_| sources::usual_folders());
        let own_folders = folders.filter_map(|folder| disk::canonical(&folder).ok()).collect();
        Ok(Self { speaker, own_folders, claims: Vec::new(), claimed: HashSet::new() })
    }

    /// For a prompt that is new to the ledger.
    pub fn apply(&self, prompt: &mut Prompt) {
        if prompt.source != WRITTEN && prompt.speaker.is_none() {
            prompt.speaker = self.speaker.clone();
        }
    }

    /// Notes those of a file's `prompts` that the ledger has with no speaker.
    pub fn claim(&mut self, ledger: &Ledger, file: &Path, prompts: &[Prompt]) -> Result<()> {
        if !self.own_folders.iter().any(|folder| file.starts_with(folder)) {
            return Ok(());
        }
        let said = prompts.iter().filter(|prompt| prompt.source != WRITTEN);
        let mut ids = ledger.index().unclaimed(&Vec::from_iter(said.map(|prompt| &prompt.id)))?;
        ids.retain(|id| self.claimed.insert(id.clone()));
        if let Some(first) = prompts.iter().find(|prompt| ids.first() == Some(&prompt.id)) {
            self.claims.push((ids, format!("Conversation {}", first.session)));
        }
        Ok(())
    }

    /// Adds the claims to `tx`, and returns how many prompts they hold.
    pub fn finish(self, ledger: &Ledger, tx: &Transaction) -> Result<usize> {
        let Some(speaker) = self.speaker.filter(|_| !self.claims.is_empty()) else { return Ok(0) };
        let (index, by) = (ledger.index(), ledger.store().user());
        let (seq, mut changes, mut claimed) =
            (items::highest_seq(index)?.saturating_add(1), Vec::new(), 0);
        for (prompts, about) in self.claims {
            // The same on every run, so that a claim which was undone stays undone.
            let id = RecordId::new("ch", &[&speaker, prompts[0].as_str()]);
            if !items::was_undone(index, id.as_str())? {
                claimed += prompts.len();
                let decision = Decision::Speaker { speaker: speaker.clone(), prompts };
                changes.push(Change {
                    id,
                    decision,
                    about,
                    why: None,
                    by: by.clone(),
                    at: tx.now(),
                    seq,
                });
            }
        }
        tx.add("speaker", &changes).map(|()| claimed)
    }
}
