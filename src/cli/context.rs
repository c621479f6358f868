//! What every command starts from: which ledger, and how to report a write to it.

use std::path::PathBuf;

use serde::Serialize;

use super::args::{ReadArgs, WriteArgs};
use super::{Result, ui};
use crate::error::Error;
use crate::format::layout;
use crate::format::user_config::UserConfig;
use crate::ledger::{Ledger, View, Written};
use crate::ops::corpus::resolve::short;
use crate::record::text;

pub struct Context {
    named: Option<PathBuf>,
    pub json: bool,
}

impl Context {
    pub fn new(named: Option<PathBuf>, json: bool) -> Self {
        Self { named, json }
    }

    /// Whether a flag or the environment named the ledger.
    pub fn is_named(&self) -> bool {
        self.named.is_some()
    }

    pub fn dir(&self) -> Result<PathBuf> {
        Ok(self.named.clone().map_or_else(|| UserConfig::load()?.ledger(), Ok)?)
    }

    pub fn read(&self, args: &ReadArgs) -> Result<Ledger> {
        let ledger = self.read_quietly(args)?;
        warn_of_broken_files(&ledger)?;
        Ok(ledger)
    }

    /// [`Self::read`], for a command that names the broken files itself.
    pub fn read_quietly(&self, args: &ReadArgs) -> Result<Ledger> {
        let view = match (&args.at, &args.branch) {
            (Some(at), _) => View::At(super::history::at(&Ledger::open_store(&self.dir()?)?, at)?),
            (None, Some(branch)) => View::Branch(branch.clone()),
            (None, None) => View::Head,
        };
        self.open(view)
    }

    pub fn write(&self, args: &WriteArgs) -> Result<Ledger> {
        crate::format::secret::prepare_in_background();
        let mut ledger = self.open(args.branch.clone().map_or(View::Head, View::Branch))?;
        warn_of_broken_files(&ledger)?;
        ledger.set_dry_run(args.dry_run);
        Ok(ledger)
    }

    /// [`Self::write`], for a command that a new user may run first. A folder that was named is never
    /// made into a ledger unasked, since the name may be a typing mistake.
    pub fn write_or_start(&self, args: &WriteArgs) -> Result<Ledger> {
        let dir = self.dir()?;
        match Ledger::open_store(&dir) {
            Err(error @ Error::NoLedger(_)) if self.is_named() || args.dry_run => {
                let hint = format!("`heeded init --ledger {}` starts one there.", dir.display());
                Err(super::CliError::new(error).hint(hint))
            }
            _ => self.start_or_write(args),
        }
    }

    /// [`Self::write`], for a command whose job it is to start a ledger.
    pub fn start_or_write(&self, args: &WriteArgs) -> Result<Ledger> {
        let dir = self.dir()?;
        if let Err(Error::NoLedger(_)) = Ledger::open_store(&dir) {
            Ledger::create(&dir, true, false)?;
            ui::note(format!("Started a ledger at {}.", dir.display()));
        }
        self.write(args)
    }

    fn open(&self, view: View) -> Result<Ledger> {
        let dir = self.dir()?;
        let is_first_look = dir.exists() && !dir.join(layout::CACHE).exists();
        let spinner = is_first_look.then(|| ui::spinner("Building the index"));
        let ledger = Ledger::open_view(&dir, view)?;
        drop(spinner);
        Ok(ledger)
    }

    /// Reports a write: as JSON, or as `summary` and what became of it.
    pub fn written<T: Serialize>(&self, written: &Written<T>, summary: impl AsRef<str>) -> Result {
        self.report(written, summary.as_ref(), "Committed as")
    }

    /// [`Self::written`], where the commit may be one that came from a remote.
    pub fn fetched<T: Serialize>(&self, written: &Written<T>, summary: impl AsRef<str>) -> Result {
        self.report(written, summary.as_ref(), "The ledger is now at")
    }

    fn report<T: Serialize>(&self, written: &Written<T>, summary: &str, commit_is: &str) -> Result {
        if self.json {
            ui::json(written)?;
        } else {
            ui::note(summary);
            match (&written.commit, written.dry_run) {
                (Some(commit), _) => ui::aside(format!("{commit_is} {}.", &commit[..8])),
                (None, true) => ui::note("This was a dry run: nothing was written."),
                (None, false) => {}
            }
        }
        if !written.affected.is_empty() {
            ui::warn(format!(
                "this leaves {} without effect:",
                text::count(written.affected.len(), "earlier decision")
            ));
        }
        for inert in &written.affected {
            let value = inert
                .value
                .as_deref()
                .or(inert.other_item_id.as_deref().map(short))
                .unwrap_or_default();
            let (value, about) = (text::excerpt(value, 40), text::excerpt(&inert.about, 60));
            ui::note(format!(
                "  {} {} {value} (“{about}”): {}",
                short(&inert.item_id),
                inert.change,
                inert.reason
            ));
        }
        Ok(())
    }
}

pub fn warn_of_broken_files(ledger: &Ledger) -> Result {
    for (path, fault) in ledger.index().broken_files()? {
        ui::warn(format!(
            "{path}:{}: {}; this file is left out until it is mended",
            fault.line, fault.message
        ));
    }
    Ok(())
}
