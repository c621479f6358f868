//! The files that a new ledger starts with.

use std::path::Path;

use super::{Ledger, View, Written};
use crate::error::{At, Result};
use crate::format::{config, layout};
use crate::store::{Message, Store, Transaction, disk};

impl Ledger {
    /// Makes a ledger at `dir`, or completes the one that is there. `own` gives it a repository of
    /// its own even inside another.
    pub fn create(dir: &Path, own: bool, dry_run: bool) -> Result<Written<()>> {
        let is_new = disk::if_present(dir.read_dir())
            .at(dir)?
            .is_none_or(|mut files| files.next().is_none());
        if dry_run && Self::open_store(dir).is_err() {
            return Ok(Written::nothing(dry_run, ()));
        }
        let store = Store::create(dir, own)?;
        if is_new {
            disk::set_mode(dir, 0o700).at(dir)?;
        }
        let mut ledger = Self::with_store(store, View::Head)?;
        ledger.dry_run = dry_run;
        ledger.write(|ledger, tx| ledger.add_skeleton(tx))
    }

    fn add_skeleton(&self, tx: &Transaction) -> Result<()> {
        if self.read(layout::CONFIG)?.is_some() {
            return Ok(());
        }
        let keep = layout::FOLDERS.map(|folder| (format!("{folder}/.gitkeep"), ""));
        let files = [(layout::CONFIG, config::TEMPLATE), (layout::LIBRARIAN_LOG, "# Librarian\n")];
        for (path, text) in
            files.map(|(path, text)| (path.to_owned(), text)).into_iter().chain(keep)
        {
            let saved = self.store.read_uncommitted(&path)?;
            tx.write(&path, saved.as_deref().unwrap_or(text.as_bytes()))?;
            saved.into_iter().for_each(|saved| tx.adopt(&path, saved));
        }
        for (path, lines) in [(".gitattributes", layout::ATTRIBUTES), (".gitignore", "/.heeded/\n")]
        {
            let saved = self.store.read_uncommitted(path)?;
            let committed = self.read(path)?;
            let mut bytes = committed.clone().or(saved.clone()).unwrap_or_default();
            if memchr::memmem::find(&bytes, lines.as_bytes()).is_none() {
                bytes.extend(bytes.last().filter(|&&last| last != b'\n').map(|_| b'\n'));
                bytes.extend(lines.as_bytes());
            }
            tx.write(path, &bytes)?;
            if let (None, Some(saved)) = (committed, saved) {
                tx.adopt(path, saved);
            }
        }
        tx.describe(Message::new("init", "Start a ledger"));
        Ok(())
    }
}
