//! A store together with an index that mirrors it. Every command starts here.

mod create;
mod mending;
mod upgrade;

use std::path::Path;

pub use mending::{MaybeDamage, mending};

use crate::clock;
use crate::error::{Error, Result};
use crate::format::config::Config;
use crate::format::layout;
use crate::format::user_config::UserConfig;
use crate::index::{Index, Inert, Step};
use crate::record::text;
use crate::store::{Lock, ObjectId, Snapshot, Store, Transaction};

pub struct Ledger {
    store: Store,
    index: Index,
    view: View,
    snapshot: Snapshot,
    dry_run: bool,
    is_unattended: bool,
}

/// Which state of the ledger is read, and where writes go.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum View {
    #[default]
    Head,
    /// A branch, new or not. The checkout is left alone.
    Branch(String),
    /// One fixed state, which cannot be written to.
    At(Snapshot),
}

/// The outcome of a write.
#[derive(Debug, serde::Serialize)]
pub struct Written<T> {
    /// How many records were written, or would be in a dry run.
    pub written: usize,
    /// None when nothing changed, and in a dry run.
    pub commit: Option<String>,
    pub dry_run: bool,
    /// The person's decisions that now point at something that is gone.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub affected: Vec<Inert>,
    #[serde(flatten)]
    pub report: T,
}

impl<T> Written<T> {
    pub fn nothing(dry_run: bool, report: T) -> Self {
        Self { written: 0, commit: None, dry_run, affected: Vec::new(), report }
    }

    pub fn with<U>(self, report: U) -> Written<U> {
        let Self { written, commit, dry_run, affected, .. } = self;
        Written { written, commit, dry_run, affected, report }
    }

    /// Counts `part` as one step of this operation, and returns its report.
    pub(crate) fn absorb<U>(&mut self, part: Written<U>) -> U {
        self.written += part.written;
        self.commit = part.commit.or(self.commit.take());
        part.report
    }
}

impl Ledger {
    pub fn open(dir: &Path) -> Result<Self> {
        Self::open_view(dir, View::Head)
    }

    pub fn open_view(dir: &Path, view: View) -> Result<Self> {
        let store = Self::open_store(dir)?;
        if store.is_mid_write() {
            // If the writer is alive it holds the lock. If recovery fails, reading is still safe.
            _ = store.try_lock();
        }
        Self::with_store(store, view)
    }

    /// The ledger for reading, with no lock and no wait. None unless its index is up to date.
    pub fn peek(dir: &Path) -> Result<Option<Self>> {
        let store = Self::open_store(dir)?;
        let snapshot = store.head()?;
        let index = Index::peek(&store.dir().join(layout::CACHE));
        let index = index.filter(|index| index.tree().is_ok_and(|tree| tree == snapshot.tree));
        let mut ledger = index.map(|index| Self::new(store, index, View::Head, snapshot));
        ledger.as_mut().map(Self::name_the_reader).transpose()?;
        Ok(ledger)
    }

    /// The store alone, for a caller that must not wait for the index.
    pub fn open_store(dir: &Path) -> Result<Store> {
        let has = |name| dir.join(name).symlink_metadata().is_ok();
        match has(layout::CONFIG) || has("ledger/prompts") {
            true => Store::open(dir),
            false => Err(Error::NoLedger(dir.to_owned())),
        }
    }

    fn new(store: Store, index: Index, view: View, snapshot: Snapshot) -> Self {
        Self { store, index, view, snapshot, dry_run: false, is_unattended: false }
    }

    fn with_store(store: Store, view: View) -> Result<Self> {
        let cache = store.dir().join(layout::CACHE);
        mending::note_index(&cache);
        let mut index = Index::open(&cache)?;
        if view != View::Head {
            index.catch_up(&store, || store.head())?;
            index = index.scratch_copy()?;
        }
        let mut ledger = Self::new(store, index, view, Snapshot::default());
        ledger.refresh()?;
        Ok(ledger)
    }

    pub fn store(&self) -> &Store {
        &self.store
    }

    pub fn index(&self) -> &Index {
        &self.index
    }

    /// For [`Index::query`], which changes the connection while it runs.
    pub fn index_mut(&mut self) -> &mut Index {
        &mut self.index
    }

    pub fn view(&self) -> &View {
        &self.view
    }

    /// The state that the index mirrors.
    pub fn snapshot(&self) -> &Snapshot {
        &self.snapshot
    }

    /// A committed file.
    pub fn read(&self, path: &str) -> Result<Option<Vec<u8>>> {
        self.store.read(&self.snapshot, path)
    }

    /// The committed `heeded.toml`.
    pub fn config(&self) -> Result<Config> {
        let bytes = self.read(layout::CONFIG)?.unwrap_or_default();
        Config::parse(&bytes)
            .map_err(|fault| Error::BrokenFile { path: layout::CONFIG.into(), fault })
    }

    /// From now on, writes do everything but commit.
    pub fn set_dry_run(&mut self, dry_run: bool) {
        self.dry_run = dry_run;
    }

    pub fn is_dry_run(&self) -> bool {
        self.dry_run
    }

    /// The outcome of an operation that had nothing to commit, and so took no lock.
    pub fn unwritten<T>(&self, report: T) -> Written<T> {
        Written::nothing(self.dry_run, report)
    }

    /// Catches up with whatever was committed, pulled or reverted since the last look.
    pub fn refresh(&mut self) -> Result<()> {
        let (store, view) = (&self.store, &self.view);
        self.snapshot = self.index.catch_up(store, || match view {
            View::Head => store.head(),
            View::Branch(name) => store.branch(name),
            View::At(snapshot) => Ok(*snapshot),
        })?;
        self.name_the_reader()
    }

    /// Who is speaking on this machine, if anything says.
    pub fn speaker(&self) -> Result<Option<String>> {
        let given = |name: Option<String>| name.filter(|name| !name.trim().is_empty());
        let speaker = match given(std::env::var("HEEDED_SPEAKER").ok()) {
            None => match UserConfig::load() {
                Err(Error::NoHome) => None,
                config => given(config?.section("speaker")?),
            },
            named => named,
        };
        Ok(speaker.or_else(|| self.store.email()).map(|name| text::one_line(&name)))
    }

    /// A config that does not parse stops a write, which would record the wrong name, but no read.
    fn name_the_reader(&mut self) -> Result<()> {
        let speaker = self.speaker().unwrap_or_else(|_| self.store.email());
        self.index.read_as(speaker.as_deref())
    }

    /// Opens the ledger with its index thrown away and built again.
    pub fn reindexed(dir: &Path) -> Result<Self> {
        Index::open(&Self::open_store(dir)?.dir().join(layout::CACHE))?.reset()?;
        Self::open(dir)
    }

    /// Refuses while a committed file does not parse: a model would be paid for an incomplete view.
    pub fn ensure_unbroken(&self) -> Result<()> {
        match self.index.broken_files()?.into_iter().next() {
            Some((path, fault)) => Err(Error::BrokenFile { path, fault }),
            None => Ok(()),
        }
    }

    /// Refuses now what a write would refuse, before anything is paid for.
    pub fn ensure_writable(&self) -> Result<()> {
        mending::note_effect();
        self.ensure_may_upgrade()?;
        self.store.refuse_filters(&layout::FOLDERS.map(layout::typical_file))?;
        self.check_target()
    }

    fn check_target(&self) -> Result<()> {
        if matches!(self.view, View::At(_)) || self.config()?.read_only {
            return Err(Error::ReadOnly);
        }
        self.store.ensure_writable(self.branch())
    }

    /// Runs one operation under the lock, on the newest state, and commits what it adds.
    pub fn write<T, E: From<Error>>(
        &mut self,
        operation: impl FnOnce(&Self, &Transaction) -> Result<T, E>,
    ) -> Result<Written<T>, E> {
        let lock = self.store.lock()?;
        self.write_locked(&lock, operation)
    }

    /// [`Self::write`], for a caller that already holds the lock.
    pub fn write_locked<T, E: From<Error>>(
        &mut self,
        lock: &Lock,
        operation: impl FnOnce(&Self, &Transaction) -> Result<T, E>,
    ) -> Result<Written<T>, E> {
        self.refresh()?;
        if !self.dry_run {
            self.check_target()?;
        }
        let mut tx = self.store.begin(lock, self.snapshot, clock::now())?;
        let report = operation(self, &tx)?;
        let mut written = Written {
            written: tx.written(),
            commit: None,
            dry_run: self.dry_run,
            affected: Vec::new(),
            report,
        };
        if self.dry_run {
            return Ok(written);
        }
        self.store
            .refuse_filters(&tx.edits().into_iter().map(|(path, _)| path).collect::<Vec<_>>())?;
        self.store.turn_off_folder_renames()?;
        self.upgrade_before(lock, &mut tx)?;
        let inert = self.index.inert()?;
        let Some(commit) = self.publish(lock, &tx)? else {
            return Ok(Written { written: 0, ..written });
        };
        mending::note_effect();
        written.commit = Some(commit.to_string());
        // The commit is safe by now. If the index cannot follow, the next command says so.
        if let Ok(now) = self.refresh().and_then(|()| self.index.inert()) {
            written.affected =
                now.into_iter().filter(|decision| !inert.contains(decision)).collect();
        }
        Ok(written)
    }

    /// The index follows while the disk is flushed.
    fn publish(&mut self, lock: &Lock, tx: &Transaction) -> Result<Option<ObjectId>> {
        let (store, branch) = (&self.store, self.branch().map(String::from));
        let Some(draft) = store.draft(tx, branch.as_deref())? else { return Ok(None) };
        let drafted = draft.commit;
        let step = Step::new(store, self.snapshot.tree, &store.snapshot(Some(drafted))?)?;
        self.index.step_beside(step, || {
            let commit = store.publish(lock, tx, branch.as_deref(), draft);
            let is_as_drafted = commit.as_ref().is_ok_and(|commit| *commit == drafted);
            (commit.map(Some), is_as_drafted)
        })
    }

    /// Lets `read` see the index as it would be after `tx`.
    pub fn preview<T>(
        &self,
        tx: &Transaction,
        read: impl FnOnce(&Index) -> Result<T>,
    ) -> Result<T> {
        self.index.suppose(&self.store, &self.snapshot, tx.edits(), read)
    }

    pub fn branch(&self) -> Option<&str> {
        match &self.view {
            View::Branch(name) => Some(name),
            _ => None,
        }
    }
}
