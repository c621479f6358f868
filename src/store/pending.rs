//! Edits in the work tree that are not committed, and so don't count yet.

use std::collections::BTreeMap;

use gix::index::entry::{Flags, Stat};
use gix::index::fs::Metadata;
use walkdir::WalkDir;

use super::Store;
use crate::error::{Error, Result};

impl Store {
    /// The file at `path` in the work tree, committed or not. A symbolic link is refused.
    pub fn read_uncommitted(&self, path: &str) -> Result<Option<Vec<u8>>> {
        self.read_work_file(&format!("{}{path}", self.prefix))
    }

    /// The files at or under `paths` that were added, edited or deleted since HEAD, in order.
    pub fn uncommitted(&self, paths: &[&str]) -> Result<Vec<String>> {
        let files = self.diff(None, self.head()?.tree, paths)?;
        let mut committed: BTreeMap<_, _> =
            files.into_iter().map(|file| (file.path, file.after)).collect();
        let index = self.git_index()?;
        let mut found = Vec::new();
        let walk = |path: &&str| WalkDir::new(self.dir.join(path)).follow_root_links(false);
        for file in paths.iter().flat_map(walk).flatten().filter(|file| !file.file_type().is_dir())
        {
            let names = file.path().strip_prefix(&self.dir).unwrap_or(file.path()).iter();
            let path = names.map(|name| name.to_string_lossy()).collect::<Vec<_>>().join("/");
            let blob = committed.remove(&path).flatten();
            let entry = index.entry_by_path(format!("{}{path}", self.prefix).as_str().into());
            let stat = Metadata::from_path_no_follow(file.path())
                .ok()
                .and_then(|meta| Stat::from_fs(&meta).ok());
            let is_untouched = entry.zip(stat).is_some_and(|(entry, stat)| {
                Some(entry.id) == blob
                    && (entry.stat.mtime, entry.stat.size) == (stat.mtime, stat.size)
            });
            let is_same = is_untouched
                || match self.read_uncommitted(&path) {
                    Ok(Some(bytes)) => self.is_checkout_of(&bytes, blob)?,
                    Err(Error::UnsafePath(_)) => blob.is_some(),
                    _ => false,
                };
            let is_litter = blob.is_none() && file.file_name().to_string_lossy().starts_with('.');
            if !is_same && !is_litter {
                found.push(path);
            }
        }
        let is_left_out = |path: &String| {
            // A sparse index lists a folder that is left out, with a final `/`, in place of its files.
            let path = format!("{}{path}", self.prefix);
            let folders = path.match_indices('/').map(|(at, _)| &path[..=at]);
            let mut entries =
                folders.chain([&*path]).filter_map(|path| index.entry_by_path(path.into()));
            entries.any(|entry| entry.flags.contains(Flags::SKIP_WORKTREE))
        };
        found.extend(committed.into_keys().filter(|path| !is_left_out(path)));
        found.sort();
        Ok(found)
    }
}
