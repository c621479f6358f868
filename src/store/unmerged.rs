//! The branches that have work which a snapshot lacks.

use super::{Snapshot, Store};
use crate::error::{Error, Result};

pub struct Unmerged {
    /// Such as `review` or `origin/review`.
    pub name: String,
    /// The last commit that it shares with the snapshot.
    pub fork: Snapshot,
    pub tip: Snapshot,
}

impl Store {
    /// Local branches, then remote-tracking ones. A branch with no shared history is left out.
    pub fn unmerged_branches(&self, from: &Snapshot) -> Result<Vec<Unmerged>> {
        let Some(ours) = from.commit else {
            return Ok(Vec::new());
        };
        let references = self.repo.references().map_err(|error| Error::git(&error))?;
        let mut found = Vec::new();
        for prefix in ["refs/heads/", "refs/remotes/"] {
            let branches = references.prefixed(prefix).map_err(|error| Error::git(&error))?;
            for branch in branches.flatten() {
                let Some(tip) = branch.try_id().map(|id| id.detach()) else { continue };
                let Ok(Some(fork)) = self.repo.merge_base(ours, tip) else { continue };
                if fork != tip {
                    found.push(Unmerged {
                        name: branch.name().shorten().to_string(),
                        fork: self.snapshot(Some(fork.detach()))?,
                        tip: self.snapshot(Some(tip))?,
                    });
                }
            }
        }
        Ok(found)
    }
}
