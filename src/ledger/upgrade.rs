//! The one commit that takes a ledger to the newest format, ahead of its first real write.

use super::Ledger;
use crate::error::{Error, Result};
use crate::format::{layout, versions};
use crate::notice::Notice;
use crate::record::FORMAT;
use crate::store::{Lock, Message, Transaction};

impl Ledger {
    /// From now on nobody is watching, so a shared ledger is not upgraded: that would lock out the
    /// other clones until they have this release.
    pub fn set_unattended(&mut self) {
        self.is_unattended = true;
    }

    pub(super) fn ensure_may_upgrade(&self) -> Result<()> {
        match self.is_unattended && self.store.has_remote() && self.is_older()? {
            true => Err(Error::AwaitsUpgrade),
            false => Ok(()),
        }
    }

    fn is_older(&self) -> Result<bool> {
        Ok(self.read(layout::CONFIG)?.is_some() && self.config()?.format < Some(FORMAT))
    }

    /// Commits the upgrade, if it is due and `tx` changes anything, and moves `tx` on top of it.
    pub(super) fn upgrade_before(&mut self, lock: &Lock, tx: &mut Transaction) -> Result<()> {
        if self.is_older()? && self.store.is_changed_by(tx)? {
            self.ensure_may_upgrade()?;
            let upgrade = tx.prelude()?;
            for (path, rewrite) in versions::UPGRADES {
                self.read(path)?.map_or(Ok(()), |file| upgrade.rewrite(path, &file, rewrite))?;
            }
            upgrade.describe(Message::new("upgrade", format!("Upgrade to format {FORMAT}")));
            self.publish(lock, &upgrade)?;
            self.refresh()?;
            tx.rebase(self.snapshot);
            Notice::Upgraded { format: FORMAT }.send();
        }
        // An edit of the config, or the undoing of one, may have started from the older file.
        let config =
            tx.staged(layout::CONFIG)?.and_then(|config| versions::upgraded_config(&config));
        config.map_or(Ok(()), |config| tx.write(layout::CONFIG, &config))
    }
}
