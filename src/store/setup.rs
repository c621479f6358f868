//! Git set-ups that heeded cannot serve. Each is refused by name, before anything is written.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use super::{Store, git, locate};
use crate::error::{Error, GitSetup, Result};
use crate::format::layout::CONFIG;

pub(super) fn open(work_tree: &Path) -> Result<gix::Repository> {
    let opened = gix::open(work_tree);
    match &opened {
        Ok(repo) => check_formats(repo.config_snapshot().plumbing())?,
        Err(_) => {
            let config =
                locate::common_dir(&work_tree.join(".git")).and_then(|dir| locate::config(&dir));
            config.iter().try_for_each(check_formats)?
        }
    }
    Ok(opened?)
}

fn check_formats(config: &gix::config::File) -> Result<()> {
    let unless = |key, usual: &str| {
        config.string(key).map(|name| name.to_string()).filter(|name| name != usual)
    };
    let objects = unless("extensions.objectFormat", "sha1").map(GitSetup::ObjectFormat);
    let refs = unless("extensions.refStorage", "files").map(GitSetup::RefFormat);
    objects.or(refs).map_or(Ok(()), |setup| Err(Error::Unserved(setup)))
}

impl Store {
    /// Blobs are written as they are, so a filter that should encrypt `paths` would be passed by.
    pub fn refuse_filters(&self, paths: &[String]) -> Result<()> {
        if !self.may_filter(paths) {
            return Ok(());
        }
        for paths in paths.chunks(200) {
            let mut ask = git::command(&self.dir);
            let listed = git::output(ask.args(["check-attr", "-z", "filter", "--"]).args(paths))?;
            for &[path, _, filter] in Vec::from_iter(listed.split('\0')).as_chunks().0 {
                if !matches!(filter, "unspecified" | "unset") {
                    let (filter, path) = (filter.to_owned(), path.to_owned());
                    return Err(Error::Unserved(GitSetup::Filter { filter, path }));
                }
            }
        }
        Ok(())
    }

    /// Spares most writes a run of git. A clone that is still locked has attributes and no driver.
    fn may_filter(&self, paths: &[String]) -> bool {
        let files = paths.iter().map(|path| self.dir.join(path)).collect::<Vec<_>>();
        let folders = files.iter().flat_map(|file| file.ancestors().skip(1));
        let folders = folders.filter(|folder| folder.starts_with(&self.work_tree));
        let names_filter = |folder: &Path| {
            let attributes = fs::read(folder.join(".gitattributes")).unwrap_or_default();
            memchr::memmem::find(&attributes, b"filter=").is_some()
        };
        self.repo.config_snapshot().plumbing().sections_by_name("filter").is_some()
            || BTreeSet::from_iter(folders).into_iter().any(names_filter)
    }

    /// A sparse index has entries for whole folders, which cannot take a file beside them.
    pub(super) fn refuse_sparse_index(&self) -> Result<()> {
        let is_on = |key| self.repo.config_snapshot().boolean(key) == Some(true);
        match is_on("index.sparse") && is_on("core.sparseCheckout") {
            true => Err(Error::Unserved(GitSetup::SparseIndex)),
            false => Ok(()),
        }
    }

    /// Whether the repository around a ledger that is not committed yet keeps its files out.
    pub(super) fn is_ignored(&self) -> bool {
        let is_tracked =
            self.head().is_ok_and(|head| matches!(self.read(&head, CONFIG), Ok(Some(_))));
        !is_tracked
            && git::run(&self.dir, ["check-ignore", CONFIG, "ledger/prompts/any.yaml"]).is_ok()
    }
}
